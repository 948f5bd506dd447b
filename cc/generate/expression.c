/* Walks an expression, and hands each operator to the file that knows its type. */
#include "cc/generate/internal.h"

typedef void node_generator(struct generator *generator, const struct node *node);

static void generate_real(struct generator *generator, const struct node *node) {
  load_value(generator, node->type, real_constant(generator, node->type, real_value(node)));
}

static void generate_load(struct generator *generator, const struct node *node) {
  struct operand place = locate(generator, node, RAX);
  if (is_bit_field(node))
    load_bit_field(generator, node->member, place);
  else
    load_value(generator, node->type, place);
}

static void generate_operation(struct generator *generator, const struct node *node) {
  if (is_word(node->type))
    generate_word_operation(generator, node, RAX);
  else if (is_floating(node->type))
    generate_real_operation(generator, node);
  else
    generate_wide_operation(generator, node);
}

static void generate_conversion(struct generator *generator, const struct node *node) {
  const struct type *from = node->left->type;
  const struct type *to = node->type;
  if (to->kind == TYPE_VOID) {
    generate_effects(generator, node->left);
  } else if (to->kind == TYPE_BOOL) {
    generate_truth(generator, node->left);
  } else if (is_word(from) && is_word(to)) {
    generate_word_operation(generator, node, RAX);
  } else {
    generate(generator, node->left);
    if (from->kind != to->kind)
      (is_int128(from) || is_int128(to) ? convert_wide : convert_real)(generator, from, to);
  }
}

static void generate_arms(struct generator *generator, const struct node *node,
                          node_generator *arm) {
  struct label otherwise = fresh_label(generator);
  struct label end = fresh_label(generator);
  generate_branch(generator, node->third, false, &otherwise);
  if (generator->is_reachable)
    arm(generator, node->left);
  emit_jump(generator, ALWAYS, &end);
  emit_label(generator, &otherwise);
  if (generator->is_reachable)
    arm(generator, node->right);
  emit_label(generator, &end);
}

static void generate_conditional(struct generator *generator, const struct node *node) {
  generate_arms(generator, node, generate);
}

static void generate_comma(struct generator *generator, const struct node *node) {
  generate_effects(generator, node->left);
  generate(generator, node->right);
}

static void generate_assigned_value(struct generator *generator, const struct node *node) {
  (node->kind == NODE_ASSIGN ? generate_assignment : generate_post_add)(generator, node, true);
}

static void generate_clear(struct generator *generator, const struct node *node) {
  clear_memory(generator, locate(generator, node->left, RAX), node->left->type->size);
}

static void generate_inner_steps(struct generator *generator, const struct node *node) {
  generate_steps(generator, node->steps);
}

static void generate_alloca(struct generator *generator, const struct node *node) {
  generate(generator, node->left);
  emit_text(generator, "sub %rax,%rsp");
  emit_text(generator, "and $-16,%rsp");
  emit_text(generator, "mov %rsp,%rax");
  if (generator->function->has_variable_arrays)
    emit_move(generator, 8, in_register(RAX), generator->frame.stack_floor);
}

static void generate_exchange(struct generator *generator, const struct node *node) {
  emit_move(generator, 8, generate_pair(generator, node->right, node->left), in_register(RCX));
  emit_binary(generator, "xchg", (unsigned)node->type->size, in_register(RAX), memory_at(RCX, 0));
  load_word(generator, node->type, in_register(RAX), RAX);
}

static void generate_compare_exchange(struct generator *generator, const struct node *node) {
  unsigned size = (unsigned)node->right->type->size;
  generate(generator, node->third);
  struct operand expected = spill(generator, node->third->type);
  emit_move(generator, 8, generate_pair(generator, node->right, node->left), in_register(RCX));
  emit_move(generator, 8, in_register(RAX), in_register(RDX));
  emit_move(generator, 8, expected, in_register(RSI));
  emit_move(generator, size, memory_at(RSI, 0), in_register(RAX));
  emit_binary(generator, "lock cmpxchg", size, in_register(RDX), memory_at(RCX, 0));
  struct label swapped = fresh_label(generator);
  emit_jump(generator, IF_EQUAL, &swapped);
  emit_move(generator, size, in_register(RAX), memory_at(RSI, 0));
  emit_label(generator, &swapped);
  emit_set(generator, IF_EQUAL, RAX);
}

