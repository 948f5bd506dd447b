/* Variable arguments (System V ABI, 3.5.7). */
#include "cc/generate/internal.h"

/* The fields of a va_list. */
enum { INTEGER_OFFSET = 0, VECTOR_OFFSET = 4, STACK_ARGUMENTS = 8, REGISTER_AREA = 16 };

enum {
  VECTOR_SLOT = 16,
  INTEGER_AREA_END = 8 * INTEGER_ARGUMENT_REGISTERS,
  VECTOR_AREA_END = INTEGER_AREA_END + VECTOR_SLOT * SSE_ARGUMENT_REGISTERS,
};

void save_argument_registers(struct generator *generator) {
  struct frame *frame = &generator->frame;
  struct operand area = frame->register_area = new_slot(generator, VECTOR_AREA_END, VECTOR_SLOT);
  for (unsigned i = frame->named_arguments.integers; i < INTEGER_ARGUMENT_REGISTERS; i++)
    emit_move(generator, 8, in_register(argument_registers[i]), further(area, 8 * i));
  for (unsigned i = frame->named_arguments.vectors; i < SSE_ARGUMENT_REGISTERS; i++)
    emit_binary(generator, "movups", 0, in_register(XMM0 + i),
                further(area, INTEGER_AREA_END + VECTOR_SLOT * i));
}

void generate_va_start(struct generator *generator, const struct node *node) {
  const struct argument_space *named = &generator->frame.named_arguments;
  generate(generator, node->left);
  emit_move(generator, 4, immediate(8 * named->integers), memory_at(RAX, INTEGER_OFFSET));
  emit_move(generator, 4, immediate(INTEGER_AREA_END + VECTOR_SLOT * named->vectors),
            memory_at(RAX, VECTOR_OFFSET));
  emit_address(generator, memory_at(RBP, 16 + (int64_t)named->stack), RCX);
  emit_move(generator, 8, in_register(RCX), memory_at(RAX, STACK_ARGUMENTS));
  emit_address(generator, generator->frame.register_area, RCX);
  emit_move(generator, 8, in_register(RCX), memory_at(RAX, REGISTER_AREA));
}

static void require_room(struct generator *generator, int field, int64_t limit,
                         struct label *full) {
  emit_binary(generator, "cmp", 4, immediate(limit), memory_at(RCX, field));
  emit_jump(generator, IF_ABOVE, full);
}

/* Gathers the eightbytes in ROOM, since they need not lie side by side. */
static void take_from_registers(struct generator *generator, const struct passing *passing,
                                const struct symbol *room) {
  for (unsigned i = 0; i < 2; i++) {
    if (passing->classes[i] == CLASS_NONE)
      continue;
    bool is_general = passing->classes[i] == CLASS_INTEGER;
    struct operand offset = memory_at(RCX, is_general ? INTEGER_OFFSET : VECTOR_OFFSET);
    emit_move(generator, 4, offset, in_register(RAX));
    emit_binary(generator, "add", 4, immediate(is_general ? 8 : VECTOR_SLOT), offset);
    emit_binary(generator, "add", 8, memory_at(RCX, REGISTER_AREA), in_register(RAX));
    if (!is_record(room->type) && room->type->size <= 8)
      return;
    emit_move(generator, 8, memory_at(RAX, 0), in_register(RAX));
    emit_move(generator, 8, in_register(RAX), further(variable_operand(room), 8 * i));
  }
  emit_address(generator, variable_operand(room), RAX);
}

void generate_va_arg(struct generator *generator, const struct node *node) {
  const struct type *type = node->type->base;
  struct argument_space needs = {0};
  struct passing passing = pass_argument(generator, type, &needs);
  struct label on_stack = fresh_label(generator);
  struct label end = fresh_label(generator);
  generate(generator, node->left);
  emit_move(generator, 8, in_register(RAX), in_register(RCX));
  if (!passing.in_memory) {
    if (needs.integers)
      require_room(generator, INTEGER_OFFSET, INTEGER_AREA_END - 8 * needs.integers, &on_stack);
    if (needs.vectors)
      require_room(generator, VECTOR_OFFSET, VECTOR_AREA_END - VECTOR_SLOT * needs.vectors,
                   &on_stack);
    take_from_registers(generator, &passing, node->symbol);
    emit_jump(generator, ALWAYS, &end);
    emit_label(generator, &on_stack);
  }
  emit_move(generator, 8, memory_at(RCX, STACK_ARGUMENTS), in_register(RAX));
  int64_t alignment = (int64_t)argument_alignment(type);
  if (alignment > 8) {
    emit_binary(generator, "add", 8, immediate(alignment - 1), in_register(RAX));
    emit_binary(generator, "and", 8, immediate(-alignment), in_register(RAX));
  }
  emit_address(generator, memory_at(RAX, (int64_t)align_up(type->size, 8)), RDX);
  emit_move(generator, 8, in_register(RDX), memory_at(RCX, STACK_ARGUMENTS));
  emit_label(generator, &end);
}
