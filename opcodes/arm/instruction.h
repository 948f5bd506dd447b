/* A 32-bit Arm instruction, A32 or T32, as a plain record: what the decoder and an assembler's
   parser make, and what the printer and the encoder take.

   The arguments are the pieces between the commas, inside square brackets too. So a parser needs to
   know nothing of the instruction:

     ldr r0, [r1, -r2, lsl #2]!   CORE, CORE+OPENS, CORE+NEGATED, SHIFT+CLOSES+WRITES_BACK
     ldr r0, [r1], #-4            CORE, CORE+OPENS+CLOSES, IMMEDIATE+NEGATED
     ldr r0, label                CORE, IMMEDIATE+UNKNOWN
     ldm sp!, {r4-r6, pc}^        CORE+WRITES_BACK, CORE_LIST+USER_MODE
     vld2.8 {d0[1], d2[1]}, [r0:16]!
                                  DOUBLE+LIST+LANE, CORE+OPENS+CLOSES+WRITES_BACK with a value */
#ifndef BINLITE_OPCODES_ARM_INSTRUCTION_H
#define BINLITE_OPCODES_ARM_INSTRUCTION_H

#include "support/string.h"

enum { ARM_MAX_ARGUMENTS = 7, ARM_MAX_TYPES = 3 };

enum { ARM_SP = 13, ARM_LR = 14, ARM_PC = 15 };

enum arm_condition {
  ARM_EQ,
  ARM_NE,
  ARM_CS,
  ARM_CC,
  ARM_MI,
  ARM_PL,
  ARM_VS,
  ARM_VC,
  ARM_HI,
  ARM_LS,
  ARM_GE,
  ARM_LT,
  ARM_GT,
  ARM_LE,
  ARM_AL,
  ARM_NO_CONDITION,
};

/* The suffix of a Helium instruction in a VPT block. */
enum arm_predicate { ARM_NO_PREDICATE, ARM_THEN, ARM_ELSE };

enum arm_class {
  ARM_CORE,   /* In "[r0:64]" or "[r0, :64]", the value is that alignment. Otherwise it is zero. */
  ARM_SINGLE, /* s0 */
  ARM_DOUBLE, /* d0 */
  ARM_QUAD,   /* q0 */
  ARM_CORE_LIST, /* The value has a bit for each register. */
  ARM_IMMEDIATE, /* An integer or a label, with or without "#". */
  ARM_FLOAT,     /* A number with a point or an exponent. The value has the bits of a double. */
  ARM_SHIFT,     /* The number is an enum arm_shift, and the value is the amount. */
  ARM_OPTION,    /* A coprocessor's "{5}". */
  ARM_NAME,      /* p15, c7, ish, eq, cpsr_fc, fpscr, APSR_nzcv, zr and the like. */
};

enum arm_shift { ARM_LSL, ARM_LSR, ARM_ASR, ARM_ROR, ARM_RRX, ARM_UXTW };

enum arm_mark {
  ARM_OPENS = 1 << 0,       /* "[" comes before it. */
  ARM_CLOSES = 1 << 1,      /* "]" comes after it. */
  ARM_WRITES_BACK = 1 << 2, /* "!" comes after it, or after its "]". */
  ARM_USER_MODE = 1 << 3,   /* "^" comes after it. */
  ARM_LIST = 1 << 4,        /* SINGLE, DOUBLE or QUAD registers in braces, even if only one. */
  ARM_LANE = 1 << 5,        /* "d0[1]". The value is the index. */
  ARM_ALL_LANES = 1 << 6,   /* "d0[]" */
  ARM_BY_REGISTER = 1 << 7, /* The value of a SHIFT is the number of a core register. */
  /* A list ends with APSR (a CORE_LIST of clrm) or with VPR (for vscclrm). "{vpr}" is a list of no
     SINGLE registers. */
  ARM_WITH_STATUS = 1 << 8,
  /* "-" comes before a register or a number. A number's value has its sign already, so there the
     mark matters only for "#-0". */
  ARM_NEGATED = 1 << 9,
  /* The value of an IMMEDIATE or a SHIFT comes later, from arm_fill. A label is always unknown. */
  ARM_UNKNOWN = 1 << 10,
  ARM_STRADDLES = 1 << 11, /* Only from the decoder: a QUAD starts at an odd double register. */
};

struct arm_argument {
  uint8_t class;  /* An enum arm_class. */
  uint8_t number; /* Of a register, or of the first one in a LIST. */
  uint8_t count;  /* How many registers a LIST has. */
  uint8_t stride; /* The step between them: 1, or 2 as in "{d0, d2}". */
  uint16_t marks; /* Of enum arm_mark. */
  int64_t value;
  struct string name; /* The text of a NAME, in either case. */
};

