/* DWARF's stack machine. Any failure fails the cursor over the code, which ends the run. */
#include "bfdlite/dwarf/evaluate.h"

#include "bfdlite/dwarf/constants.h"
#include "support/bits.h"
#include "support/cursor.h"

enum { STACK_LIMIT = 64, STEP_LIMIT = 1024, WORD_BITS = 64 };

struct evaluator {
  const struct dwarf_process *process;
  struct span expression;
  struct cursor code;
  size_t depth;
  uint64_t stack[STACK_LIMIT];
};

static uint64_t fail(struct evaluator *evaluator) {
  cursor_fail(&evaluator->code);
  return 0;
}

static void push(struct evaluator *evaluator, uint64_t value) {
  if (evaluator->depth == STACK_LIMIT)
    fail(evaluator);
  else
    evaluator->stack[evaluator->depth++] = value;
}

static uint64_t pop(struct evaluator *evaluator) {
  return evaluator->depth ? evaluator->stack[--evaluator->depth] : fail(evaluator);
}

static uint64_t pick(struct evaluator *evaluator, size_t index) {
  return index < evaluator->depth ? evaluator->stack[evaluator->depth - 1 - index]
                                  : fail(evaluator);
}

/* Moves the top value down, below the next COUNT - 1. */
static void rotate(struct evaluator *evaluator, size_t count) {
  uint64_t top = pick(evaluator, 0);
  if (evaluator->depth < count) {
    fail(evaluator);
    return;
  }
  uint64_t *first = &evaluator->stack[evaluator->depth - count];
  memmove(first + 1, first, (count - 1) * sizeof *first);
  *first = top;
}

static void branch(struct evaluator *evaluator, bool is_taken) {
  struct cursor *code = &evaluator->code;
  uint64_t distance = (uint64_t)sign_extend(cursor_u16(code), 16);
  uint64_t next = evaluator->expression.size - cursor_remaining(code);
  if (is_taken && !code->failed)
    *code = cursor_at(evaluator->expression, next + distance, code->big_endian);
}

static uint64_t register_plus_offset(struct evaluator *evaluator, uint64_t number) {
  const struct dwarf_process *process = evaluator->process;
  uint64_t value;
  if (!process->read_register(process->context, number, &value))
    return fail(evaluator);
  return value + (uint64_t)cursor_sleb(&evaluator->code);
}

static uint64_t dereference(struct evaluator *evaluator, unsigned size) {
  const struct dwarf_process *process = evaluator->process;
  uint64_t value;
  if (size > sizeof value || !process->read_memory(process->context, pop(evaluator), size, &value))
    return fail(evaluator);
  return value;
}

/* The operations for constants go by size, each unsigned and then signed. */
static uint64_t read_constant(struct cursor *code, uint8_t operation) {
  unsigned rank = operation - DW_OP_const1u;
  unsigned size = 1U << rank / 2;
  uint64_t value = cursor_uint(code, size);
  return rank % 2 ? (uint64_t)sign_extend(value, 8 * size) : value;
}

static uint64_t divide(struct evaluator *evaluator, int64_t a, int64_t b) {
  return b == 0 ? fail(evaluator) : b == -1 ? 0 - (uint64_t)a : (uint64_t)(a / b);
}

static uint64_t combine(struct evaluator *evaluator, uint8_t operation) {
  uint64_t b = pop(evaluator);
  uint64_t a = pop(evaluator);
  switch (operation) {
  case DW_OP_and:
    return a & b;
  case DW_OP_or:
    return a | b;
  case DW_OP_xor:
    return a ^ b;
  case DW_OP_plus:
    return a + b;
  case DW_OP_minus:
    return a - b;
  case DW_OP_mul:
    return a * b;
  case DW_OP_div:
    return divide(evaluator, (int64_t)a, (int64_t)b);
  case DW_OP_mod:
    return b ? a % b : fail(evaluator);
  case DW_OP_shl:
    return b < WORD_BITS ? a << b : 0;
  case DW_OP_shr:
    return b < WORD_BITS ? a >> b : 0;
  case DW_OP_shra:
    return (uint64_t)((int64_t)a >> min_u64(b, WORD_BITS - 1));
  case DW_OP_eq:
    return a == b;
  case DW_OP_ne:
    return a != b;
  case DW_OP_lt:
    return (int64_t)a < (int64_t)b;
  case DW_OP_le:
    return (int64_t)a <= (int64_t)b;
  case DW_OP_gt:
    return (int64_t)a > (int64_t)b;
  case DW_OP_ge:
    return (int64_t)a >= (int64_t)b;
  default:
    return fail(evaluator);
  }
}

/* Runs an operation that pushes one value, and returns that value. */
static uint64_t compute(struct evaluator *evaluator, uint8_t operation) {
  struct cursor *code = &evaluator->code;
  if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31)
    return operation - DW_OP_lit0;
  if (operation >= DW_OP_breg0 && operation <= DW_OP_breg31)
    return register_plus_offset(evaluator, operation - DW_OP_breg0);
  if (operation >= DW_OP_const1u && operation <= DW_OP_const8s)
    return read_constant(code, operation);
  switch (operation) {
  case DW_OP_bregx:
    return register_plus_offset(evaluator, cursor_uleb(code));
  case DW_OP_constu:
    return cursor_uleb(code);
  case DW_OP_consts:
    return (uint64_t)cursor_sleb(code);
  case DW_OP_deref:
    return dereference(evaluator, sizeof(uint64_t));
  case DW_OP_deref_size:
    return dereference(evaluator, cursor_u8(code));
  case DW_OP_dup:
    return pick(evaluator, 0);
  case DW_OP_over:
    return pick(evaluator, 1);
  case DW_OP_pick:
    return pick(evaluator, cursor_u8(code));
  case DW_OP_plus_uconst:
    return pop(evaluator) + cursor_uleb(code);
  case DW_OP_not:
    return ~pop(evaluator);
  case DW_OP_neg:
    return 0 - pop(evaluator);
  case DW_OP_abs:
    return (int64_t)pick(evaluator, 0) < 0 ? 0 - pop(evaluator) : pop(evaluator);
  default:
    return combine(evaluator, operation);
  }
}

static void step(struct evaluator *evaluator) {
  uint8_t operation = cursor_u8(&evaluator->code);
  if (operation == DW_OP_drop)
    pop(evaluator);
  else if (operation == DW_OP_swap || operation == DW_OP_rot)
    rotate(evaluator, operation == DW_OP_swap ? 2 : 3);
  else if (operation == DW_OP_skip || operation == DW_OP_bra)
    branch(evaluator, operation == DW_OP_skip || pop(evaluator));
  else if (operation != DW_OP_nop)
    push(evaluator, compute(evaluator, operation));
}

bool dwarf_evaluate(struct span expression, const struct dwarf_process *process,
                    const uint64_t *first, uint64_t *result) {
  struct evaluator evaluator = {process, expression, cursor_over(expression, process->big_endian),
                                .depth = 0};
  if (first)
    push(&evaluator, *first);
  for (unsigned steps = 0; steps < STEP_LIMIT && !cursor_at_end(&evaluator.code); steps++)
    step(&evaluator);
  *result = pop(&evaluator);
  return cursor_at_end(&evaluator.code) && !evaluator.code.failed;
}
