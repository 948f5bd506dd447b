/* What the generator makes of the instruction table. A form is one mnemonic with one list of
   operand types, and some fixed bits. Its operands say how the other bits stand for arguments. */
#ifndef BINLITE_OPCODES_AARCH64_FORM_H
#define BINLITE_OPCODES_AARCH64_FORM_H

#include "opcodes/aarch64/instruction.h"
#include "opcodes/name_index.h"

enum { AARCH64_REGISTER_MASK = 31 };

/* A number that is spread over runs of bits, the most significant first. Where the number has
   bits that are always zero, their run is at bits that are zero in the form. */
enum { AARCH64_MAX_RUNS = 3 };

struct aarch64_bits {
  uint8_t position[AARCH64_MAX_RUNS], width[AARCH64_MAX_RUNS];
};

static inline uint32_t aarch64_run_mask(const struct aarch64_bits *bits, unsigned run) {
  return (UINT32_C(1) << bits->width[run]) - 1;
}

static inline uint32_t aarch64_run(const struct aarch64_bits *bits, unsigned run, uint32_t word) {
  return word >> bits->position[run] & aarch64_run_mask(bits, run);
}

static inline unsigned aarch64_width(const struct aarch64_bits *bits) {
  return bits->width[0] + bits->width[1] + bits->width[2];
}

static ALWAYS_INLINE uint32_t aarch64_read_bits(const struct aarch64_bits *bits, uint32_t word) {
  uint32_t number = aarch64_run(bits, 0, word);
  for (unsigned run = 1; run < AARCH64_MAX_RUNS && UNLIKELY(bits->width[run]); run++)
    number = number << bits->width[run] | aarch64_run(bits, run, word);
  return number;
}

static inline uint32_t aarch64_bits_mask(const struct aarch64_bits *bits) {
  uint32_t mask = 0;
  for (unsigned run = 0; run < AARCH64_MAX_RUNS; run++)
    mask |= aarch64_run_mask(bits, run) << bits->position[run];
  return mask;
}

/* How the number in an operand's field stands for its argument. */
enum aarch64_codec {
  AARCH64_CODEC_PLAIN_REGISTER,  /* Five bits that are the register's number, as they stand. */
  AARCH64_CODEC_REGISTER,        /* Any other register: scaled, biased, limited or indexed. */
  AARCH64_CODEC_LINEAR,          /* It is multiplied by `scale`, and `bias` is added. */
  AARCH64_CODEC_KEYWORD,         /* It has a name in the operand's `set`. */
  AARCH64_CODEC_SYSTEM_REGISTER, /* The same, but it need not have one. */
  AARCH64_CODEC_BITMASK,         /* N:immr:imms. A negative scale inverts it. */
  AARCH64_CODEC_MOVED_BITMASK,   /* The same, where no movz or movn would do. */
  AARCH64_CODEC_SPREAD_BITMASK,  /* The same, where no SVE dup would do. */
  AARCH64_CODEC_WIDE,            /* hw:imm16. A negative scale inverts it. */
  AARCH64_CODEC_BYTE_MASK,       /* A bit for each byte. */
  AARCH64_CODEC_FLOAT,           /* A sign, three bits of exponent and four of fraction. */
  /* The aliases of the bit field moves, which all have immr:imms for their field. */
  AARCH64_CODEC_LEFT_SHIFT,      /* The amount of lsl. */
  AARCH64_CODEC_INSERTED_AT,     /* The lsb of bfi, sbfiz and ubfiz. */
  AARCH64_CODEC_INSERTED_WIDTH,  /* Their width. */
  AARCH64_CODEC_EXTRACTED_WIDTH, /* The width of bfxil, sbfx and ubfx. */
};

