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
  RISCV_TYPE_LIST,  /* The registers that cm.push saves. */
  RISCV_TYPE_FLOAT, /* An index into riscv_float_constants. */
};

/* What a number may be, other than a constant that fits. */
enum riscv_role {
  RISCV_ROLE_NONE,
  RISCV_ROLE_LOW,          /* %lo and its kin, in an I-type instruction. */
  RISCV_ROLE_STORE,        /* The same in an S-type one. */
  RISCV_ROLE_UPPER,        /* %hi and its kin. */
  RISCV_ROLE_TLS_MARKER,   /* Only a marker: %tprel_add or %tlsdesc_call. */
  RISCV_ROLE_CONSTANT,     /* Of any size. */
  RISCV_ROLE_ADDRESS,      /* From here on, a role takes any expression. */
  RISCV_ROLE_BRANCH,       /* R_RISCV_BRANCH */
  RISCV_ROLE_SHORT_BRANCH, /* R_RISCV_RVC_BRANCH */
  RISCV_ROLE_JUMP,         /* R_RISCV_JAL */
  RISCV_ROLE_SHORT_JUMP,   /* R_RISCV_RVC_JUMP */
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
  uint32_t first_mask, sign_bit; /* For the decoder: of the first run, and of a signed field. */
};

/* How the assembler turns a pseudo-instruction into others. */
enum riscv_expansion {
  RISCV_EXPAND_NOTHING,
  RISCV_EXPAND_CONSTANT,
  RISCV_EXPAND_ADDRESS,
  RISCV_EXPAND_LOCAL_ADDRESS,
  RISCV_EXPAND_GLOBAL_ADDRESS,
  RISCV_EXPAND_TLS_GD,
  RISCV_EXPAND_TLS_IE,
  RISCV_EXPAND_LOAD,
  RISCV_EXPAND_STORE,
  RISCV_EXPAND_CALL,
  RISCV_EXPAND_EXTEND,
  RISCV_EXPAND_VECTOR_AT_LEAST,
};

enum riscv_form_flag {
  RISCV_IS_ALIAS = 1 << 0,
  RISCV_IS_NEVER_PRINTED = 1 << 1,
  RISCV_TAKES_FLOAT = 1 << 2, /* Its second operand is a floating-point constant, as in fli. */
  /* The rules that rules.c applies to operands, beyond what their fields say. */
  RISCV_RULE_DISTINCT = 1 << 3, /* The integer registers all differ. */
  RISCV_RULE_SAVED = 1 << 4,    /* Each field chooses one of s0 to s7. */
  RISCV_RULE_PUSH = 1 << 5,     /* The field is the room beyond what the listed registers take. */
  RISCV_RULE_POP = 1 << 6,
  RISCV_RULE_THEAD_VTYPE = 1 << 7, /* The vector type has T-Head's layout, of version 0.7. */
  RISCV_RULES = UINT8_MAX & -RISCV_RULE_DISTINCT,
};

struct riscv_form {
  uint32_t mask, bits;
  uint16_t name;
  uint16_t next_namesake; /* The next form with this name, or zero. */
  uint8_t operands[RISCV_MAX_OPERANDS];
  uint8_t operand_count, flags, expansion, requirement;
};

/* A name for a value of some type: a register, a CSR, a rounding mode. The versions are those of
   the privileged specification that have the name. */
struct riscv_keyword {
  uint16_t name, value;
  uint8_t type, first_version, last_version, requirement;
};

enum {
  RISCV_MNEMONIC_SLOTS = 1 << 13,
  RISCV_KEYWORD_SLOTS = 1 << 11,
  RISCV_FEATURE_SLOTS = 1 << 9
};

/* A keyword of a vector type has its place in the order of parts above these bits. A type with a
   divider is only for RISCV_RULE_THEAD_VTYPE. */
enum { RISCV_VTYPE_PART_SHIFT = 12, RISCV_VTYPE_HAS_DIVIDER = 1 << 11 };

/* A list has ra and some saved registers. Its code counts them up from that of {ra}, but there is
   no list that ends with s10. */
enum { RISCV_SHORTEST_LIST = 4, RISCV_LONGEST_LIST = 15, RISCV_SAVED_REGISTERS = 12 };

static inline unsigned riscv_saved_count(unsigned list) {
  return list == RISCV_LONGEST_LIST ? RISCV_SAVED_REGISTERS : list - RISCV_SHORTEST_LIST;
}

/* The number of the register sINDEX. */
static inline unsigned riscv_saved_register(unsigned index) { return index + (index < 2 ? 8 : 16); }

/* What fli can load, as text. */
enum { RISCV_FLOAT_CONSTANTS = 32 };
extern const char riscv_float_constants[RISCV_FLOAT_CONSTANTS][10];

/* Form 0 and keyword 0 stand for none. */
extern const struct riscv_form riscv_forms[];
extern const struct riscv_operand riscv_operands[];
extern const struct riscv_keyword riscv_keywords[];
extern const uint16_t riscv_keywords_by_value[]; /* Sorted by type, value and then index. */
extern const unsigned riscv_form_count, riscv_keyword_count, riscv_requirement_count;
extern const struct name_slot riscv_feature_index[RISCV_FEATURE_SLOTS]; /* Their numbers plus 1. */
extern const struct name_slot riscv_mnemonic_index[RISCV_MNEMONIC_SLOTS];
extern const struct name_slot riscv_keyword_index[RISCV_KEYWORD_SLOTS];
extern const uint16_t riscv_register_names[RISCV_TYPE_V][RISCV_REGISTERS]; /* By type, less one. */
extern const char riscv_name_pool[];

/* An instruction's key is its opcode, funct3 and top six bits, or in a compressed one its quadrant
   and top six bits. For each key, riscv_lists_by_key gives where a list of the forms that can match
   starts in riscv_candidates. A zero ends the list. */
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

void riscv_processor_init(struct riscv_processor *processor, const struct feature_set *features);

static inline enum riscv_type riscv_type_of(const struct riscv_operand *operand,
                                            const struct riscv_processor *processor) {
  return operand->type == RISCV_TYPE_F && processor->floats_in_x ? RISCV_TYPE_X : operand->type;
}

/* FIELD, in the operand's bits. A pseudo-instruction keeps its scratch register above bit 31. */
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
