/* Computes operators on constants as the tree is built, so a constant expression is one node. */
#include "cc/semantics/builder.h"
#include "support/bits.h"

#include <math.h>

int64_t wrap_integer(const struct type *type, int64_t value) {
  unsigned width = (unsigned)type->size * 8;
  if (type->kind == TYPE_BOOL)
    return value != 0;
  if (width >= 64 || !width)
    return value;
  return type->is_unsigned ? (int64_t)((uint64_t)value & low_bits(width))
                           : sign_extend((uint64_t)value, width);
}

bool known_truth(const struct node *node, bool *truth) {
  if (node->kind == NODE_INTEGER)
    *truth = node->integer != 0;
  else if (node->kind == NODE_REAL)
    *truth = real_value(node) != 0;
  else if (node->kind == NODE_ADDRESS && node->left->kind == NODE_SYMBOL &&
           node->left->symbol->storage == STORAGE_INTERNAL && !node->left->symbol->attributes.alias)
    *truth = true;
  else
    return false;
  return true;
}

/* A value out of range is undefined. Like gcc, give the nearest. */
static int64_t truncate_real(const struct type *type, long double value) {
  uint64_t highest = low_bits((unsigned)type->size * 8 - !type->is_unsigned);
  int64_t lowest = type->is_unsigned ? 0 : -(int64_t)highest - 1;
  if (isnan(value))
    return 0;
  if (value >= highest || value <= lowest)
    return value > 0 ? (int64_t)highest : lowest;
  return value < 0 ? (int64_t)value : (int64_t)(uint64_t)value;
}

/* Whether the arithmetic that is being built is done when the program runs, unless it is folded. */
static bool can_wait(const struct builder *builder) {
  return builder->function && !builder->reads_constants;
}

struct node *fold_conversion(struct builder *builder, struct node *value, struct type *type) {
  struct node *result = NULL;
  bool truth;
  uint64_t halves[2];
  if (type->kind == TYPE_BOOL && known_truth(value, &truth))
    result = integer_node(builder, type, truth);
  else if (value->kind == NODE_INTEGER && is_word(type))
    result = integer_node(builder, type, value->integer);
  else if (is_floating(type) && builder->keeps_real_operations && can_wait(builder))
    result = new_node(builder, NODE_CONVERT, type, value, NULL);
  else if (value->kind == NODE_INTEGER && is_floating(type))
    result = real_node(builder, type,
                       value->type->is_unsigned ? (long double)(uint64_t)value->integer
                                                : (long double)value->integer);
  else if (value->kind == NODE_REAL && is_word(type))
    result = integer_node(builder, type, truncate_real(type, real_value(value)));
  else if (value->kind == NODE_REAL && is_floating(type))
    result = real_node(builder, type, real_value(value));
  else if (type->kind == TYPE_BOOL && !is_word(value->type))
    result = new_node(builder, NODE_CONVERT, type, condition_of(builder, value), NULL);
  else if (is_int128(value->type) && is_word(type) && evaluate_wide(value, halves))
    result = integer_node(builder, type, (int64_t)halves[0]);
  else
    result = new_node(builder, NODE_CONVERT, type, value, NULL);
  result->location = value->location;
  return result;
}

struct node *fold_unary(struct builder *builder, enum node_kind kind, struct type *type,
                        struct node *operand) {
  bool truth;
  if (kind == NODE_NOT && known_truth(operand, &truth))
    return integer_node(builder, type, !truth);
  if (operand->kind == NODE_INTEGER)
    return integer_node(builder, type,
                        (int64_t)(~(uint64_t)operand->integer + (kind == NODE_NEGATE)));
  if (operand->kind == NODE_REAL)
    return real_node(builder, type, -real_value(operand));
  return new_node(builder, kind, type, operand, NULL);
}

/* ORDER is negative, zero or positive. */
static bool order_satisfies(enum node_kind kind, int order) {
  static const bool outcomes[][3] = {
      {0, 1, 0}, {1, 0, 1}, {1, 0, 0}, {1, 1, 0}, {0, 0, 1}, {0, 1, 1},
  };
  return outcomes[kind - NODE_EQUAL][order + 1];
}

