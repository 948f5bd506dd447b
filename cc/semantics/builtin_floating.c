/* The builtins behind <math.h>'s constants, classification and comparison macros. */
#include "cc/semantics/builtin.h"

#include <float.h>
#include <math.h>

enum real_class { CLASS_NAN, CLASS_INFINITE, CLASS_NORMAL, CLASS_SUBNORMAL, CLASS_ZERO };

static struct node *special_value(const struct builtin_call *call) {
  return real_node(call->builder, signature_type(call->builder, call->row->signature[0]),
                   call->row->code == CLASS_NAN ? NAN : INFINITY);
}

static struct node *not_a_number(const struct builtin_call *call) {
  const struct node *text = call->arguments[0];
  while (text->kind == NODE_CONVERT || text->kind == NODE_ADDRESS)
    text = text->left;
  bool is_plain = text->kind == NODE_SYMBOL && text->symbol->is_string;
  struct span payload = is_plain ? text->symbol->data->bytes : (struct span){0};
  for (size_t i = 0; i < payload.size; i++)
    is_plain &= payload.data[i] == '0' || payload.data[i] == 'x';
  if (!is_plain)
    refuse(call->builder, "'%s' with a payload is not supported", call->row->name);
  return special_value(call);
}

static struct node *real_operand(const struct builtin_call *call, size_t index,
                                 struct node **setup) {
  struct node *value = call->arguments[index];
  if (!is_floating(value->type))
    refuse(call->builder, "'%s' needs a floating value", call->row->name);
  return reusable(call->builder, value, setup);
}

static struct node *has_sign(struct builder *builder, struct node *value) {
  if (value->kind == NODE_REAL)
    return int_node(builder, signbit(real_value(value)) != 0);
  int64_t last_byte = value->type->kind == TYPE_LONG_DOUBLE ? 9 : (int64_t)value->type->size - 1;
  struct node *bytes =
      address_of(builder, value, pointer_type(builder, basic_type(builder, TYPE_SIGNED_CHAR)));
  struct node *byte = build_dereference(
      builder, build_binary(builder, NODE_ADD, bytes, int_node(builder, last_byte)));
  return build_binary(builder, NODE_LESS, byte, int_node(builder, 0));
}

static struct node *magnitude(struct builder *builder, struct node *value) {
  return build_conditional(builder, has_sign(builder, value),
                           build_unary(builder, NODE_NEGATE, value), value);
}

static struct node *sign_bit(const struct builtin_call *call) {
  struct node *setup = NULL;
  struct node *value = real_operand(call, 0, &setup);
  return sequence(call->builder, setup, has_sign(call->builder, value));
}

static struct node *absolute_value(const struct builtin_call *call) {
  struct node *setup = NULL;
  struct node *value = real_operand(call, 0, &setup);
  return sequence(call->builder, setup, magnitude(call->builder, value));
}

/* Picks one of RESULTS, which are in the order of enum real_class. */
static struct node *choose_by_class(const struct builtin_call *call, size_t index,
                                    struct node *const *results) {
  static const long double smallest_normal[] = {FLT_MIN, DBL_MIN, LDBL_MIN};
  struct builder *builder = call->builder;
  struct node *setup = NULL;
  struct node *value = real_operand(call, index, &setup);
  value = reusable(builder, magnitude(builder, value), &setup);
  struct type *type = value->type;
  struct node *const tests[] = {
      build_binary(builder, NODE_NOT_EQUAL, value, value),
      build_binary(builder, NODE_EQUAL, value, real_node(builder, type, INFINITY)),
      build_binary(builder, NODE_GREATER_EQUAL, value,
                   real_node(builder, type, smallest_normal[type->kind - TYPE_FLOAT])),
      value,
  };
  struct node *result = results[CLASS_ZERO];
  for (size_t i = COUNT_OF(tests); i-- > 0;)
    result = build_conditional(builder, tests[i], results[i], result);
  return sequence(builder, setup, result);
}

static struct node *classify(const struct builtin_call *call) {
  return choose_by_class(call, CLASS_ZERO + 1, call->arguments);
}

