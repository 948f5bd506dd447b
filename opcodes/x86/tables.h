/* The generated indexes: from bytes to a form, and from names to forms and registers. */
#ifndef BINLITE_OPCODES_X86_TABLES_H
#define BINLITE_OPCODES_X86_TABLES_H

#include "opcodes/x86/form.h"

/* Where each field lies in the key that the decoding tree looks at. */
enum x86_key_shift {
  X86_KEY_RM = 0,
  X86_KEY_REG = 3,
  X86_KEY_MOD = 6,
  X86_KEY_PROCESSOR = 8, /* enum x86_processor */
  X86_KEY_SYNTAX = 10,   /* enum x86_syntax */
  X86_KEY_INTEL_NAMES = 11,
  X86_KEY_SIZE = 12,    /* enum x86_key_size */
  X86_KEY_ADDRESS = 14, /* enum x86_key_size */
  X86_KEY_PREFIX = 16,  /* enum x86_opcode_prefix */
  X86_KEY_W = 18,
  X86_KEY_LENGTH = 19,
  X86_KEY_REX_B = 21,
  X86_KEY_66 = 22,
  X86_KEY_WAIT = 23,
  X86_KEY_REX2 = 24,
  X86_KEY_CONDITION = 25, /* The low four bits of EVEX's last byte, among them APX's NF. */
  X86_KEY_ND = 29,
  X86_KEY_TRAILER = 32, /* The highest, since the decoder finds it only when it is asked for. */
};

enum x86_key_size { X86_16_BITS, X86_32_BITS, X86_64_BITS, X86_64_BITS_OVER_16 };

/* The tree has a root for each opcode of each map of each scheme. APX shares EVEX's maps, and
   XOP's, which start at 8, follow them. */
enum { X86_ROOT_COUNT = 23 * 256 };

static inline unsigned x86_root(enum x86_scheme scheme, unsigned map, unsigned opcode) {
  static const uint8_t first_maps[X86_SCHEME_COUNT] = {
      [X86_VEX] = 4, [X86_EVEX] = 12, [X86_XOP] = 12, [X86_APX] = 12};
  return (first_maps[scheme] + map) * 256 + opcode;
}

extern const uint32_t x86_decoding_tree[];

/* The decoder's short cut: the forms that need no more than this to be found. They are in the first
   two maps, and any legacy prefix is part of the opcode or sets the size. The other slots hold
   zero. There is a table for each enum x86_opcode_prefix in 64-bit mode, and then in 32-bit mode.
 */
enum { X86_COMMON_TABLES = 8, X86_COMMON_32_BIT_TABLES = 4, X86_COMMON_SLOTS = 2 * 256 * 32 };

static inline unsigned x86_common_slot(unsigned table, unsigned map, unsigned opcode, unsigned rex,
                                       unsigned modrm) {
  return ((table * 2 + map) * 256 + opcode) * 32 + (modrm >= 0xc0 ? 16 : 0) + (rex & X86_REX_W) +
         (modrm >> 3 & 7);
}

extern const uint16_t x86_common_forms[X86_COMMON_TABLES * X86_COMMON_SLOTS];

/* What a word at the start of a statement means. */
struct x86_meaning {
  uint16_t name;
  uint16_t choices[2]; /* By syntax: where its list starts in x86_choices, or zero. */
  uint8_t prefix;      /* enum x86_prefix */
};

/* A choice is the index of a form, with these flags. A list of choices ends with zero. */
enum {
  X86_CHOICE_FORM = (1 << 14) - 1,
  X86_CHOICE_UNSIZED = 1 << 14,   /* The word does not tell this form from its other sizes. */
  X86_CHOICE_AMBIGUOUS = 1 << 15, /* Another choice differs from it only in its memory's size. */
};

enum { X86_WORD_SLOTS = 16384, X86_REGISTER_SLOTS = 1024, X86_REGISTERS_PER_CLASS = 32 };

extern const struct name_slot x86_word_index[X86_WORD_SLOTS]; /* Into x86_meanings. */
extern const struct x86_meaning x86_meanings[];
extern const uint16_t x86_choices[];

/* Registers are looked up for nearly every operand, so a name is kept as one number, in lower case.
   A slot has that key above a value, which is the class times X86_REGISTERS_PER_CLASS plus the
   number. Probing is linear, and ends at a zero. */
enum { X86_LONGEST_REGISTER_NAME = 6, X86_REGISTER_VALUE_BITS = 16 };

static inline uint64_t x86_register_key(struct string name) {
  uint64_t key = 0;
  for (size_t i = 0; i < name.length; i++)
    key = key << 8 | (uint8_t)name.data[i] | 0x20;
  return key;
}

/* The slot that has KEY, or the empty one where it would go. */
static inline size_t x86_register_slot(const uint64_t *slots, uint64_t key) {
  size_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> 48 & (X86_REGISTER_SLOTS - 1);
  while (slots[at] >> X86_REGISTER_VALUE_BITS != key && slots[at])
    at = (at + 1) % X86_REGISTER_SLOTS;
  return at;
}

extern const uint64_t x86_register_index[X86_REGISTER_SLOTS];

struct x86_register_name {
  char text[7];
  uint8_t length;
};

/* By syntax, class and number. */
extern const struct x86_register_name x86_register_names[2][X86_REGISTER_CLASS_COUNT]
                                                        [X86_REGISTERS_PER_CLASS];

#endif
