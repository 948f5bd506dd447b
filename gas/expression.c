/* The grammar of expressions, and the folding that is done while they are read. */
#include "gas/expression.h"

#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/number.h"

bool enter_nesting(struct assembler *as) {
  if (UNLIKELY(as->expressions.depth >= EXPRESSION_DEPTH_LIMIT))
    return REJECT(as, "the expression is nested past the limit of %d levels",
                  EXPRESSION_DEPTH_LIMIT);
  as->expressions.depth++;
  return true;
}

/* The 65th bit of LEFT KIND RIGHT, whose other bits are RESULT. */
static bool result_is_negative(enum expression_kind kind, const struct expression *left,
                               const struct expression *right, int64_t result) {
  bool is_left_negative = is_negative_constant(left);
  bool signs_differ = is_left_negative != is_negative_constant(right);
  if (kind == EXPRESSION_ADD)
    return signs_differ ? (uint64_t)result >= (uint64_t)left->addend : is_left_negative;
  if (kind == EXPRESSION_SUBTRACT)
    return signs_differ ? is_left_negative : (uint64_t)left->addend < (uint64_t)right->addend;
  if (kind == EXPRESSION_XOR)
    return signs_differ;
  return result < 0 && (kind >= EXPRESSION_EQUAL || kind == EXPRESSION_OR_NOT || is_left_negative ||
                        signs_differ);
}

static bool combine_constants(struct assembler *as, enum expression_kind kind,
                              struct expression *left, const struct expression *right) {
  bool is_shift = kind == EXPRESSION_SHIFT_LEFT || kind == EXPRESSION_SHIFT_RIGHT;
  if (is_shift && (uint64_t)right->addend >= 64)
    warn_in_statement(as, "shift count %lld is out of range", (long long)right->addend);
  int64_t result;
  if (!compute(kind, left->addend, right->addend, &result))
    warn_in_statement(as, "division by zero");
  left->sign_differs = result_is_negative(kind, left, right, result) != (result < 0);
  left->addend = result;
  return true;
}

static bool combine_registers(struct assembler *as, enum expression_kind kind,
                              struct expression *left, const struct expression *right) {
  if (kind != EXPRESSION_EQUAL && kind != EXPRESSION_NOT_EQUAL)
    return REJECT(as, "invalid use of register");
  bool same = left->kind == right->kind && left->addend == right->addend;
  *left = constant_expression(same == (kind == EXPRESSION_EQUAL) ? -1 : 0);
  return true;
}

static void subtract_symbols(const struct assembler *as, struct expression *left,
                             const struct expression *right) {
  int64_t addend = wrapping_subtract(left->addend, right->addend);
  int64_t distance;
  if (symbol_distance(as, right->left, left->left, &distance) &&
      (left->left == right->left || (!left->left->fragment->section->is_relaxable &&
                                     !distance_has_mode_bit(left->left, right->left)))) {
    set_expression(left, EXPRESSION_CONSTANT, NULL, wrapping_add(distance, addend));
    return;
  }
  left->kind = EXPRESSION_SUBTRACT;
  left->right = right->left;
  left->addend = addend;
}

static bool is_number(const struct expression *expression) {
  return expression->kind == EXPRESSION_CONSTANT || expression->kind == EXPRESSION_WIDE;
}

bool combine(struct assembler *as, enum expression_kind kind, struct expression *left,
             const struct expression *right) {
  if (left->kind == EXPRESSION_WIDE || right->kind == EXPRESSION_WIDE)
    return REJECT(as, "arithmetic on a number of more than 64 bits");
  if (is_number(left) && is_number(right))
    return combine_constants(as, kind, left, right);
  if (left->kind == EXPRESSION_REGISTER || right->kind == EXPRESSION_REGISTER)
    return combine_registers(as, kind, left, right);

  if (kind == EXPRESSION_SUBTRACT && left->kind == EXPRESSION_SYMBOL &&
      right->kind == EXPRESSION_SYMBOL) {
    subtract_symbols(as, left, right);
  } else if ((kind == EXPRESSION_ADD || kind == EXPRESSION_SUBTRACT) && is_number(right)) {
    compute(kind, left->addend, right->addend, &left->addend);
  } else if (kind == EXPRESSION_ADD && is_number(left)) {
    int64_t addend = wrapping_add(left->addend, right->addend);
    *left = *right;
    left->addend = addend;
  } else {
    struct symbol *left_symbol = symbol_for_expression(as, left);
    *left = binary_expression(kind, left_symbol, symbol_for_expression(as, right));
  }
  return true;
}

