/* Finding out what the relocations need, before there are any addresses. */
#include "ld/relocate/relocate.h"
#include "ld/relocate/site.h"
#include "ld/report/reports.h"
#include "ld/sections/frames.h"

static bool loader_can_store(const struct link *link, const struct site *site) {
  return site->rule.kind == RELOCATION_ABSOLUTE && site->type == link->machine->dynamic.word;
}

static enum direct_use classify_local_use(const struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  bool moves = is_position_independent(link) && site->rule.kind == RELOCATION_ABSOLUTE &&
               symbol->section && !site->rule.is_page_offset;
  if (moves && !loader_can_store(link, site))
    return USE_IMPOSSIBLE;
  if (UNLIKELY(symbol->type == STT_GNU_IFUNC))
    return moves ? USE_RESOLVER : USE_PLT_ENTRY;
  return moves ? USE_RELATIVE : USE_AS_IS;
}

/* Code that was compiled to find a symbol at a fixed place can have that only in a program. */
enum direct_use classify_direct_use(const struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  if (LIKELY(!symbol->is_preemptible))
    return classify_local_use(link, site);
  bool is_writable = site->section->flags & SHF_WRITE;
  if (loader_can_store(link, site) && (is_writable || is_position_independent(link)))
    return USE_BY_NAME;
  if (site->rule.kind == RELOCATION_PC_RELATIVE && link->target->defers_to_loader &&
      link->target->defers_to_loader(link, site))
    return USE_BY_NAME;
  if (is_shared(link))
    return USE_IMPOSSIBLE;
  if (symbol->state != SYMBOL_SHARED)
    return USE_AS_IS;
  if (is_position_independent(link) && site->rule.kind == RELOCATION_ABSOLUTE &&
      !site->rule.is_page_offset)
    return USE_IMPOSSIBLE;
  if (symbol_is_function(symbol))
    return USE_PLT_ENTRY;
  if (!link->settings->no_copy_relocations && !link->settings->indirect_extern_access)
    return USE_COPY;
  return loader_can_store(link, site) ? USE_BY_NAME : USE_IMPOSSIBLE;
}

static void report_impossible(struct link *link, const struct site *site) {
  report_site(link, site,
              is_shared(link) ? "can not be used when making a shared object; recompile with -fPIC"
              : is_position_independent(link)
                  ? "can not be used when making a PIE object; recompile with -fPIE"
                  : "needs a copy relocation, which -z nocopyreloc forbids; recompile with -fPIC");
}

