/* Finding out what the relocations need, before there are any addresses. */
#include "ld/relocate/relocate.h"
#include "ld/relocate/routine.h"
#include "ld/relocate/site.h"
#include "ld/report/reports.h"
#include "ld/sections/frames.h"
#include "ld/symbols/symbols.h"

/* What the linker's own tables may add to the distances in the preview. */
enum { ROOM_FOR_TABLES = 1 << 27 };

static bool is_small(uint64_t distance) {
  return fits_signed((int64_t)(distance + ROOM_FOR_TABLES), 32) &&
         fits_signed((int64_t)(distance - ROOM_FOR_TABLES), 32);
}

bool is_within_2_gib(const struct site *site) {
  const struct output_section *from = site->section->output;
  const struct output_section *to = site->symbol->section->output;
  return to && is_small(to->preview_end - from->preview_start) &&
         is_small(to->preview_start - from->preview_end);
}

bool has_32_bit_address(const struct symbol *symbol) {
  const struct output_section *output = symbol->section->output;
  return output && is_small(output->preview_start) && is_small(output->preview_end);
}

static void remember_preview(struct link *link) {
  for (size_t i = 0; i < link->script.outputs.count; i++) {
    struct output_section *output = link->script.outputs.items[i];
    output->preview_start = output->address;
    output->preview_end = output->address + output->size;
  }
}

static void note_text_relocation(struct link *link, const struct site *site) {
  struct input *input = site->section->file;
  link->scan.has_text_relocations = true;
  if (input->has_text_relocations)
    return;
  input->has_text_relocations = true;
  react(link, link->settings->text_relocations == REACT_IGNORE ? REACT_IGNORE : REACT_WARN,
        "%s: relocation against `%s' in read-only section `%s'", input_name(link, input),
        shown_name(link, site->symbol), site->section->name);
}

static void defer(struct link *link, const struct site *site, uint32_t type,
                  enum dynamic_value value) {
  struct input *input = site->section->file;
  if (UNLIKELY(!(site->section->output->flags & SHF_WRITE)))
    note_text_relocation(link, site);
  struct dynamic_relocation_list *list =
      value == DYNAMIC_ADDRESS ? &input->relative_relocations : &input->other_relocations;
  VECTOR_PUSH(list, (struct dynamic_relocation){site->section, site->offset, site->symbol,
                                                site->addend, type, (uint8_t)value});
}

static void raise_flag(atomic_bool *flag) {
  if (!atomic_load_explicit(flag, memory_order_relaxed))
    *flag = true;
}

static void defer_by_name(struct link *link, const struct site *site, uint32_t type) {
  add_needs(site->symbol, NEEDS_ENTRY);
  defer(link, site, type, DYNAMIC_BY_NAME);
}

/* What each action asks of its symbol, beside any relocation that it leaves to the loader. */
static const uint16_t needs_of_action[] = {
    [ACTION_PLT] = NEEDS_PLT,
    [ACTION_CANONICAL_PLT] = NEEDS_PLT | NEEDS_CANONICAL_PLT,
    [ACTION_COPY] = NEEDS_COPY,
    [ACTION_GOT] = NEEDS_GOT,
    [ACTION_TLSGD] = NEEDS_TLSGD,
    [ACTION_TLSDESC] = NEEDS_TLSDESC,
    [ACTION_GOTTP] = NEEDS_GOTTP,
    [ACTION_GOTTP_RELATIVE] = NEEDS_GOTTP,
    [ACTION_GOTTP_NEGATED] = NEEDS_NEGATED_GOTTP,
    [ACTION_DYNAMIC_TPOFF] = 0,
};

