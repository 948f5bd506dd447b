/* The operators that work on values (C11 6.5.3 to 6.5.15). */
#include "cc/semantics/builder.h"
#include "support/bits.h"

static const char *const spellings[] = {
    [NODE_NEGATE] = "-",       [NODE_COMPLEMENT] = "~", [NODE_ADD] = "+",
    [NODE_SUBTRACT] = "-",     [NODE_MULTIPLY] = "*",   [NODE_AND] = "&",
    [NODE_OR] = "|",           [NODE_XOR] = "^",        [NODE_SHIFT_LEFT] = "<<",
    [NODE_SHIFT_RIGHT] = ">>", [NODE_DIVIDE] = "/",     [NODE_REMAINDER] = "%",
    [NODE_EQUAL] = "==",       [NODE_NOT_EQUAL] = "!=", [NODE_LESS] = "<",
    [NODE_LESS_EQUAL] = "<=",  [NODE_GREATER] = ">",    [NODE_GREATER_EQUAL] = ">=",
    [NODE_CONDITIONAL] = "?:",
};

static _Noreturn void refuse_operands(const struct builder *builder, enum node_kind kind,
                                      const struct node *left, const struct node *right) {
  refuse(builder, "invalid operands to '%s' (have '%s' and '%s')", spellings[kind],
         spell(builder, left->type), spell(builder, right->type));
}

/* NODE_ADD stands for the unary plus. */
struct node *build_unary(struct builder *builder, enum node_kind kind, struct node *operand) {
  if (kind == NODE_NOT)
    return fold_unary(builder, kind, basic_type(builder, TYPE_INT), condition_of(builder, operand));
  operand = promote(builder, operand);
  if (!(kind == NODE_COMPLEMENT ? is_integer : is_arithmetic)(operand->type))
    refuse(builder, "invalid operand to unary '%s' (have '%s')", spellings[kind],
           spell(builder, operand->type));
  return kind == NODE_ADD ? operand : fold_unary(builder, kind, operand->type, operand);
}

struct node *size_of(struct builder *builder, struct type *type) {
  if (is_variable_array(type))
    return value_of(builder, symbol_node(builder, type->size_variable));
  if (!type->is_complete && type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION)
    refuse(builder, "the size of incomplete type '%s' is not known", spell(builder, type));
  return size_node(builder, type->size);
}

static struct node *element_size(struct builder *builder, const struct node *pointer) {
  return convert(builder, size_of(builder, pointer->type->base), basic_type(builder, TYPE_LONG));
}

static struct node *offset_pointer(struct builder *builder, enum node_kind kind,
                                   struct node *pointer, struct node *count) {
  struct type *type = basic_type(builder, TYPE_LONG);
  struct node *bytes = fold_binary(builder, NODE_MULTIPLY, type, convert(builder, count, type),
                                   element_size(builder, pointer));
  if (kind == NODE_SUBTRACT)
    bytes = fold_unary(builder, NODE_NEGATE, type, bytes);
  return fold_binary(builder, NODE_ADD, pointer->type, pointer, bytes);
}

/* Whether pointers to A and B go together. An array's qualifiers are those of its elements. */
static bool are_alike(const struct type *a, const struct type *b) {
  for (; a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY; a = a->base, b = b->base)
    if (a->count && b->count && a->count != b->count)
      return false;
  return are_compatible(a->unqualified, b->unqualified);
}

static struct node *subtract_pointers(struct builder *builder, struct node *left,
                                      struct node *right) {
  if (!are_alike(left->type->base, right->type->base))
    refuse_operands(builder, NODE_SUBTRACT, left, right);
  struct type *type = basic_type(builder, TYPE_LONG);
  struct node *size = element_size(builder, left);
  struct data_address first = {0};
  struct data_address second = {0};
  bool is_within_one_object = evaluate_address(left, &first) && evaluate_address(right, &second) &&
                              first.symbol && first.symbol == second.symbol;
  struct node *bytes =
      is_within_one_object
          ? integer_node(builder, type, (int64_t)((uint64_t)first.addend - (uint64_t)second.addend))
          : fold_binary(builder, NODE_SUBTRACT, type, convert(builder, left, type),
                        convert(builder, right, type));
  /* The division is exact, so a shift will do. */
  if (size->kind == NODE_INTEGER && is_power_of_two((uint64_t)size->integer))
    return fold_binary(builder, NODE_SHIFT_RIGHT, type, bytes,
                       int_node(builder, lowest_set_bit((uint64_t)size->integer)));
  return fold_binary(builder, NODE_DIVIDE, type, bytes, size);
}