static void note_text_relocation(struct link *link, const struct site *site) {
  struct input *input = site->section->file;
  link->has_text_relocations = true;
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

static void scan_direct_use(struct link *link, const struct site *site) {
  switch (classify_direct_use(link, site)) {
  case USE_AS_IS:
    break;
  case USE_RELATIVE:
    defer(link, site, link->machine->dynamic.relative, DYNAMIC_ADDRESS);
    break;
  case USE_BY_NAME:
    add_needs(site->symbol, NEEDS_ENTRY);
    defer(link, site, site->type, DYNAMIC_BY_NAME);
    break;
  case USE_RESOLVER:
    defer(link, site, link->machine->dynamic.indirect, DYNAMIC_RESOLVER);
    break;
  case USE_PLT_ENTRY:
    add_needs(site->symbol, NEEDS_PLT | NEEDS_CANONICAL_PLT);
    break;
  case USE_COPY:
    add_needs(site->symbol, NEEDS_COPY);
    break;
  case USE_IMPOSSIBLE:
    report_impossible(link, site);
  }
}

static void raise_flag(atomic_bool *flag) {
  if (!atomic_load_explicit(flag, memory_order_relaxed))
    *flag = true;
}

static void scan_thread_local(struct link *link, const struct site *site) {
  struct symbol *symbol = site->symbol;
  if (site->rule.kind == RELOCATION_TLS_LD) {
    raise_flag(&link->uses_tls_module);
  } else if (symbol->type != STT_TLS && symbol->type != STT_SECTION &&
             symbol->state != SYMBOL_UNDEFINED && symbol->file != link->internal) {
    report_site(link, site, "is a TLS reference, which mismatches the non-TLS definition");
  } else if (site->rule.kind == RELOCATION_TLS_GD) {
    add_needs(symbol, NEEDS_TLS_PAIR);
  } else if (site->rule.kind == RELOCATION_TLS_DESC) {
    add_needs(symbol, NEEDS_TLS_DESCRIPTOR);
  } else if (site->rule.kind == RELOCATION_TLS_IE) {
    add_needs(symbol, NEEDS_TLS_OFFSET);
    raise_flag(&link->uses_static_tls);
    if (site->rule.base == BASE_NONE && !site->rule.is_page_offset && is_position_independent(link))
      report_impossible(link, site);
  } else if (site->rule.kind == RELOCATION_TLS_LE &&
             (is_shared(link) || symbol->state == SYMBOL_SHARED)) {
    report_impossible(link, site);
  }
}

static void scan_site(struct link *link, const struct site *site) {
  struct symbol *symbol = site->symbol;
  if (UNLIKELY(symbol->state == SYMBOL_UNDEFINED || symbol->state == SYMBOL_DISCARDED ||
               symbol->has_warning) &&
      site->rule.kind != RELOCATION_NONE && is_worth_reporting(link, site))
    VECTOR_PUSH(&site->section->file->notable_references,
                (struct reference){site->section, site->offset, symbol});
  if (UNLIKELY(site->rule.base == BASE_GOT || site->rule.kind == RELOCATION_GOT_BASE_PC))
    raise_flag(&link->uses_got_base);
  if (UNLIKELY(symbol->type == STT_TLS) && site->rule.kind > RELOCATION_NONE &&
      site->rule.kind <= RELOCATION_GOT_OFFSET && symbol->state != SYMBOL_UNDEFINED)
    report_site(link, site, "is a non-TLS reference, which mismatches the TLS definition");
  switch ((enum relocation_kind)site->rule.kind) {
  case RELOCATION_ABSOLUTE:
  case RELOCATION_PC_RELATIVE:
  case RELOCATION_GOT_OFFSET:
    scan_direct_use(link, site);
    break;
  case RELOCATION_PLT:
  case RELOCATION_PLT_OFFSET:
    if (symbol->is_preemptible || symbol->type == STT_GNU_IFUNC)
      add_needs(symbol, NEEDS_PLT);
    break;
  case RELOCATION_GOT_SLOT:
  case RELOCATION_GOT_SLOT_PC:
    add_needs(symbol, NEEDS_GOT);
    break;
  case RELOCATION_TLS_GD:
  case RELOCATION_TLS_LD:
  case RELOCATION_TLS_IE:
  case RELOCATION_TLS_LE:
  case RELOCATION_TLS_DESC:
    scan_thread_local(link, site);
    break;
  default:
    break;
  }
}

static void scan_range(struct link *link, const struct input_section *section, uint32_t first,
                       uint32_t end) {
  struct site site;
  for (uint32_t i = first; i < end; i += 1U + site.absorbed) {
    read_refined_site(link, section, i, &site);
    scan_site(link, &site);
  }
}

static void scan_object(struct link *link, struct input *input) {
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
  for (uint32_t i = 1; i < input->first_global; i++)
    input->has_needy_locals |= symbol_needs(input->symbols[i]) != 0;
}

void scan_relocations(struct link *link) {
  if (is_relocatable(link))
    return;
  for_each_object(link, scan_object);
  if (link->has_text_relocations && link->settings->text_relocations == REACT_ERROR)
    report_error("read-only segment has dynamic relocations");
  else if (link->has_text_relocations)
    react(link, (enum reaction)link->settings->text_relocations, "creating DT_TEXTREL in a %s",
          is_shared(link)                 ? "shared object"
          : is_position_independent(link) ? "PIE"
                                          : "program");
}
