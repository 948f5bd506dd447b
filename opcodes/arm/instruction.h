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

#endif
