/* The PLT of AArch64. Its entries may have a landing pad, and may authenticate their address. */
#include "ld/elf/synthetic.h"
#include "ld/target/aarch64/aarch64.h"

#define SAVE_X16_X30 0xa9bf7bf0U
#define AUTHENTICATE_X17 0xd503219fU
#define BRANCH_TO_X17 0xd61f0220U

enum { HEADER_SIZE = 32, SHORT_ENTRY_SIZE = 16, LONG_ENTRY_SIZE = 24 };
enum { X16 = 16, X17 = 17, BASE_X16 = X16 << 5 };

bool aarch64_uses_bti(const struct link *link) {
  return output_property(link, GNU_PROPERTY_AARCH64_FEATURE_1_AND) &
         GNU_PROPERTY_AARCH64_FEATURE_1_BTI;
}

/* Only a program's entries serve as functions' addresses, and so are reached by pointer. */
static bool marks_entries(const struct link *link) {
  return aarch64_uses_bti(link) && is_executable(link);
}

/* A library's entry for one of its own indirect functions serves as an address too. */
bool aarch64_plt_has_landing_pad(const struct link *link, const struct symbol *symbol) {
  return marks_entries(link) || (aarch64_uses_bti(link) && symbol_is_indirect(symbol));
}

/* Leaves the slot's contents in x17. */
static uint8_t *load_slot(const struct link *link, uint8_t *code, uint64_t place, uint64_t slot) {
  code = put_instruction(link, code, A64_ADRP | X16, R_AARCH64_ADR_PREL_PG_HI21,
                         page_distance(place, slot));
  return put_instruction(link, code, A64_LDR | BASE_X16 | X17, R_AARCH64_LDST64_ABS_LO12_NC, slot);
}

/* Leaves the slot's address in x16, for lazy binding and for authentication. */
static uint8_t *point_at_slot(const struct link *link, uint8_t *code, uint64_t slot) {
  return put_instruction(link, code, A64_ADD | BASE_X16 | X16, R_AARCH64_ADD_ABS_LO12_NC, slot);
}

static void finish(uint8_t *code, const uint8_t *end) {
  for (code = put_plain(code, BRANCH_TO_X17); code < end;)
    code = put_plain(code, A64_NOP);
}

static void write_header(const struct link *link, const struct plt_entry *entry, uint8_t *start) {
  uint8_t *code = aarch64_uses_bti(link) ? put_plain(start, A64_BTI_C) : start;
  code = put_plain(code, SAVE_X16_X30);
  uint64_t slot = entry->got_address + 2 * (uint64_t)link->word_size;
  code = load_slot(link, code, entry->address + (uint64_t)(code - start), slot);
  code = point_at_slot(link, code, slot);
  finish(code, start + HEADER_SIZE);
}

static void write_entry(const struct link *link, const struct plt_entry *entry, uint8_t *start) {
  bool has_pad = aarch64_plt_has_landing_pad(link, link->tables.plt_symbols.items[entry->index]);
  uint8_t *code = has_pad ? put_plain(start, A64_BTI_C) : start;
  code = load_slot(link, code, entry->address + (uint64_t)(code - start), entry->slot_address);
  /* An indirect function is never bound lazily, which leaves room for its pad in a short entry. */
  if (!has_pad || link->tables.plt_form->entry_size == LONG_ENTRY_SIZE)
    code = point_at_slot(link, code, entry->slot_address);
  if (aarch64_settings.authenticates_plt)
    code = put_plain(code, AUTHENTICATE_X17);
  finish(code, start + link->tables.plt_form->entry_size);
}

const struct plt_form *aarch64_choose_plt(const struct link *link) {
  static const struct plt_form plain = {HEADER_SIZE, SHORT_ENTRY_SIZE,         write_header,
                                        write_entry, .starts_at_header = true, .reach_bits = 33};
  static const struct plt_form guarded = {HEADER_SIZE, LONG_ENTRY_SIZE,          write_header,
                                          write_entry, .starts_at_header = true, .reach_bits = 33};
  return marks_entries(link) || aarch64_settings.authenticates_plt ? &guarded : &plain;
}

void aarch64_add_plt_tags(struct link *link) {
  mark_variant_calls(link, STO_AARCH64_VARIANT_PCS, DT_AARCH64_VARIANT_PCS);
  if (link->tables.plt_symbols.count && aarch64_uses_bti(link))
    add_dynamic_entry(link, DT_AARCH64_BTI_PLT, 0);
  if (link->tables.plt_symbols.count && aarch64_settings.authenticates_plt)
    add_dynamic_entry(link, DT_AARCH64_PAC_PLT, 0);
}
