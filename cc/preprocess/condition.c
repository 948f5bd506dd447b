/* The expression after #if (C11 6.10.1), in which every number has 64 bits. */
#include "cc/preprocess/internal.h"
#include "cc/preprocess/literal.h"
#include "support/bits.h"

struct value {
  uint64_t bits;
  bool is_unsigned;
};

struct evaluator {
  struct preprocessor *preprocessor;
  struct token token;
  unsigned depth;
  unsigned skipped; /* Above zero within an operand that is not evaluated. */
};

static struct value read_conditional(struct evaluator *evaluator);

static void next(struct evaluator *evaluator) {
  preprocess(evaluator->preprocessor, &evaluator->token);
}

static _Noreturn void refuse(const struct evaluator *evaluator, const char *complaint) {
  fail_at(evaluator->preprocessor->unit, evaluator->token.location, "%s in #if", complaint);
}

static void deepen(struct evaluator *evaluator) {
  if (++evaluator->depth > MACRO_NESTING_LIMIT)
    refuse(evaluator, "nesting passes the limit");
}

static struct value truth(bool holds) { return (struct value){holds, false}; }

static struct value read_defined(struct preprocessor *preprocessor) {
  struct token token;
  read_unexpanded(preprocessor, &token);
  bool has_parentheses = token.kind == '(';
  if (has_parentheses)
    read_unexpanded(preprocessor, &token);
  if (token.kind != TOKEN_NAME)
    fail_at(preprocessor->unit, token.location, "'defined' needs a macro name");
  struct value value = truth(token.name->macro);
  if (has_parentheses)
    expect_unexpanded(preprocessor, &token, ')', "')' after 'defined'");
  return value;
}

/* Leaves the primary's last token current. */
static struct value read_primary(struct evaluator *evaluator) {
  struct unit *unit = evaluator->preprocessor->unit;
  const struct token *token = &evaluator->token;
  if (token_is_word(token, "defined"))
    return read_defined(evaluator->preprocessor);
  if (token->kind == TOKEN_NAME)
    return truth(unit->settings.dialect == DIALECT_CXX && token_is_word(token, "true"));
  if (token->kind == TOKEN_CHARACTER)
    return (struct value){(uint64_t)character_value(unit, token),
                          literal_encoding(token) == ENCODING_UTF16 ||
                              literal_encoding(token) == ENCODING_UTF32};
  if (token->kind == TOKEN_NUMBER) {
    if (is_floating_literal(token))
      refuse(evaluator, "floating constant");
    struct integer_literal literal = read_integer_literal(unit, token);
    return (struct value){literal.value, literal.is_unsigned || literal.value > INT64_MAX};
  }
  if (token->kind != '(')
    refuse(evaluator, "expected a value");
  struct value value;
  do {
    next(evaluator);
    value = read_conditional(evaluator);
  } while (token->kind == ',');
  if (token->kind != ')')
    refuse(evaluator, "expected ')'");
  return value;
}

static struct value read_unary(struct evaluator *evaluator) {
  unsigned kind = evaluator->token.kind;
  if (kind != '+' && kind != '-' && kind != '~' && kind != '!') {
    struct value value = read_primary(evaluator);
    next(evaluator);
    return value;
  }
  deepen(evaluator);
  next(evaluator);
  struct value value = read_unary(evaluator);
  evaluator->depth--;
  if (kind == '!')
    return truth(!value.bits);
  value.bits = kind == '-' ? 0 - value.bits : kind == '~' ? ~value.bits : value.bits;
  return value;
}

static struct value shift(struct value value, struct value amount, bool goes_left) {
  if (!amount.is_unsigned && (int64_t)amount.bits < 0) {
    amount.bits = 0 - amount.bits;
    goes_left = !goes_left;
  }
  uint64_t fill = !goes_left && !value.is_unsigned && (int64_t)value.bits < 0 ? UINT64_MAX : 0;
  if (amount.bits >= 64)
    value.bits = fill;
  else
    value.bits =
        goes_left ? value.bits << amount.bits : ((value.bits ^ fill) >> amount.bits) ^ fill;
  return value;
}

