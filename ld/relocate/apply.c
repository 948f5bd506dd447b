/* Copying a section to the output and filling in its relocations. */
#include "ld/relocate/address.h"
#include "ld/relocate/relocate.h"
#include "ld/relocate/routine.h"
#include "ld/relocate/site.h"

#include <inttypes.h>

void bad_relocation(struct link *link, const struct input_section *section, uint32_t index) {
  struct elf_relocation relocation = relocation_of(section, index);
  if (relocation.type >= link->machine->relocation_count || !link->rules[relocation.type].is_known)
    bad_input(link, section->file, "unsupported relocation type %#" PRIx32 " in section `%s'",
              relocation.type, section->name);
  bad_input(link, section->file,
            "relocation %" PRIu32 " of section `%s' has a symbol or an offset that is out of range",
            index, section->name);
}

static const char *place_of(struct link *link, const struct site *site) {
  return describe_place(link, site->section->file, site->section->index, site->offset);
}

static const char *type_name(const struct link *link, const struct site *site) {
  return link->machine->relocations[site->type].name;
}

void report_site(struct link *link, const struct site *site, const char *problem) {
  if (site->section->file->error_count++ < ERRORS_PER_FILE)
    report_error("%s: relocation %s against `%s' %s", place_of(link, site), type_name(link, site),
                 shown_name(link, site->symbol), problem);
}

void report_overflow(struct link *link, const struct site *site) {
  if (link->settings->checks_overflow && site->section->file->error_count++ < ERRORS_PER_FILE)
    report_error("%s: relocation truncated to fit: %s against `%s'", place_of(link, site),
                 type_name(link, site), shown_name(link, site->symbol));
}

void absorb_mode_bit(const struct link *link, struct site *site) {
  if (!is_relocatable(link) && !site->symbol->is_preemptible)
    site->addend -= mode_bit_of(link, site->symbol);
}

static void write_addend(struct link *link, const struct site *site, uint8_t *field,
                         int64_t addend) {
  if (!target_write_addend(link->machine, &link->machine->relocations[site->type], field, addend))
    report_site(link, site, "needs an addend that its instruction can not hold");
}

static uint64_t table_destination(const struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  switch ((enum relocation_kind)site->rule.kind) {
  case RELOCATION_GOT_SLOT:
  case RELOCATION_GOT_SLOT_PC:
    return symbol->slots ? got_slot_address(link, slots_of(link, symbol)->got) : 0;
  case RELOCATION_TLS_GD:
    return symbol->slots ? got_slot_address(link, slots_of(link, symbol)->tlsgd) : 0;
  case RELOCATION_TLS_IE:
    if (symbol->slots && site->rule.use == USE_GOTTP_NEGATED)
      return got_slot_address(link, slots_of(link, symbol)->negated_gottp);
    return symbol->slots ? got_slot_address(link, slots_of(link, symbol)->gottp) : 0;
  case RELOCATION_TLS_DESC:
    return symbol->slots ? got_slot_address(link, slots_of(link, symbol)->tlsdesc) : 0;
  case RELOCATION_TLS_LD:
    return got_slot_address(link, link->tables.tls_module_slot);
  case RELOCATION_GOT_BASE_PC:
    return got_base(link);
  case RELOCATION_SIZE:
    return symbol->type == STT_SECTION && symbol->section ? symbol->section->size : symbol->size;
  case RELOCATION_TLS_OFFSET:
    return symbol_address(symbol) - link->addresses.tls_address - link->target->tls_offset_bias;
  case RELOCATION_TLS_LE:
    if (!symbol->section)
      return symbol->value;
    /* In a library, the loader adds the block's own offset. */
    return symbol_address(symbol) -
           (is_shared(link) ? link->addresses.tls_address : link->addresses.thread_pointer);
  default:
    return symbol->state == SYMBOL_SHARED ? pointer_to(link, symbol, 0) : symbol_address(symbol);
  }
}

