/* Assignments and increments, done in place where one instruction can do them. */
#include "cc/generate/internal.h"

static void assign_block(struct generator *generator, const struct node *node, bool wants_value) {
  struct operand source;
  struct operand target;
  if (is_simple_place(generator, node->left)) {
    source = settle(generator, locate(generator, node->right, RAX), RSI);
    target = settle(generator, locate(generator, node->left, RDI), RDI);
  } else {
    generate(generator, node->right);
    struct operand slot = new_slot(generator, 8, 8);
    emit_move(generator, 8, in_register(RAX), slot);
    target = settle(generator, locate(generator, node->left, RAX), RDI);
    emit_move(generator, 8, slot, in_register(RSI));
    source = memory_at(RSI, 0);
  }
  if (wants_value)
    emit_address(generator, target, RAX);
  copy_memory(generator, source, target, node->type->size);
}

/* Computes VALUE, and returns an operand for PLACE that does not depend on rax or rdx. */
static struct operand prepare_store(struct generator *generator, const struct node *place,
                                    const struct node *value) {
  generate(generator, value);
  if (is_simple_place(generator, place))
    return locate(generator, place, RCX);
  struct operand slot = spill(generator, value->type);
  struct operand target = settle(generator, locate(generator, place, RAX), RCX);
  reload(generator, value->type, slot);
  return target;
}

/* Applies MNEMONIC to an integer or pointer PLACE, with VALUE as the source. */
static void apply_in_place(struct generator *generator, const char *mnemonic,
                           const struct node *place, const struct node *value) {
  unsigned size = (unsigned)place->type->size;
  struct operand source;
  struct operand target;
  bool is_direct = direct_operand(generator, value, &source) && value->type->size >= size;
  if (is_direct && source.kind == OPERAND_IMMEDIATE)
    source.number = sign_extend((uint64_t)source.number, 8 * size);
  if (is_direct && (source.kind != OPERAND_MEMORY ||
                    (place->kind == NODE_SYMBOL && place->symbol->home_register))) {
    target = locate(generator, place, RAX);
  } else {
    target = prepare_store(generator, place, value);
    source = in_register(RAX);
  }
  emit_binary(generator, mnemonic, size, source, target);
}

/* Skips the conversions that leave the lowest SIZE bytes as they are. */
static const struct node *low_part(const struct node *node, uint64_t size) {
  while (node->kind == NODE_CONVERT && is_word(node->type) && node->type->kind != TYPE_BOOL &&
         is_word(node->left->type) && node->left->type->size >= size)
    node = node->left;
  return node;
}

static bool updates_itself(const struct node *place, const struct node *value) {
  if (value->kind < NODE_ADD || value->kind > NODE_XOR || value->kind == NODE_MULTIPLY ||
      value->right->has_effects)
    return false;
  const struct node *old = low_part(value->left, place->type->size);
  return old == place ||
         (old->kind == NODE_SYMBOL && place->kind == NODE_SYMBOL && old->symbol == place->symbol);
}

void generate_assignment(struct generator *generator, const struct node *node, bool wants_value) {
  const struct node *place = node->left;
  if (!is_scalar(node->type)) {
    assign_block(generator, node, wants_value);
  } else if (is_bit_field(place)) {
    store_bit_field(generator, place->member, prepare_store(generator, place, node->right));
  } else if (is_word(node->type) && !wants_value) {
    const struct node *value = low_part(node->right, node->type->size);
    if (updates_itself(place, value))
      apply_in_place(generator, integer_mnemonic(value), place, value->right);
    else
      apply_in_place(generator, "mov", place, value);
  } else {
    struct operand target = prepare_store(generator, place, node->right);
    if (wants_value && node->type->kind == TYPE_LONG_DOUBLE)
      emit_text(generator, "fld %st(0)");
    store_value(generator, node->type, target);
  }
}

void generate_post_add(struct generator *generator, const struct node *node, bool wants_value) {
  bool is_near = is_simple_place(generator, node->left);
  struct operand place = locate(generator, node->left, is_near ? RCX : RAX);
  if (wants_value) {
    place = is_near ? place : settle(generator, place, RCX);
    load_word(generator, node->type, place, RAX);
  }
  emit_binary(generator, "add", (unsigned)node->type->size, immediate(node->integer), place);
}
