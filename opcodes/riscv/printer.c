/* From an instruction record to text. */
#include "opcodes/riscv/disassembly.h"
#include "support/format.h"

static uint16_t name_of(enum riscv_type type, uint32_t value, unsigned version) {
  for (const struct riscv_word *word = riscv_words + 1; word < riscv_words + riscv_word_count;
       word++)
    if (word->value == value && word->type == type && word->first_version <= version &&
        version <= word->last_version)
      return word->name;
  return 0;
}

static char *format_prefixed_hex(char *to, uint32_t value) {
  return format_hex(format_text(to, "0x"), value);
}

static ALWAYS_INLINE char *print_register(char *to, const struct riscv_dialect *dialect,
                                          enum riscv_type type, int32_t number) {
  if (LIKELY(!dialect->is_numeric))
    return format_pooled_name(to, riscv_name_pool, riscv_register_names[type - 1][number]);
  *to++ = "xfv"[type - RISCV_TYPE_X];
  return format_decimal(to, (uint64_t)number);
}

/* By its parts, or as a number if any of them has no name. */
static char *print_vector_type(char *start, uint32_t value) {
  static const uint8_t parts[] = {0x38, 0x07, 0x40, 0x80};
  char *to = start;
  for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
    uint16_t name = name_of(RISCV_TYPE_VTYPE, i << RISCV_VTYPE_PART_SHIFT | (value & parts[i]),
                            RISCV_LATEST_PRIVILEGES);
    if (!name || value > UINT8_MAX)
      return format_decimal(start, value);
    to = format_text(format_pooled_name(to, riscv_name_pool, name), ",");
  }
  return to - 1;
}

static char *print_word(char *to, const struct riscv_dialect *dialect, enum riscv_type type,
                        uint32_t value) {
  if (type == RISCV_TYPE_VTYPE)
    return print_vector_type(to, value);
  uint16_t name = name_of(type, value, dialect->privileges);
  if (name)
    return format_pooled_name(to, riscv_name_pool, name);
  return type == RISCV_TYPE_CSR ? format_prefixed_hex(to, value) : format_text(to, "unknown");
}

static ALWAYS_INLINE char *print_number(char *to, const struct riscv_operand *operand,
                                        int32_t value) {
  if (operand->flags & RISCV_IS_HEX)
    return format_prefixed_hex(to, (uint32_t)value & (uint32_t)low_bits(RISCV_UPPER_BITS));
  return operand->flags & RISCV_IS_HIDDEN ? to : format_signed(to, value);
}

char *riscv_print(const struct riscv_instruction *instruction, const struct riscv_dialect *dialect,
                  char *to) {
  const struct riscv_form *form = instruction->form;
  to = format_pooled_name(to, riscv_name_pool, form->name);
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct riscv_operand *operand = riscv_operand_of(form, i);
    enum riscv_type type = riscv_type_of(operand, dialect->features);
    int32_t value = instruction->values[i];
    if (type == RISCV_TYPE_BASE) {
      to = format_text(print_register(format_text(to, "("), dialect, RISCV_TYPE_X, value), ")");
      continue;
    }
    if (operand->flags & RISCV_IS_OPTIONAL && value == operand->default_value)
      break;
    *to++ = i ? ',' : '\t';
    if (type > RISCV_TYPE_BASE)
      to = print_word(to, dialect, type, (uint32_t)value);
    else if (type != RISCV_TYPE_NUMBER)
      to = print_register(to, dialect, type, value);
    else if (operand->role < RISCV_ROLE_BRANCH)
      to = print_number(to, operand, value);
  }
  return to;
}