static ALWAYS_INLINE uint64_t destination_of(const struct link *link, const struct site *site) {
  switch (site->rule.use) {
  case USE_CALL:
    if (symbol_needs(site->symbol) & NEEDS_PLT)
      return plt_address(link, site->symbol) + (uint64_t)site->addend;
    return pointer_to(link, site->symbol, site->addend);
  case USE_POINTER:
  case USE_ADDRESS_BITS:
  case USE_PAGE_OFFSET:
  case USE_DISTANCE:
    return pointer_to(link, site->symbol, site->addend);
  default:
    return table_destination(link, site) + (uint64_t)site->addend;
  }
}

uint64_t site_destination(const struct link *link, const struct site *site) {
  return destination_of(link, site);
}

uint64_t site_value(const struct link *link, const struct site *site, uint64_t place,
                    uint64_t destination) {
  if (site->rule.base <= BASE_PLACE)
    return destination - (site->rule.base == BASE_PLACE ? place : 0);
  return site->rule.base == BASE_GOT ? destination - got_base(link) : 0 - destination;
}

/* On a 32-bit machine, addresses wrap around. */
static ALWAYS_INLINE bool fits(const struct link *link, struct relocation_rule rule,
                               uint64_t value) {
  if (LIKELY(rule.size == 4 && value <= INT32_MAX) || rule.range == RANGE_ANY)
    return true;
  unsigned width = 8U * rule.size;
  unsigned word_width = 8 * link->word_size;
  return (rule.range != RANGE_UNSIGNED && fits_signed(sign_extend(value, word_width), width)) ||
         (rule.range != RANGE_SIGNED && fits_unsigned(value & low_bits(word_width), width));
}

bool is_call_to_nothing(const struct link *link, const struct site *site) {
  return symbol_is_undefined_weak(site->symbol) &&
         (site->rule.use == USE_CALL || (link->target->is_branch && link->target->is_branch(site)));
}

static ALWAYS_INLINE void store_number(struct link *link, const struct site *site, uint8_t *field,
                                       uint64_t value, bool big_endian) {
  if (UNLIKELY(!fits(link, site->rule, value)) && !is_call_to_nothing(link, site))
    report_overflow(link, site);
  store_uint(field, value, site->rule.size, big_endian);
}

void store_plain_field(struct link *link, const struct site *site, uint8_t *field, uint64_t place,
                       uint64_t destination) {
  bool big_endian = link->encoding.big_endian;
  uint64_t old = load_uint(field, site->rule.size, big_endian);
  if (site->rule.kind == RELOCATION_ADD || site->rule.kind == RELOCATION_SUBTRACT)
    destination = site->rule.kind == RELOCATION_ADD ? old + destination : old - destination;
  if (site->rule.size)
    store_number(link, site, field, site_value(link, site, place, destination), big_endian);
}

static ALWAYS_INLINE void store_site(struct link *link, const struct site *site, uint8_t *field,
                                     uint64_t place, uint64_t destination) {
  if (LIKELY(site->rule.is_simple))
    store_number(link, site, field, destination - (site->rule.base == BASE_PLACE ? place : 0),
                 false);
  else if (site->rule.is_special && link->target->store)
    link->target->store(link, site, field, place, destination);
  else
    store_plain_field(link, site, field, place, destination);
}

/* For a preemptible symbol. Returns whether the linker is still to fill the field in. */
static bool settle_preemptible(const struct link *link, struct site *site) {
  enum action action = action_for(link, site);
  if (action == ACTION_PLT)
    site->rule.use = USE_CALL;
  return action != ACTION_SYMBOLIC && action != ACTION_DYNAMIC_TPOFF;
}