/* The code has a bit for each class that gives true. */
static struct node *is_in_classes(const struct builtin_call *call) {
  struct node *results[CLASS_ZERO + 1];
  for (unsigned i = 0; i < COUNT_OF(results); i++)
    results[i] = int_node(call->builder, call->row->code >> i & 1);
  return choose_by_class(call, 0, results);
}

static struct node *infinity_sign(const struct builtin_call *call) {
  struct builder *builder = call->builder;
  struct node *setup = NULL;
  struct node *value = real_operand(call, 0, &setup);
  struct node *above =
      build_binary(builder, NODE_EQUAL, value, real_node(builder, value->type, INFINITY));
  struct node *below =
      build_binary(builder, NODE_EQUAL, value, real_node(builder, value->type, -INFINITY));
  return sequence(builder, setup, build_binary(builder, NODE_SUBTRACT, above, below));
}

/* The generated comparisons are the quiet ones already. */
static struct node *compare(const struct builtin_call *call) {
  return build_binary(call->builder, call->row->code, call->arguments[0], call->arguments[1]);
}

/* The code says whether to ask "unordered", or else "less or greater". */
static struct node *compare_both_ways(const struct builtin_call *call) {
  struct builder *builder = call->builder;
  struct node *setup = NULL;
  struct node *a = reusable(builder, call->arguments[0], &setup);
  struct node *b = reusable(builder, call->arguments[1], &setup);
  struct node *less = build_binary(builder, call->row->code ? NODE_LESS_EQUAL : NODE_LESS, a, b);
  struct node *either =
      build_binary(builder, NODE_LOGICAL_OR, less, build_binary(builder, NODE_GREATER, a, b));
  return sequence(builder, setup,
                  call->row->code ? build_unary(builder, NODE_NOT, either) : either);
}

const struct builtin floating_builtins[] = {
    {"__builtin_inf", "d", special_value, CLASS_INFINITE},
    {"__builtin_inff", "f", special_value, CLASS_INFINITE},
    {"__builtin_infl", "e", special_value, CLASS_INFINITE},
    {"__builtin_huge_val", "d", special_value, CLASS_INFINITE},
    {"__builtin_huge_valf", "f", special_value, CLASS_INFINITE},
    {"__builtin_huge_vall", "e", special_value, CLASS_INFINITE},
    {"__builtin_nan", "dS", not_a_number, CLASS_NAN},
    {"__builtin_nanf", "fS", not_a_number, CLASS_NAN},
    {"__builtin_nanl", "eS", not_a_number, CLASS_NAN},
    {"__builtin_signbit", "i?", sign_bit, 0},
    {"__builtin_signbitf", "if", sign_bit, 0},
    {"__builtin_signbitl", "ie", sign_bit, 0},
    {"__builtin_fabs", "dd", absolute_value, 0},
    {"__builtin_fabsf", "ff", absolute_value, 0},
    {"__builtin_fabsl", "ee", absolute_value, 0},
    {"fabs", "dd", absolute_value, 0},
    {"fabsf", "ff", absolute_value, 0},
    {"fabsl", "ee", absolute_value, 0},
    {"__builtin_fpclassify", "iiiiii?", classify, 0},
    {"__builtin_isnan", "i?", is_in_classes, 1 << CLASS_NAN},
    {"__builtin_isinf", "i?", is_in_classes, 1 << CLASS_INFINITE},
    {"__builtin_isnormal", "i?", is_in_classes, 1 << CLASS_NORMAL},
    {"__builtin_isfinite", "i?", is_in_classes, ~0U << CLASS_NORMAL},
    {"__builtin_isinf_sign", "i?", infinity_sign, 0},
    {"__builtin_isless", "i??", compare, NODE_LESS},
    {"__builtin_islessequal", "i??", compare, NODE_LESS_EQUAL},
    {"__builtin_isgreater", "i??", compare, NODE_GREATER},
    {"__builtin_isgreaterequal", "i??", compare, NODE_GREATER_EQUAL},
    {"__builtin_islessgreater", "i??", compare_both_ways, false},
    {"__builtin_isunordered", "i??", compare_both_ways, true},
    {0},
};
