/* From an instruction record to text. */
#include "opcodes/riscv/disassembly.h"
#include "support/format.h"

const char riscv_float_constants[RISCV_FLOAT_CONSTANTS][10] = {
    "-0x1p+0", "min",      "0x1p-16",  "0x1p-15",  "0x1p-8",  "0x1p-7",   "0x1p-4",   "0x1p-3",
    "0x1p-2",  "0x1.4p-2", "0x1.8p-2", "0x1.cp-2", "0x1p-1",  "0x1.4p-1", "0x1.8p-1", "0x1.cp-1",
    "0x1p+0",  "0x1.4p+0", "0x1.8p+0", "0x1.cp+0", "0x1p+1",  "0x1.4p+1", "0x1.8p+1", "0x1p+2",
    "0x1p+3",  "0x1p+4",   "0x1p+7",   "0x1p+8",   "0x1p+15", "0x1p+16",  "inf",      "nan"};

static const struct riscv_keyword *sorted_keyword(size_t position) {
  return &riscv_keywords[riscv_keywords_by_value[position]];
}

/* The first name that the processor has for VALUE, or else the first of all, or zero. */
static uint16_t name_of(const struct riscv_processor *processor, enum riscv_type type,
                        uint32_t value, unsigned version) {
  size_t at = 0;
  for (size_t end = riscv_keyword_count; at < end;) {
    const struct riscv_keyword *keyword = sorted_keyword((at + end) / 2);
    if (keyword->type < type || (keyword->type == type && keyword->value < value))
      at = (at + end) / 2 + 1;
    else
      end = (at + end) / 2;
  }
  uint16_t first = 0;
  for (; at < riscv_keyword_count && sorted_keyword(at)->type == type &&
         sorted_keyword(at)->value == value;
       at++) {
    const struct riscv_keyword *keyword = sorted_keyword(at);
    if (version < keyword->first_version || version > keyword->last_version)
      continue;
    if (processor->meets[keyword->requirement])
      return keyword->name;
    first = first ? first : keyword->name;
  }
  return first;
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
static char *print_vector_type(char *start, const struct riscv_processor *processor,
                               uint32_t value) {
  static const uint16_t usual_parts[] = {0x38, 0x07, 0x40, 0x80, 0};
  static const uint16_t thead_parts[] = {0x38, 0x07, 0, 0, RISCV_VTYPE_HAS_DIVIDER | 0x300};
  const uint16_t *parts = value & RISCV_VTYPE_HAS_DIVIDER ? thead_parts : usual_parts;
  if (parts == usual_parts && value > UINT8_MAX)
    return format_decimal(start, value);
  char *to = start;
  for (uint32_t i = 0; i < COUNT_OF(usual_parts); i++) {
    if (!parts[i])
      continue;
    uint16_t name =
        name_of(processor, RISCV_TYPE_VTYPE, i << RISCV_VTYPE_PART_SHIFT | (value & parts[i]),
                RISCV_LATEST_PRIV_SPEC);
    if (!name)
      return format_decimal(start, value);
    to = format_text(format_pooled_name(to, riscv_name_pool, name), ",");
  }
  return to - 1;
}

/* The saved registers from sFIRST up to, but without, sEND. */
static char *print_saved_range(char *to, const struct riscv_dialect *dialect, unsigned first,
                               unsigned end) {
  if (first < end)
    to = print_register(format_text(to, ","), dialect, RISCV_TYPE_X,
                        (int32_t)riscv_saved_register(first));
  if (first + 1 < end)
    to = print_register(format_text(to, "-"), dialect, RISCV_TYPE_X,
                        (int32_t)riscv_saved_register(end - 1));
  return to;
}

/* By number, the saved registers are two ranges. */
static char *print_list(char *to, const struct riscv_dialect *dialect, uint32_t list) {
  unsigned count = riscv_saved_count(list);
  unsigned split = dialect->is_numeric && count > 2 ? 2 : count;
  to = print_register(format_text(to, "{"), dialect, RISCV_TYPE_X, RISCV_RA);
  to = print_saved_range(print_saved_range(to, dialect, 0, split), dialect, split, count);
  return format_text(to, "}");
}

static char *print_keyword(char *to, const struct riscv_dialect *dialect,
                           const struct riscv_processor *processor, enum riscv_type type,
                           uint32_t value) {
  if (type == RISCV_TYPE_VTYPE)
    return print_vector_type(to, processor, value);
  if (type == RISCV_TYPE_LIST)
    return print_list(to, dialect, value);
  if (type == RISCV_TYPE_FLOAT)
    return format_text(to, riscv_float_constants[value]);
  uint16_t name = name_of(processor, type, value, dialect->priv_spec);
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
    enum riscv_type type = riscv_type_of(operand, instruction->processor);
    int32_t value = instruction->values[i];
    if (type == RISCV_TYPE_BASE) {
      to = format_text(print_register(format_text(to, "("), dialect, RISCV_TYPE_X, value), ")");
      continue;
    }
    if (operand->flags & RISCV_IS_OPTIONAL && value == operand->default_value)
      break;
    *to++ = i ? ',' : '\t';
    if (type > RISCV_TYPE_BASE)
      to = print_keyword(to, dialect, instruction->processor, type, (uint32_t)value);
    else if (type != RISCV_TYPE_NUMBER)
      to = print_register(to, dialect, type, value);
    else if (operand->role < RISCV_ROLE_BRANCH)
      to = print_number(to, operand, value);
  }
  return to;
}
