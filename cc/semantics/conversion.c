/* Conversions (C11 6.3), casts (6.5.4) and the rules of assignment (6.5.16.1). */
#include "cc/semantics/builder.h"
#include "support/byte_order.h"

/* The value that a const variable was initialized with, or null. */
static struct node *constant_in(struct builder *builder, const struct node *node) {
  const struct static_data *data = node->kind == NODE_SYMBOL ? node->symbol->data : NULL;
  struct type *type = node->type->unqualified;
  if (!data || data->address_count || node->type->qualifiers != QUALIFIER_CONST)
    return NULL;
  union {
    uint8_t bytes[LARGEST_BASIC_ALIGNMENT];
    float single;
    double twice;
  } value = {{0}};
  if (!is_scalar(type) || type->size > sizeof(double))
    return NULL;
  memcpy(value.bytes, data->bytes.data, data->bytes.size);
  if (is_word(type))
    return integer_node(builder, type, (int64_t)load_le64(value.bytes));
  return real_node(builder, type, type->kind == TYPE_FLOAT ? value.single : value.twice);
}

struct node *value_of(struct builder *builder, struct node *node) {
  struct type *type = node->type;
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
    return address_of(builder, node,
                      pointer_type(builder, type->kind == TYPE_ARRAY ? type->base : type));
  if (!type->is_complete && type->kind != TYPE_VOID)
    fail_at(builder->unit, node->location, "invalid use of incomplete type '%s'",
            spell(builder, type));
  if (type->qualifiers & QUALIFIER_ATOMIC && node->is_lvalue)
    return atomic_read(builder, build_address(builder, node));
  struct node *constant = builder->reads_constants ? constant_in(builder, node) : NULL;
  if (constant)
    return constant;
  node->is_lvalue = false;
  node->type = type->unqualified;
  return node;
}

struct node *convert(struct builder *builder, struct node *value, struct type *type) {
  type = type->unqualified;
  if (value->type == type || (is_record(type) && value->type->record == type->record))
    return value;
  return fold_conversion(builder, value, type);
}

struct node *promote(struct builder *builder, struct node *node) {
  node = value_of(builder, node);
  const struct type *type = node->type;
  if (!is_integer(type))
    return node;
  enum type_kind kind = type->kind < TYPE_INT ? TYPE_INT : type->kind;
  if (node->bit_width && node->bit_width <= 32)
    kind = node->bit_width == 32 && type->is_unsigned ? TYPE_UNSIGNED : TYPE_INT;
  return kind == type->kind && !type->record ? node
                                             : convert(builder, node, basic_type(builder, kind));
}

struct node *promote_argument(struct builder *builder, struct node *node) {
  node = promote(builder, node);
  if (node->type->kind == TYPE_VOID)
    fail_at(builder->unit, node->location, "invalid use of void expression");
  return node->type->kind == TYPE_FLOAT ? convert(builder, node, basic_type(builder, TYPE_DOUBLE))
                                        : node;
}

/* The usual arithmetic conversions, for types that have been promoted. */
struct type *common_type(const struct builder *builder, struct type *a, struct type *b) {
  struct type *higher = a->kind >= b->kind ? a : b;
  const struct type *lower = higher == a ? b : a;
  if (is_integer(higher) && !higher->is_unsigned && lower->is_unsigned &&
      lower->size == higher->size)
    return basic_type(builder, higher->kind + 1);
  return higher;
}

struct type *integer_of_size(const struct builder *builder, uint64_t size, bool is_unsigned) {
  static const uint8_t kinds[] = {TYPE_SIGNED_CHAR, TYPE_SHORT, TYPE_INT, TYPE_LONG, TYPE_INT128};
  return basic_type(builder, kinds[lowest_set_bit(size)] + is_unsigned);
}

bool is_null_pointer(const struct node *node) {
  const struct type *type = node->type;
  return node->kind == NODE_INTEGER && !node->integer &&
         (!is_pointer(type) || (type->base->kind == TYPE_VOID && !type->base->qualifiers));
}

struct node *condition_of(struct builder *builder, struct node *node) {
  node = value_of(builder, node);
  if (!is_scalar(node->type))
    fail_at(builder->unit, node->location, "a scalar is required here, not '%s'",
            spell(builder, node->type));
  if (is_word(node->type))
    return node;
  return build_binary(builder, NODE_NOT_EQUAL, node, int_node(builder, 0));
}