static uint64_t quotient(uint64_t a, uint64_t b, bool is_unsigned) {
  return is_unsigned ? a / b : b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t compute_integer(enum node_kind kind, const struct type *type, uint64_t a,
                                uint64_t b) {
  uint64_t sign = type->is_unsigned ? 0 : UINT64_C(1) << 63;
  uint64_t fill = a & sign ? UINT64_MAX : 0;
  switch (kind) {
  case NODE_ADD:
    return a + b;
  case NODE_SUBTRACT:
    return a - b;
  case NODE_MULTIPLY:
    return a * b;
  case NODE_DIVIDE:
    return quotient(a, b, type->is_unsigned);
  case NODE_REMAINDER:
    return a - quotient(a, b, type->is_unsigned) * b;
  case NODE_AND:
    return a & b;
  case NODE_OR:
    return a | b;
  case NODE_XOR:
    return a ^ b;
  case NODE_SHIFT_LEFT:
    return b < 64 ? a << b : 0;
  case NODE_SHIFT_RIGHT:
    return b < 64 ? ((a ^ fill) >> b) ^ fill : fill;
  default:
    return order_satisfies(kind, compare_u64(a ^ sign, b ^ sign));
  }
}

#define APPLY(kind, a, b)                                                                          \
  ((kind) == NODE_ADD        ? (a) + (b)                                                           \
   : (kind) == NODE_SUBTRACT ? (a) - (b)                                                           \
   : (kind) == NODE_MULTIPLY ? (a) * (b)                                                           \
                             : (a) / (b))

static struct node *fold_reals(struct builder *builder, enum node_kind kind, struct type *type,
                               long double a, long double b) {
  if (is_comparison(kind))
    return integer_node(builder, type,
                        isnan(a) || isnan(b) ? kind == NODE_NOT_EQUAL
                                             : order_satisfies(kind, (a > b) - (a < b)));
  /* Rounding twice would go wrong for a double. For a float, a double has bits enough. */
  long double result =
      type->kind == TYPE_LONG_DOUBLE ? APPLY(kind, a, b) : APPLY(kind, (double)a, (double)b);
  /* Programs write 0.0 / 0.0 for a NaN with no sign, and the processor's has one. */
  return real_node(builder, type, isnan(result) && !isnan(a) && !isnan(b) ? NAN : result);
}

/* An operation that raises an exception, such as 1.0 / 0.0, must raise it when the program runs. */
static struct node *fold_or_keep_reals(struct builder *builder, enum node_kind kind,
                                       struct type *type, struct node *left, struct node *right) {
  long double a = real_value(left);
  long double b = real_value(right);
  struct node *result = fold_reals(builder, kind, type, a, b);
  if (result->kind != NODE_REAL || !can_wait(builder))
    return result;
  long double value = real_value(result);
  bool raises = isnan(value) ? !isnan(a) && !isnan(b) : isinf(value) && isfinite(a) && isfinite(b);
  return raises || builder->keeps_real_operations ? new_node(builder, kind, type, left, right)
                                                  : result;
}

static bool is_identity(enum node_kind kind, int64_t right) {
  if (kind == NODE_MULTIPLY || kind == NODE_DIVIDE)
    return right == 1;
  return !right && kind != NODE_AND && kind < NODE_DIVIDE;
}

static bool commutes(enum node_kind kind) {
  return kind == NODE_ADD || (kind >= NODE_MULTIPLY && kind <= NODE_XOR) || kind == NODE_EQUAL ||
         kind == NODE_NOT_EQUAL;
}

/* Comparisons of constants of type __int128, whose arithmetic stays a tree. */
static struct node *fold_wide(struct builder *builder, enum node_kind kind, struct type *type,
                              const struct node *left, const struct node *right) {
  uint64_t a[2];
  uint64_t b[2];
  if (!is_comparison(kind) || !evaluate_wide(left, a) || !evaluate_wide(right, b))
    return NULL;
  uint64_t sign = left->type->is_unsigned ? 0 : UINT64_C(1) << 63;
  int order = a[1] == b[1] ? compare_u64(a[0], b[0]) : compare_u64(a[1] ^ sign, b[1] ^ sign);
  return integer_node(builder, type, order_satisfies(kind, order));
}

struct node *fold_binary(struct builder *builder, enum node_kind kind, struct type *type,
                         struct node *left, struct node *right) {
  if (left->kind == NODE_REAL && right->kind == NODE_REAL)
    return fold_or_keep_reals(builder, kind, type, left, right);
  struct node *wide = is_int128(left->type) ? fold_wide(builder, kind, type, left, right) : NULL;
  if (wide)
    return wide;
  if (right->kind != NODE_INTEGER)
    return left->kind == NODE_INTEGER && commutes(kind) && !is_pointer(type)
               ? fold_binary(builder, kind, type, right, left)
               : new_node(builder, kind, type, left, right);
  bool divides_by_zero = (kind == NODE_DIVIDE || kind == NODE_REMAINDER) && !right->integer;
  if (left->kind == NODE_INTEGER && !divides_by_zero)
    return integer_node(builder, type,
                        (int64_t)compute_integer(kind, left->type, (uint64_t)left->integer,
                                                 (uint64_t)right->integer));
  if (is_identity(kind, right->integer) && !left->bit_width)
    return convert(builder, left, type);
  return new_node(builder, kind, type, left, right);
}