static void apply_unary_to_wide(struct assembler *as, char sign, struct expression *operand) {
  if (sign == '!') {
    *operand = constant_expression(0);
    return;
  }
  uint64_t *words = as->expressions.wide.words;
  bool carries = sign == '-';
  for (size_t i = 0; i < WIDE_WORDS; i++) {
    words[i] = ~words[i] + carries;
    carries = carries && words[i] == 0;
  }
  operand->addend = (int64_t)words[0];
}

/* Each sign is written as a binary operator, so that evaluation knows only those. */
bool apply_unary(struct assembler *as, char sign, struct expression *operand) {
  const struct expression zero = constant_expression(0);
  const struct expression ones = constant_expression(-1);
  if (sign == '+')
    return true;
  if (operand->kind == EXPRESSION_WIDE) {
    apply_unary_to_wide(as, sign, operand);
    return true;
  }
  if (sign == '~')
    return combine(as, EXPRESSION_XOR, operand, &ones);
  if (sign == '!' && !combine(as, EXPRESSION_EQUAL, operand, &zero))
    return false;
  struct expression negated = *operand;
  *operand = zero;
  return combine(as, EXPRESSION_SUBTRACT, operand, &negated);
}

static NEVER_INLINE bool parse_formula(struct assembler *as, const struct symbol *symbol,
                                       struct expression *result) {
  if (!enter_nesting(as))
    return false;
  const char *resume = as->pos;
  as->pos = symbol->equate->formula;
  bool parsed = parse_expression(as, result);
  source_charge_expansion(as, (uint64_t)(as->pos - symbol->equate->formula));
  as->pos = resume;
  as->expressions.depth--;
  return parsed;
}

static ALWAYS_INLINE bool refer_to_symbol(struct assembler *as, struct symbol *symbol,
                                          struct expression *result) {
  as->expressions.reference_count++;
  if (symbol->kind == SYMBOL_CONSTANT && symbol->binding != STB_WEAK) {
    set_expression(result, EXPRESSION_CONSTANT, NULL, symbol->value);
  } else if (UNLIKELY(symbol->kind == SYMBOL_REGISTER)) {
    *result = (struct expression){.kind = EXPRESSION_REGISTER, .addend = symbol->value};
  } else if (UNLIKELY(symbol->kind == SYMBOL_FORMULA)) {
    return parse_formula(as, symbol, result);
  } else {
    symbol->flags = (symbol->flags | SYMBOL_CAPTURED) & ~SYMBOL_WEAK_TARGET;
    set_expression(result, EXPRESSION_SYMBOL, symbol, 0);
  }
  return true;
}

static ALWAYS_INLINE bool refer_to_ordinary_symbol(struct assembler *as,
                                                   const struct symbol_key *key,
                                                   struct expression *result) {
  struct symbol *symbol = symbol_with_key(as, key);
  return symbol->kind != SYMBOL_REGISTER && symbol->kind != SYMBOL_FORMULA &&
         refer_to_symbol(as, symbol, result);
}

bool refer_to_difference(struct assembler *as, const struct symbol_key *plus,
                         const struct symbol_key *minus, struct expression *result) {
  if (as->expressions.parse_reserved_name || !refer_to_ordinary_symbol(as, plus, result))
    return false;
  struct expression right;
  return !minus || (refer_to_ordinary_symbol(as, minus, &right) &&
                    combine(as, EXPRESSION_SUBTRACT, result, &right));
}

/* `.sizeof.(NAME)` and `.startof.(NAME)` are symbols that the linker defines for a section. */
static bool parse_section_fact(struct assembler *as, const char *prefix,
                               struct expression *result) {
  struct string section;
  if (!expect(as, '(') || !expect_name(as, &section) || !expect(as, ')'))
    return false;
  const char *name = arena_printf(&as->arena, "%s%.*s", prefix, STRING_ARGUMENTS(section));
  return refer_to_symbol(as, symbol_named(as, string_of(name)), result);
}

