/* Where things are, once layout has given addresses. */
#ifndef BINLITE_LD_RELOCATE_ADDRESS_H
#define BINLITE_LD_RELOCATE_ADDRESS_H

#include "ld/sections/frames.h"
#include "ld/sections/merge.h"

/* The address of what was at OFFSET in an input section. */
static ALWAYS_INLINE uint64_t address_in(const struct input_section *section, uint64_t offset) {
  if (section->form == FORM_MERGED)
    return merged_address(section, offset);
  if (UNLIKELY(section->form == FORM_FRAMES))
    offset = frame_offset(section, offset);
  return section_address(section) + offset;
}

/* Of its definition. Zero if the output does not hold that, or a copy of it. */
static ALWAYS_INLINE uint64_t symbol_address(const struct symbol *symbol) {
  const struct input_section *section = symbol->section;
  return section && section->output ? address_in(section, symbol->value) : symbol->value;
}

/* The same without any Thumb bit, as scripts and maps see it. */
static inline uint64_t code_address(const struct link *link, const struct symbol *symbol) {
  return symbol_address(symbol) - mode_bit_of(link, symbol);
}

/* Where calls go. The symbol must have an entry. */
static inline uint64_t plt_address(const struct link *link, const struct symbol *symbol) {
  const struct linkage_tables *tables = &link->tables;
  return table_address(tables->called_plt) + tables->first_call_offset +
         (uint64_t)slots_of(link, symbol)->plt * tables->call_stride;
}

/* What offsets into the GOT count from. */
static inline uint64_t got_base(const struct link *link) {
  const struct synthetic_sections *made = &link->synthetic;
  if (link->target->has_one_got)
    return made->got->output ? made->got->output->address : 0;
  return table_address(link->target->got_base_is_plt_got ? made->plt_got : made->got);
}

static inline uint64_t got_slot_address(const struct link *link, uint32_t slot) {
  return table_address(link->synthetic.got) + (uint64_t)slot * link->word_size;
}

/* With a section's own symbol, it is the addend that selects a merged piece. */
static ALWAYS_INLINE uint64_t defined_address(const struct symbol *symbol, int64_t addend) {
  if (symbol->type == STT_SECTION && symbol->section)
    return address_in(symbol->section, symbol->value + (uint64_t)addend);
  return symbol_address(symbol) + (uint64_t)addend;
}

/* The address that the program sees, plus ADDEND. */
static ALWAYS_INLINE uint64_t pointer_to(const struct link *link, const struct symbol *symbol,
                                         int64_t addend) {
  return UNLIKELY(symbol_needs(symbol) & NEEDS_CANONICAL_PLT)
             ? plt_address(link, symbol) + (uint64_t)addend
             : defined_address(symbol, addend);
}

/* What SITE refers to, with its addend, before any base is subtracted. */
uint64_t site_destination(const struct link *link, const struct site *site);

#endif
