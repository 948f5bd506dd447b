/* The __atomic and __sync builtins. Every memory order is served by the strongest. */
#include "cc/semantics/builtin.h"
#include "support/bits.h"

/* An update's code is its node kind, with its update flags above. */
enum {
  FLAG_SHIFT = 8,
  OLD = UPDATE_GIVES_OLD << FLAG_SHIFT,
  NAND = UPDATE_COMPLEMENTS << FLAG_SHIFT
};

static struct node *pointed_to(const struct builtin_call *call, size_t index) {
  return build_dereference(call->builder, call->arguments[index]);
}

/* The code says whether the value comes through a pointer. */
static struct node *new_value(const struct builtin_call *call, size_t index) {
  return call->row->code ? pointed_to(call, index) : call->arguments[index];
}

static struct node *load_value(const struct builtin_call *call) {
  return atomic_read(call->builder, call->arguments[0]);
}

static struct node *load_into(const struct builtin_call *call) {
  return build_assignment(call->builder, pointed_to(call, 1), load_value(call));
}

static struct node *exchange(const struct builtin_call *call) {
  return atomic_swap(call->builder, call->arguments[0], new_value(call, 1));
}

static struct node *exchange_into(const struct builtin_call *call) {
  return build_assignment(call->builder, pointed_to(call, 2), exchange(call));
}

static struct node *compare_exchange(const struct builtin_call *call) {
  return atomic_compare_swap(call->builder, call->arguments[0], call->arguments[1],
                             new_value(call, 2));
}

/* The code says whether to give the old value, or else whether the swap was made. */
static struct node *compare_and_swap(const struct builtin_call *call) {
  struct builder *builder = call->builder;
  struct node *setup = NULL;
  struct symbol *expected = save_value(
      builder, build_cast(builder, call->arguments[1], pointed_to(call, 0)->type), &setup);
  struct node *swap = atomic_compare_swap(builder, call->arguments[0],
                                          build_address(builder, symbol_node(builder, expected)),
                                          build_cast(builder, call->arguments[2], expected->type));
  return sequence(builder, sequence(builder, setup, swap),
                  call->row->code ? symbol_node(builder, expected) : NULL);
}

static struct node *set_flag(const struct builtin_call *call) {
  struct builder *builder = call->builder;
  struct node *flag = build_cast(builder, call->arguments[0], signature_type(builder, 's'));
  return atomic_swap(builder, flag, int_node(builder, call->row->code));
}

static struct node *release_lock(const struct builtin_call *call) {
  return atomic_swap(call->builder, call->arguments[0], int_node(call->builder, 0));
}

static struct node *scaled_update(const struct builtin_call *call) {
  return atomic_update(call->builder, call->row->code & UINT8_MAX, call->arguments[0],
                       call->arguments[1], call->row->code >> FLAG_SHIFT);
}

/* GNU's builtins treat a pointer as a count of bytes. */
static struct node *update(const struct builtin_call *call) {
  struct builder *builder = call->builder;
  struct type *type = pointed_to(call, 0)->type;
  if (is_pointer(type)) {
    struct type *number = basic_type(builder, TYPE_UNSIGNED_LONG);
    call->arguments[0] = convert(builder, call->arguments[0], pointer_type(builder, number));
    call->arguments[1] = build_cast(builder, call->arguments[1], number);
  }
  return convert(builder, scaled_update(call), type);
}

static struct node *fence(const struct builtin_call *call) {
  return new_effect(call->builder, NODE_FENCE, basic_type(call->builder, TYPE_VOID), NULL, NULL);
}

static struct node *is_lock_free(const struct builtin_call *call) {
  const struct node *size = call->arguments[0];
  const struct node *address = call->arguments[1];
  if (size->kind != NODE_INTEGER)
    refuse(call->builder, "'%s' needs a constant size", call->row->name);
  return int_node(call->builder,
                  size->integer <= POINTER_SIZE && is_power_of_two((uint64_t)size->integer) &&
                      (address->kind != NODE_INTEGER || address->integer % size->integer == 0));
}

#define UPDATES(name, code)                                                                        \
  {"__atomic_fetch_" name, "???_", update, (code) | OLD},                                          \
      {"__atomic_" name "_fetch", "???_", update, code},                                           \
      {"__sync_fetch_and_" name, "???.", update, (code) | OLD}, {                                  \
    "__sync_" name "_and_fetch", "???.", update, code                                              \
  }

const struct builtin atomic_builtins[] = {
    {"__atomic_load_n", "??_", load_value, 0},
    {"__atomic_load", "v??_", load_into, 0},
    {"__atomic_store_n", "v??_", exchange, false},
    {"__atomic_store", "v??_", exchange, true},
    {"__atomic_exchange_n", "???_", exchange, false},
    {"__atomic_exchange", "v???_", exchange_into, true},
    {"__atomic_compare_exchange_n", "b???___", compare_exchange, false},
    {"__atomic_compare_exchange", "b???___", compare_exchange, true},
    {"__atomic_test_and_set", "b?_", set_flag, 1},
    {"__atomic_clear", "v?_", set_flag, 0},
    {"__atomic_thread_fence", "v_", fence, 0},
    {"__atomic_signal_fence", "v_", fence, 0},
    {"__atomic_always_lock_free", "bz_", is_lock_free, 0},
    {"__atomic_is_lock_free", "bz_", is_lock_free, 0},
    {"__c11_atomic_fetch_add", "???_", scaled_update, NODE_ADD | OLD},
    {"__c11_atomic_fetch_sub", "???_", scaled_update, NODE_SUBTRACT | OLD},
    {"__sync_bool_compare_and_swap", "b???.", compare_and_swap, false},
    {"__sync_val_compare_and_swap", "????.", compare_and_swap, true},
    {"__sync_lock_test_and_set", "???.", exchange, false},
    {"__sync_lock_release", "v?.", release_lock, 0},
    {"__sync_synchronize", "v.", fence, 0},
    UPDATES("add", NODE_ADD),
    UPDATES("sub", NODE_SUBTRACT),
    UPDATES("and", NODE_AND),
    UPDATES("or", NODE_OR),
    UPDATES("xor", NODE_XOR),
    UPDATES("nand", NODE_AND | NAND),
    {0},
};