static NEVER_INLINE bool parse_dotted_name(struct assembler *as, struct string name,
                                           struct expression *result) {
  static const char *const facts[] = {".sizeof.", ".startof."};
  for (size_t i = 0; i < COUNT_OF(facts); i++)
    if (is_word(name, facts[i]))
      return parse_section_fact(as, facts[i], result);
  return refer_to_symbol(as, name.length == 1 ? symbol_here(as) : symbol_named(as, name), result);
}

static bool parse_name(struct assembler *as, struct expression *result) {
  struct string name = string_between(as->pos, skip_symbol_name(as, as->pos));
  as->pos += name.length;
  if (UNLIKELY(as->pos[-1] == '.'))
    return parse_dotted_name(as, name, result);
  if (UNLIKELY(as->expressions.parse_reserved_name) &&
      as->expressions.parse_reserved_name(as, name, result))
    return true;
  return refer_to_symbol(as, symbol_in_source(as, name), result);
}

/* operand = ("+" | "-" | "~" | "!") operand | "(" expression ")" | "[" expression "]" */
static bool parse_nested(struct assembler *as, struct expression *result) {
  if (!enter_nesting(as))
    return false;
  char first = *as->pos++;
  bool parsed = first == '(' || first == '['
                    ? parse_expression(as, result) && expect(as, first == '(' ? ')' : ']')
                    : parse_operand(as, result) && apply_unary(as, first, result);
  as->expressions.depth--;
  return parsed;
}

static NEVER_INLINE bool parse_rare_operand(struct assembler *as, struct expression *result) {
  char first = *as->pos;
  struct string name;
  *result = constant_expression(0);
  if (first == '\'') {
    result->addend = take_character_constant(as);
    return true;
  }
  if (first == '"')
    return expect_name(as, &name) && refer_to_symbol(as, symbol_named(as, name), result);
  if (first && strchr("+-~!([", first))
    return parse_nested(as, result);
  if (as->target->parse_operand && as->target->parse_operand(as, result))
    return !as->statement_failed;
  return REJECT(as, at_statement_end(as) || first == ',' ? "missing expression" : "bad expression");
}

bool parse_operand(struct assembler *as, struct expression *result) {
  char first = peek(as);
  if (is_digit(first))
    return parse_number_operand(as, result);
  if (has_class(as, first, CLASS_NAME_START))
    return parse_name(as, result);
  return parse_rare_operand(as, result);
}

struct binary_operator peek_operator(struct assembler *as) {
  static const struct {
    char first, second;
    enum expression_kind kind;
    enum precedence precedence;
  } operators[] = {
      {'-', 0, EXPRESSION_SUBTRACT, PRECEDENCE_SUM},
      {'+', 0, EXPRESSION_ADD, PRECEDENCE_SUM},
      {'*', 0, EXPRESSION_MULTIPLY, PRECEDENCE_PRODUCT},
      {'/', 0, EXPRESSION_DIVIDE, PRECEDENCE_PRODUCT},
      {'%', 0, EXPRESSION_REMAINDER, PRECEDENCE_PRODUCT},
      {'<', '<', EXPRESSION_SHIFT_LEFT, PRECEDENCE_PRODUCT},
      {'>', '>', EXPRESSION_SHIFT_RIGHT, PRECEDENCE_PRODUCT},
      {'&', '&', EXPRESSION_LOGICAL_AND, PRECEDENCE_LOGICAL_AND},
      {'|', '|', EXPRESSION_LOGICAL_OR, PRECEDENCE_LOGICAL_OR},
      {'&', 0, EXPRESSION_AND, PRECEDENCE_BITWISE},
      {'|', 0, EXPRESSION_OR, PRECEDENCE_BITWISE},
      {'^', 0, EXPRESSION_XOR, PRECEDENCE_BITWISE},
      {'=', '=', EXPRESSION_EQUAL, PRECEDENCE_COMPARISON},
      {'!', '=', EXPRESSION_NOT_EQUAL, PRECEDENCE_COMPARISON},
      {'<', '>', EXPRESSION_NOT_EQUAL, PRECEDENCE_COMPARISON},
      {'<', '=', EXPRESSION_LESS_OR_EQUAL, PRECEDENCE_COMPARISON},
      {'>', '=', EXPRESSION_GREATER_OR_EQUAL, PRECEDENCE_COMPARISON},
      {'<', 0, EXPRESSION_LESS, PRECEDENCE_COMPARISON},
      {'>', 0, EXPRESSION_GREATER, PRECEDENCE_COMPARISON},
      {'!', '!', EXPRESSION_XOR, PRECEDENCE_BITWISE},
      {'!', 0, EXPRESSION_OR_NOT, PRECEDENCE_BITWISE},
  };
  char first = peek(as);
  for (size_t i = 0; has_class(as, first, CLASS_OPERATOR) && i < COUNT_OF(operators); i++) {
    if (operators[i].first != first)
      continue;
    /* Blanks may split an operator, as the C preprocessor's output sometimes does. */
    size_t length = operators[i].second ? 2 + strspn(as->pos + 1, " \t") : 1;
    if (!operators[i].second || (length <= UINT8_MAX && as->pos[length - 1] == operators[i].second))
      return (struct binary_operator){operators[i].kind, operators[i].precedence, (uint8_t)length};
  }
  return as->expressions.peek_operator_word ? as->expressions.peek_operator_word(as)
                                            : (struct binary_operator){0};
}

