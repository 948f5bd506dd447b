/* Arithmetic on integers and pointers. */
#include "cc/generate/internal.h"

const char *integer_mnemonic(const struct node *node) {
  static const char *const mnemonics[] = {
      [NODE_NEGATE] = "neg",      [NODE_COMPLEMENT] = "not", [NODE_ADD] = "add",
      [NODE_SUBTRACT] = "sub",    [NODE_MULTIPLY] = "imul",  [NODE_AND] = "and",
      [NODE_OR] = "or",           [NODE_XOR] = "xor",        [NODE_SHIFT_LEFT] = "shl",
      [NODE_SHIFT_RIGHT] = "sar",
  };
  return node->kind == NODE_SHIFT_RIGHT && node->type->is_unsigned ? "shr" : mnemonics[node->kind];
}

struct operand generate_pair(struct generator *generator, const struct node *left,
                             const struct node *right) {
  struct operand operand;
  if (direct_operand(generator, right, &operand)) {
    generate(generator, left);
    return operand;
  }
  if (is_simple(generator, right)) {
    generate(generator, left);
    generate_into(generator, right, RCX);
  } else if (is_simple(generator, left)) {
    generate(generator, right);
    emit_move(generator, 8, in_register(RAX), in_register(RCX));
    generate(generator, left);
  } else {
    generate(generator, left);
    struct operand slot = spill(generator, left->type);
    generate(generator, right);
    emit_move(generator, 8, in_register(RAX), in_register(RCX));
    reload(generator, left->type, slot);
  }
  return in_register(RCX);
}

static bool is_loadable(const struct node *node) {
  return node->kind >= NODE_SYMBOL && node->kind <= NODE_MEMBER && !is_bit_field(node);
}

static void convert_word(struct generator *generator, const struct node *node, unsigned target) {
  const struct type *to = node->type;
  const struct type *from = node->left->type;
  const struct node *operand = without_idle_conversions(node->left);
  if (to->size == 8 && from->size < 8) {
    if (is_loadable(operand)) {
      emit_extend(generator, (unsigned)from->size, from->is_unsigned,
                  locate(generator, operand, target), 8, target);
    } else {
      generate_into(generator, operand, target);
      emit_extend(generator, 4, from->is_unsigned, in_register(target), 8, target);
    }
    return;
  }
  generate_into(generator, operand, target);
  bool keeps_value =
      from->is_unsigned ? from->size < to->size || to->is_unsigned : !to->is_unsigned;
  if (to->size < 4 && (from->size > to->size || !keeps_value))
    load_word(generator, to, in_register(target), target);
}

/* The exponent, if NODE is a constant power of two that is small enough to be a mask. */
static unsigned exponent_of(const struct node *node) {
  bool is_power = node->kind == NODE_INTEGER && fits_unsigned((uint64_t)node->integer, 31) &&
                  is_power_of_two((uint64_t)node->integer);
  return is_power ? lowest_set_bit((uint64_t)node->integer) : 0;
}

static void divide_by_power(struct generator *generator, const struct node *node) {
  unsigned size = word_size(node->type);
  struct operand value = in_register(RAX);
  struct operand bias = in_register(RDX);
  struct operand mask = immediate(node->right->integer - 1);
  bool is_signed = !node->type->is_unsigned;
  generate(generator, node->left);
  /* Adding the mask to a negative value makes the shift round towards zero. */
  if (is_signed) {
    emit_text(generator, size == 8 ? "cqto" : "cltd");
    emit_binary(generator, "and", 4, mask, bias);
    emit_binary(generator, "add", size, bias, value);
  }
  if (node->kind == NODE_DIVIDE) {
    emit_binary(generator, is_signed ? "sar" : "shr", size, immediate(exponent_of(node->right)),
                value);
    return;
  }
  emit_binary(generator, "and", 4, mask, value);
  if (is_signed)
    emit_binary(generator, "sub", size, bias, value);
}

static void divide(struct generator *generator, const struct node *node) {
  unsigned size = word_size(node->type);
  struct operand divisor = generate_pair(generator, node->left, node->right);
  if (divisor.kind == OPERAND_IMMEDIATE) {
    emit_move(generator, size, divisor, in_register(RCX));
    divisor = in_register(RCX);
  }
  emit_text(generator, node->type->is_unsigned ? "xor %edx,%edx" : size == 8 ? "cqto" : "cltd");
  emit_unary(generator, node->type->is_unsigned ? "div" : "idiv", size, divisor);
  if (node->kind == NODE_REMAINDER)
    emit_move(generator, size, in_register(RDX), in_register(RAX));
}

static void apply_operator(struct generator *generator, const struct node *node, unsigned target) {
  unsigned size = word_size(node->type);
  bool is_shift = node->kind == NODE_SHIFT_LEFT || node->kind == NODE_SHIFT_RIGHT;
  const char *mnemonic = integer_mnemonic(node);
  struct operand source;
  if (direct_operand(generator, node->right, &source))
    generate_into(generator, node->left, target);
  else if (!is_shift && node->kind != NODE_SUBTRACT &&
           direct_operand(generator, node->left, &source))
    generate_into(generator, node->right, target);
  else
    source = generate_pair(generator, node->left, node->right);

  if (is_shift && source.kind != OPERAND_IMMEDIATE) {
    emit_move(generator, 4, source, in_register(RCX));
    emit_format(generator, "%s %%cl,%s", mnemonic, register_name(target, size));
  } else if (node->kind == NODE_MULTIPLY && exponent_of(node->right)) {
    emit_binary(generator, "shl", size, immediate(exponent_of(node->right)), in_register(target));
  } else {
    source.number &= is_shift ? 8 * (int64_t)size - 1 : -1;
    emit_binary(generator, mnemonic, size, source, in_register(target));
  }
}

void generate_word_operation(struct generator *generator, const struct node *node,
                             unsigned target) {
  if (node->kind == NODE_INTEGER) {
    emit_constant(generator, node->integer, word_size(node->type), target);
  } else if (node->kind == NODE_LABEL_ADDRESS) {
    struct operand place = memory_at(NO_REGISTER, 0);
    place.label = node->label->number;
    emit_address(generator, place, target);
  } else if (node->kind == NODE_ADDRESS || (node->kind == NODE_ADD && is_pointer(node->type))) {
    emit_address(generator, locate_target(generator, node, target), target);
  } else if (node->kind == NODE_CONVERT) {
    convert_word(generator, node, target);
  } else if (node->kind == NODE_NEGATE || node->kind == NODE_COMPLEMENT) {
    generate(generator, node->left);
    emit_unary(generator, integer_mnemonic(node), word_size(node->type), in_register(RAX));
  } else if (node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER) {
    (exponent_of(node->right) ? divide_by_power : divide)(generator, node);
  } else {
    apply_operator(generator, node, target);
  }
}

void generate_into(struct generator *generator, const struct node *node, unsigned target) {
  if (target == RAX)
    generate(generator, node);
  else if (is_loadable(node))
    load_word(generator, node->type, locate(generator, node, target), target);
  else
    generate_word_operation(generator, node, target);
}
