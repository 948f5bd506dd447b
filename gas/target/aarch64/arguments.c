/* operands = [ operand { "," operand } ]
   operand  = [ "[" ] argument [ "]" ] [ "!" ]
   argument = register [ index | subscript ] | list [ index ] | modifier [ amount ] | word
            | immediate */
#include "gas/target/aarch64/arguments.h"

#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/aarch64/registers.h"
#include "gas/target/aarch64/relocations.h"

#include <stdlib.h>

enum { MAX_LIST_LENGTH = 4 };

static bool is_arrangement(unsigned shape) {
  return shape >= AARCH64_ARRANGEMENT && shape < AARCH64_1Q;
}

/* Nearly every immediate from a compiler is a short decimal number on its own, which needs no
   expression parser. Takes nothing if something else is next. */
static ALWAYS_INLINE bool take_lone_decimal(struct assembler *as, int64_t *value) {
  enum { MOST_DIGITS = 9 };
  bool is_negative = peek(as) == '-';
  const char *start = as->pos + is_negative;
  const char *at = start;
  int64_t number = 0;
  for (; is_digit(*at) && at - start < MOST_DIGITS; at++)
    number = number * 10 + (*at - '0');
  bool is_octal = *start == '0' && at - start > 1;
  if (at == start || is_octal || (*at != '\n' && *at != ',' && *at != ']'))
    return false;
  *value = is_negative ? -number : number;
  as->pos = at;
  return true;
}

static bool parse_offset(struct assembler *as, int64_t *offset) {
  take(as, '#');
  return take_lone_decimal(as, offset) || parse_constant(as, offset);
}

/* index = "[" constant "]". Before one, "v0.4s" is another way to write "v0.s". */
static bool parse_index(struct assembler *as, struct aarch64_argument *argument) {
  if (!take(as, '['))
    return true;
  unsigned shape = aarch64_shape_of(argument->type);
  if (is_arrangement(shape))
    argument->type ^=
        aarch64_type(0, shape ^ (AARCH64_ELEMENT + (shape - AARCH64_ARRANGEMENT) / 2));
  argument->type |= AARCH64_NUMBERED;
  return parse_offset(as, &argument->value) && expect(as, ']');
}

/* Starts another argument at the next text. Null after an error. */
static ALWAYS_INLINE struct aarch64_argument *add_argument(struct assembler *as,
                                                           struct aarch64_statement *statement) {
  unsigned position = statement->instruction.argument_count;
  if (UNLIKELY(position == AARCH64_MAX_ARGUMENTS)) {
    error_here(as, "too many operands");
    return NULL;
  }
  statement->instruction.argument_count++;
  statement->texts[position] = as->pos;
  statement->instruction.arguments[position] = (struct aarch64_argument){0};
  return &statement->instruction.arguments[position];
}

/* slice = offset [ ":" offset ] [ "," ( "vgx2" | "vgx4" ) ] "]" */
static bool parse_slice(struct assembler *as, struct aarch64_argument *slice) {
  slice->type = AARCH64_IMMEDIATE | AARCH64_CLOSES_SUBSCRIPT;
  if (!parse_offset(as, &slice->value))
    return false;
  if (take(as, ':')) {
    int64_t last;
    if (!parse_offset(as, &last))
      return false;
    uint64_t length = (uint64_t)last - (uint64_t)slice->value + 1;
    if (length != 2 && length != 4)
      return REJECT(as, "a range has two or four offsets");
    slice->type |= (uint32_t)length << AARCH64_LIST_POSITION;
  }
  if (take(as, ',')) {
    slice->number = take_keyword(as, "vgx2") ? 2 : take_keyword(as, "vgx4") ? 4 : 0;
    if (!slice->number)
      return REJECT(as, "expected vgx2 or vgx4");
  }
  return expect(as, ']');
}

/* subscript = "[" register "," slice | "[" offset [ "," "mul" "vl" ] "]"
   The second kind is for the lookup table. The parts are added as arguments. */
static bool parse_subscript(struct assembler *as, struct aarch64_statement *statement,
                            enum aarch64_class class) {
  if (!take(as, '['))
    return true;
  peek(as);
  struct aarch64_argument *part = add_argument(as, statement);
  if (!part)
    return false;
  if (class != AARCH64_ZT) {
    if (!aarch64_take_register(as, part))
      return REJECT(as, "expected a 32-bit selection register");
    part->type |= AARCH64_OPENS_SUBSCRIPT;
    return expect(as, ',') && (part = add_argument(as, statement)) && parse_slice(as, part);
  }
  part->type = AARCH64_IMMEDIATE | AARCH64_OPENS_SUBSCRIPT;
  if (!parse_offset(as, &part->value))
    return false;
  if (take(as, ',')) {
    if (!(part = add_argument(as, statement)))
      return false;
    if (!take_keyword(as, "mul") || !take_keyword(as, "vl"))
      return REJECT(as, "expected `mul vl'");
    part->type = aarch64_type(AARCH64_MODIFIER, AARCH64_MUL_VL);
  }
  part->type |= AARCH64_CLOSES;
  return expect(as, ']');
}

