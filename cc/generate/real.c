/* Floating point: float and double with SSE, long double with the x87. */
#include "cc/tree/real.h"
#include "cc/generate/internal.h"

enum { X87_TRUNCATES = 0xc00 };

struct operand real_constant(struct generator *generator, const struct type *type,
                             long double value) {
  uint8_t bytes[LARGEST_BASIC_ALIGNMENT] = {0};
  encode_real(type, value, bytes);
  struct operand constant = memory_at(NO_REGISTER, 0);
  constant.label = fresh_label(generator).number;
  write_format(&generator->constants, "\t.balign 8\n.L%u:\n\t.quad %#llx\n", constant.label,
               (unsigned long long)load_le64(bytes));
  if (type->size > 8)
    write_format(&generator->constants, "\t.quad %#x\n", load_le32(bytes + 8));
  return constant;
}

static bool direct_real(struct generator *generator, const struct node *node,
                        struct operand *operand) {
  if (node->kind != NODE_REAL)
    return direct_operand(generator, node, operand);
  *operand = real_constant(generator, node->type, real_value(node));
  return true;
}

/* Leaves LEFT as the current value, and returns where RIGHT is. A long double is under it. */
static struct operand generate_real_pair(struct generator *generator, const struct node *left,
                                         const struct node *right) {
  const struct type *type = left->type;
  struct operand other;
  if (uses_sse(type) && direct_real(generator, right, &other)) {
    generate(generator, left);
    return other;
  }
  if (!direct_real(generator, left, &other)) {
    generate(generator, left);
    other = spill(generator, type);
  }
  generate(generator, right);
  if (uses_sse(type))
    emit_text(generator, "movaps %xmm0,%xmm1");
  load_value(generator, type, other);
  return in_register(XMM1);
}

static void negate(struct generator *generator, const struct type *type) {
  if (!uses_sse(type)) {
    emit_text(generator, "fchs");
    return;
  }
  emit_binary(generator, "movsd", 0, real_constant(generator, type, -0.0L), in_register(XMM1));
  emit_text(generator, "xorps %xmm1,%xmm0");
}

void generate_real_operation(struct generator *generator, const struct node *node) {
  static const char *const mnemonics[][3] = {
      [NODE_ADD] = {"addss", "addsd", "fadd %st(1),%st"},
      [NODE_SUBTRACT] = {"subss", "subsd", "fsub %st(1),%st"},
      [NODE_MULTIPLY] = {"mulss", "mulsd", "fmul %st(1),%st"},
      [NODE_DIVIDE] = {"divss", "divsd", "fdiv %st(1),%st"},
  };
  if (node->kind == NODE_NEGATE) {
    generate(generator, node->left);
    negate(generator, node->type);
    return;
  }
  const char *mnemonic = mnemonics[node->kind][node->type->kind - TYPE_FLOAT];
  struct operand source = generate_real_pair(generator, node->left, node->right);
  if (uses_sse(node->type)) {
    emit_binary(generator, mnemonic, 0, source, in_register(XMM0));
  } else {
    emit_text(generator, mnemonic);
    emit_text(generator, "fstp %st(1)");
  }
}

/* An unordered result sets the flags for "below" and "equal" as well as parity, so only "above"
   can be tested alone. */
enum flag_test compare_reals(struct generator *generator, const struct node *node) {
  const struct type *type = node->left->type;
  bool swaps = node->kind == NODE_LESS || node->kind == NODE_LESS_EQUAL;
  struct operand source = swaps ? generate_real_pair(generator, node->right, node->left)
                                : generate_real_pair(generator, node->left, node->right);
  if (uses_sse(type)) {
    emit_binary(generator, type->kind == TYPE_FLOAT ? "ucomiss" : "ucomisd", 0, source,
                in_register(XMM0));
  } else {
    emit_text(generator, "fucomip %st(1),%st");
    emit_text(generator, "fstp %st(0)");
  }
  if (node->kind != NODE_EQUAL && node->kind != NODE_NOT_EQUAL)
    return node->kind == NODE_LESS || node->kind == NODE_GREATER ? IF_ABOVE : IF_ABOVE_EQUAL;
  emit_text(generator, "setne %al");
  emit_text(generator, "setp %cl");
  emit_text(generator, "or %cl,%al");
  return node->kind == NODE_EQUAL ? IF_EQUAL : IF_NOT_EQUAL;
}

