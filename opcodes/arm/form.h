/* The arrays that the generator makes of opcodes/arm/table. A form is one encoding of one mnemonic
   with one set of data types, and has an operand for each argument. */
#ifndef BINLITE_OPCODES_ARM_FORM_H
#define BINLITE_OPCODES_ARM_FORM_H

#include "opcodes/arm/instruction.h"
#include "opcodes/name_index.h"

enum { ARM_MAX_PIECES = 6 };

/* A number that is spread over an instruction. Some of its bits may be constant. */
struct arm_bits {
  uint32_t constant;
  uint32_t variable; /* Which of the number's bits are in the instruction. */
  uint32_t place;    /* Where in the instruction they are. */
  uint8_t width, piece_count;
  struct {
    uint8_t in_word, in_number;
    uint32_t mask;
  } pieces[ARM_MAX_PIECES];
};

static inline uint32_t arm_gather_piece(const struct arm_bits *bits, unsigned i, uint32_t word) {
  return (word >> bits->pieces[i].in_word & bits->pieces[i].mask) << bits->pieces[i].in_number;
}

/* Unused pieces are empty. Few numbers have more than two, so the loop is easy to predict. */
static inline uint32_t arm_gather(const struct arm_bits *bits, uint32_t word) {
  uint32_t number =
      bits->constant | arm_gather_piece(bits, 0, word) | arm_gather_piece(bits, 1, word);
  for (unsigned i = 2; i < bits->piece_count; i++)
    number |= arm_gather_piece(bits, i, word);
  return number;
}

static inline uint32_t arm_scatter(const struct arm_bits *bits, uint32_t number) {
  uint32_t word = 0;
  for (unsigned i = 0; i < bits->piece_count; i++)
    word |= (number >> bits->pieces[i].in_number & bits->pieces[i].mask) << bits->pieces[i].in_word;
  return word;
}

/* How an operand's two numbers, `bits` and `extra`, stand for an argument. */
enum arm_codec {
  ARM_CODEC_REGISTER,     /* Any extra bits hold the same number again. */
  ARM_CODEC_QUAD,         /* The same, by the number of its first double register. */
  ARM_CODEC_OR_NAME,      /* A core register, or a NAME in place of the PC. */
  ARM_CODEC_INDEX,        /* A core register, which is negated unless the extra bit is set. */
  ARM_CODEC_ALIGNED_BASE, /* The extra bits choose among `alignments`. */
  ARM_CODEC_VECTORS, /* `count` registers in a list, or a lane. The extra bits are its index. */
  ARM_CODEC_RANGE,   /* A list whose length is in the extra bits. */
  ARM_CODEC_CORE_LIST,
  ARM_CODEC_LONE_LIST, /* A list of one core register, whose number the bits are. */
  ARM_CODEC_NUMBER,    /* `bias` plus the bits. An extra bit is its sign, which is set for plus. */
  ARM_CODEC_A32_CONSTANT,
  ARM_CODEC_T32_CONSTANT,
  ARM_CODEC_BIT_COUNT, /* The bits hold the last bit of a field that the argument before starts. */
  ARM_CODEC_BYTE_MASK, /* Each bit is a byte of 64 bits. */
  ARM_CODEC_FLOAT,
  ARM_CODEC_ELSE_LABEL, /* The bit is the size of the instruction at the first argument's label. */
  ARM_CODEC_SHIFT,      /* The kind, and the amount or the register in the extra bits. */
  ARM_CODEC_NAME,       /* One of `name_count` entries of arm_words. */
};

