/* The AArch64 instructions that relocations write and that procedure linkage tables hold.
   Instructions are little-endian, whatever the order of data. */
#include "bfdlite/elf/tables.h"
#include "bfdlite/target/aarch64.h"
#include "bfdlite/target/plt.h"
#include "support/bits.h"
#include "support/byte_order.h"

enum { INSTRUCTION_SIZE = 4, PLT_ENTRY_SIZE = 16, PAGE_BITS = 12, MOVZ_BIT = 1 << 30 };

static const struct {
  uint8_t position, width;
  bool is_scaled; /* The bits that the shift drops must be zero. */
} fields[] = {
    [AARCH64_FIELD_MOVE] = {5, 16, false},    [AARCH64_FIELD_SIGNED_MOVE] = {5, 16, false},
    [AARCH64_FIELD_ADDRESS] = {5, 21, false}, [AARCH64_FIELD_PAGE] = {5, 21, false},
    [AARCH64_FIELD_OFFSET14] = {5, 14, true}, [AARCH64_FIELD_OFFSET19] = {5, 19, true},
    [AARCH64_FIELD_OFFSET26] = {0, 26, true}, [AARCH64_FIELD_ADD] = {10, 12, false},
    [AARCH64_FIELD_LOAD] = {10, 12, true},    [AARCH64_FIELD_LOAD15] = {10, 12, true},
};

static uint32_t with_bits(uint32_t word, unsigned position, unsigned width, uint64_t value) {
  uint32_t mask = (uint32_t)low_bits(width) << position;
  return (word & ~mask) | ((uint32_t)value << position & mask);
}

static enum aarch64_fit check_fit(const struct relocation_type *type, uint64_t value) {
  unsigned width = fields[type->field].width + type->shift;
  if (type->field == AARCH64_FIELD_LOAD)
    width = PAGE_BITS;
  else if (type->field == AARCH64_FIELD_SIGNED_MOVE)
    width++;
  if ((type->range == RANGE_SIGNED && !fits_signed((int64_t)value, width)) ||
      (type->range == RANGE_UNSIGNED && !fits_unsigned(value, width)))
    return AARCH64_OUT_OF_RANGE;
  bool is_misaligned = fields[type->field].is_scaled && value & low_bits(type->shift);
  return is_misaligned ? AARCH64_MISALIGNED : AARCH64_FITS;
}

enum aarch64_fit aarch64_relocate(const struct relocation_type *type, uint8_t *place,
                                  uint64_t value) {
  enum aarch64_fit fit = check_fit(type, value);
  uint32_t word = load_le32(place);
  if (type->field == AARCH64_FIELD_LOAD) {
    value &= low_bits(PAGE_BITS);
  } else if (type->field == AARCH64_FIELD_SIGNED_MOVE) {
    bool is_negative = (int64_t)value < 0;
    word = is_negative ? word & ~(uint32_t)MOVZ_BIT : word | MOVZ_BIT;
    value = is_negative ? ~value : value;
  }
  value >>= type->shift;
  if (type->field == AARCH64_FIELD_ADDRESS || type->field == AARCH64_FIELD_PAGE)
    word = with_bits(with_bits(word, 29, 2, value), 5, 19, value >> 2);
  else
    word = with_bits(word, fields[type->field].position, fields[type->field].width, value);
  store_le32(place, word);
  return fit;
}

static bool is_bti_c(uint32_t word) { return word == 0xd503245f; }

static bool is_adrp_x16(uint32_t word) { return (word & 0x9f00001f) == 0x90000010; }

static bool is_ldr_x17_from_x16(uint32_t word) { return (word & 0xffc003ff) == 0xf9400211; }

static uint64_t slot_address(uint64_t address, uint32_t adrp, uint32_t ldr) {
  int64_t pages = sign_extend((adrp >> 5 & low_bits(19)) << 2 | (adrp >> 29 & 3), 21);
  return (((address >> PAGE_BITS) + (uint64_t)pages) << PAGE_BITS) + (ldr >> 10 & low_bits(12)) * 8;
}

static bool is_stp_x2_x3(uint32_t word) { return word == 0xa9bf0fe2; }

/* All TLS descriptors share one routine, which follows the entries. GNU's tools name its parts as
   though each descriptor had an entry of its own. */
static void add_descriptor_entries(const struct elf_file *file, struct plt_entry entry,
                                   struct plt_entries *entries) {
  struct elf_section section = elf_section_at(file, elf_find_section(file, ".rela.plt"));
  struct elf_relocation_table table;
  if (section.type != SHT_RELA || !elf_open_relocations(file, &section, &table, NULL))
    return;
  for (size_t i = 0; i < table.count; i++) {
    struct elf_relocation relocation = elf_relocation_at(&table, i);
    if (relocation.type != R_AARCH64_TLSDESC)
      continue;
    entry.slot = relocation.offset;
    VECTOR_PUSH(entries, entry);
    entry.offset += PLT_ENTRY_SIZE;
  }
}

/* Entries differ in length, but each loads its slot in the same way, after an optional landing
   pad. The table's header does so too, from a slot that no relocation names. */
void aarch64_find_plt_entries(const struct elf_file *file, struct plt_entries *entries) {
  uint32_t index = elf_find_section(file, ".plt");
  struct elf_section table = elf_section_at(file, index);
  struct span code;
  if (!index || !elf_section_bytes(file, &table, &code, NULL))
    return;
  for (uint64_t at = 0; at + INSTRUCTION_SIZE + INSTRUCTION_SIZE <= code.size;
       at += INSTRUCTION_SIZE) {
    uint32_t adrp = load_le32(code.data + at);
    uint32_t ldr = load_le32(code.data + at + INSTRUCTION_SIZE);
    bool has_pad = at && is_bti_c(load_le32(code.data + at - INSTRUCTION_SIZE));
    struct plt_entry entry = {index, has_pad ? at - INSTRUCTION_SIZE : at,
                              slot_address(table.address + at, adrp, ldr)};
    if (is_adrp_x16(adrp) && is_ldr_x17_from_x16(ldr))
      VECTOR_PUSH(entries, entry);
    if (is_stp_x2_x3(adrp)) {
      add_descriptor_entries(file, entry, entries);
      return;
    }
  }
}
