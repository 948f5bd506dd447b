/* An AArch64 instruction as a plain record: what the decoder and an assembler's parser make, and
   what the printer and the encoder take. */
#ifndef BINLITE_OPCODES_AARCH64_INSTRUCTION_H
#define BINLITE_OPCODES_AARCH64_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

enum { AARCH64_INSTRUCTION_SIZE = 4, AARCH64_MAX_ARGUMENTS = 5 };

enum aarch64_class {
  AARCH64_W,
  AARCH64_X,
  AARCH64_B,
  AARCH64_H,
  AARCH64_S,
  AARCH64_D,
  AARCH64_Q,
  AARCH64_V,
  AARCH64_Z,
  AARCH64_P,
  AARCH64_IMMEDIATE, /* Labels too. */
  AARCH64_MODIFIER,  /* A shift, an extension or a multiplier. Its shape says which. */
  AARCH64_WORD,      /* A condition, a system register or another name. */
};

/* The letters of the classes that are registers. */
#define AARCH64_REGISTER_LETTERS "wxbhsdqvzp"

/* What follows a register's number. */
enum aarch64_shape {
  AARCH64_PLAIN,
  AARCH64_ELEMENT,                           /* .b .h .s .d .q */
  AARCH64_ARRANGEMENT = AARCH64_ELEMENT + 5, /* .8b .16b .4h and so on, up to .2d */
  AARCH64_1Q = AARCH64_ARRANGEMENT + 8,
  AARCH64_4B,
  AARCH64_2H,
  AARCH64_MERGING,
  AARCH64_ZEROING,
  AARCH64_SHAPE_COUNT,
};

/* The shapes of a modifier that code has to know. The rest follow. */
enum { AARCH64_LSL, AARCH64_MUL, AARCH64_MUL_VL, AARCH64_MODIFIER_COUNT = 15 };

/* A type is all that can be told of an argument without looking at its numbers: a class, a shape,
   the length of a list in braces, and these marks. */
enum aarch64_type_part {
  AARCH64_SHAPE_POSITION = 4,
  AARCH64_LIST_POSITION = 9,
  AARCH64_NUMBERED = 1 << 12, /* A register has an index, or a modifier has an amount. */
  AARCH64_OPENS = 1 << 13,    /* "[" comes before it. */
  AARCH64_CLOSES = 1 << 14,   /* "]" comes after it. */
  AARCH64_WRITES_BACK = 1 << 15,
};

static inline uint16_t aarch64_type(enum aarch64_class class, unsigned shape) {
  return (uint16_t)(class | shape << AARCH64_SHAPE_POSITION);
}

static inline enum aarch64_class aarch64_class_of(unsigned type) { return type & 0xf; }

static inline unsigned aarch64_shape_of(unsigned type) {
  return type >> AARCH64_SHAPE_POSITION & 0x1f;
}

static inline unsigned aarch64_list_length(unsigned type) {
  return type >> AARCH64_LIST_POSITION & 7;
}

/* Instructions encode both of these as 31. */
enum { AARCH64_ZERO_REGISTER = 31, AARCH64_STACK_POINTER = 32 };

/* Every floating-point constant that an instruction can hold is a whole number of these parts. */
enum { AARCH64_FRACTION_PARTS = 128 };

struct aarch64_argument {
  uint16_t type;
  uint16_t number;   /* Of a register, or a word's offset in the pool of names. */
  bool is_fraction;  /* `value` counts AARCH64_FRACTION_PARTS. */
  bool is_relocated; /* The encoder is to leave its field zero. */
  int64_t value;     /* An immediate, an index, an amount, or the distance to a label. */
};

struct aarch64_instruction {
  const struct aarch64_form *form;
  uint32_t word;
  unsigned argument_count;
  struct aarch64_argument arguments[AARCH64_MAX_ARGUMENTS];
};

struct aarch64_dialect {
  bool avoids_aliases;
};

enum { AARCH64_SPELLING_ROOM = 8 };

struct aarch64_spelling {
  char text[AARCH64_SPELLING_ROOM - 1];
  uint8_t length;
};

extern const struct aarch64_spelling aarch64_shapes[AARCH64_SHAPE_COUNT];
extern const struct aarch64_spelling aarch64_modifiers[AARCH64_MODIFIER_COUNT];

/* A system register with no name goes by its five numbers. */
struct aarch64_register_part {
  char prefix[3];
  uint8_t position, width;
};

enum { AARCH64_REGISTER_PART_COUNT = 5 };
extern const struct aarch64_register_part aarch64_register_parts[AARCH64_REGISTER_PART_COUNT];

#endif
