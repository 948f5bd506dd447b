/* The RISC-V instructions that relocations write and that procedure linkage tables hold. */
#include "bfdlite/target/plt.h"
#include "bfdlite/target/riscv.h"
#include "support/bits.h"
#include "support/byte_order.h"

enum { INSTRUCTION_SIZE = 4, PLT_ENTRY_SIZE = 16 };

static const struct {
  uint32_t mask;
  uint8_t reach; /* The width of the signed values that fit. */
  bool is_upper, is_even, is_short;
} fields[] = {
    [RISCV_FIELD_UPPER] = {0xfffff000, 32, .is_upper = true},
    [RISCV_FIELD_LOW] = {0xfff00000, .reach = 12},
    [RISCV_FIELD_STORE] = {0xfe000f80, .reach = 12},
    [RISCV_FIELD_BRANCH] = {0xfe000f80, 13, .is_even = true},
    [RISCV_FIELD_JUMP] = {0xfffff000, 21, .is_even = true},
    [RISCV_FIELD_CALL] = {0xfffff000, 32, .is_upper = true},
    [RISCV_FIELD_SHORT_BRANCH] = {0x1c7c, 9, .is_even = true, .is_short = true},
    [RISCV_FIELD_SHORT_JUMP] = {0x1ffc, 12, .is_even = true, .is_short = true},
    [RISCV_FIELD_SHORT_UPPER] = {0x107c, 18, .is_upper = true, .is_short = true},
};

bool riscv_field_holds(enum riscv_field field, int64_t value) {
  return fits_signed(fields[field].is_upper ? riscv_upper_part(value) : value,
                     fields[field].reach) &&
         !(fields[field].is_even && value & 1);
}

/* Bits HIGH down to LOW of VALUE, with the lowest at POSITION. */
static uint32_t part(uint32_t value, unsigned high, unsigned low, unsigned position) {
  return (value >> low & (uint32_t)low_bits(high - low + 1)) << position;
}

static uint32_t scatter(enum riscv_field field, uint32_t value) {
  switch (field) {
  case RISCV_FIELD_LOW:
    return part(value, 11, 0, 20);
  case RISCV_FIELD_STORE:
    return part(value, 11, 5, 25) | part(value, 4, 0, 7);
  case RISCV_FIELD_BRANCH:
    return part(value, 12, 12, 31) | part(value, 10, 5, 25) | part(value, 4, 1, 8) |
           part(value, 11, 11, 7);
  case RISCV_FIELD_JUMP:
    return part(value, 20, 20, 31) | part(value, 10, 1, 21) | part(value, 11, 11, 20) |
           part(value, 19, 12, 12);
  case RISCV_FIELD_SHORT_BRANCH:
    return part(value, 8, 8, 12) | part(value, 4, 3, 10) | part(value, 7, 6, 5) |
           part(value, 2, 1, 3) | part(value, 5, 5, 2);
  case RISCV_FIELD_SHORT_JUMP:
    return part(value, 11, 11, 12) | part(value, 4, 4, 11) | part(value, 9, 8, 9) |
           part(value, 10, 10, 8) | part(value, 6, 6, 7) | part(value, 7, 7, 6) |
           part(value, 3, 1, 3) | part(value, 5, 5, 2);
  case RISCV_FIELD_SHORT_UPPER:
    return part(value, 17, 17, 12) | part(value, 16, 12, 2);
  default:
    return part(value, 31, 12, 12);
  }
}

void riscv_relocate(enum riscv_field field, uint8_t *place, int64_t value) {
  uint32_t bits =
      scatter(field, (uint32_t)(fields[field].is_upper ? riscv_upper_part(value) : value));
  if (fields[field].is_short)
    store_le16(place, (uint16_t)((load_le16(place) & ~fields[field].mask) | bits));
  else
    store_le32(place, (load_le32(place) & ~fields[field].mask) | bits);
  if (field == RISCV_FIELD_CALL)
    riscv_relocate(RISCV_FIELD_LOW, place + INSTRUCTION_SIZE, value);
}

void riscv_write_nops(uint8_t *place, size_t size) {
  size_t at = size % INSTRUCTION_SIZE;
  if (size & 1)
    place[0] = 0;
  if (size & 2)
    store_le16(place + at - 2, RISCV_SHORT_NOP);
  for (; at < size; at += INSTRUCTION_SIZE)
    store_le32(place + at, RISCV_NOP);
}

static bool is_auipc_t3(uint32_t word) { return (word & 0xfff) == 0xe17; }

/* Each entry starts by loading its slot into t3. A static program's table has no header. */
void riscv_find_plt_entries(const struct elf_file *file, struct plt_entries *entries) {
  uint32_t index = elf_find_section(file, ".plt");
  struct elf_section table = elf_section_at(file, index);
  struct span code;
  if (!index || !elf_section_bytes(file, &table, &code, NULL))
    return;
  for (uint64_t at = 0; at + PLT_ENTRY_SIZE <= code.size; at += PLT_ENTRY_SIZE) {
    uint32_t auipc = load_le32(code.data + at);
    uint32_t load = load_le32(code.data + at + INSTRUCTION_SIZE);
    int64_t distance = sign_extend(auipc & fields[RISCV_FIELD_UPPER].mask, 32) +
                       sign_extend(load >> 20, RISCV_LOW_BITS);
    if (is_auipc_t3(auipc))
      VECTOR_PUSH(entries, (struct plt_entry){index, at, table.address + at + (uint64_t)distance});
  }
}