/* How an argument is printed. */
enum aarch64_style {
  AARCH64_STYLE_GENERAL_REGISTER,
  AARCH64_STYLE_REGISTER,
  AARCH64_STYLE_LIST,
  AARCH64_STYLE_MATRIX,        /* za.s, za0h.b */
  AARCH64_STYLE_TILES,         /* {za0.d, za1.s} */
  AARCH64_STYLE_SELECT,        /* The "[w8" that starts a subscript. */
  AARCH64_STYLE_SPACED_SELECT, /* GNU's text for movaz has a blank before the subscript. */
  AARCH64_STYLE_SLICE,         /* The "0:1, vgx2]" that ends one. */
  AARCH64_STYLE_TABLE_OFFSET,  /* The "[8" of zt0[8]. */
  AARCH64_STYLE_DECIMAL,
  AARCH64_STYLE_HEX,
  AARCH64_STYLE_TWO_HEX_DIGITS,
  AARCH64_STYLE_MOVED,      /* In hex, and again in decimal as a comment. */
  AARCH64_STYLE_SCIENTIFIC, /* #1.000000000000000000e+00 */
  AARCH64_STYLE_TENTHS,     /* #0.5 */
  AARCH64_STYLE_MODIFIER,
  AARCH64_STYLE_KEYWORD,
  AARCH64_STYLE_CAPITAL_KEYWORD,
  AARCH64_STYLE_CONDITION,
  AARCH64_STYLE_LABEL,
};

/* The fields that relocations can fill in. Those from AARCH64_ROLE_CALL on are labels. */
enum aarch64_role {
  AARCH64_ROLE_NONE,
  AARCH64_ROLE_ADDEND,      /* The imm12 of add, as for ADD_ABS_LO12_NC. */
  AARCH64_ROLE_OFFSET,      /* The imm12 of a load or a store, as for LDST64_ABS_LO12_NC. */
  AARCH64_ROLE_HALFWORD,    /* The imm16 of movz, movn and movk, as for MOVW_UABS_G0. */
  AARCH64_ROLE_CALL,        /* CALL26 */
  AARCH64_ROLE_JUMP,        /* JUMP26 */
  AARCH64_ROLE_BRANCH,      /* CONDBR19 */
  AARCH64_ROLE_TEST_BRANCH, /* TSTBR14 */
  AARCH64_ROLE_LITERAL,     /* LD_PREL_LO19 */
  AARCH64_ROLE_ADDRESS,     /* ADR_PREL_LO21 */
  AARCH64_ROLE_PAGE,        /* ADR_PREL_PG_HI21 */
  /* The roles from here on have no relocations, so their labels must be in the same section. */
  AARCH64_ROLE_NEAR_BRANCH, /* cbgt and the other branches of FEAT_CMPBR. */
  AARCH64_ROLE_SIGNED_AT,   /* Where a return address was signed, for retaasppc and its kin. */
  AARCH64_ROLE_COUNT,
};

enum aarch64_operand_flag {
  AARCH64_IS_SIGNED = 1 << 0,
  AARCH64_TAKES_STACK_POINTER = 1 << 1,
  AARCH64_IS_REPEATED = 1 << 2,    /* The runs of its field are copies of one number. */
  AARCH64_IS_DISTINCT = 1 << 3,    /* No two such operands are the same register. */
  AARCH64_WRAPS = 1 << 4,          /* It may be written signed or unsigned, in `size` bits. */
  AARCH64_IS_FRACTION = 1 << 5,    /* A floating-point constant, in AARCH64_FRACTION_PARTS. */
  AARCH64_MAY_OMIT_GROUP = 1 << 6, /* The length of a list tells the size of its vector group. */
  AARCH64_NEEDS_PAIR_KEYWORD = 1 << 7, /* Its keyword must have AARCH64_KEYWORD_TAKES_PAIR. */
};

struct aarch64_operand {
  uint32_t type;
  uint8_t codec, style, role, flags;
  uint8_t size; /* In bits, of the register or element that an immediate goes with. For a slice, the
                   size of its vector group. */
  uint8_t limit;      /* Unless this is zero, the field's number is below it. */
  uint8_t set;        /* Of keywords. */
  uint8_t index_bias; /* The index of an element, where that is a constant. */
  int16_t scale, bias;
  struct aarch64_bits field, index;
};

