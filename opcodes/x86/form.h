/* What the generator makes of instructions.tbl. A form is one row at one size in one scheme, so
   that nothing about it is left to work out at run time. */
#ifndef BINLITE_OPCODES_X86_FORM_H
#define BINLITE_OPCODES_X86_FORM_H

#include "opcodes/name_index.h"
#include "opcodes/x86/instruction.h"
#include "support/bits.h"

/* X86_APX is the extended EVEX prefix, with which APX promotes legacy and VEX instructions. It has
   no masks or broadcasts, and uses their bits for a new destination and for {nf}, which keeps the
   flags. */
enum x86_scheme { X86_LEGACY, X86_VEX, X86_EVEX, X86_XOP, X86_APX, X86_SCHEME_COUNT };

/* The opcode map of the promoted legacy instructions. */
enum { X86_APX_MAP = 4 };

/* A mandatory prefix, which is part of the opcode. They are numbered as in VEX. */
enum x86_opcode_prefix { X86_NO_PREFIX, X86_66, X86_F3, X86_F2 };

/* The two vendors read a few 64-bit instructions differently. */
enum x86_processor { X86_NOT_64, X86_AMD64, X86_INTEL64 };

/* The numbers of registers that instructions imply, and the values in ModRM and SIB that stand for
   something other than a register. */
enum { AX, CX, DX, BX, SP, BP, SI, DI };
enum { HAS_SIB = 4, NO_INDEX = 4, NO_BASE = 5, NO_BASE_16 = 6 };

enum { X86_REX = 0x40, X86_REX_W = 8, X86_REX_R = 4, X86_REX_X = 2, X86_REX_B = 1 };

/* REX2's second byte has REX's four bits, the fifth bits of R, X and B above them, and the map. */
enum { X86_REX2 = 0xd5, X86_REX2_HIGH_SHIFT = 4, X86_REX2_MAP = 0x80 };

/* Bits of EVEX's last byte, under APX. */
enum { X86_APX_NF = 1 << 2, X86_APX_ND = 1 << 4, X86_APX_CONDITION = 0xf };

/* Where an operand is kept in an instruction. */
enum x86_place {
  X86_IN_REG,
  X86_IN_RM,
  X86_IN_OPCODE,
  X86_IN_IMMEDIATE,
  X86_IN_RELATIVE,
  X86_IN_FIXED_REGISTER,
  X86_IN_VVVV,
  X86_IN_VSIB,        /* Memory, with a vector for an index. */
  X86_IN_SIB,         /* Memory, always with a SIB byte. */
  X86_IN_REG_AND_RM,  /* One register in both. */
  X86_IN_HIGH_NIBBLE, /* A register in the last byte. */
  X86_IN_LOW_NIBBLE,  /* An immediate that shares that byte. */
  X86_IN_CONSTANT,
  X86_IN_OFFSET,          /* An absolute address, with no ModRM. */
  X86_IN_STRING,          /* Memory at a fixed register. */
  X86_IN_IMPLIED_ADDRESS, /* Likewise, with no segment. */
  X86_IN_UNSIGNED_IMMEDIATE,
  X86_NOWHERE, /* It is always "(bad)". */
  X86_IN_PORT,
};

/* Beside a bit for each register class. */
enum {
  X86_ACCEPTS_MEMORY = 1 << X86_REGISTER_CLASS_COUNT,
  X86_ACCEPTS_IMMEDIATE = X86_ACCEPTS_MEMORY << 1,
};

struct x86_operand_type {
  uint32_t accepts;
  uint8_t place; /* enum x86_place */
  uint8_t class; /* Of the register, or of a vector index. */
  uint8_t size;  /* Of the memory (zero if it has none), or of the field. */
  uint8_t value; /* A fixed register's number, a constant, or the size an immediate extends to. */
};

