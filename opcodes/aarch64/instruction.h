/* An AArch64 instruction as a plain record: what the decoder and an assembler's parser make, and
   what the printer and the encoder take. */
#ifndef BINLITE_OPCODES_AARCH64_INSTRUCTION_H
#define BINLITE_OPCODES_AARCH64_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

enum { AARCH64_INSTRUCTION_SIZE = 4, AARCH64_MAX_ARGUMENTS = 7 };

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
  AARCH64_PN, /* A predicate that is used as a counter. */
  /* A "[" after one of the next six starts a subscript, which is made of further arguments. */
  AARCH64_P,
  AARCH64_ZA,
  AARCH64_ZT,
  AARCH64_TILE,
  AARCH64_ROW,
  AARCH64_COLUMN,
  AARCH64_TILES,     /* A list of tiles, whose value has a bit for each of za0.d to za7.d. */
  AARCH64_IMMEDIATE, /* Labels too. */
  AARCH64_MODIFIER,  /* A shift, an extension or a multiplier. Its shape says which. */
  AARCH64_KEYWORD,   /* A condition, a system register or another name. */
};

/* What follows a register's number. */
enum aarch64_shape {
  AARCH64_PLAIN,
  AARCH64_ELEMENT,                           /* .b .h .s .d .q */
  AARCH64_ARRANGEMENT = AARCH64_ELEMENT + 5, /* .8b .16b .4h and so on, up to .2d */
  AARCH64_1Q = AARCH64_ARRANGEMENT + 8,
  AARCH64_4B,
  AARCH64_2B,
  AARCH64_2H,
  AARCH64_MERGING,
  AARCH64_ZEROING,
  AARCH64_SHAPE_COUNT,
};

/* The shapes of a modifier that code has to know. The rest follow. */
enum { AARCH64_LSL, AARCH64_MUL, AARCH64_MUL_VL, AARCH64_MODIFIER_COUNT = 15 };

/* A type is all that can be told of an argument without looking at its numbers: a class, a shape,
   the length of a list in braces or of a range of slices, and these marks. */
enum aarch64_type_part {
  AARCH64_SHAPE_POSITION = 8,
  AARCH64_NUMBERED = 1 << 13, /* A register has an index, or a modifier has an amount. */
  AARCH64_STRIDED = 1 << 14,  /* The registers of a list are spread evenly over sixteen. */
  AARCH64_LIST_POSITION = 16,
  AARCH64_OPENS = 1 << 19,  /* "[" comes before it. */
  AARCH64_CLOSES = 1 << 20, /* "]" comes after it. */
  AARCH64_WRITES_BACK = 1 << 21,
  AARCH64_OPENS_SUBSCRIPT = 1 << 22,  /* "[" comes before it, with no comma. */
  AARCH64_CLOSES_SUBSCRIPT = 1 << 23, /* It is the offset in "za.s[w8, 0:1, vgx2]". */
  AARCH64_CLOSES_LIST = 1 << 24,      /* "}" comes after that subscript. */
};

enum { AARCH64_STRIDE_SPAN = 16 };

static inline uint32_t aarch64_type(enum aarch64_class class, unsigned shape) {
  return class | shape << AARCH64_SHAPE_POSITION;
}

static inline enum aarch64_class aarch64_class_of(uint32_t type) { return type & UINT8_MAX; }

static inline unsigned aarch64_shape_of(uint32_t type) {
  return type >> AARCH64_SHAPE_POSITION & 0x1f;
}

static inline unsigned aarch64_list_length(uint32_t type) {
  return type >> AARCH64_LIST_POSITION & 7;
}

/* Register numbers wrap around at this. */
static inline unsigned aarch64_register_count(enum aarch64_class class) {
  return class == AARCH64_P || class == AARCH64_PN ? 16 : 32;
}

/* ZA is one tile of bytes, two of halfwords and so on. SHAPE is that of an element. */
static inline unsigned aarch64_tile_count(unsigned shape) {
  return 1U << (shape - AARCH64_ELEMENT);
}

/* The tiles of doublewords that a tile is made of, as in AARCH64_TILES. */
static inline unsigned aarch64_tile_mask(unsigned shape, unsigned number) {
  return UINT8_MAX / ((1U << aarch64_tile_count(shape)) - 1) << number;
}

/* Instructions encode both of these as 31. */
enum { AARCH64_ZERO_REGISTER = 31, AARCH64_STACK_POINTER = 32 };

/* Every floating-point constant that an instruction can hold is a whole number of these parts. */
enum { AARCH64_FRACTION_PARTS = 128 };

struct aarch64_argument {
  uint32_t type;
  uint16_t
      number; /* A register's, a keyword's index in aarch64_keywords, or a vector group's size. */
  bool is_fraction;  /* `value` counts AARCH64_FRACTION_PARTS. */
  bool is_relocated; /* The encoder is to leave its field zero. */
  int64_t value;     /* An immediate, an index, an amount, or the distance to a label. */
};

/* A rule of use that an instruction breaks. usage.h finds them. */
struct aarch64_note {
  uint8_t breach;    /* An enum aarch64_breach, which is zero for none. */
  uint8_t operand;   /* Counted from one, or zero. */
  uint32_t words[2]; /* The instructions whose names are in the text. */
};

struct aarch64_instruction {
  const struct aarch64_form *form;
  uint32_t word;
  unsigned argument_count;
  struct aarch64_argument arguments[AARCH64_MAX_ARGUMENTS];
  struct aarch64_note note; /* Only in a listing with notes. */
};

struct aarch64_dialect {
  bool avoids_aliases;
};

enum { AARCH64_SPELLING_ROOM = 8 };

struct aarch64_spelling {
  char text[AARCH64_SPELLING_ROOM - 1];
  uint8_t length;
};

/* What comes before a register's number. */
extern const struct aarch64_spelling aarch64_register_prefixes[AARCH64_TILES];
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
