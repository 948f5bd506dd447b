/* From an instruction record to text. */
#include "opcodes/aarch64/disassembly.h"
#include "support/bits.h"
#include "support/format.h"

enum { REGISTER_COUNT = 32, MOVED_HEX_WIDTH = 20, SCIENTIFIC_DIGITS = 19, CONDITION_COUNT = 16 };

#define BRANCH_COMMENTS(b)                                                                         \
  {                                                                                                \
    "  // " b "none", "  // " b "any", "  // " b "hs, " b "nlast",                                 \
        "  // " b "lo, " b "ul, " b "last", "  // " b "first", "  // " b "nfrst", "", "",          \
        "  // " b "pmore", "  // " b "plast", "  // " b "tcont", "  // " b "tstop"                 \
  }

/* The other names of each condition. */
static const char branch_comments[][CONDITION_COUNT][32] = {BRANCH_COMMENTS("b."),
                                                            BRANCH_COMMENTS("bc.")};

static const char condition_comments[CONDITION_COUNT][24] = {
    "\t// eq = none",
    "\t// ne = any",
    "\t// cs = hs, nlast",
    "\t// cc = lo, ul, last",
    "\t// mi = first",
    "\t// pl = nfrst",
    "",
    "",
    "\t// hi = pmore",
    "\t// ls = plast",
    "\t// ge = tcont",
    "\t// lt = tstop",
};

const char *aarch64_branch_comment(uint32_t word) {
  return word >> 24 == 0x54 ? branch_comments[word >> 4 & 1][word % CONDITION_COUNT] : NULL;
}

#define TEN_REGISTERS(tens)                                                                        \
  {tens "0", sizeof(tens)}, {tens "1", sizeof(tens)}, {tens "2", sizeof(tens)},                    \
      {tens "3", sizeof(tens)}, {tens "4", sizeof(tens)}, {tens "5", sizeof(tens)},                \
      {tens "6", sizeof(tens)}, {tens "7", sizeof(tens)}, {tens "8", sizeof(tens)}, {              \
    tens "9", sizeof(tens)                                                                         \
  }

static const struct aarch64_spelling general_registers[][AARCH64_STACK_POINTER + 1] = {
    {TEN_REGISTERS("w"),
     TEN_REGISTERS("w1"),
     TEN_REGISTERS("w2"),
     {"w30", 3},
     {"wzr", 3},
     {"wsp", 3}},
    {TEN_REGISTERS("x"),
     TEN_REGISTERS("x1"),
     TEN_REGISTERS("x2"),
     {"x30", 3},
     {"xzr", 3},
     {"sp", 2}},
};

static const struct aarch64_spelling register_numbers[REGISTER_COUNT] = {
    TEN_REGISTERS(""), TEN_REGISTERS("1"), TEN_REGISTERS("2"), {"30", 2}, {"31", 2},
};

static ALWAYS_INLINE char *print_spelling(char *to, const struct aarch64_spelling *spelling) {
  memcpy(to, spelling, sizeof *spelling);
  return to + spelling->length;
}

static ALWAYS_INLINE char *print_register(char *to, uint32_t type, unsigned number) {
  to = print_spelling(to, &aarch64_register_prefixes[aarch64_class_of(type)]);
  to = print_spelling(to, &register_numbers[number]);
  return print_spelling(to, &aarch64_shapes[aarch64_shape_of(type)]);
}

static char *print_index(char *to, const struct aarch64_argument *argument) {
  if (!(argument->type & AARCH64_NUMBERED))
    return to;
  return format_text(format_signed(format_text(to, "["), argument->value), "]");
}

static char *print_list(char *to, const struct aarch64_argument *argument) {
  uint32_t type = argument->type;
  unsigned length = aarch64_list_length(type);
  unsigned first = argument->number;
  to = print_register(format_text(to, "{"), type, first);
  if (type & AARCH64_STRIDED) {
    for (unsigned i = 1; i < length; i++)
      to = print_register(format_text(to, ", "), type, first + i * AARCH64_STRIDE_SPAN / length);
  } else if (length > 1) {
    unsigned last = (first + length - 1) % aarch64_register_count(aarch64_class_of(type));
    to = print_register(format_text(to, "-"), type, last);
  }
  return print_index(format_text(to, "}"), argument);
}