enum aarch64_form_flag {
  AARCH64_IS_ALIAS = 1 << 0,
  AARCH64_IS_NEVER_PRINTED = 1 << 1,    /* Only another way to write something. */
  AARCH64_TAKES_NEEDLESS_ZERO = 1 << 2, /* A last offset or shift of zero may be spelled out. */
  AARCH64_MAY_FOLLOW_MOVPRFX = 1 << 3,
  AARCH64_HAS_USAGE_RULES = 1 << 4, /* usage.h has to look at it, whatever came before. */
};

struct aarch64_form {
  uint32_t mask, bits; /* BITS may have more set than MASK: ones that decoding ignores. */
  uint16_t name;
  uint16_t operands[AARCH64_MAX_ARGUMENTS];
  uint16_t last_overlap;  /* The last form to try if an operand of this one rejects its field. */
  uint16_t next_namesake; /* The next form with the same name and operand types, or zero. */
  uint16_t requirement;   /* An index in aarch64_requirements. */
  uint8_t operand_count, flags;
};

enum aarch64_keyword_flag {
  AARCH64_KEYWORD_IS_READ_ONLY = 1 << 0,
  AARCH64_KEYWORD_IS_WRITE_ONLY = 1 << 1,
  AARCH64_KEYWORD_TAKES_PAIR = 1 << 2, /* mrrs, msrr or tlbip can name it. */
  AARCH64_KEYWORD_IS_NEVER_PRINTED = 1 << 3,
  AARCH64_KEYWORD_IS_REGISTER = 1 << 4, /* A system register, or a field of PSTATE. */
};

/* A name that stands for a number in an operand: a condition, a barrier, a system register. The
   keywords of one set are adjacent, and sorted by value. Of those with one value, the first is
   printed. */
struct aarch64_keyword {
  uint16_t name, value;
  uint16_t next_namesake; /* The same name in another set, or zero. */
  uint16_t requirement;
  uint8_t set, flags;
};

enum { AARCH64_NO_LABEL = UINT8_MAX };

/* What a parser has to know before it reads the arguments. */
struct aarch64_mnemonic {
  uint32_t keyword_sets; /* A bit for each set that some form uses. */
  uint16_t name;
  uint8_t label_position; /* Where a name is a symbol, even if a register has it too. */
  bool label_is_page, takes_fractions;
};

enum {
  AARCH64_ROOT_POSITION = 21, /* The bits from here up choose a root of the decoding tree. */
  AARCH64_MNEMONIC_SLOTS = 4096,
  AARCH64_KEYWORD_SLOTS = 8192,
  AARCH64_FORM_SLOT_BITS = 15,
  AARCH64_FORM_SLOTS = 1 << AARCH64_FORM_SLOT_BITS,
};

/* A form's key starts as its name, and takes in the type of each operand. */
static inline uint32_t aarch64_extend_key(uint32_t key, uint32_t type) {
  return (key + type) * UINT32_C(0x9e3779b1);
}

static inline uint32_t aarch64_slot_of_key(uint32_t key) {
  return aarch64_extend_key(key, 0) >> (32 - AARCH64_FORM_SLOT_BITS);
}

/* Item zero of the forms, the mnemonics and the keywords stands for none. */
extern const struct aarch64_form aarch64_forms[];
extern const unsigned aarch64_form_count;
extern const uint16_t aarch64_form_slots[AARCH64_FORM_SLOTS]; /* By key, with linear probing. */
extern const struct aarch64_operand aarch64_operands[];
extern const struct aarch64_mnemonic aarch64_mnemonics[];
extern const struct name_slot aarch64_mnemonic_index[AARCH64_MNEMONIC_SLOTS];
extern const struct aarch64_keyword aarch64_keywords[];
extern const uint16_t aarch64_set_starts[];
/* From a name to the first keyword that has it. */
extern const struct name_slot aarch64_keyword_index[AARCH64_KEYWORD_SLOTS];
extern const uint32_t aarch64_tree[];
extern const char aarch64_name_pool[];

static inline const struct aarch64_operand *aarch64_operand_of(const struct aarch64_form *form,
                                                               unsigned position) {
  return &aarch64_operands[form->operands[position]];
}

#endif