static void check_mixed_pointers(struct builder *builder, enum node_kind kind,
                                 const struct node *left, const struct node *right) {
  const struct type *a = left->type;
  const struct type *b = right->type;
  if (!is_scalar(a) || !is_scalar(b) || is_floating(a) || is_floating(b))
    refuse_operands(builder, kind, left, right);
  if (is_null_pointer(left) || is_null_pointer(right))
    return;
  if (!is_pointer(a) || !is_pointer(b))
    warn_at(builder->unit, builder->location, "pointer-integer-compare",
            "'%s' mixes a pointer and an integer", spellings[kind]);
  else if (a->base->kind != TYPE_VOID && b->base->kind != TYPE_VOID && !are_alike(a->base, b->base))
    warn_at(builder->unit, builder->location, "compare-distinct-pointer-types",
            "'%s' mixes the distinct pointer types '%s' and '%s'", spellings[kind],
            spell(builder, a), spell(builder, b));
}

static struct node *build_with_pointer(struct builder *builder, enum node_kind kind,
                                       struct node *left, struct node *right) {
  if (is_comparison(kind)) {
    check_mixed_pointers(builder, kind, left, right);
    struct type *type = is_pointer(left->type) ? left->type : right->type;
    return fold_binary(builder, kind, basic_type(builder, TYPE_INT), convert(builder, left, type),
                       convert(builder, right, type));
  }
  if ((kind == NODE_ADD || kind == NODE_SUBTRACT) && is_integer(right->type))
    return offset_pointer(builder, kind, left, right);
  if (kind == NODE_ADD && is_integer(left->type))
    return offset_pointer(builder, kind, right, left);
  if (kind != NODE_SUBTRACT || !is_pointer(left->type) || !is_pointer(right->type))
    refuse_operands(builder, kind, left, right);
  return subtract_pointers(builder, left, right);
}

static struct node *build_logical(struct builder *builder, enum node_kind kind, struct node *left,
                                  struct node *right) {
  left = condition_of(builder, left);
  right = condition_of(builder, right);
  bool truth;
  if (!known_truth(left, &truth))
    return new_node(builder, kind, basic_type(builder, TYPE_INT), left, right);
  if (truth == (kind == NODE_LOGICAL_OR))
    return int_node(builder, truth);
  return build_unary(builder, NODE_NOT, build_unary(builder, NODE_NOT, right));
}

struct node *build_binary(struct builder *builder, enum node_kind kind, struct node *left,
                          struct node *right) {
  if (kind == NODE_LOGICAL_AND || kind == NODE_LOGICAL_OR)
    return build_logical(builder, kind, left, right);
  left = promote(builder, left);
  right = promote(builder, right);
  if (is_pointer(left->type) || is_pointer(right->type))
    return build_with_pointer(builder, kind, left, right);
  bool needs_integers = (kind >= NODE_AND && kind <= NODE_SHIFT_RIGHT) || kind == NODE_REMAINDER;
  if (needs_integers ? !is_integer(left->type) || !is_integer(right->type)
                     : !is_arithmetic(left->type) || !is_arithmetic(right->type))
    refuse_operands(builder, kind, left, right);
  if (kind == NODE_SHIFT_LEFT || kind == NODE_SHIFT_RIGHT)
    return fold_binary(builder, kind, left->type, left,
                       convert(builder, right, basic_type(builder, TYPE_INT)));
  struct type *type = common_type(builder, left->type, right->type);
  return fold_binary(builder, kind, is_comparison(kind) ? basic_type(builder, TYPE_INT) : type,
                     convert(builder, left, type), convert(builder, right, type));
}

static struct type *common_pointer(struct builder *builder, const struct node *first,
                                   const struct node *second) {
  struct arena *arena = &builder->unit->arena;
  check_mixed_pointers(builder, NODE_CONDITIONAL, first, second);
  if (!is_pointer(second->type) || (is_null_pointer(second) && is_pointer(first->type)))
    return first->type;
  if (!is_pointer(first->type) || is_null_pointer(first))
    return second->type;
  struct type *a = first->type->base;
  struct type *b = second->type->base;
  struct type *base = basic_type(builder, TYPE_VOID);
  if (are_compatible(a->unqualified, b->unqualified))
    base = composite_type(arena, a->unqualified, b->unqualified);
  else if (are_alike(a, b))
    base = a;
  return pointer_to(arena, qualified(arena, base, a->qualifiers | b->qualifiers));
}

static struct type *type_of_arms(struct builder *builder, const struct node *first,
                                 const struct node *second) {
  if (is_arithmetic(first->type) && is_arithmetic(second->type))
    return common_type(builder, first->type, second->type);
  if (first->type->kind == TYPE_VOID || second->type->kind == TYPE_VOID)
    return basic_type(builder, TYPE_VOID);
  if (is_record(first->type) && first->type->record == second->type->record)
    return first->type;
  return common_pointer(builder, first, second);
}

struct node *build_conditional(struct builder *builder, struct node *condition, struct node *first,
                               struct node *second) {
  condition = condition_of(builder, condition);
  first = promote(builder, first);
  second = promote(builder, second);
  struct type *type = type_of_arms(builder, first, second);
  first = convert(builder, first, type);
  second = convert(builder, second, type);
  bool truth;
  if (known_truth(condition, &truth))
    return truth ? first : second;
  struct node *node = new_node(builder, NODE_CONDITIONAL, type, first, second);
  node->third = condition;
  adopt_operand(builder, node, condition);
  return node;
}
