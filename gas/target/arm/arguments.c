#include "gas/target/arm/arguments.h"

#include "gas/messages.h"
#include "gas/number.h"
#include "gas/target/arm/registers.h"

#include <stdlib.h>

static unsigned current_position(const struct arm_statement *statement) {
  return statement->instruction.argument_count;
}

/* Either "#" or "$" may mark a number. A branch's label may start with "$" too. */
static bool take_immediate_sign(struct assembler *as, const struct arm_mnemonic *mnemonic) {
  char first = peek(as);
  bool is_sign = first == '#' || (first == '$' && (arm_takes_class(mnemonic, ARM_CORE) ||
                                                   !has_class(as, as->pos[1], CLASS_NAME_START)));
  as->pos += is_sign;
  return is_sign;
}

/* A number with a point or an exponent. */
static bool take_float(struct assembler *as, struct arm_argument *argument) {
  const char *digits = as->pos + (*as->pos == '-' || *as->pos == '+');
  const char *after = digits + strspn(digits, "0123456789");
  if (!(after > digits ? *after == '.' || lower_case(*after) == 'e'
                       : *after == '.' && is_digit(after[1])))
    return false;
  char *end;
  double number = strtod(as->pos, &end);
  as->pos = end;
  argument->class = ARM_FLOAT;
  memcpy(&argument->value, &number, sizeof number);
  return true;
}

static bool is_known_now(struct assembler *as, const struct expression *expression,
                         int64_t *value) {
  *value = expression->addend;
  if (expression->kind == EXPRESSION_CONSTANT)
    return true;
  if (expression->kind == EXPRESSION_SYMBOL && expression->left->kind != SYMBOL_EQUATE)
    return false;
  /* Evaluation would drop the mode bit from the distance to a Thumb function. */
  return !(expression->left && distance_has_mode_bit(expression->left, expression->right)) &&
         evaluate_constant(as, expression, value);
}

/* value = [":" operator ":" ["#"]] expression, which may hold a suffix such as (PLT) */
static bool parse_value(struct assembler *as, struct arm_statement *statement,
                        struct arm_argument *argument) {
  const struct arm_operator *prefix = NULL;
  struct expression expression;
  unsigned suffix;
  uint32_t number;
  char first = peek(as);
  if (take_lone_number(as, &number)) {
    argument->value = number;
    return true;
  }
  if (first == ':' && !(prefix = arm_take_operator(as)))
    return REJECT(as, "unknown relocation operator");
  if (prefix)
    take(as, '#');
  if (!parse_modified_expression(as, &expression, &suffix))
    return false;
  if (expression.kind == EXPRESSION_WIDE)
    return REJECT(as, "the number has more than 64 bits");
  if (!suffix && is_known_now(as, &expression, &argument->value) &&
      (!prefix || arm_apply_operator(prefix, &argument->value))) {
    if (first == '-' && argument->value == 0)
      argument->marks |= ARM_NEGATED;
    return true;
  }
  unsigned position = current_position(statement);
  arm_make_unknown(statement, position, value_of(as, &expression));
  statement->references[position].prefix = prefix;
  statement->references[position].suffix = suffix;
  return true;
}

static bool parse_immediate(struct assembler *as, struct arm_statement *statement,
                            struct arm_argument *argument) {
  argument->class = ARM_IMMEDIATE;
  bool has_sign = take_immediate_sign(as, &statement->mnemonic);
  statement->ends_in_bare_number = !has_sign || !arm_takes_class(&statement->mnemonic, ARM_CORE);
  peek(as);
  bool takes_floats = arm_takes_class(&statement->mnemonic, ARM_FLOAT);
  if (!(takes_floats || starts_with(as->pos, "0.")) || !take_float(as, argument))
    return parse_value(as, statement, argument);
  if (!takes_floats && !argument->value) /* The zero of a comparison may be written 0.0. */
    argument->class = ARM_IMMEDIATE;
  return true;
}

static bool find_shift(struct string word, uint8_t *shift) {
  static const struct named_value shifts[] = {
      {ARM_LSL, "lsl"}, {ARM_LSR, "lsr"}, {ARM_ASR, "asr"},   {ARM_ROR, "ror"},
      {ARM_RRX, "rrx"}, {ARM_LSL, "asl"}, {ARM_UXTW, "uxtw"},
  };
  for (size_t i = 0; i < COUNT_OF(shifts); i++) {
    if (is_word(word, shifts[i].name)) {
      *shift = (uint8_t)shifts[i].value;
      return true;
    }
  }
  return false;
}

/* shift = "rrx" | name (register | immediate). The name has been read. */
static bool parse_shift_amount(struct assembler *as, struct arm_statement *statement,
                               struct arm_argument *shift) {
  shift->class = ARM_SHIFT;
  if (shift->number == ARM_RRX)
    return true;
  if (!take_immediate_sign(as, &statement->mnemonic)) {
    struct string word = take_word(as);
    struct arm_argument amount = {0};
    uint8_t type;
    if (arm_find_register(as, word, &amount, &type) && amount.class == ARM_CORE) {
      shift->marks |= ARM_BY_REGISTER;
      shift->value = amount.number;
      return true;
    }
    as->pos = word.data;
  }
  return parse_value(as, statement, shift);
}

static void note_type(struct arm_statement *statement, uint8_t type) {
  if (!type)
    return;
  statement->last_type = type;
  if (!statement->first_type)
    statement->first_type = type;
}