static const struct type *single_type(const struct generator *generator) {
  return &generator->program->basic_types[TYPE_FLOAT];
}

static bool is_unsigned_64(const struct type *type) { return type->size == 8 && type->is_unsigned; }

/* The x87 holds every 64-bit integer exactly, so going through it rounds only once. */
static void push_on_x87(struct generator *generator, const struct type *type) {
  if (type->kind == TYPE_LONG_DOUBLE)
    return;
  struct operand slot = spill(generator, type);
  emit_unary(generator, is_word(type) ? "fildll" : type->size == 4 ? "flds" : "fldl", 0, slot);
  if (!is_word(type) || !is_unsigned_64(type))
    return;
  struct label done = fresh_label(generator);
  emit_text(generator, "test %rax,%rax");
  emit_jump(generator, IF_NO_SIGN, &done);
  emit_unary(generator, "fadds", 0, real_constant(generator, single_type(generator), 0x1p64L));
  emit_label(generator, &done);
}

static void truncate_from_x87(struct generator *generator) {
  struct operand slot = new_slot(generator, 16, 8);
  struct operand control = further(slot, 8);
  emit_unary(generator, "fnstcw", 0, control);
  emit_extend(generator, 2, true, control, 4, RAX);
  emit_binary(generator, "or", 4, immediate(X87_TRUNCATES), in_register(RAX));
  emit_move(generator, 4, in_register(RAX), slot);
  emit_unary(generator, "fldcw", 0, slot);
  emit_unary(generator, "fistpll", 0, slot);
  emit_unary(generator, "fldcw", 0, control);
  emit_move(generator, 8, slot, in_register(RAX));
}

/* A value from 2^63 up is lowered by 2^64, which leaves the same bits as a signed number. */
static void wrap_large_value(struct generator *generator) {
  struct label small = fresh_label(generator);
  emit_unary(generator, "flds", 0, real_constant(generator, single_type(generator), 0x1p63L));
  emit_text(generator, "fucomip %st(1),%st");
  emit_jump(generator, IF_ABOVE, &small);
  emit_unary(generator, "fsubs", 0, real_constant(generator, single_type(generator), 0x1p64L));
  emit_label(generator, &small);
}

static void pop_from_x87(struct generator *generator, const struct type *type) {
  if (uses_sse(type)) {
    struct operand slot = new_slot(generator, 8, 8);
    emit_unary(generator, type->size == 4 ? "fstps" : "fstpl", 0, slot);
    load_value(generator, type, slot);
  } else if (is_word(type)) {
    if (is_unsigned_64(type))
      wrap_large_value(generator);
    truncate_from_x87(generator);
  }
}

void convert_real(struct generator *generator, const struct type *from, const struct type *to) {
  if (is_word(from) && from->size < 8)
    emit_extend(generator, 4, from->is_unsigned, in_register(RAX), 8, RAX);
  if (from->size > 8 || to->size > 8 || is_unsigned_64(from) || is_unsigned_64(to)) {
    push_on_x87(generator, from);
    pop_from_x87(generator, to);
  } else if (is_word(from)) {
    emit_text(generator, "xorps %xmm0,%xmm0"); /* Or the result waits for the old contents. */
    emit_text(generator, to->size == 4 ? "cvtsi2ss %rax,%xmm0" : "cvtsi2sd %rax,%xmm0");
  } else if (is_word(to)) {
    emit_binary(generator, from->size == 4 ? "cvttss2si" : "cvttsd2si",
                to->size == 8 || (to->size == 4 && to->is_unsigned) ? 8 : 4, in_register(XMM0),
                in_register(RAX));
  } else {
    emit_text(generator, to->size == 4 ? "cvtsd2ss %xmm0,%xmm0" : "cvtss2sd %xmm0,%xmm0");
  }
  if (is_word(to))
    load_word(generator, to, in_register(RAX), RAX);
}
