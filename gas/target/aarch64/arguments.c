/* operands = [ operand { "," operand } ]
   operand  = [ "[" ] argument [ "]" ] [ "!" ]
   argument = register [ index ] | list [ index ] | modifier [ amount ] | word | immediate */
#include "gas/target/aarch64/arguments.h"

#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/aarch64/registers.h"
#include "gas/target/aarch64/relocations.h"

#include <stdlib.h>

enum { REGISTER_COUNT = 32, MAX_LIST_LENGTH = 4 };

static bool is_arrangement(unsigned shape) {
  return shape >= AARCH64_ARRANGEMENT && shape < AARCH64_1Q;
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
  take(as, '#');
  return parse_constant(as, &argument->value) && expect(as, ']');
}

static bool expect_vector(struct assembler *as, struct aarch64_argument *argument) {
  peek(as);
  return (aarch64_take_register(as, argument) && aarch64_class_of(argument->type) >= AARCH64_V) ||
         REJECT(as, "expected a vector register");
}

/* list = "{" register { ( "," | "-" ) register } "}" */
static bool parse_list(struct assembler *as, struct aarch64_argument *first) {
  if (!expect_vector(as, first))
    return false;
  unsigned length = 1;
  for (bool is_range; (is_range = take(as, '-')) || take(as, ',');) {
    struct aarch64_argument next;
    if (!expect_vector(as, &next))
      return false;
    unsigned place = (unsigned)(next.number - first->number) % REGISTER_COUNT;
    if (next.type != first->type)
      return REJECT(as, "the registers of a list must have one type");
    if (is_range ? place + 1 < length : place != length)
      return REJECT(as, "the registers of a list must follow one another");
    length = place + 1;
  }
  if (length > MAX_LIST_LENGTH)
    return REJECT(as, "a list has at most %d registers", MAX_LIST_LENGTH);
  if (length > 1 || aarch64_class_of(first->type) != AARCH64_Z)
    first->type |= length << AARCH64_LIST_POSITION;
  return expect(as, '}') && parse_index(as, first);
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
  take(as, '#');
  return parse_constant(as, &argument->value);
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
  reference.position = statement->instruction.argument_count;
  statement->reference = reference;
  statement->instruction.arguments[reference.position].is_relocated =
      reference.kind != AARCH64_REFERENCE_UNKNOWN;
  return true;
}

/* immediate = [ "#" ] [ ":" operator ":" ] expression | "=" expression */
static bool parse_immediate(struct assembler *as, struct aarch64_statement *statement,
                            struct aarch64_argument *argument) {
  const struct aarch64_instruction *instruction = &statement->instruction;
  bool is_label = instruction->argument_count == statement->mnemonic->label_position;
  argument->type = AARCH64_IMMEDIATE;
  take(as, '#');
  if (UNLIKELY(statement->mnemonic->takes_fractions))
    return parse_fraction(as, instruction->arguments[0].type, argument);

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
  unsigned position = statement->instruction.argument_count;
  if (!has_class(as, peek(as), CLASS_NAME_START) ||
      (position == mnemonic->label_position && !opens))
    return take(as, '{') ? parse_list(as, argument) : parse_immediate(as, statement, argument);
  if (aarch64_take_register(as, argument))
    return LIKELY(aarch64_class_of(argument->type) < AARCH64_V) || parse_index(as, argument);
  struct string name = take_word(as);
  unsigned shape;
  if (mnemonic->word_sets && aarch64_find_word(mnemonic, name, argument))
    return true;
  if (position > 1 && find_modifier(name, &shape))
    return parse_amount(as, shape, argument);
  as->pos = name.data;
  return parse_immediate(as, statement, argument);
}

bool aarch64_parse_arguments(struct assembler *as, struct aarch64_statement *statement) {
  struct aarch64_instruction *instruction = &statement->instruction;
  instruction->argument_count = 0;
  statement->reference.kind = AARCH64_REFERENCE_NONE;
  if (at_statement_end(as))
    return true;
  do {
    if (UNLIKELY(instruction->argument_count == AARCH64_MAX_ARGUMENTS))
      return REJECT(as, "too many operands");
    struct aarch64_argument *argument = &instruction->arguments[instruction->argument_count];
    *argument = (struct aarch64_argument){0};
    bool opens = take(as, '[');
    statement->texts[instruction->argument_count] = as->pos;
    if (!parse_argument(as, statement, opens, argument))
      return false;
    argument->type |= opens ? AARCH64_OPENS : 0;
    argument->type |= take(as, ']') ? AARCH64_CLOSES : 0;
    argument->type |= take(as, '!') ? AARCH64_WRITES_BACK : 0;
    instruction->argument_count++;
  } while (take(as, ','));
  return true;
}
