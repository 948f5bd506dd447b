/* Evaluating expressions. The same code serves while the source is read, when few distances
   between labels are known, and during and after layout, when all within a section are. */
#include "gas/assembler.h"

static int64_t truth(bool holds) { return holds ? -1 : 0; }

static int64_t compute_comparison(enum expression_kind kind, int64_t left, int64_t right) {
  switch (kind) {
  case EXPRESSION_EQUAL:
    return truth(left == right);
  case EXPRESSION_NOT_EQUAL:
    return truth(left != right);
  case EXPRESSION_LESS:
    return truth(left < right);
  case EXPRESSION_LESS_OR_EQUAL:
    return truth(left <= right);
  case EXPRESSION_GREATER:
    return truth(left > right);
  default:
    return truth(left >= right);
  }
}

static uint64_t compute_wrapping(enum expression_kind kind, uint64_t left, uint64_t right) {
  switch (kind) {
  case EXPRESSION_ADD:
    return left + right;
  case EXPRESSION_SUBTRACT:
    return left - right;
  case EXPRESSION_MULTIPLY:
    return left * right;
  case EXPRESSION_SHIFT_LEFT:
    return right < 64 ? left << right : 0;
  case EXPRESSION_SHIFT_RIGHT:
    return right < 64 ? left >> right : 0;
  case EXPRESSION_AND:
    return left & right;
  case EXPRESSION_OR:
    return left | right;
  case EXPRESSION_OR_NOT:
    return left | ~right;
  case EXPRESSION_XOR:
    return left ^ right;
  case EXPRESSION_LOGICAL_AND:
    return left && right;
  default:
    return left || right;
  }
}

static bool is_comparison(enum expression_kind kind) { return kind >= EXPRESSION_EQUAL; }

bool compute(enum expression_kind kind, int64_t left, int64_t right, int64_t *result) {
  if (is_comparison(kind)) {
    *result = compute_comparison(kind, left, right);
  } else if (kind != EXPRESSION_DIVIDE && kind != EXPRESSION_REMAINDER) {
    *result = (int64_t)compute_wrapping(kind, (uint64_t)left, (uint64_t)right);
  } else if (right == 0 || right == -1) {
    /* Division by 0 has no result, and division by -1 may overflow. */
    *result = kind == EXPRESSION_REMAINDER ? 0 : right ? wrapping_subtract(0, left) : left;
    return right != 0;
  } else {
    *result = kind == EXPRESSION_DIVIDE ? left / right : left % right;
  }
  return true;
}

bool symbol_distance(const struct assembler *as, const struct symbol *from, const struct symbol *to,
                     int64_t *distance) {
  *distance = 0;
  if (from->kind != SYMBOL_LABEL || to->kind != SYMBOL_LABEL)
    return from == to;
  const struct fragment *start = from->fragment;
  const struct fragment *end = to->fragment;
  if (as->has_addresses ? start->section != end->section : start->run != end->run)
    return false;
  if (as->has_addresses)
    start->section->is_measured = true;
  *distance = (int64_t)(label_address(to) - label_address(from));
  return true;
}

static bool is_constant(const struct value *value) { return !value->plus && !value->minus; }

static bool fail(struct assembler *as, const char *problem) {
  as->expressions.problem = problem;
  return false;
}

/* Turns *PLUS - *MINUS into part of *ADDEND, if that distance is known. */
static void cancel(const struct assembler *as, struct symbol **plus, struct symbol **minus,
                   int64_t *addend) {
  int64_t distance;
  if (!*plus || !*minus || !symbol_distance(as, *minus, *plus, &distance))
    return;
  if (as->expressions.keeps_relaxable_distances && *plus != *minus &&
      (*plus)->fragment->section->is_relaxable)
    return;
  *addend = wrapping_add(*addend, distance);
  *plus = *minus = NULL;
}

/* Folds a relaxable distance to its present size. Relocations can express a plain difference, but
   not one that is an operand of further arithmetic. */
static void freeze(const struct assembler *as, struct value *value) {
  int64_t distance;
  if (value->plus && value->minus && symbol_distance(as, value->minus, value->plus, &distance))
    *value = (struct value){.addend = wrapping_add(value->addend, distance)};
}

static bool add_values(struct assembler *as, struct value *sum, struct value other) {
  if ((sum->plus && other.plus) || (sum->minus && other.minus)) {
    freeze(as, sum);
    freeze(as, &other);
  }
  sum->addend = wrapping_add(sum->addend, other.addend);
  cancel(as, &sum->plus, &other.minus, &sum->addend);
  cancel(as, &other.plus, &sum->minus, &sum->addend);
  if ((sum->plus && other.plus) || (sum->minus && other.minus))
    return fail(as, "its symbols are undefined or in different sections");
  sum->plus = sum->plus ? sum->plus : other.plus;
  sum->minus = sum->minus ? sum->minus : other.minus;
  return true;
}

static bool subtract_values(struct assembler *as, struct value *difference, struct value other) {
  return add_values(as, difference,
                    (struct value){other.minus, other.plus, wrapping_subtract(0, other.addend)});
}

static bool compare_places(struct assembler *as, enum expression_kind kind, struct value *left,
                           struct value right) {
  bool is_known = subtract_values(as, left, right);
  freeze(as, left);
  is_known = is_known && is_constant(left);
  bool is_equality = kind == EXPRESSION_EQUAL || kind == EXPRESSION_NOT_EQUAL;
  if (!is_known && !(is_equality && as->has_addresses))
    return fail(as, "it compares symbols that are undefined or in different sections");
  *left = (struct value){.addend = compute_comparison(kind, is_known ? left->addend : 1, 0)};
  return true;
}