static uint64_t quotient(const struct evaluator *evaluator, uint64_t a, uint64_t b,
                         bool is_unsigned) {
  if (!b && !evaluator->skipped)
    refuse(evaluator, "division by zero");
  if (!b)
    return 0;
  return is_unsigned ? a / b : b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static struct value apply(const struct evaluator *evaluator, unsigned kind, struct value left,
                          struct value right) {
  bool is_unsigned = left.is_unsigned || right.is_unsigned;
  uint64_t a = left.bits;
  uint64_t b = right.bits;
  uint64_t sign = is_unsigned ? 0 : UINT64_C(1) << 63;
  int order = compare_u64(a ^ sign, b ^ sign);
  switch (kind) {
  case '+':
    return (struct value){a + b, is_unsigned};
  case '-':
    return (struct value){a - b, is_unsigned};
  case '*':
    return (struct value){a * b, is_unsigned};
  case '/':
    return (struct value){quotient(evaluator, a, b, is_unsigned), is_unsigned};
  case '%':
    return (struct value){a - quotient(evaluator, a, b, is_unsigned) * b, is_unsigned};
  case '&':
    return (struct value){a & b, is_unsigned};
  case '|':
    return (struct value){a | b, is_unsigned};
  case '^':
    return (struct value){a ^ b, is_unsigned};
  case TOKEN_SHIFT_LEFT:
  case TOKEN_SHIFT_RIGHT:
    return shift(left, right, kind == TOKEN_SHIFT_LEFT);
  case '<':
  case TOKEN_GREATER_EQUAL:
    return truth((order < 0) == (kind == '<'));
  case '>':
  case TOKEN_LESS_EQUAL:
    return truth((order > 0) == (kind == '>'));
  case TOKEN_EQUAL:
  case TOKEN_NOT_EQUAL:
    return truth((order == 0) == (kind == TOKEN_EQUAL));
  default:
    return truth(kind == TOKEN_LOGICAL_AND ? a && b : a || b);
  }
}

static struct value read_binary(struct evaluator *evaluator, unsigned loosest) {
  struct value left = read_unary(evaluator);
  for (unsigned kind; binary_precedence(kind = evaluator->token.kind) >= loosest;) {
    bool is_decided = kind == (left.bits ? TOKEN_LOGICAL_OR : TOKEN_LOGICAL_AND);
    next(evaluator);
    evaluator->skipped += is_decided;
    struct value right = read_binary(evaluator, binary_precedence(kind) + 1);
    evaluator->skipped -= is_decided;
    left = apply(evaluator, kind, left, right);
  }
  return left;
}

static struct value read_arm(struct evaluator *evaluator, bool is_chosen) {
  next(evaluator);
  evaluator->skipped += !is_chosen;
  struct value value = read_conditional(evaluator);
  evaluator->skipped -= !is_chosen;
  return value;
}

static struct value read_conditional(struct evaluator *evaluator) {
  deepen(evaluator);
  struct value value = read_binary(evaluator, 1);
  if (evaluator->token.kind == '?') {
    struct value first = read_arm(evaluator, value.bits);
    if (evaluator->token.kind != ':')
      refuse(evaluator, "expected ':'");
    struct value second = read_arm(evaluator, !value.bits);
    value = (struct value){value.bits ? first.bits : second.bits,
                           first.is_unsigned || second.is_unsigned};
  }
  evaluator->depth--;
  return value;
}

bool evaluate_condition(struct preprocessor *preprocessor) {
  struct evaluator evaluator = {.preprocessor = preprocessor};
  next(&evaluator);
  struct value value = read_conditional(&evaluator);
  if (evaluator.token.kind != TOKEN_END)
    refuse(&evaluator, "expected an operator");
  return value.bits;
}