/* A data type, such as ".s16", is a kind plus a size: 0 for 8 bits, up to 3 for 64. */
enum arm_type {
  ARM_NO_TYPE = 0,
  ARM_UNTYPED = 4,
  ARM_INTEGER = 8,
  ARM_SIGNED = 12,
  ARM_UNSIGNED = 16,
  ARM_POLYNOMIAL = 20,
  ARM_FLOATING = 24,
  ARM_BRAIN_FLOAT = 28,
  ARM_TYPE_SIZE_MASK = 3,
};

struct arm_instruction {
  unsigned argument_count;
  struct arm_argument arguments[ARM_MAX_ARGUMENTS];
};

/* What an assembler has to know of an instruction, to check IT and VPT blocks. */
enum arm_trait {
  ARM_HOLDS_CONDITION = 1 << 0, /* The condition is in the bits, and needs no IT block. */
  ARM_NOT_IN_IT = 1 << 1,       /* An IT block may not hold it. */
  ARM_LAST_IN_IT = 1 << 2,      /* It changes the PC, so it must end an IT block. */
  ARM_IGNORES_IT = 1 << 3,      /* It takes a place in an IT block, but has no condition: bkpt. */
  ARM_OPENS_IT = 1 << 4,        /* The low byte has the block's first condition and its mask. */
  ARM_OPENS_VPT = 1 << 5,       /* arm_vpt_mask describes the block. */
  ARM_PREDICABLE = 1 << 6,      /* A VPT block may hold it. */
};

/* The lowest set bit of these four ends the block. Each bit above it, from the top, is set if the
   next instruction has the opposite predicate to the one before it. The first has ARM_THEN. */
static inline unsigned arm_vpt_mask(uint32_t word) { return (word >> 19 & 8) | (word >> 13 & 7); }

/* The kinds of field that an unknown argument can have, as far as relocations tell them apart.
   Whether the code is A32 or Thumb, and its size, say the rest. */
enum arm_field {
  ARM_FIELD_NUMBER,        /* No relocation fits it. */
  ARM_FIELD_ALU,           /* The constant of add, mov and their kin. */
  ARM_FIELD_MOVW,          /* The value is the 16 bits that the instruction is to hold. */
  ARM_FIELD_MOVT,          /* Likewise. */
  ARM_FIELD_OFFSET,        /* The offset in "[r0, #4]". */
  ARM_FIELD_LITERAL,       /* The first of the labels: that of a load or a store. */
  ARM_FIELD_ADR,           /* That of adr. */
  ARM_FIELD_JUMP,          /* b. In Thumb code, the form that holds no condition. */
  ARM_FIELD_BRANCH,        /* A Thumb b that holds its condition. */
  ARM_FIELD_CALL,          /* bl */
  ARM_FIELD_CALL_EXCHANGE, /* blx */
  ARM_FIELD_CBZ,           /* cbz and cbnz. */
  ARM_FIELD_LOOP,          /* wls and le. */
  ARM_FIELD_BRANCH_POINT,  /* The first label of bf and its kin. */
  ARM_FIELD_BF,            /* The targets of bf, bfl and bfcsel. */
  ARM_FIELD_BFL,
  ARM_FIELD_BFCSEL,
  ARM_FIELD_BFCSEL_ELSE, /* Fill the branch point before this. */
};

static inline bool arm_field_is_label(enum arm_field field) { return field >= ARM_FIELD_LITERAL; }

enum { ARM_AFTER_TARGET_ROOM = 128 };

/* What the decoder makes of some bytes. */
struct arm_decoded {
  const struct arm_form *form; /* Null if they are no instruction. */
  uint32_t word;
  uint8_t omitted;   /* A bit for each of the form's operands that has no argument. */
  uint8_t condition; /* The one that it holds. */
  uint8_t it_condition;
  uint8_t predicate;
  bool is_thumb;
  bool is_in_it_block, ends_it_block;
  bool is_cut_short;                /* The bytes end too soon, and `word` has what there is. */
  const struct arm_operand *target; /* The label, or the offset from the PC, if there is one. */
  int32_t distance;                 /* From the PC to that target. */
  struct arm_instruction instruction;
  char after_target[ARM_AFTER_TARGET_ROOM];
};

struct arm_dialect {
  bool has_only_thumb;         /* The file is for the M profile. */
  bool forces_thumb;           /* Whatever the symbols say. */
  bool has_helium;             /* The code is for Armv8.1-M. */
  uint8_t custom_coprocessors; /* A bit for each one whose encodings are custom instructions. */
  uint8_t register_names;      /* Which of the conventions that -M reg-names offers. */
};

#endif