/* The input's byte at offset N is at OUT[N - SHIFT]. */
static void apply_loaded(struct link *link, const struct input_section *section, uint32_t first,
                         uint32_t end, uint8_t *out, uint64_t shift) {
  uint64_t address = section_address(section);
  struct site site;
  for (uint32_t i = first; (i = apply_routine(link, section, i, end, out, shift)) < end;
       i += 1U + site.absorbed) {
    read_refined_site(link, section, i, &site);
    uint64_t offset = site.offset - shift;
    if (UNLIKELY(section->form == FORM_FRAMES) && site.rule.size &&
        (site.patch_size || offset + site.rule.size > section->size))
      bad_relocation(link, section, i);
    if (UNLIKELY(site.patch_size))
      memcpy(out + site.patch_offset, site.patch, site.patch_size);
    if (UNLIKELY(site.rule.kind == RELOCATION_NONE))
      continue;
    if (LIKELY(!site.symbol->is_preemptible) || settle_preemptible(link, &site))
      store_site(link, &site, out + offset, address + offset, destination_of(link, &site));
    else if (!link->machine->uses_addends) /* The loader looks in the field, unlike CREL. */
      write_addend(link, &site, out + offset, site.addend);
  }
}

/* What a reference to a dropped section becomes. Zero would be a real unit in an index of names,
   and would end a list of ranges or locations. */
static uint64_t tombstone_of(const struct input_section *section) {
  if (same_text(section->name, ".debug_names"))
    return UINT32_MAX;
  return same_text(section->name, ".debug_ranges") || same_text(section->name, ".debug_loc");
}

static void apply_unloaded(struct link *link, const struct input_section *section, uint8_t *out) {
  uint64_t address = section_address(section);
  uint64_t tombstone = tombstone_of(section);
  struct site site;
  uint32_t end = section->relocation_count;
  for (uint32_t i = 0; (i = apply_routine(link, section, i, end, out, 0)) < end; i++) {
    read_site(link, section, i, &site);
    const struct symbol *symbol = site.symbol;
    uint64_t destination;
    if (UNLIKELY(symbol->state == SYMBOL_DISCARDED))
      destination = site.rule.kind == RELOCATION_ABSOLUTE ? tombstone : 0;
    else if (LIKELY(site.rule.kind == RELOCATION_ABSOLUTE && symbol->type == STT_SECTION))
      destination = pointer_to(link, symbol, site.addend);
    else if (site.rule.kind != RELOCATION_NONE)
      destination = table_destination(link, &site) + (uint64_t)site.addend;
    else
      continue;
    store_site(link, &site, out + site.offset, address + site.offset, destination);
  }
}

/* Where the output's relocations have no addends of their own, the fields hold them. */
static void apply_relocatable(struct link *link, const struct input_section *section,
                              uint32_t first, uint32_t end, uint8_t *out, uint64_t shift) {
  struct site site;
  for (uint32_t i = first; i < end && !link->machine->uses_addends; i++) {
    read_site(link, section, i, &site);
    if (site.rule.size && site.offset - shift + site.rule.size <= section->size)
      write_addend(link, &site, out + (site.offset - shift), kept_addend(&site));
  }
}

static void write_frames(struct link *link, const struct input_section *section, uint8_t *out) {
  copy_frames(section, out);
  for (uint32_t i = 0; i < section->frames->count; i++) {
    const struct frame_record *record = &section->frames->records[i];
    if (record->is_kept)
      (is_relocatable(link) ? apply_relocatable : apply_loaded)(
          link, section, record->first_relocation, record->end_relocation, out,
          (uint64_t)record->start - record->offset);
  }
}

static void write_loaded(struct link *link, const struct input_section *section, uint8_t *out) {
  apply_loaded(link, section, 0, section->relocation_count, out, 0);
  if (link->target->patch_section)
    link->target->patch_section(link, section, out);
}

void write_section(struct link *link, const struct input_section *section, uint8_t *out) {
  if (section->form != FORM_PLAIN || !section->data) {
    memset(out, 0, section->size);
    if (section->form == FORM_GENERATED && section->write)
      section->write(link, section, out);
    else if (section->form == FORM_MERGED)
      write_merged(link, section, out);
    else if (section->form == FORM_FRAMES)
      write_frames(link, section, out);
    return;
  }
  memcpy(out, section->data, section->size);
  if (is_relocatable(link))
    apply_relocatable(link, section, 0, section->relocation_count, out, 0);
  else if (section->flags & SHF_ALLOC)
    write_loaded(link, section, out);
  else if (section->relocation_count)
    apply_unloaded(link, section, out);
}
