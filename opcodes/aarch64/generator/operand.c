#include "opcodes/aarch64/generator/operand.h"

#include "opcodes/aarch64/generator/keywords.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { OPERAND_SLOTS = 1 << 13 };

#define KIND(class, codec_name, style_name)                                                        \
  .type = AARCH64_##class, .codec = AARCH64_CODEC_##codec_name, .style = AARCH64_STYLE_##style_name
#define NUMBER(codec_name, style_name) KIND(IMMEDIATE, codec_name, style_name)
#define LABEL(name) NUMBER(LINEAR, LABEL), .flags = AARCH64_IS_SIGNED, .role = AARCH64_ROLE_##name

#define SUBSCRIPT(class, mark, codec_name, style_name)                                             \
  .type = AARCH64_##class | AARCH64_##mark##_SUBSCRIPT, .codec = AARCH64_CODEC_##codec_name,       \
  .style = AARCH64_STYLE_##style_name

/* The kinds of operand, but for plain registers, modifiers, and sets of keywords that go by their
   own names. form.h explains the codecs, styles and roles. */
static const struct {
  const char *name;
  struct aarch64_operand operand;
  const char *set;
} kinds[] = {
    /* SME's storage, and the parts of its subscripts. */
    {"ZA", {KIND(ZA, REGISTER, MATRIX)}, NULL},
    {"TILE", {KIND(TILE, REGISTER, MATRIX)}, NULL},
    {"ROW", {KIND(ROW, REGISTER, MATRIX)}, NULL},
    {"COLUMN", {KIND(COLUMN, REGISTER, MATRIX)}, NULL},
    {"TILES", {KIND(TILES, LINEAR, TILES)}, NULL},
    {"SELECT", {SUBSCRIPT(W, OPENS, REGISTER, SELECT)}, NULL},
    {"SPACEDSELECT", {SUBSCRIPT(W, OPENS, REGISTER, SPACED_SELECT)}, NULL},
    {"SLICE", {SUBSCRIPT(IMMEDIATE, CLOSES, LINEAR, SLICE)}, NULL},
    {"TABLEOFFSET", {SUBSCRIPT(IMMEDIATE, OPENS, LINEAR, TABLE_OFFSET)}, NULL},
    /* Numbers: unsigned, signed, in hex, and those that may be written either signed or unsigned.
     */
    {"U", {NUMBER(LINEAR, DECIMAL)}, NULL},
    {"I", {NUMBER(LINEAR, DECIMAL), .flags = AARCH64_IS_SIGNED}, NULL},
    {"HEX", {NUMBER(LINEAR, HEX)}, NULL},
    {"CODE", {NUMBER(LINEAR, TWO_HEX_DIGITS)}, NULL},
    {"BYTE", {NUMBER(LINEAR, HEX), .flags = AARCH64_WRAPS, .size = 8}, NULL},
    {"SIGNEDBYTE",
     {NUMBER(LINEAR, DECIMAL), .flags = AARCH64_IS_SIGNED | AARCH64_WRAPS, .size = 8},
     NULL},
    {"ELEMENT", {NUMBER(LINEAR, DECIMAL), .flags = AARCH64_IS_SIGNED | AARCH64_WRAPS}, NULL},
    {"UELEMENT", {NUMBER(LINEAR, DECIMAL), .flags = AARCH64_WRAPS}, NULL},
    /* Numbers and labels that a relocation can fill in. */
    {"ADDEND", {NUMBER(LINEAR, HEX), .role = AARCH64_ROLE_ADDEND}, NULL},
    {"OFFSET", {NUMBER(LINEAR, DECIMAL), .role = AARCH64_ROLE_OFFSET}, NULL},
    {"HALFWORD", {NUMBER(LINEAR, HEX), .role = AARCH64_ROLE_HALFWORD}, NULL},
    {"CALL", {LABEL(CALL)}, NULL},
    {"JUMP", {LABEL(JUMP)}, NULL},
    {"BRANCH", {LABEL(BRANCH)}, NULL},
    {"TESTBRANCH", {LABEL(TEST_BRANCH)}, NULL},
    {"LITERAL", {LABEL(LITERAL)}, NULL},
    {"ADDRESS", {LABEL(ADDRESS)}, NULL},
    {"PAGE", {LABEL(PAGE)}, NULL},
    {"NEARBRANCH", {LABEL(NEAR_BRANCH)}, NULL},
    {"SIGNEDAT", {NUMBER(LINEAR, LABEL), .role = AARCH64_ROLE_SIGNED_AT}, NULL},
    /* The constants of the logical instructions, mov and movi. */
    {"MASK", {NUMBER(BITMASK, HEX), .flags = AARCH64_WRAPS}, NULL},
    {"STACKMASK", {NUMBER(BITMASK, MOVED), .flags = AARCH64_WRAPS}, NULL},
    {"MOVEDMASK", {NUMBER(MOVED_BITMASK, MOVED), .flags = AARCH64_WRAPS}, NULL},
    {"SPREADMASK", {NUMBER(SPREAD_BITMASK, HEX), .flags = AARCH64_WRAPS}, NULL},
    {"WIDE", {NUMBER(WIDE, MOVED), .flags = AARCH64_WRAPS}, NULL},
    {"BYTEMASK", {NUMBER(BYTE_MASK, HEX)}, NULL},
    /* Floating-point constants: the eight bits of fmov, and the one bit of SVE's arithmetic. */
    {"FLOAT", {NUMBER(FLOAT, SCIENTIFIC), .flags = AARCH64_IS_FRACTION}, NULL},
    {"PARTS", {NUMBER(LINEAR, TENTHS), .flags = AARCH64_IS_FRACTION}, NULL},
    /* The aliases of the bit field moves. */
    {"LEFTSHIFT", {NUMBER(LEFT_SHIFT, DECIMAL)}, NULL},
    {"INSERTAT", {NUMBER(INSERTED_AT, DECIMAL)}, NULL},
    {"INSERTED", {NUMBER(INSERTED_WIDTH, DECIMAL)}, NULL},
    {"EXTRACTED", {NUMBER(EXTRACTED_WIDTH, DECIMAL)}, NULL},
    /* Keywords that need a style, a codec or a flag of their own. */
    {"COND", {KIND(KEYWORD, KEYWORD, CONDITION)}, "COND"},
    {"CR", {KIND(KEYWORD, KEYWORD, CAPITAL_KEYWORD)}, "CR"},
    {"SYSREG", {KIND(KEYWORD, SYSTEM_REGISTER, KEYWORD)}, "SYSREG"},
    {"PAIRSYSREG",
     {KIND(KEYWORD, SYSTEM_REGISTER, KEYWORD), .flags = AARCH64_NEEDS_PAIR_KEYWORD},
     "SYSREG"},
    {"PAIRTLBI", {KIND(KEYWORD, KEYWORD, KEYWORD), .flags = AARCH64_NEEDS_PAIR_KEYWORD}, "TLBI"},
    {"VL",
     {.type = AARCH64_MODIFIER | AARCH64_MUL_VL << AARCH64_SHAPE_POSITION,
      .codec = AARCH64_CODEC_LINEAR,
      .style = AARCH64_STYLE_MODIFIER},
     NULL},
};

