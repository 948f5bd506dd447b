/* Constants of type __int128. A node holds only 64 bits, so their trees are evaluated on demand. */
#include "cc/semantics/builder.h"

/* Every operator on the way up asks again, so the walk is kept short. */
enum { TALLEST_WIDE_CONSTANT = 64, WIDE_BITS = 128 };

struct wide {
  uint64_t low, high;
};

static struct wide add(struct wide a, struct wide b) {
  return (struct wide){a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
}

static struct wide complement(struct wide a) { return (struct wide){~a.low, ~a.high}; }

static struct wide negate(struct wide a) { return add(complement(a), (struct wide){1, 0}); }

static bool bit_at(struct wide a, unsigned position) {
  return (position < 64 ? a.low : a.high) >> position % 64 & 1;
}

static struct wide shift_left(struct wide a, uint64_t count) {
  for (uint64_t i = 0; i < count && i < WIDE_BITS; i++)
    a = add(a, a);
  return a;
}

static struct wide shift_right(struct wide a, uint64_t count, bool is_unsigned) {
  uint64_t fill = is_unsigned ? 0 : a.high & UINT64_C(1) << 63;
  for (uint64_t i = 0; i < count && i < WIDE_BITS; i++)
    a = (struct wide){a.low >> 1 | a.high << 63, a.high >> 1 | fill};
  return a;
}

static struct wide multiply(struct wide a, struct wide b) {
  struct wide product = {0, 0};
  for (unsigned i = 0; i < WIDE_BITS; i++, a = add(a, a))
    product = bit_at(b, i) ? add(product, a) : product;
  return product;
}

static struct wide divide(struct wide a, struct wide b, bool is_unsigned) {
  if (!is_unsigned) {
    bool a_is_negative = bit_at(a, WIDE_BITS - 1);
    bool b_is_negative = bit_at(b, WIDE_BITS - 1);
    struct wide result = divide(a_is_negative ? negate(a) : a, b_is_negative ? negate(b) : b, true);
    return a_is_negative == b_is_negative ? result : negate(result);
  }
  struct wide result = {0, 0};
  struct wide rest = {0, 0};
  for (unsigned i = WIDE_BITS; i-- > 0;) {
    rest = add(add(rest, rest), (struct wide){bit_at(a, i), 0});
    bool fits = rest.high == b.high ? rest.low >= b.low : rest.high > b.high;
    rest = fits ? add(rest, negate(b)) : rest;
    result = add(add(result, result), (struct wide){fits, 0});
  }
  return result;
}

static struct wide apply(const struct node *node, struct wide a, struct wide b) {
  switch (node->kind) {
  case NODE_NEGATE:
    return negate(a);
  case NODE_COMPLEMENT:
    return complement(a);
  case NODE_ADD:
    return add(a, b);
  case NODE_SUBTRACT:
    return add(a, negate(b));
  case NODE_MULTIPLY:
    return multiply(a, b);
  case NODE_AND:
    return (struct wide){a.low & b.low, a.high & b.high};
  case NODE_OR:
    return (struct wide){a.low | b.low, a.high | b.high};
  case NODE_XOR:
    return (struct wide){a.low ^ b.low, a.high ^ b.high};
  case NODE_SHIFT_LEFT:
    return shift_left(a, b.low);
  case NODE_SHIFT_RIGHT:
    return shift_right(a, b.low, node->type->is_unsigned);
  case NODE_DIVIDE:
    return divide(a, b, node->type->is_unsigned);
  case NODE_REMAINDER:
    return add(a, negate(multiply(divide(a, b, node->type->is_unsigned), b)));
  default:
    return a;
  }
}

static bool evaluate(const struct node *node, struct wide *value) {
  if (node->kind == NODE_INTEGER) {
    bool is_negative = !node->type->is_unsigned && node->integer < 0;
    *value = (struct wide){(uint64_t)node->integer, is_negative ? UINT64_MAX : 0};
    return true;
  }
  struct wide a;
  struct wide b = {1, 0};
  if (!is_int128(node->type) || node->kind < NODE_CONVERT || node->kind > NODE_REMAINDER ||
      !evaluate(node->left, &a) || (node->right && !evaluate(node->right, &b)) ||
      (node->kind >= NODE_DIVIDE && !b.low && !b.high))
    return false;
  *value = apply(node, a, b);
  return true;
}

bool evaluate_wide(const struct node *node, uint64_t halves[2]) {
  struct wide value;
  if (node->height > TALLEST_WIDE_CONSTANT || !evaluate(node, &value))
    return false;
  halves[0] = value.low;
  halves[1] = value.high;
  return true;
}
