/* Walks a list of steps. Those that nothing can reach are left out, since programs count on
   "if (0)" to hide a call to something that does not exist. */
#include "cc/generate/internal.h"

static bool is_marker(const struct step *step) {
  return step->kind == STEP_LABEL || step->kind >= STEP_ENTER_BLOCK;
}

/* Whether only labels and the edges of blocks lie between STEP and TARGET. */
static bool falls_into(const struct step *step, const struct label *target) {
  enum { FURTHEST_LOOK = 16 };
  for (unsigned i = 0; i < FURTHEST_LOOK && (step = step->next) && is_marker(step); i++)
    if (step->kind == STEP_LABEL && step->label == target)
      return true;
  return false;
}

/* Leaves in rcx the lowest address in use, when INNERMOST is the last array in scope. */
static void find_stack_top(struct generator *generator, const struct symbol *innermost) {
  emit_move(generator, 8, generator->frame.stack_floor, in_register(RCX));
  if (innermost) {
    emit_binary(generator, "cmp", 8, variable_operand(innermost), in_register(RCX));
    emit_binary(generator, "cmova", 8, variable_operand(innermost), in_register(RCX));
  }
}

/* A new array goes below those that are still in scope, which frees any that a jump has left. */
static void allocate_array(struct generator *generator, const struct step *step) {
  const struct symbol *array = step->symbol;
  generate(generator, step->node);
  find_stack_top(generator, array->outer_array);
  emit_text(generator, "sub %rax,%rcx");
  emit_binary(generator, "and", 8,
              immediate(-(int64_t)max_u64(symbol_alignment(array), STACK_ALIGNMENT)),
              in_register(RCX));
  emit_text(generator, "mov %rcx,%rsp");
  emit_move(generator, 8, in_register(RCX), variable_operand(array));
}

static void generate_step(struct generator *generator, const struct step *step) {
  switch (step->kind) {
  case STEP_EVALUATE:
    generate_effects(generator, step->node);
    break;
  case STEP_JUMP:
    if (!falls_into(step, step->label))
      emit_jump(generator, ALWAYS, step->label);
    break;
  case STEP_JUMP_IF:
  case STEP_JUMP_UNLESS:
    generate_branch(generator, step->node, step->kind == STEP_JUMP_IF, step->label);
    break;
  case STEP_JUMP_TO_ADDRESS:
    generate(generator, step->node);
    emit_text(generator, "jmp *%rax");
    generator->is_reachable = false;
    break;
  case STEP_SWITCH:
    generate_switch(generator, step);
    break;
  case STEP_RETURN:
    if (step->node)
      generate_return(generator, step->node);
    if (step->next)
      emit_jump(generator, ALWAYS, &generator->epilogue);
    break;
  case STEP_ALLOCATE:
    allocate_array(generator, step);
    break;
  case STEP_RELEASE:
    find_stack_top(generator, step->symbol);
    emit_text(generator, "mov %rcx,%rsp");
    break;
  default:
    generate_asm(generator, step->assembly);
  }
}

void generate_steps(struct generator *generator, const struct step *step) {
  uint64_t outer_slots = generator->frame.used;
  for (; step; step = step->next) {
    if (step->kind == STEP_LABEL) {
      emit_label(generator, step->label);
    } else if (is_marker(step)) {
      if (step->block->first_variable)
        mark_block(generator, step->kind == STEP_ENTER_BLOCK ? &step->block->start_label
                                                             : &step->block->end_label);
    } else if (generator->is_reachable) {
      generator->location = step->location;
      mark_line(generator, step->location);
      generate_step(generator, step);
      generator->frame.used = outer_slots;
    }
  }
}