static void generate_fixed_instruction(struct generator *generator, const struct node *node) {
  emit_text(generator, node->kind == NODE_FENCE  ? "mfence"
                       : node->kind == NODE_TRAP ? "ud2"
                                                 : "mov %rbp,%rax");
}

static void generate_bit_operation(struct generator *generator, const struct node *node) {
  const struct type *type = node->left->type;
  generate(generator, node->left);
  if (node->kind != NODE_BYTE_SWAP)
    emit_binary(generator, node->kind == NODE_LOWEST_BIT ? "bsf" : "bsr", word_size(type),
                in_register(RAX), in_register(RAX));
  else if (type->size == 2)
    emit_text(generator, "rol $8,%ax");
  else
    emit_unary(generator, "bswap", word_size(type), in_register(RAX));
}

static node_generator *const generators[] = {
    [NODE_INTEGER] = generate_operation,
    [NODE_REAL] = generate_real,
    [NODE_LABEL_ADDRESS] = generate_operation,
    [NODE_SYMBOL] = generate_load,
    [NODE_DEREFERENCE] = generate_load,
    [NODE_MEMBER] = generate_load,
    [NODE_ADDRESS] = generate_operation,
    [NODE_CONVERT] = generate_conversion,
    [NODE_NEGATE] = generate_operation,
    [NODE_COMPLEMENT] = generate_operation,
    [NODE_NOT] = generate_truth,
    [NODE_ADD] = generate_operation,
    [NODE_SUBTRACT] = generate_operation,
    [NODE_MULTIPLY] = generate_operation,
    [NODE_AND] = generate_operation,
    [NODE_OR] = generate_operation,
    [NODE_XOR] = generate_operation,
    [NODE_SHIFT_LEFT] = generate_operation,
    [NODE_SHIFT_RIGHT] = generate_operation,
    [NODE_DIVIDE] = generate_operation,
    [NODE_REMAINDER] = generate_operation,
    [NODE_EQUAL] = generate_truth,
    [NODE_NOT_EQUAL] = generate_truth,
    [NODE_LESS] = generate_truth,
    [NODE_LESS_EQUAL] = generate_truth,
    [NODE_GREATER] = generate_truth,
    [NODE_GREATER_EQUAL] = generate_truth,
    [NODE_LOGICAL_AND] = generate_truth,
    [NODE_LOGICAL_OR] = generate_truth,
    [NODE_CONDITIONAL] = generate_conditional,
    [NODE_COMMA] = generate_comma,
    [NODE_ASSIGN] = generate_assigned_value,
    [NODE_POST_ADD] = generate_assigned_value,
    [NODE_CLEAR] = generate_clear,
    [NODE_CALL] = generate_call,
    [NODE_STEPS] = generate_inner_steps,
    [NODE_ALLOCA] = generate_alloca,
    [NODE_VA_START] = generate_va_start,
    [NODE_VA_ARG] = generate_va_arg,
    [NODE_EXCHANGE] = generate_exchange,
    [NODE_COMPARE_EXCHANGE] = generate_compare_exchange,
    [NODE_FENCE] = generate_fixed_instruction,
    [NODE_TRAP] = generate_fixed_instruction,
    [NODE_FRAME_ADDRESS] = generate_fixed_instruction,
    [NODE_BYTE_SWAP] = generate_bit_operation,
    [NODE_LOWEST_BIT] = generate_bit_operation,
    [NODE_HIGHEST_BIT] = generate_bit_operation,
};

void generate(struct generator *generator, const struct node *node) {
  generators[node->kind](generator, node);
}

void generate_effects(struct generator *generator, const struct node *node) {
  if (!node->has_effects)
    return;
  if (node->kind == NODE_ASSIGN) {
    generate_assignment(generator, node, false);
  } else if (node->kind == NODE_POST_ADD) {
    generate_post_add(generator, node, false);
  } else if (node->kind == NODE_CONDITIONAL) {
    generate_arms(generator, node, generate_effects);
  } else if (node->kind == NODE_COMMA || node->kind == NODE_CONVERT) {
    generate_effects(generator, node->left);
    if (node->right)
      generate_effects(generator, node->right);
  } else {
    generate(generator, node);
    if (node->type->kind == TYPE_LONG_DOUBLE)
      emit_text(generator, "fstp %st(0)");
  }
}
