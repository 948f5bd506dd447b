/* Conditions, which become flags and jumps, and a number only where one is wanted. */
#include "cc/generate/internal.h"

static enum flag_test opposite(enum flag_test test) { return test ^ 1; }

static enum flag_test test_word(struct generator *generator, const struct node *node) {
  unsigned size = word_size(node->type);
  struct operand operand;
  struct operand mask;
  if (node->kind == NODE_AND && direct_operand(generator, node->right, &mask) &&
      mask.kind == OPERAND_IMMEDIATE) {
    if (!direct_operand(generator, node->left, &operand)) {
      generate(generator, node->left);
      operand = in_register(RAX);
    }
    emit_binary(generator, "test", size, mask, operand);
  } else if (node->kind != NODE_INTEGER && direct_operand(generator, node, &operand)) {
    bool is_register = operand.kind == OPERAND_REGISTER;
    emit_binary(generator, is_register ? "test" : "cmp", (unsigned)node->type->size,
                is_register ? operand : immediate(0), operand);
  } else {
    generate(generator, node);
    emit_binary(generator, "test", size, in_register(RAX), in_register(RAX));
  }
  return IF_NOT_EQUAL;
}

static enum flag_test compare_words(struct generator *generator, const struct node *node) {
  static const uint8_t tests[][2] = {
      {IF_EQUAL, IF_EQUAL},   {IF_NOT_EQUAL, IF_NOT_EQUAL},
      {IF_LESS, IF_BELOW},    {IF_LESS_EQUAL, IF_BELOW_EQUAL},
      {IF_GREATER, IF_ABOVE}, {IF_GREATER_EQUAL, IF_ABOVE_EQUAL},
  };
  const struct type *type = node->left->type;
  struct operand left;
  struct operand right;
  if (!direct_operand(generator, node->left, &left) || left.kind == OPERAND_IMMEDIATE ||
      !direct_operand(generator, node->right, &right) ||
      (left.kind == OPERAND_MEMORY && right.kind == OPERAND_MEMORY)) {
    right = generate_pair(generator, node->left, node->right);
    left = in_register(RAX);
  }
  emit_binary(generator, "cmp", word_size(type), right, left);
  return tests[node->kind - NODE_EQUAL][type->is_unsigned];
}

/* Looks through what only negates or repeats a truth value, and flips *WHEN to match. */
static const struct node *essential_condition(const struct node *node, bool *when) {
  for (;; node = node->left) {
    bool compares_with_zero = (node->kind == NODE_EQUAL || node->kind == NODE_NOT_EQUAL) &&
                              node->right->kind == NODE_INTEGER && !node->right->integer;
    bool keeps_truth =
        node->kind == NODE_CONVERT && is_word(node->left->type) &&
        (node->type->kind == TYPE_BOOL || node->type->size >= node->left->type->size);
    if (node->kind != NODE_NOT && !compares_with_zero && !keeps_truth)
      return node;
    *when ^= node->kind == NODE_NOT || node->kind == NODE_EQUAL;
  }
}

static enum flag_test set_flags(struct generator *generator, const struct node *node, bool when) {
  enum flag_test test = !is_comparison(node->kind)      ? test_word(generator, node)
                        : is_word(node->left->type)     ? compare_words(generator, node)
                        : is_floating(node->left->type) ? compare_reals(generator, node)
                                                        : compare_wide(generator, node);
  return when ? test : opposite(test);
}

static bool is_logical(const struct node *node) {
  return node->kind == NODE_LOGICAL_AND || node->kind == NODE_LOGICAL_OR;
}

/* Jumps to TARGET if the truth of CONDITION equals WHEN. */
void generate_branch(struct generator *generator, const struct node *condition, bool when,
                     struct label *target) {
  if (!generator->is_reachable)
    return;
  const struct node *node = essential_condition(condition, &when);
  if (node->kind == NODE_INTEGER) {
    if ((node->integer != 0) == when)
      emit_jump(generator, ALWAYS, target);
  } else if (node->kind == NODE_COMMA) {
    generate_effects(generator, node->left);
    generate_branch(generator, node->right, when, target);
  } else if (is_logical(node)) {
    bool decides = node->kind == NODE_LOGICAL_OR; /* The value of the left that settles it. */
    struct label skip = fresh_label(generator);
    generate_branch(generator, node->left, decides, when == decides ? target : &skip);
    generate_branch(generator, node->right, when, target);
    emit_label(generator, &skip);
  } else {
    emit_jump(generator, set_flags(generator, node, when), target);
  }
}

void generate_truth(struct generator *generator, const struct node *condition) {
  bool when = true;
  const struct node *node = essential_condition(condition, &when);
  if (!is_logical(node)) {
    emit_set(generator, set_flags(generator, node, when), RAX);
    return;
  }
  struct label fails = fresh_label(generator);
  struct label end = fresh_label(generator);
  generate_branch(generator, node, !when, &fails);
  emit_constant(generator, 1, 4, RAX);
  emit_jump(generator, ALWAYS, &end);
  emit_label(generator, &fails);
  emit_constant(generator, 0, 4, RAX);
  emit_label(generator, &end);
}
