/* The operators that work on objects: addresses, members and assignments. */
#include "cc/semantics/builder.h"
#include "support/bits.h"
#include "support/spelling.h"

struct node *address_of(struct builder *builder, struct node *place, struct type *type) {
  struct node *root = place;
  uint64_t offset = 0;
  for (; root->kind == NODE_MEMBER; root = root->left)
    offset += (uint64_t)root->member->offset;
  if (root->kind == NODE_SYMBOL)
    root->symbol->is_addressed = true;
  /* The classic offsetof must be a constant. */
  if (root->kind == NODE_DEREFERENCE && root->left->kind == NODE_INTEGER)
    return integer_node(builder, type, (int64_t)((uint64_t)root->left->integer + offset));
  if (place->kind == NODE_DEREFERENCE)
    return convert(builder, place->left, type);
  struct node *node = new_node(builder, NODE_ADDRESS, type, place, NULL);
  node->location = place->location;
  return node;
}

struct node *build_address(struct builder *builder, struct node *place) {
  if (!place->is_lvalue && place->type->kind != TYPE_FUNCTION)
    refuse(builder, "lvalue required as the operand of '&'");
  if (is_bit_field(place))
    refuse(builder, "cannot take the address of a bit-field");
  if (place->kind == NODE_SYMBOL && place->symbol->is_register)
    refuse(builder, "cannot take the address of a register variable");
  return address_of(builder, place, pointer_type(builder, place->type));
}

struct node *build_dereference(struct builder *builder, struct node *pointer) {
  pointer = value_of(builder, pointer);
  if (!is_pointer(pointer->type))
    refuse(builder, "a pointer is required here, not '%s'", spell(builder, pointer->type));
  struct node *node = new_node(builder, NODE_DEREFERENCE, pointer->type->base, pointer, NULL);
  node->is_lvalue = node->type->kind != TYPE_FUNCTION;
  return node;
}

struct node *reinterpret(struct builder *builder, struct node *place, struct type *type) {
  return build_dereference(builder, address_of(builder, place, pointer_type(builder, type)));
}

static _Noreturn void refuse_member(const struct builder *builder, const struct type *type,
                                    const struct name *name) {
  struct spelling_search search = {.typed = name->text};
  for (const struct member *member = type->record->members; member; member = member->next)
    if (member->name)
      spelling_consider(&search, member->name->text);
  if (search.best.length)
    refuse(builder, "'%s' has no member named '%s'; did you mean '%s'?", spell(builder, type),
           name->text.data, search.best.data);
  refuse(builder, "'%s' has no member named '%s'", spell(builder, type), name->text.data);
}

struct node *build_member(struct builder *builder, struct node *whole, const struct name *name) {
  if (!is_record(whole->type))
    refuse(builder, "request for member '%s' in '%s', which is not a structure or union",
           name->text.data, spell(builder, whole->type));
  if (!whole->type->is_complete)
    refuse(builder, "invalid use of incomplete type '%s'", spell(builder, whole->type));
  for (;;) {
    const struct member *member = find_member(whole->type, name);
    if (!member)
      refuse_member(builder, whole->type, name);
    whole = member_node(builder, whole, member);
    if (member->name)
      return whole;
  }
}

void require_modifiable(const struct builder *builder, const struct node *place) {
  const struct type *type = place->type;
  if (!place->is_lvalue)
    refuse(builder, "lvalue required as the target of an assignment");
  if (type->kind == TYPE_ARRAY || !type->is_complete)
    refuse(builder, "cannot assign to an object of type '%s'", spell(builder, type));
  if (type->qualifiers & QUALIFIER_CONST || (is_record(type) && type->record->has_const_member))
    refuse(builder, "assignment to a read-only object of type '%s'", spell(builder, type));
}

static bool is_atomic(const struct node *place) {
  return place->type->qualifiers & QUALIFIER_ATOMIC;
}

struct node *build_assignment(struct builder *builder, struct node *place, struct node *value) {
  require_modifiable(builder, place);
  value = convert_implicitly(builder, value, place->type, "assignment");
  if (!is_atomic(place))
    return store(builder, place, value);
  struct node *setup = NULL;
  struct symbol *saved = save_value(builder, value, &setup);
  struct node *swap =
      atomic_swap(builder, build_address(builder, place), symbol_node(builder, saved));
  return sequence(builder, sequence(builder, setup, swap), symbol_node(builder, saved));
}

struct node *stabilize(struct builder *builder, struct node *place, struct node **setup) {
  enum { CHEAP_HEIGHT = 5 }; /* Anything taller is better computed once. */
  if (place->kind == NODE_MEMBER)
    return member_node(builder, stabilize(builder, place->left, setup), place->member);
  if (place->kind != NODE_DEREFERENCE ||
      (!place->left->has_effects && place->left->height <= CHEAP_HEIGHT))
    return place;
  return build_dereference(builder, symbol_node(builder, save_value(builder, place->left, setup)));
}

/* The operand's effects come first, since they may change the place or what it holds. */
struct node *build_update(struct builder *builder, enum node_kind kind, struct node *place,
                          struct node *operand) {
  require_modifiable(builder, place);
  operand = promote(builder, operand);
  if (is_atomic(place))
    return atomic_update(builder, kind, build_address(builder, place), operand, 0);
  struct node *setup = NULL;
  if (operand->has_effects && is_scalar(operand->type))
    operand = symbol_node(builder, save_value(builder, operand, &setup));
  place = stabilize(builder, place, &setup);
  struct node *result = build_binary(builder, kind, place, operand);
  result = convert_implicitly(builder, result, place->type, "assignment");
  return sequence(builder, setup, store(builder, place, result));
}

struct node *build_postfix(struct builder *builder, enum node_kind kind, struct node *place) {
  require_modifiable(builder, place);
  struct type *type = place->type->unqualified;
  if (is_atomic(place))
    return atomic_update(builder, kind, build_address(builder, place), int_node(builder, 1),
                         UPDATE_GIVES_OLD);
  const struct node *stride =
      is_pointer(type) ? size_of(builder, type->base) : int_node(builder, 1);
  if (is_word(type) && type->kind != TYPE_BOOL && !is_bit_field(place) &&
      stride->kind == NODE_INTEGER && fits_signed(stride->integer, 32)) {
    struct node *node = new_effect(builder, NODE_POST_ADD, type, place, NULL);
    node->integer = kind == NODE_ADD ? stride->integer : -stride->integer;
    return node;
  }
  struct node *setup = NULL;
  place = stabilize(builder, place, &setup);
  struct symbol *old = save_value(builder, value_of(builder, place), &setup);
  struct node *next = build_binary(builder, kind, symbol_node(builder, old), int_node(builder, 1));
  setup = sequence(builder, setup, store(builder, place, convert(builder, next, type)));
  struct node *result = sequence(builder, setup, symbol_node(builder, old));
  result->bit_width = place->bit_width;
  return result;
}
