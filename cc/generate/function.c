/* A function's entry and exit. */
#include "cc/generate/internal.h"

static struct argument_space space_before_parameters(const struct generator *generator) {
  const struct type *result = generator->function->symbol->type->base;
  return (struct argument_space){.integers = pass_result(generator, result).in_memory};
}

static void find_stack_parameters(struct generator *generator) {
  const struct function *function = generator->function;
  struct argument_space *space = &generator->frame.named_arguments;
  *space = space_before_parameters(generator);
  for (size_t i = 0; i < function->parameter_count; i++) {
    struct symbol *parameter = function->parameters[i];
    struct passing passing = pass_argument(generator, parameter->type, space);
    if (passing.in_memory)
      parameter->frame_offset = (int32_t)(FIRST_STACK_ARGUMENT + passing.stack_offset);
  }
}

static void receive_parameter(struct generator *generator, const struct symbol *parameter,
                              const struct passing *passing) {
  const struct type *type = parameter->type;
  struct operand home = variable_operand(parameter);
  struct operand source = passing->in_memory ? memory_at(RBP, parameter->frame_offset)
                                             : in_register(passing->registers[0]);
  if (parameter->home_register)
    emit_move(generator, word_size(type), source, home);
  else if (passing->in_memory)
    return;
  else if (is_word(type))
    emit_move(generator, (unsigned)type->size, source, home);
  else if (type->kind == TYPE_FLOAT)
    emit_binary(generator, "movss", 0, source, home);
  else
    store_eightbytes(generator, passing, home);
}

static void receive_parameters(struct generator *generator) {
  const struct function *function = generator->function;
  struct frame *frame = &generator->frame;
  struct argument_space space = space_before_parameters(generator);
  if (space.integers) {
    frame->result_address = new_slot(generator, 8, 8);
    emit_move(generator, 8, in_register(RDI), frame->result_address);
  }
  if (function->symbol->type->is_variadic)
    save_argument_registers(generator);
  for (size_t i = 0; i < function->parameter_count; i++) {
    struct passing passing = pass_argument(generator, function->parameters[i]->type, &space);
    receive_parameter(generator, function->parameters[i], &passing);
  }
  if (function->has_variable_arrays) {
    frame->stack_floor = new_slot(generator, 8, 8);
    emit_move(generator, 8, in_register(RSP), frame->stack_floor);
  }
}

/* Leaves VALUE where the caller expects it. */
void generate_return(struct generator *generator, const struct node *value) {
  if (!is_record(value->type)) {
    generate(generator, value);
    return;
  }
  struct passing passing = pass_result(generator, value->type);
  struct operand source = settle(generator, locate(generator, value, RAX), RSI);
  if (passing.in_memory) {
    emit_move(generator, 8, generator->frame.result_address, in_register(RAX));
    copy_memory(generator, source, memory_at(RAX, 0), value->type->size);
  } else if (passing.on_x87) {
    emit_unary(generator, "fldt", 0, source);
  } else {
    load_eightbytes(generator, &passing, value->type->size, source);
  }
}

static void write_prologue(struct generator *generator) {
  static const char *const saves[SAVED_REGISTERS] = {
      "\tpush %rbx\n\t.cfi_offset 3,-24\n",  "\tpush %r12\n\t.cfi_offset 12,-32\n",
      "\tpush %r13\n\t.cfi_offset 13,-40\n", "\tpush %r14\n\t.cfi_offset 14,-48\n",
      "\tpush %r15\n\t.cfi_offset 15,-56\n",
  };
  const struct frame *frame = &generator->frame;
  write_text(generator->out, "\t.cfi_startproc\n"
                             "\tpush %rbp\n"
                             "\t.cfi_def_cfa_offset 16\n"
                             "\t.cfi_offset 6,-16\n"
                             "\tmov %rsp,%rbp\n"
                             "\t.cfi_def_cfa_register 6\n");
  for (unsigned i = 0; i < frame->saved_count; i++)
    write_text(generator->out, saves[i]);
  uint64_t rest = align_up(frame->size, STACK_ALIGNMENT) - 8 * frame->saved_count;
  if (rest)
    emit_binary(generator, "sub", 8, immediate((int64_t)rest), in_register(RSP));
  if (generator->unit->settings.is_profiled &&
      !(generator->function->symbol->attributes.flags & ATTRIBUTE_NOT_PROFILED))
    emit_text(generator, "call *mcount@GOTPCREL(%rip)");
}

static void check_canary(struct generator *generator) {
  struct label intact = fresh_label(generator);
  emit_text(generator, "mov %fs:40,%r11");
  emit_binary(generator, "sub", 8, generator->frame.canary, in_register(R11));
  emit_jump(generator, IF_EQUAL, &intact);
  emit_text(generator, "call __stack_chk_fail");
  emit_label(generator, &intact);
}

static void write_epilogue(struct generator *generator) {
  emit_label(generator, &generator->epilogue);
  mark_line(generator, generator->function->end);
  if (generator->frame.canary.kind == OPERAND_MEMORY)
    check_canary(generator);
  for (unsigned i = 0; i < generator->frame.saved_count; i++)
    emit_move(generator, 8, memory_at(RBP, -8 * ((int64_t)i + 1)), in_register(saved_registers[i]));
  write_text(generator->out, "\tleave\n\t.cfi_def_cfa 7,8\n\tret\n\t.cfi_endproc\n");
}

void generate_function(struct generator *generator, struct function *function) {
  struct symbol *symbol = function->symbol;
  generator->function = function;
  generator->frame = (struct frame){0};
  generator->epilogue = fresh_label(generator);
  generator->location = symbol->location;
  generator->is_reachable = true;

  generator->out = generator->file;
  begin_symbol(generator, symbol);
  mark_block(generator, &function->block->start_label);
  generator->debug.line = 0;
  mark_line(generator, function->start);
  generator->debug.line =
      0; /* A debugger takes the second line entry as the end of the prologue. */

  generator->out = &generator->code;
  find_stack_parameters(generator);
  lay_out_frame(generator);
  receive_parameters(generator);
  generate_steps(generator, function->steps);
  write_epilogue(generator);
  mark_block(generator, &function->block->end_label);

  generator->out = generator->file;
  write_prologue(generator);
  write_string(generator->out, writer_text(&generator->code));
  writer_clear(&generator->code);
  write_text(generator->out, "\t.size ");
  write_symbol(generator, symbol);
  write_text(generator->out, ",.-");
  write_symbol(generator, symbol);
  write_char(generator->out, '\n');
  describe_function(generator);
}