static struct aarch64_operand operands[OPERAND_SLOTS / 2];
static size_t operand_count = 1;
static uint16_t operand_slots[OPERAND_SLOTS];

static struct string take_run(const char **text, int (*belongs)(int)) {
  const char *start = *text;
  while (belongs((unsigned char)**text))
    ++*text;
  return string_between(start, *text);
}

static bool take_sign(const char **text, char sign) {
  bool is_next = **text == sign;
  *text += is_next;
  return is_next;
}

static bool find_spelling(const struct aarch64_spelling *spellings, unsigned count,
                          struct string text, unsigned *found) {
  for (*found = 0; *found < count; ++*found)
    if (spellings[*found].length == text.length &&
        strncasecmp(spellings[*found].text, text.data, text.length) == 0)
      return true;
  return false;
}

static bool read_register_kind(struct string name, struct variant variant,
                               struct aarch64_operand *operand) {
  bool takes_stack = string_is(name, "WS") || string_is(name, "XS") || string_is(name, "RS");
  unsigned class;
  name.length -= takes_stack;
  if (string_is(name, "R"))
    class = variant.size == SIZE_D ? AARCH64_X : AARCH64_W;
  else if (string_is(name, "F") || string_is(name, "FW"))
    class = AARCH64_B + variant.size + string_is(name, "FW");
  else if (!find_spelling(aarch64_register_prefixes, AARCH64_TILES, name, &class) ||
           class == AARCH64_ZA)
    return false;
  operand->type = class;
  operand->codec = AARCH64_CODEC_REGISTER;
  operand->flags = takes_stack ? AARCH64_TAKES_STACK_POINTER : 0;
  operand->style =
      operand->type <= AARCH64_X ? AARCH64_STYLE_GENERAL_REGISTER : AARCH64_STYLE_REGISTER;
  return true;
}

