/* Gives each variable a register or a place in the frame. The busiest integers and pointers whose
   address is never taken each get a callee-saved register for the whole of their block. */
#include "cc/generate/internal.h"
#include "support/sort.h"

/* A register must repay saving and restoring it. Only so many variables are tried. */
enum { LEAST_WEIGHT = 3, MOST_CANDIDATES = 200 };

const uint8_t saved_registers[SAVED_REGISTERS] = {RBX, R12, R13, R14, R15};

/* Blocks are numbered in the order of the source, so a block and those in it form a range. */
struct candidate {
  struct symbol *variable;
  uint32_t first_block, last_block;
};

struct candidate_list VECTOR(struct candidate);

struct operand variable_operand(const struct symbol *variable) {
  return variable->home_register ? in_register(variable->home_register)
                                 : memory_at(RBP, variable->frame_offset);
}

struct operand new_slot(struct generator *generator, uint64_t size, uint64_t alignment) {
  struct frame *frame = &generator->frame;
  if (size > FRAME_SIZE_LIMIT || frame->used + size > FRAME_SIZE_LIMIT)
    fail_at(generator->unit, generator->location, "the stack frame passes the limit of 1 GiB");
  frame->used = align_up(frame->used + size, alignment);
  frame->size = max_u64(frame->size, frame->used);
  return memory_at(RBP, -(int64_t)frame->used);
}

static bool suits_register(const struct symbol *variable) {
  return variable->storage == STORAGE_AUTOMATIC && is_word(variable->type) &&
         !variable->is_addressed && variable->weight >= LEAST_WEIGHT &&
         !(variable->type->qualifiers & QUALIFIER_VOLATILE);
}

/* Returns the number of the last block within BLOCK. */
static uint32_t find_candidates(const struct block *block, uint32_t number,
                                struct candidate_list *list) {
  uint32_t last = number;
  for (const struct block *child = block->first_child; child; child = child->next)
    last = find_candidates(child, last + 1, list);
  for (struct symbol *at = block->first_variable; at; at = at->next_in_block)
    if (suits_register(at))
      VECTOR_PUSH(list, (struct candidate){at, number, last});
  return last;
}

static int compare_weights(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct candidate *)b)->variable->weight,
                     ((const struct candidate *)a)->variable->weight);
}

/* Returns how many of the registers are used. */
static unsigned choose_registers(const struct function *function) {
  struct candidate_list list = {0};
  find_candidates(function->block, 0, &list);
  sort_stable(list.items, list.count, sizeof *list.items, compare_weights, NULL);
  unsigned used = 0;
  for (size_t i = 0; i < list.count && i < MOST_CANDIDATES; i++) {
    const struct candidate *candidate = &list.items[i];
    unsigned taken = 0;
    for (const struct candidate *rival = list.items; rival < candidate; rival++)
      if (rival->first_block <= candidate->last_block &&
          candidate->first_block <= rival->last_block)
        taken |= 1U << rival->variable->home_register;
    unsigned choice = 0;
    while (choice < SAVED_REGISTERS && taken >> saved_registers[choice] & 1)
      choice++;
    if (choice < SAVED_REGISTERS) {
      candidate->variable->home_register = saved_registers[choice];
      used = (unsigned)max_u64(used, choice + 1);
    }
  }
  VECTOR_RELEASE(&list);
  return used;
}

/* The frame is aligned to 16 bytes. What needs more is reached through a pointer, which is set on
   entry, and so it cannot share its room with other blocks. */
static void place_overaligned(struct generator *generator, const struct block *block) {
  for (struct symbol *at = block->first_variable; at; at = at->next_in_block) {
    uint32_t alignment = symbol_alignment(at);
    if (at->storage != STORAGE_AUTOMATIC || at->is_indirect || at->frame_offset ||
        at->home_register || alignment <= STACK_ALIGNMENT)
      continue;
    struct operand room = new_slot(generator, at->type->size + alignment, 8);
    struct operand pointer = new_slot(generator, 8, 8);
    emit_address(generator, further(room, alignment - 1), R11);
    emit_binary(generator, "and", 8, immediate(-(int64_t)alignment), in_register(R11));
    emit_move(generator, 8, in_register(R11), pointer);
    at->is_indirect = true;
    at->frame_offset = (int32_t)pointer.number;
  }
  for (const struct block *child = block->first_child; child; child = child->next)
    place_overaligned(generator, child);
}

static void place_variable(struct generator *generator, struct symbol *variable) {
  const struct type *type = variable->type;
  uint64_t size = variable->is_indirect ? 8
                  : is_record(type)     ? align_up(type->size, 8)
                                        : type->size;
  uint64_t alignment =
      variable->is_indirect ? 8 : min_u64(symbol_alignment(variable), STACK_ALIGNMENT);
  variable->frame_offset = (int32_t)new_slot(generator, max_u64(size, 1), alignment).number;
}

static void place_block(struct generator *generator, const struct block *block) {
  uint64_t outer = generator->frame.used;
  /* Scalars go first, where their offsets take one byte. */
  for (unsigned pass = 0; pass < 2; pass++) {
    for (struct symbol *at = block->first_variable; at; at = at->next_in_block) {
      if (at->storage != STORAGE_AUTOMATIC)
        require_symbol(generator, at);
      else if (!at->home_register && !at->frame_offset && (pass || is_scalar(at->type)))
        place_variable(generator, at);
    }
  }
  for (const struct block *child = block->first_child; child; child = child->next)
    place_block(generator, child);
  generator->frame.used = outer;
}

static bool exposes_memory(const struct block *block) {
  for (const struct symbol *at = block->first_variable; at; at = at->next_in_block)
    if (at->storage == STORAGE_AUTOMATIC && (at->is_addressed || !is_scalar(at->type)))
      return true;
  for (const struct block *child = block->first_child; child; child = child->next)
    if (exposes_memory(child))
      return true;
  return false;
}

/* The canary lies above every variable. The C library keeps its value in the thread's block. */
static void place_canary(struct generator *generator) {
  enum stack_guard guard = generator->unit->settings.stack_guard;
  if (!guard || generator->function->symbol->attributes.flags & ATTRIBUTE_NOT_GUARDED ||
      (guard == GUARD_EXPOSED_FRAMES && !exposes_memory(generator->function->block)))
    return;
  generator->frame.canary = new_slot(generator, 8, 8);
  emit_text(generator, "mov %fs:40,%r11");
  emit_move(generator, 8, in_register(R11), generator->frame.canary);
}

/* Parameters that arrive on the stack have their offsets already. */
void lay_out_frame(struct generator *generator) {
  const struct function *function = generator->function;
  struct frame *frame = &generator->frame;
  if (function->needs_plain_frame)
    frame->saved_count = SAVED_REGISTERS;
  else if (!generator->unit->settings.keeps_variables_in_memory)
    frame->saved_count = choose_registers(function);
  new_slot(generator, 8 * frame->saved_count, 8);
  place_canary(generator);
  place_overaligned(generator, function->block);
  place_block(generator, function->block);
  frame->used = frame->size;
}
