#include "opcodes/riscv/rules.h"

enum { STACK_ALIGNMENT = 16, MOVABLE_SAVED_REGISTERS = 8, EMBEDDED_SAVED_REGISTERS = 2 };

/* The operands of cm.push and its kin, and the vector type of th.vsetvli. */
enum { LIST = 0, ADJUSTMENT = 1, VECTOR_TYPE = 2 };

/* Adds the register of operand INDEX to *SEEN. Fails if it is there already. */
static bool is_new_register(const struct riscv_form *form, unsigned index, int64_t value,
                            uint32_t *seen) {
  enum riscv_type type = riscv_operand_of(form, index)->type;
  uint32_t bit = type == RISCV_TYPE_X || type == RISCV_TYPE_BASE ? 1U << value : 0;
  bool is_new = !(*seen & bit);
  *seen |= bit;
  return is_new || !(form->flags & RISCV_RULE_DISTINCT);
}

static int32_t room_for_list(const struct riscv_processor *processor, unsigned list) {
  uint64_t size = (uint64_t)(riscv_saved_count(list) + 1) * (processor->is_32 ? 4 : 8);
  return (int32_t)align_up(size, STACK_ALIGNMENT);
}

/* Version 0.7 has the grouping in bits 1:0, the element's width in 4:2 and the divider in 6:5. */
static bool decode_thead_vtype(int32_t *value) {
  int32_t field = *value;
  *value = RISCV_VTYPE_HAS_DIVIDER | (field & 0x60) << 3 | (field & 0x0c) << 1 | (field & 0x03);
  return !(field & ~0x6f);
}

static bool encode_thead_vtype(struct riscv_argument *argument) {
  int64_t type = argument->value;
  argument->value = (type & 0x300) >> 3 | (type & 0x18) >> 1 | (type & 0x03);
  return argument->type == RISCV_TYPE_VTYPE && !(type & ~(RISCV_VTYPE_HAS_DIVIDER | 0x31b));
}

bool riscv_decode_by_rules(const struct riscv_form *form, const struct riscv_processor *processor,
                           int32_t *values) {
  uint32_t seen = 0;
  for (unsigned i = 0; i < form->operand_count; i++) {
    if (form->flags & RISCV_RULE_SAVED)
      values[i] = (int32_t)riscv_saved_register((unsigned)values[i]);
    if (!is_new_register(form, i, values[i], &seen))
      return false;
  }
  if (form->flags & (RISCV_RULE_PUSH | RISCV_RULE_POP)) {
    int32_t size = room_for_list(processor, (unsigned)values[LIST]) + values[ADJUSTMENT];
    values[ADJUSTMENT] = form->flags & RISCV_RULE_PUSH ? -size : size;
  }
  return !(form->flags & RISCV_RULE_THEAD_VTYPE) || decode_thead_vtype(&values[VECTOR_TYPE]);
}

static bool encode_saved_register(struct riscv_argument *argument) {
  for (unsigned index = 0; index < MOVABLE_SAVED_REGISTERS; index++) {
    if (argument->value == riscv_saved_register(index)) {
      argument->value = index;
      return true;
    }
  }
  return false;
}

static bool encode_adjustment(const struct riscv_form *form,
                              const struct riscv_processor *processor,
                              struct riscv_argument *arguments) {
  unsigned list = (unsigned)arguments[LIST].value;
  uint64_t size = (uint64_t)arguments[ADJUSTMENT].value;
  size = form->flags & RISCV_RULE_PUSH ? 0 - size : size;
  arguments[ADJUSTMENT].value = (int64_t)(size - (uint64_t)room_for_list(processor, list));
  return !processor->is_embedded || riscv_saved_count(list) <= EMBEDDED_SAVED_REGISTERS;
}

bool riscv_encode_by_rules(const struct riscv_form *form, const struct riscv_processor *processor,
                           struct riscv_argument *arguments) {
  uint32_t seen = 0;
  for (unsigned i = 0; i < form->operand_count; i++)
    if (!is_new_register(form, i, arguments[i].value, &seen) ||
        (form->flags & RISCV_RULE_SAVED && !encode_saved_register(&arguments[i])))
      return false;
  if (form->flags & (RISCV_RULE_PUSH | RISCV_RULE_POP))
    return encode_adjustment(form, processor, arguments);
  return !(form->flags & RISCV_RULE_THEAD_VTYPE) || encode_thead_vtype(&arguments[VECTOR_TYPE]);
}