enum arm_operand_flag {
  ARM_OPTIONAL = 1 << 0,     /* If left out, it is zero, or the register before it. */
  ARM_HIDDEN = 1 << 1,       /* The decoder leaves it out where it can. */
  ARM_FOLLOWS = 1 << 2,      /* If left out, it is the register after the one before it. */
  ARM_NOT_PC = 1 << 3,       /* The assembler refuses the PC. */
  ARM_NOT_SP = 1 << 4,       /* It refuses SP, except for Armv8-A. */
  ARM_NEVER_SP = 1 << 5,     /* It always refuses SP, since 13 has another meaning. */
  ARM_SEVERAL = 1 << 6,      /* A list has more than one register. */
  ARM_WITH_BASE = 1 << 7,    /* A list holds the register before it. */
  ARM_WITHOUT_BASE = 1 << 8, /* A list does not hold that register. */
  ARM_IS_SIGNED = 1 << 9,    /* The bits are in two's complement. */
  ARM_COUNTS_DOWN = 1 << 10, /* The number is `bias` less the bits. */
  ARM_WRAPS = 1 << 11,       /* Zero stands for the power of two that does not fit. */
  ARM_NOT_ZERO = 1 << 12,    /* Zero would be another instruction. */
  ARM_FLIPS_J = 1 << 13,     /* The two bits under the sign are inverted if that is clear. */
  ARM_NEGATES = 1 << 14,     /* The bits are for the opposite of the argument. */
  ARM_INVERTS = 1 << 15,     /* The bits are for its complement. */
  ARM_SPLATS = 1 << 16,      /* It fills each element of a vector, of `count` bits. */
  ARM_IS_WIDTH = 1 << 17,    /* With the argument before, it makes a field within 32 bits. */
  ARM_ALIGNS_PC = 1 << 18,   /* A label counts from a multiple of four. */
  ARM_ANY_ORDER = 1 << 19,   /* The letters of a name, after any "_", may come in any order. */
};

/* How a listing shows an operand. */
enum arm_style {
  ARM_IS_BARE = 1 << 0,           /* No "#" comes before it, and a label is a plain distance. */
  ARM_IS_HEX = 1 << 1,            /* It is in hex, with `digits` digits. */
  ARM_HAS_HEX_COMMENT = 1 << 2,   /* A comment has it in hex, with `digits` digits. */
  ARM_HAS_LARGE_COMMENT = 1 << 3, /* Likewise, but only if it is not small. */
  ARM_COMMENTS_SIZE = 1 << 4,     /* That comment has no sign, and follows an address too. */
  ARM_ROTATES = 1 << 5,         /* It rotates the argument before, and a comment has the result. */
  ARM_LOCATES = 1 << 6,         /* After the PC, a comment has the address that it gives. */
  ARM_LOCATES_BASE = 1 << 7,    /* That address is the PC itself. */
  ARM_NOTES_PC = 1 << 8,        /* The PC is called unpredictable here. */
  ARM_NOTES_FIRST = 1 << 9,     /* So is the instruction's first register. */
  ARM_NOTES_OVERFLOW = 1 << 10, /* A list that goes beyond d31 is marked. */
  ARM_IS_TIGHT = 1 << 11,       /* No space follows the comma before it. */
  ARM_IS_NUMBERED = 1 << 12,    /* A core register goes by its number. */
};

enum { ARM_ALIGNMENT_CHOICES = 4, ARM_BAD_ALIGNMENT = 1 };

struct arm_operand {
  uint8_t codec, class;
  uint8_t field;         /* An enum arm_field. */
  uint8_t count, stride; /* Of a list. The count of a NUMBER that is a shift is its kind. */
  uint8_t digits;
  uint16_t marks; /* Those of enum arm_mark that the argument must have. */
  uint32_t flags; /* Of enum arm_operand_flag. */
  uint16_t style; /* Of enum arm_style. */
  int16_t bias;
  uint16_t first_name, name_count;
  uint16_t alignments[ARM_ALIGNMENT_CHOICES]; /* In bits. */
  struct arm_bits bits, extra;
};

/* Whether the flags of OPERAND allow a LIST of core registers that comes after BASE. */
static inline bool arm_list_fits(const struct arm_operand *operand, uint32_t list, unsigned base) {
  if (operand->flags & ARM_SEVERAL)
    return !list || list & (list - 1);
  return !(operand->flags & (list >> base % 32 & 1 ? ARM_WITHOUT_BASE : ARM_WITH_BASE));
}

enum { ARM_TRAIT_MASK = 0xff };

