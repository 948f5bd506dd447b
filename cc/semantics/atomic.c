/* Atomic operations, all of them sequentially consistent. An object of 1, 2, 4 or 8 bytes is
   handled as an integer. Any other goes through libatomic, as it does with gcc. */
#include "cc/semantics/builder.h"
#include "support/bits.h"

enum { SEQUENTIALLY_CONSISTENT = 5, MOST_ADDRESSES = 3 };

static struct type *object_type(struct builder *builder, const struct node *object) {
  if (!is_pointer(object->type) || !object->type->base->is_complete ||
      object->type->base->kind == TYPE_ARRAY)
    refuse(builder, "an atomic operation needs a pointer to an object, not '%s'",
           spell(builder, object->type));
  return object->type->base->unqualified;
}

/* The integer that stands in for TYPE, or null if the processor cannot swap it. */
static struct type *stand_in(const struct builder *builder, struct type *type) {
  if (is_word(type))
    return type;
  bool fits = is_power_of_two(type->size) && type->size <= POINTER_SIZE;
  return fits ? integer_of_size(builder, type->size, true) : NULL;
}

static struct node *same_bits_as(struct builder *builder, struct node *value, struct type *type) {
  if (is_word(type) && is_word(value->type))
    return value;
  struct node *setup = NULL;
  struct symbol *saved = save_value(builder, value, &setup);
  return sequence(builder, setup, reinterpret(builder, symbol_node(builder, saved), type));
}

static struct node *address_of_symbol(struct builder *builder, struct symbol *symbol) {
  return build_address(builder, symbol_node(builder, symbol));
}

/* NAME takes the size, the addresses that its SIGNATURE lists, and memory orders. */
static struct node *call_libatomic(struct builder *builder, const char *name, const char *signature,
                                   struct node *const addresses[MOST_ADDRESSES]) {
  struct node *arguments[MOST_ADDRESSES + 3] = {size_node(builder, addresses[0]->type->base->size)};
  size_t count = 1;
  for (const char *letter = signature + 2; *letter; letter++, count++)
    arguments[count] = *letter == 'p'
                           ? convert(builder, addresses[count - 1], signature_type(builder, 'p'))
                           : int_node(builder, SEQUENTIALLY_CONSISTENT);
  return build_call(builder, library_function(builder, name, signature), arguments, count);
}

struct node *atomic_read(struct builder *builder, struct node *object) {
  struct type *type = object_type(builder, object);
  struct type *word = stand_in(builder, type);
  if (word)
    return same_bits_as(builder, new_effect(builder, NODE_DEREFERENCE, word, object, NULL), type);
  struct symbol *result = new_temporary(builder, type);
  struct node *addresses[MOST_ADDRESSES] = {object, address_of_symbol(builder, result)};
  return sequence(builder, call_libatomic(builder, "__atomic_load", "vzppi", addresses),
                  symbol_node(builder, result));
}

struct node *atomic_swap(struct builder *builder, struct node *object, struct node *value) {
  struct type *type = object_type(builder, object);
  struct type *word = stand_in(builder, type);
  value = convert_implicitly(builder, value, type, "argument");
  if (word) {
    value = same_bits_as(builder, value, word);
    return same_bits_as(builder, new_effect(builder, NODE_EXCHANGE, word, object, value), type);
  }
  struct node *setup = NULL;
  struct symbol *result = new_temporary(builder, type);
  struct node *addresses[] = {object,
                              address_of_symbol(builder, save_value(builder, value, &setup)),
                              address_of_symbol(builder, result)};
  struct node *call = call_libatomic(builder, "__atomic_exchange", "vzpppi", addresses);
  return sequence(builder, sequence(builder, setup, call), symbol_node(builder, result));
}

struct node *atomic_compare_swap(struct builder *builder, struct node *object,
                                 struct node *expected_address, struct node *value) {
  struct type *type = object_type(builder, object);
  struct type *word = stand_in(builder, type);
  if (object_type(builder, expected_address)->size != type->size)
    refuse(builder, "the expected value differs in size from the atomic object");
  value = convert_implicitly(builder, value, type, "argument");
  if (word) {
    struct node *node = new_effect(builder, NODE_COMPARE_EXCHANGE, basic_type(builder, TYPE_BOOL),
                                   object, same_bits_as(builder, value, word));
    node->third = expected_address;
    adopt_operand(builder, node, expected_address);
    return node;
  }
  struct node *setup = NULL;
  struct node *addresses[] = {object, expected_address,
                              address_of_symbol(builder, save_value(builder, value, &setup))};
  return sequence(builder, setup,
                  call_libatomic(builder, "__atomic_compare_exchange", "bzpppii", addresses));
}

/* old = *object; do next = old OP operand; while (!compare_swap(object, &old, next)); */
struct node *atomic_update(struct builder *builder, enum node_kind kind, struct node *object,
                           struct node *operand, unsigned flags) {
  struct type *type = object_type(builder, object);
  struct node *setup = NULL;
  struct symbol *address = save_value(builder, object, &setup);
  struct symbol *amount = save_value(builder, promote(builder, operand), &setup);
  struct symbol *old =
      save_value(builder, atomic_read(builder, symbol_node(builder, address)), &setup);

  struct node *result =
      build_binary(builder, kind, symbol_node(builder, old), symbol_node(builder, amount));
  if (flags & UPDATE_COMPLEMENTS)
    result = build_unary(builder, NODE_COMPLEMENT, result);
  struct node *attempt = NULL;
  struct symbol *next = save_value(builder, build_cast(builder, result, type), &attempt);
  attempt =
      sequence(builder, attempt,
               atomic_compare_swap(builder, symbol_node(builder, address),
                                   address_of_symbol(builder, old), symbol_node(builder, next)));

  struct step **outer = builder->next_step;
  struct step *steps = NULL;
  struct label *again = new_label(builder);
  again->starts_loop = true;
  builder->next_step = &steps;
  add_step(builder, STEP_EVALUATE, setup);
  add_step(builder, STEP_LABEL, NULL)->label = again;
  add_step(builder, STEP_JUMP_UNLESS, attempt)->label = again;
  builder->next_step = outer;
  return sequence(builder, steps_node(builder, steps),
                  symbol_node(builder, flags & UPDATE_GIVES_OLD ? old : next));
}
