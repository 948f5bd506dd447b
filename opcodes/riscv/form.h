/* The tables that the generator makes of the files in table/. A form is one way to write one
   instruction: a name, some operands, and the bits that do not depend on them. */
#ifndef BINLITE_OPCODES_RISCV_FORM_H
#define BINLITE_OPCODES_RISCV_FORM_H

#include "opcodes/name_index.h"
#include "opcodes/riscv/instruction.h"
#include "opcodes/riscv/isa.h"
#include "support/bits.h"

enum riscv_type {
  RISCV_TYPE_NUMBER,
  RISCV_TYPE_X,
  RISCV_TYPE_F,
  RISCV_TYPE_V,
  RISCV_TYPE_BASE, /* An integer register in parentheses. */
  RISCV_TYPE_CSR,
  RISCV_TYPE_ROUNDING,
  RISCV_TYPE_FENCE,
  RISCV_TYPE_MASK,
  RISCV_TYPE_VTYPE,
};

/* What a number may be, other than a constant that fits. */
enum riscv_role {
  RISCV_ROLE_NONE,
  RISCV_ROLE_LOW, /* These three: a part of an address, such as %lo. */
  RISCV_ROLE_STORE,
  RISCV_ROLE_UPPER,
  RISCV_ROLE_THREAD,   /* Only %tprel_add. */
  RISCV_ROLE_CONSTANT, /* Of any size. */
  RISCV_ROLE_ADDRESS,  /* This and the rest: any expression. */
  RISCV_ROLE_BRANCH,
  RISCV_ROLE_SHORT_BRANCH,
  RISCV_ROLE_JUMP,
  RISCV_ROLE_SHORT_JUMP,
};

enum riscv_operand_flag {
  RISCV_IS_SIGNED = 1 << 0,
  RISCV_IS_HEX = 1 << 1,
  RISCV_HAS_COPIES = 1 << 2,
  RISCV_IS_OPTIONAL = 1 << 3,
  RISCV_IS_BELOW_XLEN = 1 << 4,
  RISCV_IS_UPPER = 1 << 5,
  RISCV_IS_HIDDEN = 1 << 6,
};

enum { RISCV_MAX_RUNS = 8, RISCV_UPPER_BITS = 20 };

/* table/operands.tbl explains these. */
struct riscv_operand {
  uint8_t type, role, flags;
  uint8_t width, scale_bits, bias, limit, default_value;
  uint8_t excluded; /* A bit for each small value. */
  uint8_t run_count;
  struct {
    uint8_t position, width;
  } runs[RISCV_MAX_RUNS];
};

/* How the assembler turns a pseudo-instruction into others. */
enum riscv_expansion {
  RISCV_EXPAND_NOTHING,
  RISCV_EXPAND_CONSTANT,
  RISCV_EXPAND_ADDRESS,
  RISCV_EXPAND_LOCAL_ADDRESS,
  RISCV_EXPAND_TLS_GD,
  RISCV_EXPAND_TLS_IE,
  RISCV_EXPAND_LOAD,
  RISCV_EXPAND_STORE,
  RISCV_EXPAND_CALL,
  RISCV_EXPAND_EXTEND,
  RISCV_EXPAND_VECTOR_AT_LEAST,
};

enum riscv_form_flag { RISCV_IS_ALIAS = 1 << 0, RISCV_IS_NEVER_PRINTED = 1 << 1 };

enum { RISCV_MAX_REQUIREMENTS = 3 };

/* Some feature of each of these sets is needed. */
struct riscv_requirement {
  uint64_t choices[RISCV_MAX_REQUIREMENTS];
};

struct riscv_form {
  uint32_t mask, bits;
  uint16_t name, next_namesake;
  uint8_t operands[RISCV_MAX_OPERANDS];
  uint8_t operand_count, flags, expansion, requirement;
};

/* A name for a value of some type. */
struct riscv_word {
  uint16_t name, value;
  uint8_t type, first_version, last_version;
};

enum { RISCV_MNEMONIC_SLOTS = 1 << 12, RISCV_WORD_SLOTS = 1 << 11, RISCV_VTYPE_PART_SHIFT = 8 };

/* Form 0 and word 0 stand for none. */
extern const struct riscv_form riscv_forms[];
extern const struct riscv_operand riscv_operands[];
extern const struct riscv_requirement riscv_requirements[];
extern const struct riscv_word riscv_words[];
extern const unsigned riscv_form_count, riscv_word_count;
extern const struct name_slot riscv_mnemonic_index[RISCV_MNEMONIC_SLOTS];
extern const struct name_slot riscv_word_index[RISCV_WORD_SLOTS];
extern const uint16_t riscv_register_names[RISCV_TYPE_V][RISCV_REGISTERS]; /* By type, less one. */
extern const char riscv_name_pool[];

/* The key of a word is those of its bits that tell most forms apart. For each key, this gives the
   start of a list in riscv_candidates, of the forms that may have the word. A zero ends it. */
enum { RISCV_SHORT_KEYS = 1 << 8, RISCV_KEYS = RISCV_SHORT_KEYS + (1 << 14) };
extern const uint16_t riscv_lists_by_key[RISCV_KEYS], riscv_candidates[];

#define RISCV_SHORT_KEY_MASK 0xfc03U
#define RISCV_KEY_MASK 0xfc00707fU

static inline unsigned riscv_key(uint32_t word) {
  if ((word & 3) != 3)
    return (word >> 8 & 0xfc) | (word & 3);
  return RISCV_SHORT_KEYS + ((word & 0x7c) << 7 | (word >> 6 & 0x1c0) | word >> 26);
}

static inline const struct riscv_operand *riscv_operand_of(const struct riscv_form *form,
                                                           unsigned index) {
  return &riscv_operands[form->operands[index]];
}

/* The features of which FORM needs one and FEATURES has none, or else zero. */
static inline uint64_t riscv_missing_features(const struct riscv_form *form, uint64_t features) {
  const uint64_t *choices = riscv_requirements[form->requirement].choices;
  for (unsigned i = 0; i < RISCV_MAX_REQUIREMENTS && choices[i]; i++)
    if (!(choices[i] & features))
      return choices[i];
  return 0;
}

/* With Zfinx, floating point is done in the integer registers. */
static inline enum riscv_type riscv_type_of(const struct riscv_operand *operand,
                                            uint64_t features) {
  return operand->type == RISCV_TYPE_F && features & RISCV_ZFINX ? RISCV_TYPE_X : operand->type;
}

/* FIELD, in the operand's bits. A pseudo-instruction may have some past the 32nd. */
static inline uint64_t riscv_scatter(const struct riscv_operand *operand, uint64_t field) {
  uint64_t bits = 0;
  for (unsigned run = operand->run_count; run-- > 0;) {
    bits |= (field & ((1U << operand->runs[run].width) - 1)) << operand->runs[run].position;
    if (!(operand->flags & RISCV_HAS_COPIES))
      field >>= operand->runs[run].width;
  }
  return bits;
}

static inline bool riscv_excludes(const struct riscv_operand *operand, uint64_t field) {
  return (field < 8 && operand->excluded >> field & 1) ||
         (operand->limit && field >= operand->limit);
}

#endif