/* These come above the enum arm_trait. */
enum arm_form_flag {
  ARM_IS_THUMB = 1 << 8,
  ARM_IS_NARROW = 1 << 9,
  ARM_ONLY_IN_IT = 1 << 10,
  ARM_ONLY_OUTSIDE_IT = 1 << 11, /* The next form is the same bits inside an IT block. */
  ARM_ONLY_DIVIDED = 1 << 12,
  ARM_ONLY_UNIFIED = 1 << 13,
  ARM_IS_ALIAS = 1 << 14,           /* Only the assembler knows it. */
  ARM_ONLY_DECODED = 1 << 15,       /* Only the disassembler knows it. */
  ARM_OPTIONAL_TYPES = 1 << 16,     /* Its data types may be left out. */
  ARM_ANY_TYPES = 1 << 17,          /* Any data types may be written, and they mean nothing. */
  ARM_NOT_HALF = 1 << 18,           /* A 16-bit data type chooses another form. */
  ARM_LOADS = 1 << 19,              /* It writes its first register, or those of its list. */
  ARM_DISTINCT = 1 << 20,           /* Its first two core registers must differ. */
  ARM_STORES_STATUS = 1 << 21,      /* Its first core register must differ from the others. */
  ARM_WRITES_EARLY = 1 << 22,       /* Its first vector register must differ from the others. */
  ARM_WANTS_NO_CONDITION = 1 << 23, /* It is unpredictable with a condition. */
  ARM_IS_UNPREDICTABLE = 1 << 24,
  ARM_IS_UNDEFINED = 1 << 25,  /* A listing says so, after any name that it has. */
  ARM_HAS_NO_SUFFIX = 1 << 26, /* A listing gives it no condition in an IT block. */
  ARM_SWAPS = 1 << 27,         /* Its base register must differ from the other two. */
};

/* Which instructions a decoder knows. Helium and the custom instructions reuse encodings that
   elsewhere belong to coprocessors. */
enum arm_root {
  ARM_ROOT_A32,
  ARM_ROOT_T16,
  ARM_ROOT_T32,
  ARM_ROOT_HELIUM,
  ARM_ROOT_CUSTOM,
  ARM_ROOT_COUNT
};

/* Each root has a tree for each value of four bits of the instruction. */
enum { ARM_TREES_PER_ROOT = 16 };

static inline unsigned arm_root_shift(enum arm_root root) { return root == ARM_ROOT_T16 ? 12 : 24; }

struct arm_form {
  uint32_t mask, value; /* The encoder also sets those bits of `value` that `mask` ignores. */
  uint32_t flags;
  uint16_t name, suffix; /* In arm_name_pool. A condition goes between them. */
  /* Also in the pool. In it, "%" is the first register, "*" the condition and "&" the target. */
  uint16_t comment;
  uint16_t stem, requirement;
  uint8_t roots;           /* A bit for each enum arm_root that decodes it. */
  uint8_t condition_shift; /* With ARM_HOLDS_CONDITION. */
  uint8_t types[ARM_MAX_TYPES];
  uint8_t operand_count, required_count;
  uint8_t target; /* One more than the index of the operand that may name an address. */
  uint16_t operands[ARM_MAX_ARGUMENTS];
};

/* A mnemonic without its suffixes. Its forms for A32 and for Thumb are ranges of arm_form_order. */
struct arm_stem {
  uint16_t name, classes;
  uint16_t first[2], count[2];
  uint8_t types[ARM_MAX_TYPES]; /* Those that an old name implies, as "faddd" does. */
};

struct arm_word {
  uint16_t name, value;
};

enum { ARM_STEM_SLOTS = 4096 };

/* Form zero and stem zero stand for none. */
extern const struct arm_form arm_forms[];
extern const size_t arm_form_count;
extern const struct arm_operand arm_operands[];
extern const struct arm_stem arm_stems[];
extern const struct name_slot arm_stem_index[ARM_STEM_SLOTS];
extern const uint16_t arm_form_order[];
extern const struct arm_word arm_words[];
extern const char arm_name_pool[];
extern const uint32_t arm_tree[];

static inline const struct arm_operand *arm_operand_of(const struct arm_form *form,
                                                       unsigned index) {
  return &arm_operands[form->operands[index]];
}

/* The PC as OPERAND of an instruction at ADDRESS sees it. */
static inline uint64_t arm_pc_for(const struct arm_form *form, const struct arm_operand *operand,
                                  uint64_t address) {
  if (!(form->flags & ARM_IS_THUMB))
    return address + 8;
  return (address + 4) & ~(uint64_t)(operand->flags & ARM_ALIGNS_PC ? 3 : 0);
}

/* Whether the first two core registers are the same, which ARM_DISTINCT forbids. */
static inline bool arm_repeats_register(const struct arm_instruction *instruction) {
  for (unsigned i = 1; i < instruction->argument_count; i++)
    if (instruction->arguments[i - 1].class == ARM_CORE)
      return instruction->arguments[i - 1].number == instruction->arguments[i].number &&
             !(instruction->arguments[i].marks & ARM_OPENS);
  return false;
}

/* Reads the name of a data type, such as "s16", in either case. Gives ARM_NO_TYPE for no such. */
enum arm_type arm_parse_type(struct string text);

#endif