/* Whether the operator leaves any left operand as it is. */
static bool is_identity(enum expression_kind kind, int64_t right) {
  if (kind == EXPRESSION_MULTIPLY || kind == EXPRESSION_DIVIDE)
    return right == 1;
  return right == 0 && (kind == EXPRESSION_OR || kind == EXPRESSION_XOR ||
                        kind == EXPRESSION_SHIFT_LEFT || kind == EXPRESSION_SHIFT_RIGHT);
}

static bool apply_operator(struct assembler *as, enum expression_kind kind, struct value *left,
                           struct value right) {
  if (kind == EXPRESSION_ADD)
    return add_values(as, left, right);
  if (kind == EXPRESSION_SUBTRACT)
    return subtract_values(as, left, right);
  freeze(as, left);
  freeze(as, &right);
  if (is_constant(left) && is_constant(&right))
    return compute(kind, left->addend, right.addend, &left->addend) ||
           fail(as, "it divides by zero");
  if (is_comparison(kind))
    return compare_places(as, kind, left, right);
  return (is_constant(&right) && is_identity(kind, right.addend)) ||
         fail(as, "only + and - apply to a symbol that has no absolute value");
}

void forget_evaluations(struct assembler *as) { as->expressions.epoch++; }

/* Names the conditions under which an equate's value holds. It is never zero. */
static uint64_t current_stamp(const struct assembler *as) {
  return as->expressions.epoch * 2 + as->expressions.keeps_relaxable_distances + 1;
}

/* The equate of OPERAND, if that has to be worked out first. */
static struct equate *stale_equate(const struct assembler *as, struct symbol *operand) {
  if (!operand)
    return NULL;
  operand->flags |= SYMBOL_EVALUATED;
  if (operand->kind != SYMBOL_EQUATE || operand->equate->stamp == current_stamp(as))
    return NULL;
  return operand->equate;
}

/* An equate that is reached again before it has a value is part of a loop. */
static void start_equate(struct assembler *as, struct equate *equate) {
  equate->stamp = current_stamp(as);
  equate->problem = "a symbol is defined in terms of itself";
  VECTOR_PUSH(&as->expressions.pending, equate);
}

/* Chains of definitions may be of any length, so this keeps a stack of its own. */
static NEVER_INLINE void refresh_equate(struct assembler *as, struct equate *root) {
  struct expression_state *state = &as->expressions;
  start_equate(as, root);
  while (state->pending.count) {
    struct equate *equate = VECTOR_LAST(&state->pending);
    struct equate *operand = stale_equate(as, equate->expression.left);
    if (operand || (operand = stale_equate(as, equate->expression.right))) {
      start_equate(as, operand);
      continue;
    }
    struct value value = {0};
    equate->problem = evaluate(as, &equate->expression, &value) ? NULL : state->problem;
    equate->value = value;
    state->pending.count--;
  }
}

static bool evaluate_equate(struct assembler *as, struct equate *equate, struct value *value) {
  if (equate->stamp != current_stamp(as))
    refresh_equate(as, equate);
  *value = equate->value;
  return !equate->problem || fail(as, equate->problem);
}

static ALWAYS_INLINE bool evaluate_symbol(struct assembler *as, struct symbol *symbol,
                                          struct value *value) {
  if (!symbol || symbol->kind == SYMBOL_CONSTANT) {
    *value = (struct value){.addend = symbol ? symbol->value : 0};
    return true;
  }
  if (symbol->kind == SYMBOL_EQUATE)
    return evaluate_equate(as, symbol->equate, value);
  *value = (struct value){.plus = symbol};
  return symbol->kind != SYMBOL_REGISTER || fail(as, "it uses a register as a number");
}

bool evaluate(struct assembler *as, const struct expression *expression, struct value *value) {
  if (expression->kind == EXPRESSION_WIDE)
    return fail(as, "it has a number of more than 64 bits");
  if (expression->kind == EXPRESSION_REGISTER)
    return fail(as, "it uses a register as a number");
  if (!evaluate_symbol(as, expression->left, value))
    return false;
  struct value right;
  if (expression->right && (!evaluate_symbol(as, expression->right, &right) ||
                            !apply_operator(as, expression->kind, value, right)))
    return false;
  value->addend = wrapping_add(value->addend, expression->addend);
  return true;
}

bool evaluate_value(struct assembler *as, struct value *value) {
  struct expression expression = binary_expression(EXPRESSION_SUBTRACT, value->plus, value->minus);
  expression.addend = value->addend;
  return evaluate(as, &expression, value);
}

bool evaluate_constant(struct assembler *as, const struct expression *expression, int64_t *value) {
  struct value result;
  if (!evaluate(as, expression, &result))
    return false;
  *value = result.addend;
  return is_constant(&result) || fail(as, "it is not a constant");
}

struct value value_of(struct assembler *as, const struct expression *expression) {
  if (expression->kind == EXPRESSION_CONSTANT || expression->kind == EXPRESSION_SYMBOL ||
      expression->kind == EXPRESSION_SUBTRACT)
    return (struct value){expression->left, expression->right, expression->addend};
  return (struct value){.plus = symbol_for_expression(as, expression)};
}