bool parse_modifier(struct assembler *as) {
  bool is_bracketed = as->target->has_bracketed_modifiers;
  if (peek(as) != (is_bracketed ? '(' : '@') || !as->target->find_modifier)
    return true;
  const char *start = as->pos++;
  unsigned modifier = as->target->find_modifier(as, take_word(as));
  if (is_bracketed && !expect(as, ')'))
    return false;
  if (!modifier || as->expressions.modifier) {
    error_at_text(as, start, "`%.*s' is not a relocation that can be used here",
                  STRING_ARGUMENTS(string_between(start, as->pos)));
    return false;
  }
  as->expressions.modifier = modifier;
  return true;
}

/* Extends LEFT with every operator that binds tighter than FLOOR. */
static bool parse_operators(struct assembler *as, unsigned floor, struct expression *left) {
  while (has_class(as, peek(as), CLASS_OPERATOR)) {
    if (!parse_modifier(as))
      return false;
    struct binary_operator next = peek_operator(as);
    if (next.precedence <= floor)
      break;
    const char *sign = as->pos;
    as->pos += next.length;
    /* A last "!" is no operator, but part of an instruction such as Arm's `srsdb #19!`. */
    if (UNLIKELY(next.kind == EXPRESSION_OR_NOT) && at_statement_end(as)) {
      as->pos = sign;
      break;
    }
    struct expression right;
    if (!parse_operand(as, &right) || !parse_operators(as, next.precedence, &right) ||
        !combine(as, next.kind, left, &right))
      return false;
  }
  return true;
}

bool parse_expression(struct assembler *as, struct expression *result) {
  if (LIKELY(parse_operand(as, result)) &&
      (!has_class(as, peek(as), CLASS_OPERATOR) || parse_operators(as, 0, result)))
    return true;
  *result = constant_expression(0);
  return false;
}

bool parse_modified_expression(struct assembler *as, struct expression *result,
                               unsigned *modifier) {
  as->expressions.modifier = 0;
  bool parsed = parse_expression(as, result);
  *modifier = as->expressions.modifier;
  as->expressions.modifier = NO_MODIFIER_ALLOWED;
  return parsed;
}

bool parse_constant(struct assembler *as, int64_t *value) {
  peek(as);
  uint32_t number;
  if (take_lone_number(as, &number)) {
    *value = number;
    return true;
  }
  const char *start = as->pos;
  struct expression expression;
  bool parsed = parse_expression(as, &expression);
  *value = expression.addend;
  if (LIKELY(expression.kind == EXPRESSION_CONSTANT) || evaluate_constant(as, &expression, value))
    return parsed;
  *value = 0;
  error_at_text(as, start, "bad or irreducible absolute expression");
  return false;
}
