/* --why-live and --why-extract: the reasons why something is in the output. */
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "ld/sections/sections.h"
#include "ld/symbols/symbols.h"
#include "support/program.h"

/* A section is best known by the symbol that leads to it, or else by its largest. */
static const char *name_for(struct link *link, const struct input_section *section,
                            const struct keeper *keeper) {
  const struct symbol *best = keeper ? keeper->symbol : NULL;
  if (best && best->type != STT_SECTION)
    return shown_name(link, best);
  best = NULL;
  for (uint32_t i = 1; i < section->file->symbol_count; i++) {
    const struct symbol *symbol = section->file->symbols[i];
    if (symbol->section == section && symbol->size > (best ? best->size : 0))
      best = symbol;
  }
  return best ? shown_name(link, best) : section->name;
}

static const char *reason_for_root(const struct link *link, const struct keeper *keeper) {
  const struct symbol *symbol = keeper ? keeper->symbol : NULL;
  if (!symbol)
    return keeper && keeper->kept->is_kept ? "the script keeps its section"
                                           : "its section is kept for its kind or its name";
  if (entry_name(link) && same_text(entry_name(link), symbol->name))
    return "it is the entry point";
  return symbol->is_exported || link->settings->keeps_exported
             ? "it is exported"
             : "the command line or a script names it";
}

static void write_step(struct link *link, struct writer *out, const char *lead, const char *name,
                       const struct input *file) {
  write_text(out, lead);
  write_printable(out, string_of(name));
  write_text(out, " (");
  write_printable(out, string_of(input_name(link, file)));
  write_text(out, ")\n");
}

static void explain(struct link *link, const struct symbol *symbol, struct writer *out) {
  write_step(link, out, "", shown_name(link, symbol), symbol->file);
  if (!section_is_live(symbol->section)) {
    write_text(out, "  is not live: nothing that is kept refers to it\n");
    return;
  }
  if (!link->settings->collects_garbage) {
    write_text(out, "  is live because --gc-sections is off\n");
    return;
  }
  const struct keeper *keeper = keeper_of(link, symbol->section);
  if (keeper && keeper->symbol && keeper->symbol != symbol && keeper->symbol->type != STT_SECTION)
    write_step(link, out, "  shares its section with ", shown_name(link, keeper->symbol),
               symbol->file);
  while (keeper && keeper->section) {
    const struct input_section *user = keeper->section;
    const char *lead = keeper->symbol ? "  is used by " : "  goes with ";
    keeper = keeper_of(link, user);
    write_step(link, out, lead, name_for(link, user, keeper), user->file);
  }
  write_format(out, "  is live because %s\n", reason_for_root(link, keeper));
}

static bool explain_matches(struct link *link, const struct pattern *pattern,
                            const struct input *input) {
  bool has_matched = false;
  for (uint32_t i = 1; i < input->symbol_count; i++) {
    const struct symbol *symbol = input->symbols[i];
    if (symbol->file != input || symbol->index != i || !symbol->section ||
        symbol->type == STT_SECTION)
      continue;
    if (pattern_matches(pattern, symbol->name) ||
        (starts_with(symbol->name, "_Z") && pattern_matches(pattern, shown_name(link, symbol)))) {
      explain(link, symbol, standard_output());
      has_matched = true;
    }
  }
  return has_matched;
}

void explain_live_symbols(struct link *link) {
  const struct string_list *asked = &link->settings->explained_symbols;
  for (size_t i = 0; i < asked->count; i++) {
    struct pattern pattern = compile_pattern(asked->items[i]);
    bool has_matched = false;
    for (size_t j = 0; j < link->objects.count; j++)
      has_matched |= explain_matches(link, &pattern, link->objects.items[j]);
    if (!has_matched)
      link_warning(link, "--why-live: no object defines `%s'", asked->items[i]);
  }
}

void write_extractions(struct link *link, struct writer *out) {
  write_text(out, "reference\textracted\tsymbol\n");
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    if (!input->member && !input->wanted_symbol)
      continue;
    write_printable(out, string_of(input->wanted_by       ? input_name(link, input->wanted_by)
                                   : input->wanted_symbol ? "--undefined"
                                                          : "--whole-archive"));
    write_char(out, '\t');
    write_printable(out, string_of(input_name(link, input)));
    write_char(out, '\t');
    write_printable(out,
                    string_of(input->wanted_symbol ? shown_name(link, input->wanted_symbol) : ""));
    write_char(out, '\n');
  }
}
