/* Erratum 843419: a Cortex-A53 may use a wrong address after an adrp in one of the last two words
   of a page. That takes a load or a store next, at most one other instruction, and then a load or
   a store whose base is the adrp's register. This errs on the side of finding too many. */
#include "ld/target/aarch64/aarch64.h"

static bool is_adrp(uint32_t word) { return (word & 0x9f000000) == A64_ADRP; }

static bool is_load_or_store(uint32_t word) { return (word & 0x0a000000) == 0x08000000; }

static bool is_load_of_pair(uint32_t word) { return (word & 0x3a400000) == 0x28400000; }

static bool has_offset_from(uint32_t word, uint32_t base) {
  return (word & 0x3b000000) == 0x39000000 && (word >> 5 & A64_REGISTER_MASK) == base;
}

bool starts_erratum_sequence(const struct input_section *section, uint64_t offset) {
  if ((section_address(section) + offset) % A64_PAGE_SIZE <
      A64_PAGE_SIZE - 2 * A64_INSTRUCTION_SIZE)
    return false;
  uint32_t words[4] = {0};
  for (size_t i = 0; i < COUNT_OF(words) && offset + sizeof *words <= section->input_size; i++) {
    words[i] = load_le32(section->data + offset);
    offset += sizeof *words;
  }
  uint32_t base = words[0] & A64_REGISTER_MASK;
  return is_adrp(words[0]) && is_load_or_store(words[1]) && !is_load_of_pair(words[1]) &&
         (has_offset_from(words[2], base) || has_offset_from(words[3], base));
}