/* The union TYPE, with VALUE in its MEMBER. */
static struct node *wrap_in_union(struct builder *builder, struct node *value, struct type *type,
                                  const struct member *member) {
  struct symbol *whole = new_temporary(builder, type->unqualified);
  struct node *part = member_node(builder, symbol_node(builder, whole), member);
  return sequence(builder, store(builder, part, convert(builder, value, member->type)),
                  symbol_node(builder, whole));
}

struct node *build_cast(struct builder *builder, struct node *node, struct type *type) {
  node = value_of(builder, node);
  type = type->unqualified;
  const struct type *from = node->type;
  if (is_record(type) && from->record == type->record)
    return node;
  if (type->kind == TYPE_UNION)
    for (const struct member *member = type->record->members; member; member = member->next)
      if (are_compatible(member->type->unqualified, from))
        return wrap_in_union(builder, node, type, member);
  bool mixes_pointer_and_real =
      (is_pointer(type) && is_floating(from)) || (is_floating(type) && is_pointer(from));
  if (type->kind != TYPE_VOID &&
      (!is_scalar(type) || !type->is_complete || !is_scalar(from) || mixes_pointer_and_real))
    refuse(builder, "cannot convert '%s' to '%s'", spell(builder, from), spell(builder, type));
  return node->bit_width ? fold_conversion(builder, node, type) : convert(builder, node, type);
}

static const struct type *innermost_element(const struct type *type) {
  while (type->kind == TYPE_ARRAY)
    type = type->base;
  return type;
}

static bool may_point_to(const struct type *to, const struct type *from) {
  if (to->kind == TYPE_VOID || from->kind == TYPE_VOID)
    return true;
  for (; to->kind == TYPE_ARRAY && from->kind == TYPE_ARRAY; to = to->base, from = from->base)
    if (to->count != from->count && to->count && from->count)
      return false;
  bool differ_only_in_sign = is_integer(to) && is_integer(from) && to->size == from->size &&
                             (to->size == 1 || to->is_unsigned != from->is_unsigned);
  return differ_only_in_sign || are_compatible(to->unqualified, from->unqualified);
}

static void check_pointer_conversion(struct builder *builder, const struct node *node,
                                     const struct type *type, const char *purpose) {
  const struct type *from = node->type;
  const char *topic = NULL;
  const char *complaint = NULL;
  if (is_pointer(from) != is_pointer(type)) {
    topic = "int-conversion";
    complaint = "needs a cast";
  } else if (!may_point_to(type->base, from->base)) {
    topic = "incompatible-pointer-types";
    complaint = "mixes incompatible pointer types";
  } else if (innermost_element(from->base)->qualifiers &
             ~innermost_element(type->base)->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) {
    topic = "discarded-qualifiers";
    complaint = "discards qualifiers";
  }
  if (topic)
    warn_at(builder->unit, node->location, topic, "%s from '%s' to '%s' %s", purpose,
            spell(builder, from), spell(builder, type), complaint);
}

static const struct member *transparent_member(const struct type *type, const struct node *value) {
  if (type->kind != TYPE_UNION || !type->record->is_transparent)
    return NULL;
  for (const struct member *member = type->record->members; member; member = member->next) {
    const struct type *wanted = member->type->unqualified;
    if (are_compatible(wanted, value->type) ||
        (is_pointer(wanted) &&
         (is_null_pointer(value) ||
          (is_pointer(value->type) && may_point_to(wanted->base, value->type->base)))))
      return member;
  }
  return NULL;
}

struct node *convert_implicitly(struct builder *builder, struct node *node, struct type *type,
                                const char *purpose) {
  node = value_of(builder, node);
  const struct type *from = node->type;
  if ((is_arithmetic(type) && is_arithmetic(from)) ||
      (is_record(type) && from->record == type->record) ||
      (type->kind == TYPE_BOOL && is_pointer(from)) || (is_pointer(type) && is_null_pointer(node)))
    return convert(builder, node, type);
  if (is_scalar(type) && is_scalar(from) && !is_floating(type) && !is_floating(from)) {
    check_pointer_conversion(builder, node, type, purpose);
    return convert(builder, node, type);
  }
  const struct member *member = transparent_member(type, node);
  if (!member)
    fail_at(builder->unit, node->location, "incompatible types in %s: '%s' is not '%s'", purpose,
            spell(builder, from), spell(builder, type));
  return wrap_in_union(builder, node, type, member);
}