/* Whether WORD, which has been read, is a register of a kind that the mnemonic takes. */
static bool is_register(struct assembler *as, struct arm_statement *statement, struct string word,
                        struct arm_argument *argument) {
  uint8_t type = ARM_NO_TYPE;
  uint16_t marks = argument->marks;
  if (!arm_find_register(as, word, argument, &type))
    return false;
  if (!arm_takes_class(&statement->mnemonic, argument->class)) {
    *argument = (struct arm_argument){.marks = marks};
    return false;
  }
  if (argument->class != ARM_NAME)
    argument->name = word;
  note_type(statement, type);
  return true;
}

/* What starts with a name: a register, a shift, a name of the mnemonic's own, or an expression. */
static bool parse_named(struct assembler *as, struct arm_statement *statement,
                        struct arm_argument *argument) {
  const struct arm_mnemonic *mnemonic = &statement->mnemonic;
  struct string word = take_word(as);
  if (is_register(as, statement, word, argument))
    return argument->class == ARM_CORE || arm_parse_lane(as, argument);
  uint8_t shift;
  /* With no amount after it, a name such as `ror` is a label's. */
  if (arm_takes_class(mnemonic, ARM_SHIFT) && find_shift(word, &shift) &&
      (shift == ARM_RRX || !at_statement_end(as))) {
    argument->number = shift;
    return parse_shift_amount(as, statement, argument);
  }
  if (arm_takes_class(mnemonic, ARM_NAME) && arm_takes_name(mnemonic, word)) {
    argument->class = ARM_NAME;
    argument->name = word;
    return true;
  }
  as->pos = word.data;
  return parse_immediate(as, statement, argument);
}

/* A register that is added or subtracted, or else a number. */
static bool parse_signed(struct assembler *as, struct arm_statement *statement,
                         struct arm_argument *argument) {
  const char *sign = as->pos++;
  if (is_register(as, statement, take_word(as), argument)) {
    argument->marks |= *sign == '-' ? ARM_NEGATED : 0;
    return true;
  }
  as->pos = sign;
  return parse_immediate(as, statement, argument);
}

/* A list of registers, or a coprocessor's option. */
static bool parse_braces(struct assembler *as, struct arm_statement *statement,
                         struct arm_argument *argument) {
  uint8_t type = ARM_NO_TYPE;
  as->pos++;
  if (arm_takes_class(&statement->mnemonic, ARM_OPTION) && !arm_at_register_list(as)) {
    argument->class = ARM_OPTION;
    return parse_constant(as, &argument->value) && expect(as, '}');
  }
  bool is_read = arm_parse_register_list(as, argument, &type);
  note_type(statement, type);
  return is_read;
}

static bool parse_literal(struct assembler *as, struct arm_statement *statement,
                          struct arm_argument *argument) {
  as->pos++;
  take(as, '#');
  argument->class = ARM_IMMEDIATE;
  statement->has_literal = true;
  return parse_expression(as, &statement->literal) &&
         (at_statement_end(as) || REJECT(as, "nothing can follow a literal"));
}

static bool parse_bare_argument(struct assembler *as, struct arm_statement *statement,
                                struct arm_argument *argument) {
  char first = peek(as);
  if (has_class(as, first, CLASS_NAME_START) && first != '.')
    return parse_named(as, statement, argument);
  if (first == '{')
    return parse_braces(as, statement, argument);
  if (first == '-' || first == '+')
    return parse_signed(as, statement, argument);
  if (first == '=')
    return parse_literal(as, statement, argument);
  return parse_immediate(as, statement, argument);
}

/* A base register may have an alignment: `[r0:64]` or `[r0, :64]`. */
static bool parse_alignment(struct assembler *as, struct arm_argument *base) {
  const char *start = as->pos;
  take(as, ',');
  if (peek(as) != ':' || arm_take_operator(as)) {
    as->pos = start;
    return true;
  }
  as->pos++;
  return parse_constant(as, &base->value) && (base->value || REJECT(as, "bad alignment"));
}

/* argument = ["["] bare-argument ["]"] ["!"] ["^"] */
static bool parse_argument(struct assembler *as, struct arm_statement *statement) {
  struct arm_argument *argument = &statement->instruction.arguments[current_position(statement)];
  bool opens = take(as, '[');
  *argument = (struct arm_argument){.marks = opens ? ARM_OPENS : 0};
  if (!parse_bare_argument(as, statement, argument) ||
      (opens && argument->class == ARM_CORE && !parse_alignment(as, argument)))
    return false;
  if (take(as, ']'))
    argument->marks |= ARM_CLOSES;
  if (take(as, '!'))
    argument->marks |= ARM_WRITES_BACK;
  if (take(as, '^'))
    argument->marks |= ARM_USER_MODE;
  return true;
}

bool arm_parse_arguments(struct assembler *as, struct arm_statement *statement) {
  statement->instruction.argument_count = 0;
  statement->unknowns = 0;
  statement->first_type = statement->last_type = ARM_NO_TYPE;
  statement->has_literal = statement->ends_in_bare_number = false;
  if (at_statement_end(as))
    return true;
  do {
    if (current_position(statement) == ARM_MAX_ARGUMENTS)
      return REJECT(as, "too many operands");
    if (!parse_argument(as, statement))
      return false;
    statement->instruction.argument_count++;
  } while (take(as, ','));
  return at_statement_end(as) || REJECT(as, "garbage following instruction");
}