static void act(struct link *link, const struct site *site, enum action action) {
  add_needs(site->symbol, needs_of_action[action]);
  bool is_local = !site->symbol->name_length;
  if (is_local && symbol_needs(site->symbol))
    site->section->file->has_needy_locals = true;
  if (needs_of_action[action] & (NEEDS_GOTTP | NEEDS_NEGATED_GOTTP) ||
      action == ACTION_DYNAMIC_TPOFF)
    raise_flag(&link->scan.uses_static_tls);
  switch (action) {
  case ACTION_RELATIVE:
    defer(link, site, link->machine->dynamic.relative, DYNAMIC_ADDRESS);
    break;
  case ACTION_SYMBOLIC:
    defer_by_name(link, site, site->type);
    break;
  case ACTION_IRELATIVE:
    if (site->addend)
      report_site(link, site, "has an addend, which an indirect function's address can not have");
    defer(link, site, link->machine->dynamic.indirect, DYNAMIC_RESOLVER);
    break;
  case ACTION_TLSLD:
    raise_flag(&link->scan.uses_tls_module);
    break;
  case ACTION_GOTTP_RELATIVE:
    defer(link, site, link->machine->dynamic.relative, DYNAMIC_NO_SYMBOL);
    break;
  case ACTION_DYNAMIC_TPOFF:
    if (site->symbol->is_preemptible)
      defer_by_name(link, site, tpoff_type(link, site));
    else
      defer(link, site, tpoff_type(link, site), DYNAMIC_TLS_OFFSET);
    break;
  default:
    break;
  }
}

/* Returns whether the link fails for the symbol's sake, whatever the relocation is. */
static bool note_reference(struct link *link, const struct site *site) {
  struct symbol *symbol = site->symbol;
  if (site->rule.kind != RELOCATION_NONE && is_worth_reporting(link, site))
    VECTOR_PUSH(&site->section->file->references_to_report,
                (struct reference){site->section, site->offset, symbol});
  return symbol->state == SYMBOL_DISCARDED || is_missing(link, symbol);
}

static void scan_site(struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  bool is_lost = UNLIKELY(symbol->state == SYMBOL_UNDEFINED || symbol->state == SYMBOL_DISCARDED ||
                          symbol->has_warning) &&
                 note_reference(link, site);
  if (UNLIKELY(site->rule.base == BASE_GOT || site->rule.kind == RELOCATION_GOT_BASE_PC))
    raise_flag(&link->scan.uses_got_base);
  enum action action = action_for(link, site);
  if (LIKELY(action == ACTION_STATIC))
    return;
  if (action != ACTION_ERROR)
    act(link, site, action);
  else if (!is_lost || (symbol->state == SYMBOL_UNDEFINED && link->settings->undefined_warns))
    report_site(link, site, explain_refusal(link, site));
}

static void scan_range(struct link *link, const struct input_section *section, uint32_t first,
                       uint32_t end) {
  struct site site;
  for (uint32_t i = first; (i = skip_routine(link, section, i, end)) < end;
       i += 1U + site.absorbed) {
    read_refined_site(link, section, i, &site);
    scan_site(link, &site);
  }
}

static void scan_object(struct link *link, struct input *input) {
  follow_locals(link, input);
  if (is_relocatable(link))
    return;
  for (uint32_t i = 1; i < input->section_count; i++) {
    const struct input_section *section = input->sections[i];
    if (!section || !section->output || !(section->flags & SHF_ALLOC))
      continue;
    if (section->form != FORM_FRAMES) {
      scan_range(link, section, 0, section->relocation_count);
      continue;
    }
    for (uint32_t j = 0; j < section->frames->count; j++) {
      const struct frame_record *record = &section->frames->records[j];
      if (record->is_kept)
        scan_range(link, section, record->first_relocation, record->end_relocation);
    }
  }
}

void scan_relocations(struct link *link) {
  remember_preview(link);
  if (!is_relocatable(link))
    link->scan.static_uses = uses_needing_nothing(link);
  for_each_object(link, scan_object);
  if (link->scan.has_text_relocations && link->settings->text_relocations == REACT_ERROR)
    report_error("read-only segment has dynamic relocations");
  else if (link->scan.has_text_relocations)
    react(link, (enum reaction)link->settings->text_relocations, "creating DT_TEXTREL in a %s",
          is_shared(link)                 ? "shared object"
          : is_position_independent(link) ? "PIE"
                                          : "program");
}
