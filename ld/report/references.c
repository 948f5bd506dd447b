/* References that cannot be satisfied, and those that a library has asked to be warned of. */
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

enum { REPORTS_PER_SYMBOL = 5 };

bool is_missing(const struct link *link, const struct symbol *symbol) {
  int choice = link->settings->undefined_in_objects;
  if (symbol->state != SYMBOL_UNDEFINED || !symbol->is_strongly_referenced ||
      symbol->may_stay_undefined)
    return false;
  return symbol_visibility(symbol) != STV_DEFAULT || symbol->has_version_suffix ||
         (choice == CHOICE_DEFAULT ? is_executable(link) || !link->format->binds_names_at_run_time
                                   : choice == CHOICE_YES);
}

/* Unwind and exception tables may refer to a discarded function, which is no error. */
bool is_worth_reporting(const struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  if (symbol->state == SYMBOL_DISCARDED)
    return !starts_with(site->section->name, ".eh_frame") &&
           !starts_with(site->section->name, ".gcc_except_table");
  return is_missing(link, symbol) || (symbol->has_warning && symbol->file != site->section->file);
}

struct reporter {
  struct link *link;
  struct name_map counts, warned;
  struct reference_list missing; /* The first reference to each. */
};

static const char *place_of(struct link *link, const struct reference *reference) {
  return describe_place(link, reference->section->file, reference->section->index,
                        reference->offset);
}

static enum reaction reaction_to_missing(const struct link *link) {
  return link->settings->undefined_warns ? REACT_WARN : REACT_ERROR;
}

static uint64_t count_missing(struct reporter *reporter, const struct reference *reference) {
  const struct symbol *symbol = reference->symbol;
  uint64_t earlier = name_map_insert(&reporter->counts, symbol_name(symbol))->number++;
  if (!earlier) {
    VECTOR_PUSH(&reporter->missing, *reference);
    run_error_script(reporter->link, "undefined-symbol", symbol->name);
  }
  return earlier;
}

static void report_missing(struct reporter *reporter, const struct reference *reference) {
  struct link *link = reporter->link;
  uint64_t earlier = count_missing(reporter, reference);
  if (earlier > (link->settings->warns_once ? 0 : REPORTS_PER_SYMBOL))
    return;
  react(link, reaction_to_missing(link),
        earlier < REPORTS_PER_SYMBOL ? "%s: undefined reference to `%s'"
                                     : "%s: more undefined references to `%s' follow",
        place_of(link, reference), shown_name(link, reference->symbol));
  if (!earlier)
    quote_source(reference->section->file, reference->section->index, reference->offset);
}

static void report_discarded(struct link *link, const struct reference *reference) {
  const struct symbol *symbol = reference->symbol;
  const struct input *file = symbol->file;
  struct elf_symbol stored = stored_symbol(file, symbol->index);
  struct elf_section header =
      elf_section_at(&file->elf, elf_symbol_section(&file->table, symbol->index, &stored));
  const char *name = elf_section_name(&file->elf, &header);
  report_error("`%s' referenced in section `%s' of %s: defined in discarded section `%s' of %s",
               shown_name(link, symbol), reference->section->name,
               input_name(link, reference->section->file), name ? name : "",
               input_name(link, file));
}

static void report_reference(struct reporter *reporter, const struct reference *reference) {
  struct link *link = reporter->link;
  const struct symbol *symbol = reference->symbol;
  if (is_missing(link, symbol)) {
    report_missing(reporter, reference);
  } else if (symbol->state == SYMBOL_DISCARDED && symbol->index < symbol->file->table.count) {
    report_discarded(link, reference);
  } else {
    const struct name_entry *warning = name_map_find(&link->warnings, symbol_name(symbol));
    if (warning && !name_map_insert(&reporter->warned, symbol_name(symbol))->number++)
      link_warning(link, "%s: %s", place_of(link, reference), (const char *)warning->pointer);
  }
}

static void report_unmet_need(struct reporter *reporter, const struct input *library,
                              uint32_t index) {
  struct link *link = reporter->link;
  struct symbol *symbol = library->symbols[index];
  if (symbol && symbol->state == SYMBOL_DEFINED) {
    if (is_executable(link))
      report_error("%s: %s symbol `%s' in %s is referenced by DSO %s", link->output_path,
                   symbol_is_hidden(symbol) ? "hidden" : "local", shown_name(link, symbol),
                   input_name(link, symbol->file), library->path);
    return;
  }
  struct versioned_name name = library_versioned_name(library, index);
  if (symbol && !name.version)
    count_missing(reporter, &(struct reference){.symbol = symbol});
  react(link, reaction_to_missing(link), "%s: undefined reference to `%s%s%s'", library->path,
        demangled(link, name.base), name.version ? "@" : "", name.version ? name.version : "");
}

/* What a library needs must come from the output or from some other library. */
static void check_libraries(struct reporter *reporter, const struct input_list *libraries) {
  for (size_t i = 0; i < libraries->count; i++) {
    const struct input *library = libraries->items[i];
    for (uint32_t j = library->first_global; j < library->symbol_count; j++) {
      struct elf_symbol stored = stored_symbol(library, j);
      const struct symbol *symbol = library->symbols[j];
      if (stored.section_field != SHN_UNDEF || stored.binding == STB_WEAK ||
          (symbol && (symbol->is_exported || symbol->may_stay_undefined)))
        continue;
      /* --allow-shlib-undefined does not excuse a definition that the program hides. */
      bool is_checked =
          checks_library_needs(reporter->link) || (symbol && symbol->state == SYMBOL_DEFINED);
      if (is_checked && !is_met_by_libraries(reporter->link, library, j))
        report_unmet_need(reporter, library, j);
    }
  }
}

static void check_required(struct link *link) {
  const struct string_list *names = &link->settings->required;
  for (size_t i = 0; i < names->count; i++)
    if (find_named_symbol(link, names->items[i])->state == SYMBOL_UNDEFINED)
      report_error("required symbol `%s' not defined", names->items[i]);
}

void report_references(struct link *link) {
  struct reporter reporter = {.link = link};
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct reference_list *references = &link->objects.items[i]->references_to_report;
    for (size_t j = 0; j < references->count; j++)
      report_reference(&reporter, &references->items[j]);
  }
  if (is_executable(link) || checks_library_needs(link)) {
    check_libraries(&reporter, &link->libraries);
    check_libraries(&reporter, &link->dependencies);
  }
  check_required(link);
  if (reporter.missing.count && error_count())
    report_hints(link, &reporter.missing);
  name_map_release(&reporter.counts);
  name_map_release(&reporter.warned);
  VECTOR_RELEASE(&reporter.missing);
  exit_if_errors(link);
}