static bool expect_vector(struct assembler *as, struct aarch64_argument *argument) {
  peek(as);
  return (aarch64_take_register(as, argument) && aarch64_class_of(argument->type) >= AARCH64_V) ||
         REJECT(as, "expected a vector register");
}

/* The rest of a list of tiles, whose first one is in ARGUMENT. */
static bool parse_tiles(struct assembler *as, struct aarch64_argument *argument) {
  struct aarch64_argument tile = *argument;
  *argument = (struct aarch64_argument){.type = AARCH64_TILES};
  for (;;) {
    unsigned shape = tile.type == AARCH64_ZA ? AARCH64_ELEMENT : aarch64_shape_of(tile.type);
    bool is_tile = tile.type == AARCH64_ZA || aarch64_class_of(tile.type) == AARCH64_TILE;
    if (!is_tile || shape - AARCH64_ELEMENT > 3 || tile.number >= aarch64_tile_count(shape))
      return REJECT(as, "expected a tile: za, za0.b, or up to za1.h, za3.s or za7.d");
    argument->value |= aarch64_tile_mask(shape, tile.number);
    if (!take(as, ','))
      return expect(as, '}');
    if (!expect_vector(as, &tile))
      return false;
  }
}

/* The rest of a list of vectors or predicates, whose first one is in FIRST. */
static bool parse_registers(struct assembler *as, struct aarch64_argument *first) {
  unsigned length = 1;
  unsigned stride = 0;
  for (bool is_range; (is_range = take(as, '-')) || take(as, ',');) {
    struct aarch64_argument next;
    if (!expect_vector(as, &next))
      return false;
    if (next.type != first->type)
      return REJECT(as, "the registers of a list must have one type");
    unsigned place = (unsigned)(next.number - first->number) %
                     aarch64_register_count(aarch64_class_of(next.type));
    if (!stride)
      stride = is_range || !place ? 1 : place;
    if (is_range ? stride != 1 || place + 1 < length : place != length * stride)
      return REJECT(as, "the registers of a list must follow one another");
    length = place / stride + 1;
  }
  if (length > MAX_LIST_LENGTH)
    return REJECT(as, "a list has at most %d registers", MAX_LIST_LENGTH);
  if (stride > 1 &&
      (stride * length != AARCH64_STRIDE_SPAN || aarch64_class_of(first->type) != AARCH64_Z))
    return REJECT(as, "the registers of a list must follow one another");
  if (length > 1 || aarch64_class_of(first->type) != AARCH64_Z)
    first->type |= length << AARCH64_LIST_POSITION | (stride > 1 ? AARCH64_STRIDED : 0);
  return expect(as, '}') && parse_index(as, first);
}

/* list = "{" register { ( "," | "-" ) register } "}" | "{" register subscript "}" | "{" "}" */
static bool parse_list(struct assembler *as, struct aarch64_statement *statement,
                       struct aarch64_argument *first) {
  struct aarch64_instruction *instruction = &statement->instruction;
  first->type = AARCH64_TILES;
  if (take(as, '}'))
    return true;
  if (!expect_vector(as, first))
    return false;
  enum aarch64_class class = aarch64_class_of(first->type);
  if (class == AARCH64_ZA || class == AARCH64_TILE)
    return parse_tiles(as, first);
  if (class != AARCH64_ROW && class != AARCH64_COLUMN)
    return parse_registers(as, first);
  first->type |= 1 << AARCH64_LIST_POSITION;
  if (!parse_subscript(as, statement, class))
    return false;
  instruction->arguments[instruction->argument_count - 1].type |= AARCH64_CLOSES_LIST;
  return expect(as, '}');
}

static bool ends_argument(struct assembler *as) {
  return at_statement_end(as) || *as->pos == ',' || *as->pos == ']';
}

/* What follows the name of a modifier. */
static bool parse_amount(struct assembler *as, unsigned shape, struct aarch64_argument *argument) {
  if (shape == AARCH64_MUL && take_keyword(as, "vl"))
    shape = AARCH64_MUL_VL;
  argument->type = aarch64_type(AARCH64_MODIFIER, shape);
  if (ends_argument(as))
    return true;
  argument->type |= AARCH64_NUMBERED;
  return parse_offset(as, &argument->value);
}

static bool find_modifier(struct string name, unsigned *shape) {
  for (*shape = 0; *shape < AARCH64_MODIFIER_COUNT; ++*shape)
    if (aarch64_modifiers[*shape].length == name.length &&
        is_word(name, aarch64_modifiers[*shape].text))
      return true;
  return false;
}

/* A constant in hex is the bits of a float, or of a double beside 64-bit elements. */
static bool parse_float_bits(struct assembler *as, unsigned first_type, double *number) {
  int64_t bits;
  if (!parse_constant(as, &bits))
    return false;
  unsigned shape = aarch64_shape_of(first_type);
  uint32_t low = (uint32_t)bits;
  float single;
  memcpy(&single, &low, sizeof single);
  *number = single;
  if (first_type == AARCH64_D || shape == AARCH64_ELEMENT + 3 || shape == AARCH64_1Q - 1 ||
      bits != low)
    memcpy(number, &bits, sizeof *number);
  return true;
}