/* What the encoding holds, and what sets its sizes. */
enum x86_layout_flag {
  X86_HAS_MODRM = 1 << 0,
  X86_HAS_TRAILER = 1 << 1, /* The opcode ends with a byte where an immediate would be. */
  X86_HAS_VVVV = 1 << 2,
  X86_HAS_NIBBLES = 1 << 3, /* The last byte names a register. */
  X86_HAS_VSIB = 1 << 4,
  X86_NEEDS_SIB = 1 << 5,
  X86_DATA_SIZED = 1 << 6,    /* The 66 prefix chooses between this form and another. */
  X86_ADDRESS_SIZED = 1 << 7, /* Likewise for 67. */
  X86_WIDE = 1 << 8,          /* W makes it a 64-bit operation. */
  X86_DEFAULT_64 = 1 << 9,
  X86_WAITS = 1 << 10,    /* An fwait comes first. */
  X86_ANY_MOD = 1 << 11,  /* ModRM.rm is a register, whatever ModRM.mod says. */
  X86_DISTINCT = 1 << 12, /* The destination is none of the sources. */
  X86_MPX = 1 << 13,      /* MPX ignores 67 in 64-bit mode, and has no 16-bit addresses. */
  X86_STACK = 1 << 14,    /* Under .code16gcc it defaults to 32 bits. */
  X86_RELAXES = 1 << 15,
  X86_INDIRECT = 1 << 16,
  X86_FAR = 1 << 17,
  X86_LONG_ADDRESS = 1 << 18, /* movabs */
  X86_ATT_NAME = 1 << 19,     /* The assembler takes it only with the mnemonics of that vendor. */
  X86_INTEL_NAME = 1 << 20,
  X86_NEEDS_REX2 = 1 << 21,      /* The prefix is part of the opcode. */
  X86_REGISTER_PAIR = 1 << 22,   /* It pushes or pops two registers, neither of which is rsp. */
  X86_EVEX_ON_REQUEST = 1 << 23, /* The assembler takes it only after {evex} or {nf}. */
  X86_DOUBTFUL_SIZE = 1 << 24, /* In 64-bit mode, its default of 32 bits is seldom what is meant. */
  X86_READS_MEMORY = 1 << 25,  /* If it has a memory operand, it reads that. */
  X86_IMPLIES_LOAD = 1 << 26,  /* It reads the stack or a string, whatever its operands. */
};

/* The prefixes that it may have. */
enum x86_prefix_rule {
  X86_LOCKABLE = 1 << 0,
  X86_ALWAYS_LOCKED = 1 << 1,
  X86_RELEASES = 1 << 2, /* A store that takes xrelease. */
  X86_TAKES_REP = 1 << 3,
  X86_SHOWS_REP = 1 << 4, /* As "rep", in place of "repz". */
  X86_TAKES_BND = 1 << 5,
  X86_TAKES_HINT = 1 << 6,
  X86_TAKES_NOTRACK = 1 << 7,
  X86_TAKES_REX2 = 1 << 8,
};

/* What the bits of a VEX or EVEX prefix mean to it. */
enum x86_vector_flag {
  X86_ROUNDS = 1 << 0,
  X86_SUPPRESSES = 1 << 1,
  X86_TAKES_MASK = 1 << 2,
  X86_IGNORES_W = 1 << 3,
  X86_IGNORES_LENGTH = 1 << 4,
  X86_SETS_ND = 1 << 5,     /* For a new destination, or to zero the upper bits of the old one. */
  X86_SETS_NF = 1 << 6,     /* The bit is part of the opcode. */
  X86_TAKES_NF = 1 << 7,    /* After {nf}, it leaves the flags as they are. */
  X86_CONDITIONAL = 1 << 8, /* It has a source condition, and default flags in place of vvvv. */
};

/* How it is written. */
enum x86_text_flag {
  X86_SAME_ORDER = 1 << 0,    /* AT&T does not reverse the operands. */
  X86_SUFFIX_ALWAYS = 1 << 1, /* The four SUFFIX flags say when the disassembler shows one. */
  X86_SUFFIX_ON_REQUEST = 1 << 2,
  X86_SUFFIX_IF_MEMORY = 1 << 3, /* With both IF flags, both must hold. */
  X86_SUFFIX_IF_PREFIXED = 1 << 4,
  X86_SIZE_UNSEEN = 1 << 5, /* No operand shows the size, even in Intel syntax. */
  X86_SIZE_IN_RM = 1 << 6,  /* Only a memory operand does, or a register in its place. */
  X86_SWAPPED = 1 << 7,     /* Between registers, it is the second way to encode the same thing. */
  X86_MARKS_VEX = 1 << 8,   /* It needs {vex}, since EVEX had the name first. */
  X86_MARKS_EVEX = 1 << 9,  /* It needs {evex} where VEX could say the same. */
  X86_OWORD = 1 << 10,
  X86_ANY_SIZE = 1 << 11,         /* The assembler ignores the size that is stated for memory. */
  X86_SPECIAL_OPERANDS = 1 << 12, /* It takes more than printing each by its kind. */
  X86_DECODE_ONLY = 1 << 13,
};

