/* Finding the sequences that meet two errata of the Cortex-A53. Both searches err on the side of
   finding too many. */
#include "ld/input/mappings.h"
#include "ld/target/aarch64/aarch64.h"

static bool is_adrp(uint32_t word) { return (word & 0x9f000000) == A64_ADRP; }

static bool is_load_or_store(uint32_t word) { return (word & 0x0a000000) == 0x08000000; }

static bool is_load_of_pair(uint32_t word) { return (word & 0x3a400000) == 0x28400000; }

static bool has_offset_from(uint32_t word, uint32_t base) {
  return (word & 0x3b000000) == 0x39000000 && (word >> 5 & A64_REGISTER_MASK) == base;
}

/* 843419: the processor may use a wrong address after an adrp in one of the last two words of a
   page. That takes a load or a store next, at most one other instruction, and then a load or a
   store whose base is the adrp's register. */
bool meets_erratum_843419(const struct input_section *section, uint64_t offset) {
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

enum { ZERO_REGISTER = 31 };

static unsigned register_at(uint32_t word, unsigned shift) {
  return word >> shift & A64_REGISTER_MASK;
}

/* madd, msub, smaddl, smsubl, umaddl or umsubl of 64 bits. With xzr to add, it only multiplies. */
static bool is_multiply_accumulate(uint32_t word) {
  unsigned operation = word >> 21 & 7;
  return (word & 0xff000000) == 0x9b000000 &&
         (operation == 0 || operation == 1 || operation == 5) &&
         register_at(word, 10) != ZERO_REGISTER;
}

static bool reads_register(uint32_t multiply, unsigned number) {
  return number != ZERO_REGISTER &&
         (register_at(multiply, 5) == number || register_at(multiply, 10) == number ||
          register_at(multiply, 16) == number);
}

/* Whether ACCESS is an ordinary load of integer registers that the multiplication waits for. */
static bool feeds(uint32_t access, uint32_t multiply) {
  bool is_vector = access & 0x04000000;
  bool is_single = (access & 0x3a000000) == 0x38000000;
  bool is_atomic = (access & 0x3b200c00) == 0x38200000;
  bool is_prefetch = (access & 0xc0c00000) == 0xc0800000;
  if (is_vector)
    return false;
  if (is_load_of_pair(access))
    return reads_register(multiply, register_at(access, 0)) ||
           reads_register(multiply, register_at(access, 10));
  return is_single && !is_atomic && !is_prefetch && access & 0x00c00000 &&
         reads_register(multiply, register_at(access, 0));
}

/* 835769: a multiply-accumulate may give a wrong result right after a load, a store or a prefetch,
   unless it has to wait for what was loaded. */
void find_erratum_835769(const struct link *link, const struct input *input,
                         struct site_list *found) {
  struct key_list mappings = list_mappings(link, input);
  for (uint32_t i = 1; i < input->section_count; i++) {
    const struct input_section *section = input->sections[i];
    for (uint64_t at = A64_INSTRUCTION_SIZE;
         is_placed_code(section) && at + A64_INSTRUCTION_SIZE <= section->size;
         at += A64_INSTRUCTION_SIZE) {
      uint32_t access = load_le32(section->data + at - A64_INSTRUCTION_SIZE);
      uint32_t multiply = load_le32(section->data + at);
      if (is_multiply_accumulate(multiply) && is_load_or_store(access) &&
          !feeds(access, multiply) &&
          link->machine->symbol_mapping(mapped_run_at(&mappings, section, at).name) != MAPPING_DATA)
        VECTOR_PUSH(found, (struct site){.section = section, .offset = at});
    }
  }
  VECTOR_RELEASE(&mappings);
}
