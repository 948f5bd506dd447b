/* Arithmetic on __int128. What takes more than two instructions is left to libgcc. */
#include "cc/generate/internal.h"

/* Leaves LEFT in rdx:rax, and returns the slot that holds RIGHT. */
static struct operand generate_wide_pair(struct generator *generator, const struct node *left,
                                         const struct node *right) {
  generate(generator, right);
  struct operand slot = spill(generator, right->type);
  generate(generator, left);
  return slot;
}

static void apply_to_halves(struct generator *generator, const char *low, const char *high,
                            struct operand source) {
  emit_binary(generator, low, 8, source, in_register(RAX));
  emit_binary(generator, high, 8, further(source, 8), in_register(RDX));
}

static void pass_current_value(struct generator *generator) {
  emit_move(generator, 8, in_register(RAX), in_register(RDI));
  emit_move(generator, 8, in_register(RDX), in_register(RSI));
}

void generate_wide_operation(struct generator *generator, const struct node *node) {
  static const char *const carrying[] = {
      [NODE_ADD] = "adc", [NODE_SUBTRACT] = "sbb", [NODE_AND] = "and",
      [NODE_OR] = "or",   [NODE_XOR] = "xor",      [NODE_REMAINDER] = NULL,
  };
  static const char *const routines[][2] = {
      [NODE_MULTIPLY] = {"__multi3", "__multi3"},
      [NODE_SHIFT_LEFT] = {"__ashlti3", "__ashlti3"},
      [NODE_SHIFT_RIGHT] = {"__ashrti3", "__lshrti3"},
      [NODE_DIVIDE] = {"__divti3", "__udivti3"},
      [NODE_REMAINDER] = {"__modti3", "__umodti3"},
  };
  if (!node->right) {
    generate(generator, node->left);
    emit_text(generator, "not %rdx");
    emit_unary(generator, integer_mnemonic(node), 8, in_register(RAX));
    if (node->kind == NODE_NEGATE)
      emit_text(generator, "sbb $-1,%rdx");
    return;
  }
  struct operand right = generate_wide_pair(generator, node->left, node->right);
  if (carrying[node->kind]) {
    apply_to_halves(generator, integer_mnemonic(node), carrying[node->kind], right);
    return;
  }
  bool is_shift = !is_int128(node->right->type);
  pass_current_value(generator);
  emit_move(generator, is_shift ? 4 : 8, right, in_register(RDX));
  if (!is_shift)
    emit_move(generator, 8, further(right, 8), in_register(RCX));
  emit_format(generator, "call %s", routines[node->kind][node->type->is_unsigned]);
}

/* A subtraction with a borrow gives the sign and the carry, but not the zero flag. */
enum flag_test compare_wide(struct generator *generator, const struct node *node) {
  bool swaps = node->kind == NODE_GREATER || node->kind == NODE_LESS_EQUAL;
  struct operand other = swaps ? generate_wide_pair(generator, node->right, node->left)
                               : generate_wide_pair(generator, node->left, node->right);
  if (node->kind == NODE_EQUAL || node->kind == NODE_NOT_EQUAL) {
    apply_to_halves(generator, "xor", "xor", other);
    emit_text(generator, "or %rdx,%rax");
    return node->kind == NODE_EQUAL ? IF_EQUAL : IF_NOT_EQUAL;
  }
  apply_to_halves(generator, "cmp", "sbb", other);
  enum flag_test less = node->left->type->is_unsigned ? IF_BELOW : IF_LESS;
  return node->kind == NODE_LESS || node->kind == NODE_GREATER ? less : less ^ 1;
}

static char mode_letter(const struct type *type) { return "sdx"[type->kind - TYPE_FLOAT]; }

void convert_wide(struct generator *generator, const struct type *from, const struct type *to) {
  if (is_word(to)) {
    load_word(generator, to, in_register(RAX), RAX);
  } else if (is_word(from)) {
    emit_extend(generator, word_size(from), from->is_unsigned, in_register(RAX), 8, RAX);
    emit_text(generator, from->is_unsigned ? "xor %edx,%edx" : "cqto");
  } else if (is_floating(to)) {
    pass_current_value(generator);
    emit_format(generator, "call __float%sti%cf", from->is_unsigned ? "un" : "", mode_letter(to));
  } else if (is_floating(from)) {
    emit_text(generator, "sub $16,%rsp");
    store_value(generator, from, memory_at(RSP, 0)); /* Where a long double is passed. */
    emit_format(generator, "call __fix%s%cfti", to->is_unsigned ? "uns" : "", mode_letter(from));
    emit_text(generator, "add $16,%rsp");
  }
}