/* ZA or a part of it. A brace before it is closed after its subscript. */
static char *print_matrix(char *to, const struct aarch64_argument *argument) {
  enum aarch64_class class = aarch64_class_of(argument->type);
  to = format_text(to, aarch64_list_length(argument->type) ? "{za" : "za");
  if (class != AARCH64_ZA)
    to = print_spelling(to, &register_numbers[argument->number]);
  to = format_text(to, class == AARCH64_ROW ? "h" : class == AARCH64_COLUMN ? "v" : "");
  return print_spelling(to, &aarch64_shapes[aarch64_shape_of(argument->type)]);
}

/* The fewest tiles that make up MASK. */
static char *print_tiles(char *to, unsigned mask) {
  if (mask == UINT8_MAX)
    return format_text(to, "{za}");
  to = format_text(to, "{");
  for (unsigned shape = AARCH64_ELEMENT; mask; shape++) {
    for (unsigned number = 0; number < aarch64_tile_count(shape); number++) {
      if (aarch64_tile_mask(shape, number) & ~mask)
        continue;
      mask &= ~aarch64_tile_mask(shape, number);
      to = print_register(to, aarch64_type(AARCH64_TILE, shape), number);
      to = format_text(to, mask ? ", " : "");
    }
  }
  return format_text(to, "}");
}

/* OPENING takes the place of the comma that was written after the last argument. */
static char *open_subscript(char *to, const char *opening) {
  return format_text(to - strlen(", "), opening);
}

static char *print_slice(char *to, const struct aarch64_argument *argument) {
  unsigned length = aarch64_list_length(argument->type);
  to = format_signed(to, argument->value);
  if (length)
    to = format_signed(format_text(to, ":"), argument->value + length - 1);
  if (argument->number)
    to = format_decimal(format_text(to, ", vgx"), argument->number);
  return format_text(to, argument->type & AARCH64_CLOSES_LIST ? "]}" : "]");
}

static char *print_moved(char *to, int64_t value, unsigned size) {
  to = format_text(to, "#0x");
  unsigned digits = hex_digit_count((uint64_t)value);
  format_repeated(format_hex_digits(to, (uint64_t)value, digits), ' ', MOVED_HEX_WIDTH);
  to = format_text(to + MOVED_HEX_WIDTH, "\t// #");
  return format_signed(to, sign_extend((uint64_t)value, size));
}

/* As "%.18e" would. The constants are from 1/8 to 31, and exact to seven places. */
static char *print_scientific(char *to, int64_t parts) {
  enum { PLACES = 7, PART = 10000000 / AARCH64_FRACTION_PARTS };
  static const char exponents[][5] = {"e-01", "e+00", "e+01"};
  char digits[SCIENTIFIC_DIGITS + FORMAT_NUMBER_ROOM];
  char *end = format_decimal(digits, (uint64_t)(parts < 0 ? -parts : parts) * PART);
  format_repeated(end, '0', SCIENTIFIC_DIGITS);
  to = format_text(to, parts < 0 ? "#-" : "#");
  to = format_text(format_bytes(to, digits, 1), ".");
  to = format_bytes(to, digits + 1, SCIENTIFIC_DIGITS - 1);
  return format_text(to, exponents[end - digits - PLACES]);
}

static char *print_tenths(char *to, int64_t parts) {
  to = format_signed(format_text(to, "#"), parts / AARCH64_FRACTION_PARTS);
  return format_text(to, parts % AARCH64_FRACTION_PARTS ? ".5" : ".0");
}

static char *print_keyword(char *to, const struct aarch64_argument *argument) {
  const struct aarch64_register_part *parts = aarch64_register_parts;
  if (argument->number)
    return format_pooled_name(to, aarch64_name_pool, aarch64_keywords[argument->number].name);
  for (size_t i = 0; i < AARCH64_REGISTER_PART_COUNT; i++)
    to = format_decimal(format_text(to, parts[i].prefix),
                        (uint64_t)argument->value >> parts[i].position & low_bits(parts[i].width));
  return to;
}

