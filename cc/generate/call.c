/* Calls. Arguments that take real work are computed first, from the right as gcc does, and wait in
   slots. Then the stack and the registers are filled, by moves that cannot disturb one another. */
#include "cc/generate/internal.h"
#include "support/memory.h"

enum { FEW_ARGUMENTS = 12 };

enum readiness {
  READY_WHEN_ASKED, /* It is simple. */
  READY_IN_MEMORY,
  READY_BY_ADDRESS, /* The slot holds the address of a structure. */
  READY_IN_REGISTER,
};

struct argument {
  const struct node *node;
  struct passing passing;
  enum readiness readiness;
  struct operand source;
};

static bool needs_work(struct generator *generator, struct argument *argument) {
  const struct node *node = argument->node;
  if (is_word(node->type))
    return !is_simple(generator, node);
  argument->readiness = READY_IN_MEMORY;
  if (node->kind != NODE_REAL)
    return !direct_operand(generator, node, &argument->source);
  argument->source = real_constant(generator, node->type, real_value(node));
  return false;
}

/* The last value to be computed can go straight to its register, if no block is to be copied. */
static void compute_arguments(struct generator *generator, struct argument *arguments, size_t count,
                              bool uses_stack) {
  struct argument *current = NULL;
  for (size_t i = count; i-- > 0;) {
    if (!needs_work(generator, &arguments[i]))
      continue;
    if (current)
      current->source = spill(generator, current->node->type);
    current = &arguments[i];
    generate(generator, current->node);
    current->readiness = is_record(current->node->type) ? READY_BY_ADDRESS : READY_IN_MEMORY;
  }
  if (current && is_word(current->node->type) && !uses_stack) {
    emit_move(generator, 8, in_register(RAX), in_register(current->passing.registers[0]));
    current->readiness = READY_IN_REGISTER;
  } else if (current) {
    current->source = spill(generator, current->node->type);
  }
}

static struct operand source_of(struct generator *generator, const struct argument *argument) {
  if (argument->readiness != READY_BY_ADDRESS)
    return argument->source;
  emit_move(generator, 8, argument->source, in_register(RAX));
  return memory_at(RAX, 0);
}

static void put_on_stack(struct generator *generator, const struct argument *argument) {
  const struct type *type = argument->node->type;
  struct operand target = memory_at(RSP, argument->passing.stack_offset);
  if (argument->readiness == READY_WHEN_ASKED) {
    generate(generator, argument->node);
    emit_move(generator, 8, in_register(RAX), target);
  } else {
    copy_memory(generator, source_of(generator, argument), target, is_word(type) ? 8 : type->size);
  }
}

static void put_in_registers(struct generator *generator, const struct argument *argument) {
  const struct type *type = argument->node->type;
  if (argument->readiness == READY_WHEN_ASKED)
    generate_into(generator, argument->node, argument->passing.registers[0]);
  else if (argument->readiness != READY_IN_REGISTER)
    load_eightbytes(generator, &argument->passing, is_word(type) ? 8 : type->size,
                    source_of(generator, argument));
}

static void take_result(struct generator *generator, const struct node *node,
                        const struct passing *passing) {
  if (is_word(node->type))
    load_word(generator, node->type, in_register(RAX), RAX);
  if (!is_record(node->type))
    return;
  struct operand room = locate_symbol(generator, node->call->result, RCX);
  if (passing->on_x87)
    emit_unary(generator, "fstpt", 0, room);
  store_eightbytes(generator, passing, room);
  emit_address(generator, room, RAX);
}

/* Returns the operand that restores rsp: a slot that holds it, or an amount to add. */
static struct operand reserve_stack(struct generator *generator,
                                    const struct argument_space *space) {
  struct operand amount = immediate((int64_t)align_up(space->stack, STACK_ALIGNMENT));
  struct operand undo = amount;
  if (space->stack_alignment > STACK_ALIGNMENT) {
    undo = new_slot(generator, 8, 8);
    emit_move(generator, 8, in_register(RSP), undo);
  }
  if (amount.number)
    emit_binary(generator, "sub", 8, amount, in_register(RSP));
  if (space->stack_alignment > STACK_ALIGNMENT)
    emit_binary(generator, "and", 8, immediate(-(int64_t)space->stack_alignment), in_register(RSP));
  return undo;
}

static struct symbol *named_callee(const struct node *node) {
  const struct node *address = without_idle_conversions(node->left);
  bool is_named = address->kind == NODE_ADDRESS && address->left->kind == NODE_SYMBOL &&
                  address->left->type->kind == TYPE_FUNCTION;
  return is_named ? address->left->symbol : NULL;
}

void generate_call(struct generator *generator, const struct node *node) {
  const struct call *call = node->call;
  struct argument few[FEW_ARGUMENTS];
  struct argument *arguments =
      call->count < FEW_ARGUMENTS ? few : allocate(call->count + 1, sizeof *arguments);
  struct passing result = pass_result(generator, node->type);
  struct argument_space space = {.integers = result.in_memory};
  size_t count = 0;
  for (; count < call->count; count++)
    arguments[count] = (struct argument){
        call->arguments[count],
        .passing = pass_argument(generator, call->arguments[count]->type, &space)};
  struct symbol *callee = named_callee(node);
  if (!callee)
    arguments[count++] = (struct argument){node->left, .passing.registers = {R10, NO_REGISTER}};

  compute_arguments(generator, arguments, count, space.stack);
  struct operand undo = reserve_stack(generator, &space);
  for (size_t i = 0; i < count; i++)
    if (arguments[i].passing.in_memory)
      put_on_stack(generator, &arguments[i]);
  for (size_t i = 0; i < count; i++)
    if (!arguments[i].passing.in_memory)
      put_in_registers(generator, &arguments[i]);
  if (result.in_memory)
    emit_address(generator, locate_symbol(generator, call->result, RDI), RDI);
  const struct type *type = node->left->type->base;
  if (type->is_variadic || !type->has_prototype)
    emit_constant(generator, space.vectors, 4, RAX);
  if (callee)
    emit_call(generator, callee);
  else
    emit_text(generator, "call *%r10");
  if (undo.number)
    emit_binary(generator, undo.kind == OPERAND_IMMEDIATE ? "add" : "mov", 8, undo,
                in_register(RSP));
  take_result(generator, node, &result);
  if (arguments != few)
    free(arguments);
}
