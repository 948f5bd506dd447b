/* What the names of mnemonics, prefixes and registers stand for. */
#include "opcodes/x86/encoder.h"
#include "opcodes/x86/tables.h"

enum {
  CLASSES_OF_64_BIT_MODE =
      1 << X86_GPR64 | 1 << X86_TILE | 1 << X86_EIP | 1 << X86_RIP | 1 << X86_RIZ
};

bool x86_find_word(struct string name, enum x86_syntax syntax, struct x86_word *word) {
  unsigned index = name_index_find(x86_word_index, X86_WORD_SLOTS, x86_name_pool, name);
  const struct x86_meaning *meaning = &x86_meanings[index];
  *word = (struct x86_word){.mnemonic = meaning->choices[syntax] ? index : X86_NO_MNEMONIC,
                            .prefix = meaning->prefix};
  return word->mnemonic || word->prefix;
}

static bool exists_in_mode(struct x86_register reg, unsigned mode) {
  if (mode == 64)
    return reg.class != X86_TEST;
  if (CLASSES_OF_64_BIT_MODE >> reg.class & 1)
    return false;
  /* A lock prefix stands in for REX to reach cr8. */
  return reg.class == X86_CONTROL || reg.number < (reg.class == X86_GPR8 ? 4 : 8);
}

struct x86_register x86_find_register(struct string name, unsigned mode) {
  if (name.length > X86_LONGEST_REGISTER_NAME)
    return (struct x86_register){0};
  unsigned value =
      (uint16_t)x86_register_index[x86_register_slot(x86_register_index, x86_register_key(name))];
  struct x86_register reg = {value / X86_REGISTERS_PER_CLASS, value % X86_REGISTERS_PER_CLASS};
  return exists_in_mode(reg, mode) ? reg : (struct x86_register){0};
}

/* From the processor supplements of the System V ABI. Zero is for a class that has no numbers. */
static const struct {
  uint8_t first_in_32, first_in_64;
} dwarf_numbers[X86_REGISTER_CLASS_COUNT] = {
    [X86_SEGMENT] = {40, 50}, [X86_X87] = {11, 33}, [X86_MMX] = {29, 41},
    [X86_XMM] = {21, 17},     [X86_YMM] = {21, 17}, [X86_ZMM] = {21, 17},
    [X86_MASK] = {93, 118},   [X86_EIP] = {8, 0},   [X86_RIP] = {0, 16},
};

int x86_dwarf_register(struct x86_register reg, unsigned mode) {
  enum { DWARF_XMM16 = 67, DWARF_R16 = 130 };
  static const uint8_t first_eight_in_64[] = {0, 2, 1, 3, 7, 6, 4, 5};
  if (reg.class == X86_GPR64 && reg.number >= 16)
    return DWARF_R16 + reg.number - 16;
  if (reg.class == (mode == 64 ? X86_GPR64 : X86_GPR32))
    return mode == 64 && reg.number < 8 ? first_eight_in_64[reg.number] : reg.number;
  if (reg.number >= 16 && x86_is_vector_class(reg.class))
    return DWARF_XMM16 + reg.number - 16;
  int first =
      mode == 64 ? dwarf_numbers[reg.class].first_in_64 : dwarf_numbers[reg.class].first_in_32;
  return first ? first + reg.number : -1;
}