static struct aarch64_operand read_kind(struct string name, struct variant variant) {
  struct aarch64_operand operand = {0};
  unsigned modifier;
  if (read_register_kind(name, variant, &operand))
    return operand;
  if (find_spelling(aarch64_modifiers, AARCH64_MODIFIER_COUNT, name, &modifier))
    return (struct aarch64_operand){.type = aarch64_type(AARCH64_MODIFIER, modifier),
                                    .codec = AARCH64_CODEC_LINEAR,
                                    .style = AARCH64_STYLE_MODIFIER};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    if (!string_is(name, kinds[i].name))
      continue;
    operand = kinds[i].operand;
    operand.set = kinds[i].set ? keywords_find_set(string_of(kinds[i].set)) : 0;
    if (!operand.size && operand.flags & AARCH64_WRAPS)
      operand.size = (uint8_t)(8 << variant.size);
    if (operand.codec >= AARCH64_CODEC_LEFT_SHIFT)
      operand.size = (uint8_t)(8 << variant.size);
    return operand;
  }
  return (struct aarch64_operand){KIND(KEYWORD, KEYWORD, KEYWORD), .set = keywords_find_set(name)};
}

/* TEXT is at the dot or slash. */
static unsigned read_shape(const char **text, enum aarch64_class class, struct variant variant) {
  const char *start = (*text)++;
  struct string name = take_run(text, isalnum);
  unsigned element = AARCH64_ELEMENT + variant.size;
  unsigned arrangement = AARCH64_ARRANGEMENT + 2 * variant.size + variant.is_full;
  switch (name.data[0]) {
  case 'T':
    return class == AARCH64_V ? arrangement : element;
  case 'W':
    return class == AARCH64_V ? arrangement + 3 - variant.is_full : element + 1;
  case 'P':
    return arrangement + 2;
  case 'H':
    return class == AARCH64_V ? arrangement - 2 : element - 1;
  case 'F':
    return class == AARCH64_V ? arrangement - 4 : element - 2;
  case 'E':
    return element;
  default:
    if (!find_spelling(aarch64_shapes, AARCH64_SHAPE_COUNT, string_between(start, *text), &element))
      table_fail("%.*s is not a shape", STRING_ARGUMENTS(name));
    return element;
  }
}

/* A number, a letter that stands for one, or their product. */
static int16_t read_number(const char **text, struct variant variant) {
  char *end;
  long number = strtol(*text, &end, 10);
  if (end == *text)
    number = 1;
  *text = end;
  if (take_sign(text, 'B'))
    number *= 1 << variant.size;
  else if (take_sign(text, 'E'))
    number *= 8 << variant.size;
  else if (take_sign(text, 'L'))
    number *= variant.size;
  else if (take_sign(text, 'V'))
    number *= 8 << variant.is_full;
  return (int16_t)number;
}

static int is_field_letter(int character) { return islower(character) || character == '0'; }

/* Sets the field, and the scale that a list or a range of LENGTH has unless another is stated. */
static void read_field(const char **text, const struct pattern *pattern, unsigned length,
                       struct aarch64_operand *operand) {
  struct string letters = take_run(text, is_field_letter);
  operand->field = pattern_find(pattern, letters);
  unsigned number_count = 1U << aarch64_width(&operand->field);
  bool is_short = number_count < aarch64_register_count(aarch64_class_of(operand->type));
  operand->scale = (int16_t)(length && is_short ? length : 1);
  if (length && memchr(letters.data, '0', letters.length))
    operand->type |= AARCH64_STRIDED;
  if (take_sign(text, '='))
    operand->flags |= AARCH64_IS_REPEATED;
}

static void read_index(const char **text, const struct pattern *pattern,
                       struct aarch64_operand *operand) {
  operand->type |= AARCH64_NUMBERED;
  if (isdigit((unsigned char)**text))
    operand->index_bias = (uint8_t)digit_value(*(*text)++);
  else
    operand->index = pattern_find(pattern, take_run(text, islower));
}

static bool is_plain_register(const struct aarch64_operand *operand) {
  return operand->codec == AARCH64_CODEC_REGISTER && !operand->field.width[1] &&
         aarch64_run_mask(&operand->field, 0) == AARCH64_REGISTER_MASK && !operand->bias &&
         !operand->limit && !(operand->flags & ~AARCH64_TAKES_STACK_POINTER) &&
         !(operand->type & AARCH64_NUMBERED);
}