/* A number that is no whole count of parts gets a value that no instruction holds. */
static bool parse_fraction(struct assembler *as, unsigned first_type,
                           struct aarch64_argument *argument) {
  double number;
  if (peek(as) == '0' && lower_case(as->pos[1]) == 'x') {
    if (!parse_float_bits(as, first_type, &number))
      return false;
  } else {
    char *end = NULL;
    number = at_statement_end(as) ? 0 : strtof(as->pos, &end);
    if (!end || end == as->pos)
      return REJECT(as, "invalid floating-point constant");
    as->pos = end;
  }
  double parts = number * AARCH64_FRACTION_PARTS;
  bool is_whole = parts > INT16_MIN && parts < INT16_MAX && parts == (int)parts;
  bool is_negative_zero = number == 0 && 1 / number < 0;
  argument->is_fraction = true;
  argument->value = is_whole && !is_negative_zero ? (int)parts : INT32_MAX;
  return true;
}

static bool keep_reference(struct assembler *as, struct aarch64_statement *statement,
                           struct aarch64_reference reference) {
  if (statement->reference.kind)
    return REJECT(as, "constant expression required: only one operand may wait for a symbol");
  reference.position = statement->instruction.argument_count - 1;
  statement->reference = reference;
  statement->instruction.arguments[reference.position].is_relocated =
      reference.kind != AARCH64_REFERENCE_UNKNOWN;
  return true;
}

/* immediate = [ "#" ] [ ":" operator ":" ] expression | "=" expression */
static bool parse_immediate(struct assembler *as, struct aarch64_statement *statement,
                            struct aarch64_argument *argument) {
  const struct aarch64_instruction *instruction = &statement->instruction;
  bool is_label = instruction->argument_count - 1 == statement->mnemonic->label_position;
  argument->type = AARCH64_IMMEDIATE;
  take(as, '#');
  if (UNLIKELY(statement->mnemonic->takes_fractions))
    return parse_fraction(as, instruction->arguments[0].type, argument);
  if (!is_label && take_lone_decimal(as, &argument->value))
    return true;

  struct aarch64_reference reference;
  reference.prefix = NULL;
  bool is_literal = is_label && take(as, '=');
  if ((take(as, ':') && !(reference.prefix = aarch64_parse_operator(as))) ||
      !parse_expression(as, &reference.expression))
    return false;
  /* A number in place of a label is a distance, except that adrp takes it for an address. */
  if (reference.expression.kind == EXPRESSION_CONSTANT && !reference.prefix && !is_literal &&
      !(is_label && statement->mnemonic->label_is_page)) {
    argument->value = reference.expression.addend;
    return true;
  }
  if (reference.expression.kind == EXPRESSION_WIDE && !is_literal)
    return REJECT(as, "immediate out of range: it has more than 64 bits");
  reference.kind = is_literal                     ? AARCH64_REFERENCE_LITERAL
                   : is_label || reference.prefix ? AARCH64_REFERENCE_RELOCATED
                                                  : AARCH64_REFERENCE_UNKNOWN;
  return keep_reference(as, statement, reference);
}

static ALWAYS_INLINE bool parse_argument(struct assembler *as, struct aarch64_statement *statement,
                                         bool opens, struct aarch64_argument *argument) {
  const struct aarch64_mnemonic *mnemonic = statement->mnemonic;
  unsigned position = statement->instruction.argument_count - 1;
  if (!has_class(as, peek(as), CLASS_NAME_START) ||
      (position == mnemonic->label_position && !opens))
    return take(as, '{') ? parse_list(as, statement, argument)
                         : parse_immediate(as, statement, argument);
  if (aarch64_take_register(as, argument)) {
    enum aarch64_class class = aarch64_class_of(argument->type);
    return LIKELY(class < AARCH64_V) ||
           (class < AARCH64_P ? parse_index(as, argument) : parse_subscript(as, statement, class));
  }
  struct string name = take_word(as);
  unsigned shape;
  if (mnemonic->keyword_sets && aarch64_find_keyword(mnemonic, name, argument))
    return true;
  if (position > 1 && find_modifier(name, &shape))
    return parse_amount(as, shape, argument);
  as->pos = name.data;
  return parse_immediate(as, statement, argument);
}

bool aarch64_parse_arguments(struct assembler *as, struct aarch64_statement *statement) {
  statement->instruction.argument_count = 0;
  statement->reference.kind = AARCH64_REFERENCE_NONE;
  if (at_statement_end(as))
    return true;
  for (;; as->pos++) {
    bool opens = take(as, '[');
    struct aarch64_argument *argument = add_argument(as, statement);
    if (!argument || !parse_argument(as, statement, opens, argument))
      return false;
    argument->type |= opens ? AARCH64_OPENS : 0;
    if (LIKELY(*as->pos == ','))
      continue;
    if (*as->pos == '\n')
      return true;
    argument->type |= take(as, ']') ? AARCH64_CLOSES : 0;
    argument->type |= take(as, '!') ? AARCH64_WRITES_BACK : 0;
    if (peek(as) != ',')
      return true;
  }
}
