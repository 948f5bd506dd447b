/* The PLT of RISC-V. */
#include "ld/target/riscv/riscv.h"

enum { HEADER_SIZE = 32, ENTRY_SIZE = 16, INSTRUCTION_SIZE = 4 };

static void put_words(uint8_t *code, const uint32_t *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    store_le32(code + i * INSTRUCTION_SIZE, words[i]);
}

/* Turns LOAD, an lw, into an ld on RV64. */
static uint32_t word_sized(const struct link *link, uint32_t load) {
  return load | (link->encoding.is_64 ? 0x1000 : 0);
}

/* An entry jumps here with its return address in t1, from which this finds its slot's offset. */
static void write_header(const struct link *link, const struct plt_entry *entry, uint8_t *code) {
  uint32_t shift = link->encoding.is_64 ? 1 : 2;
  const uint32_t words[] = {
      0x00000397,                                           /* auipc t2, table */
      0x41c30333,                                           /* sub t1, t1, t3 */
      word_sized(link, 0x0003ae03),                         /* lw t3, table(t2) */
      0xfd430313,                                           /* addi t1, t1, -44 */
      0x00038293,                                           /* addi t0, t2, table */
      0x00035313 | shift << 20,                             /* srli t1, t1, shift */
      word_sized(link, 0x0002a283) | link->word_size << 20, /* lw t0, word(t0) */
      0x000e0067,                                           /* jr t3 */
  };
  put_words(code, words, COUNT_OF(words));
  int64_t distance = (int64_t)(entry->got_address - entry->address);
  riscv_relocate(RISCV_FIELD_UPPER, code, distance);
  riscv_relocate(RISCV_FIELD_LOW, code + 8, distance);
  riscv_relocate(RISCV_FIELD_LOW, code + 16, distance);
}

static void write_entry(const struct link *link, const struct plt_entry *entry, uint8_t *code) {
  const uint32_t words[] = {
      0x00000e17,                   /* auipc t3, slot */
      word_sized(link, 0x000e2e03), /* lw t3, slot(t3) */
      0x000e0367,                   /* jalr t1, t3 */
      RISCV_NOP,
  };
  put_words(code, words, COUNT_OF(words));
  riscv_relocate(RISCV_FIELD_CALL, code, (int64_t)(entry->slot_address - entry->address));
}

const struct plt_form *riscv_choose_plt(const struct link *link) {
  static const struct plt_form form = {
      HEADER_SIZE,     ENTRY_SIZE, write_header, write_entry, .starts_at_header = true,
      .reach_bits = 32};
  (void)link;
  return &form;
}
