/* A switch becomes a binary search, whose dense parts are jump tables. The value stays in rax,
   extended to 64 bits. */
#include "cc/generate/internal.h"

enum { FEWEST_TABLE_CASES = 5, TABLE_SLOTS_PER_CASE = 6 };

struct dispatch {
  struct generator *generator;
  struct label *otherwise;
  bool is_unsigned;
};

static void apply_constant(struct generator *generator, const char *mnemonic, int64_t value,
                           unsigned target) {
  struct operand source = immediate(value);
  if (!fits_signed(value, 32)) {
    emit_constant(generator, value, 8, RDX);
    source = in_register(RDX);
  }
  emit_binary(generator, mnemonic, 8, source, in_register(target));
}

/* Sets rcx to the value less LOW, and compares that with the width of the range. */
static void compare_with_range(struct generator *generator, int64_t low, int64_t high) {
  emit_move(generator, 8, in_register(RAX), in_register(RCX));
  if (low)
    apply_constant(generator, "sub", low, RCX);
  apply_constant(generator, "cmp", (int64_t)((uint64_t)high - (uint64_t)low), RCX);
}

static void write_table_entry(struct writer *out, struct label *target, uint32_t table) {
  target->is_used = true;
  write_text(out, "\t.long .L");
  write_decimal(out, target->number);
  write_text(out, "-.L");
  write_decimal(out, table);
  write_char(out, '\n');
}

static void jump_through_table(const struct dispatch *dispatch, const struct switch_case *cases,
                               size_t count) {
  struct generator *generator = dispatch->generator;
  struct operand table = memory_at(NO_REGISTER, 0);
  table.label = fresh_label(generator).number;
  compare_with_range(generator, cases->low, cases[count - 1].high);
  emit_jump(generator, IF_ABOVE, dispatch->otherwise);
  emit_address(generator, table, RDX);
  write_text(generator->out, "\tmovslq (%rdx,%rcx,4),%rax\n\tadd %rdx,%rax\n\tjmp *%rax\n");
  generator->is_reachable = false;

  write_format(&generator->constants, "\t.balign 4\n.L%u:\n", table.label);
  uint64_t base = (uint64_t)cases->low;
  uint64_t slot = 0;
  for (const struct switch_case *at = cases; at < cases + count; at++)
    for (; slot <= (uint64_t)at->high - base; slot++)
      write_table_entry(&generator->constants,
                        slot < (uint64_t)at->low - base ? dispatch->otherwise : at->label,
                        table.label);
}

static void test_each(const struct dispatch *dispatch, const struct switch_case *cases,
                      size_t count) {
  struct generator *generator = dispatch->generator;
  for (const struct switch_case *at = cases; count; at++, count--) {
    if (at->low == at->high)
      apply_constant(generator, "cmp", at->low, RAX);
    else
      compare_with_range(generator, at->low, at->high);
    emit_jump(generator, at->low == at->high ? IF_EQUAL : IF_BELOW_EQUAL, at->label);
  }
  emit_jump(generator, ALWAYS, dispatch->otherwise);
}

static void search(const struct dispatch *dispatch, const struct switch_case *cases, size_t count) {
  struct generator *generator = dispatch->generator;
  if (count < FEWEST_TABLE_CASES) {
    test_each(dispatch, cases, count);
  } else if ((uint64_t)cases[count - 1].high - (uint64_t)cases->low <
             count * TABLE_SLOTS_PER_CASE) {
    jump_through_table(dispatch, cases, count);
  } else {
    struct label upper = fresh_label(generator);
    size_t half = count / 2;
    apply_constant(generator, "cmp", cases[half].low, RAX);
    emit_jump(generator, dispatch->is_unsigned ? IF_ABOVE_EQUAL : IF_GREATER_EQUAL, &upper);
    search(dispatch, cases, half);
    emit_label(generator, &upper);
    search(dispatch, cases + half, count - half);
  }
}

static struct label *target_of_constant(const struct switch_table *table, uint64_t value) {
  for (size_t i = 0; i < table->count; i++) {
    const struct switch_case *entry = &table->cases[i];
    if (value - (uint64_t)entry->low <= (uint64_t)entry->high - (uint64_t)entry->low)
      return entry->label;
  }
  return table->otherwise;
}

void generate_switch(struct generator *generator, const struct step *step) {
  const struct node *value = step->node;
  if (value->kind == NODE_INTEGER) {
    emit_jump(generator, ALWAYS, target_of_constant(step->table, (uint64_t)value->integer));
    return;
  }
  struct dispatch dispatch = {generator, step->table->otherwise, value->type->is_unsigned};
  generate(generator, value);
  if (value->type->size < 8)
    emit_extend(generator, 4, dispatch.is_unsigned, in_register(RAX), 8, RAX);
  search(&dispatch, step->table->cases, step->table->count);
}