struct aarch64_operand operand_read(const char *text, const struct pattern *pattern,
                                    struct variant variant) {
  if (islower((unsigned char)*text))
    return (struct aarch64_operand){KIND(KEYWORD, KEYWORD, KEYWORD),
                                    .bias = keywords_add_literal(string_of(text))};
  const char *at = text;
  bool opens = take_sign(&at, '[');
  unsigned list_length = isdigit((unsigned char)*at) ? digit_value(*at++) : 0;
  struct aarch64_operand operand = read_kind(take_run(&at, isupper), variant);
  enum aarch64_class class = aarch64_class_of(operand.type);
  if (list_length && operand.style == AARCH64_STYLE_REGISTER)
    operand.style = AARCH64_STYLE_LIST;
  /* The braces around a single SVE register are optional, so they are no part of its type. */
  if (list_length > (class == AARCH64_Z))
    operand.type |= list_length << AARCH64_LIST_POSITION;
  if (class == AARCH64_MODIFIER && (islower((unsigned char)*at) || *at == '+'))
    operand.type |= AARCH64_NUMBERED;
  read_field(&at, pattern, list_length, &operand);
  if (*at == '.' || *at == '/')
    operand.type |= read_shape(&at, class, variant) << AARCH64_SHAPE_POSITION;
  if (take_sign(&at, '@'))
    read_index(&at, pattern, &operand);
  if (take_sign(&at, ':'))
    operand.size = (uint8_t)read_number(&at, variant);
  if (take_sign(&at, '*'))
    operand.scale = read_number(&at, variant);
  if (take_sign(&at, '+'))
    operand.bias = read_number(&at, variant);
  if (take_sign(&at, '%'))
    operand.limit = (uint8_t)read_number(&at, variant);
  operand.flags |= take_sign(&at, '^') ? AARCH64_IS_DISTINCT : 0;
  operand.type |= opens ? AARCH64_OPENS : 0;
  operand.type |= take_sign(&at, ']') ? AARCH64_CLOSES : 0;
  operand.type |= take_sign(&at, '}') ? AARCH64_CLOSES_LIST : 0;
  operand.type |= take_sign(&at, '!') ? AARCH64_WRITES_BACK : 0;
  if (!aarch64_bits_mask(&operand.field)) /* A constant has no field, and so no sign bit. */
    operand.flags &= (uint8_t)~AARCH64_IS_SIGNED;
  if (is_plain_register(&operand))
    operand.codec = AARCH64_CODEC_PLAIN_REGISTER;
  if (*at)
    table_fail("cannot read the operand %s", text);
  return operand;
}

uint32_t operand_mask(const struct aarch64_operand *operand) {
  return aarch64_bits_mask(&operand->field) | aarch64_bits_mask(&operand->index);
}

/* The record has no padding, so its bytes can be hashed and compared. */
uint16_t operand_intern(const struct aarch64_operand *operand) {
  for (size_t at = hash_string((struct string){(const char *)operand, sizeof *operand});; at++) {
    uint16_t *slot = &operand_slots[at % OPERAND_SLOTS];
    if (!*slot) {
      table_check_room(operand_count + 1, COUNT_OF(operands), "operands");
      operands[operand_count] = *operand;
      *slot = (uint16_t)operand_count++;
    }
    if (memcmp(&operands[*slot], operand, sizeof *operand) == 0)
      return *slot;
  }
}

const struct aarch64_operand *operand_at(uint16_t number) { return &operands[number]; }

static void print_bits(const struct aarch64_bits *bits) {
  printf("{{%u,%u,%u},{%u,%u,%u}},", bits->position[0], bits->position[1], bits->position[2],
         bits->width[0], bits->width[1], bits->width[2]);
}

void operands_print(void) {
  printf("const struct aarch64_operand aarch64_operands[] = {\n");
  for (const struct aarch64_operand *it = operands; it < operands + operand_count; it++) {
    printf("  {%#x,%u,%u,%u,%u,%u,%u,%u,%u,%d,%d,", it->type, it->codec, it->style, it->role,
           it->flags, it->size, it->limit, it->set, it->index_bias, it->scale, it->bias);
    print_bits(&it->field);
    print_bits(&it->index);
    printf("},\n");
  }
  printf("};\n\n");
}