/* How GNU's disassembler treats needless prefixes, and bytes that no processor takes. */
enum x86_quirk {
  X86_SHOWS_BAD_MASK = 1 << 0,    /* It takes no mask, and one is marked as bad. */
  X86_HIDES_66 = 1 << 1,          /* Even where it has no effect. */
  X86_HIDES_MANDATORY = 1 << 2,   /* Whichever of 66, F2 and F3 would be part of the opcode. */
  X86_SHOWS_MANDATORY = 1 << 3,   /* All of 66, F2 and F3, even those that have an effect. */
  X86_HIDES_ALL = 1 << 4,         /* Nothing but "(bad)" is shown. */
  X86_SKIPS_ONE_BYTE = 1 << 5,    /* Decoding takes up again after the first byte of the opcode. */
  X86_LOOSE_BROADCAST = 1 << 6,   /* It has no broadcast, but is shown with one if EVEX asks. */
  X86_SCALAR = 1 << 7,            /* A broadcast is "{bad}", whatever W is. */
  X86_NO_RIP = 1 << 8,            /* An address relative to the instruction is "(bad)". */
  X86_RIP_ONLY = 1 << 9,          /* With any other address it is a nop. */
  X86_IGNORES_ROUNDING = 1 << 10, /* Its result is exact, so none is shown. */
  X86_SUFFIX_HIDES_W = 1 << 11,
  X86_UNPADDED = 1 << 12,         /* One space follows the name, however short that is. */
  X86_BAD_AFTER_TARGET = 1 << 13, /* In AT&T syntax, its "(bad)" comes after the address. */
};

/* For a quick test of operands, their kinds fall into eight groups. The index is a register's
   class, or the position of one of the two bits above. */
static const uint8_t x86_kind_groups[X86_REGISTER_CLASS_COUNT + 2] = {
    [X86_GPR8] = 1 << 0,
    [X86_GPR8_HIGH] = 1 << 0,
    [X86_GPR16] = 1 << 0,
    [X86_GPR32] = 1 << 1,
    [X86_GPR64] = 1 << 2,
    [X86_XMM] = 1 << 3,
    [X86_YMM] = 1 << 4,
    [X86_ZMM] = 1 << 5,
    [X86_REGISTER_CLASS_COUNT] = 1 << 6,
    [X86_REGISTER_CLASS_COUNT + 1] = 1 << 7,
};

struct x86_form {
  uint32_t refused_groups; /* A byte of x86_kind_groups for each of the first four operands. */
  uint32_t layout;         /* enum x86_layout_flag */
  uint16_t prefix_rules;   /* enum x86_prefix_rule */
  uint16_t vector;         /* enum x86_vector_flag */
  uint16_t text;           /* enum x86_text_flag */
  uint16_t quirks;         /* enum x86_quirk */
  uint16_t requirement;    /* An index into x86_requirements. */
  uint16_t names[2];       /* By syntax: offsets into x86_name_pool. */
  char suffixes[2];        /* By syntax; zero for none. */

  uint8_t processors; /* A bit for each enum x86_processor that has it. */
  uint8_t scheme, prefix, map, opcode;
  uint8_t modrm; /* Its fixed bits. */
  uint8_t trailer, condition;
  uint8_t w, vector_length; /* The bits to encode. */

  uint8_t size;               /* Of an integer operation, in bytes; zero if it has only one. */
  uint8_t broadcast_size;     /* Of an element; zero if there is no broadcast. */
  uint8_t displacement_shift; /* EVEX scales a displacement of one byte. */
  uint8_t operand_count;
  uint8_t operands[X86_MAX_OPERANDS]; /* In Intel's order: indexes into x86_operand_types. */
};

/* Whether SYNTAX writes the operands in the reverse of the table's order. */
static inline bool x86_is_reversed(const struct x86_form *form, enum x86_syntax syntax) {
  if (syntax == X86_ATT)
    return !(form->text & X86_SAME_ORDER);
  return form->layout & X86_FAR; /* The segment is written first, and stored last. */
}

static inline bool x86_is_vector_class(unsigned class) {
  return class >= X86_XMM && class <= X86_ZMM;
}

static inline bool x86_is_general_class(unsigned class) {
  return class >= X86_GPR8 && class <= X86_GPR64;
}

static inline bool x86_is_lea(const struct x86_form *form) {
  return form->opcode == 0x8d && form->map == 0;
}

/* What a decoded record has in place of a form, when it is not even "(bad)". */
enum { X86_PREFIXES_ALONE = UINT16_MAX, X86_DATA_BYTE = UINT16_MAX - 1 };

/* The first forms are "(bad)", for bytes that are no instruction. They show different prefixes. */
enum { X86_BAD, X86_BAD_WITH_PREFIX, X86_BAD_ALONE, X86_FIRST_REAL_FORM };

extern const struct x86_form x86_forms[];
extern const unsigned x86_form_count;
extern const struct x86_operand_type x86_operand_types[];
extern const char x86_name_pool[];

/* Without a suffix, as Intel's manuals have it. */
static inline struct string x86_form_name(const struct x86_form *form) {
  return pooled_name(x86_name_pool, form->names[X86_INTEL]);
}

#endif