static char *print_capital_keyword(char *to, const struct aarch64_argument *argument) {
  char *end = print_keyword(to, argument);
  *to += 'A' - 'a';
  return end;
}

static ALWAYS_INLINE char *print_argument(char *to, const struct aarch64_operand *operand,
                                          const struct aarch64_argument *argument) {
  uint32_t type = argument->type;
  switch (operand->style) {
  case AARCH64_STYLE_REGISTER:
    return print_index(print_register(to, type, argument->number), argument);
  case AARCH64_STYLE_LIST:
    return print_list(to, argument);
  case AARCH64_STYLE_MATRIX:
    return print_matrix(to, argument);
  case AARCH64_STYLE_TILES:
    return print_tiles(to, (unsigned)argument->value);
  case AARCH64_STYLE_SELECT:
    return print_register(open_subscript(to, "["), type, argument->number);
  case AARCH64_STYLE_SPACED_SELECT:
    return print_register(open_subscript(to, " ["), type, argument->number);
  case AARCH64_STYLE_SLICE:
    return print_slice(to, argument);
  case AARCH64_STYLE_TABLE_OFFSET:
    return format_signed(open_subscript(to, "["), argument->value);
  case AARCH64_STYLE_DECIMAL:
    return format_signed(format_text(to, "#"), argument->value);
  case AARCH64_STYLE_HEX:
    return format_hex(format_text(to, "#0x"), (uint64_t)argument->value);
  case AARCH64_STYLE_TWO_HEX_DIGITS:
    return format_hex_byte(format_text(to, "#0x"), (uint8_t)argument->value);
  case AARCH64_STYLE_MOVED:
    return print_moved(to, argument->value, operand->size);
  case AARCH64_STYLE_SCIENTIFIC:
    return print_scientific(to, argument->value);
  case AARCH64_STYLE_TENTHS:
    return print_tenths(to, argument->value);
  case AARCH64_STYLE_MODIFIER:
    to = print_spelling(to, &aarch64_modifiers[aarch64_shape_of(type)]);
    return type & AARCH64_NUMBERED ? format_signed(format_text(to, " #"), argument->value) : to;
  case AARCH64_STYLE_KEYWORD:
    return print_keyword(to, argument);
  case AARCH64_STYLE_CAPITAL_KEYWORD:
    return print_capital_keyword(to, argument);
  case AARCH64_STYLE_CONDITION:
    return format_text(print_keyword(to, argument), condition_comments[argument->value]);
  default:
    return to;
  }
}

char *aarch64_print(const struct aarch64_instruction *instruction, char *to) {
  const struct aarch64_form *form = instruction->form;
  if (UNLIKELY(!form)) {
    to = format_hex_digits(format_text(to, ".inst\t0x"), instruction->word, 8);
    bool is_reserved = (instruction->word & 0x7fe00000) == 0x00200000; /* GNU's text differs. */
    return is_reserved ? format_text(to, " ; NYI") : format_text(to, " ; undefined");
  }
  to = format_pooled_name(to, aarch64_name_pool, form->name);
  if (!instruction->argument_count)
    return to;
  *to++ = '\t';
  /* Punctuation is always written and only sometimes kept, which spares the branches. */
  for (unsigned i = 0; i < instruction->argument_count; i++) {
    const struct aarch64_operand *operand = aarch64_operand_of(form, i);
    const struct aarch64_argument *argument = &instruction->arguments[i];
    uint32_t type = argument->type;
    *to = '[';
    to += (type & AARCH64_OPENS) != 0;
    if (operand->style == AARCH64_STYLE_GENERAL_REGISTER)
      to = print_spelling(to, &general_registers[aarch64_class_of(type)][argument->number]);
    else
      to = print_argument(to, operand, argument);
    *to = ']';
    to += (type & AARCH64_CLOSES) != 0;
    *to = '!';
    to += (type & AARCH64_WRITES_BACK) != 0;
    to = format_text(to, ", ");
  }
  return to - strlen(", ");
}
