#include "opcodes/riscv/encoder.h"

#include "opcodes/riscv/rules.h"

enum { EMBEDDED_REGISTERS = 16 };

const struct riscv_form *riscv_find_mnemonic(struct string name) {
  unsigned index =
      name_index_find(riscv_mnemonic_index, RISCV_MNEMONIC_SLOTS, riscv_name_pool, name);
  return index ? &riscv_forms[index] : NULL;
}

const struct riscv_keyword *riscv_find_keyword(struct string name) {
  unsigned index = name_index_find(riscv_keyword_index, RISCV_KEYWORD_SLOTS, riscv_name_pool, name);
  const struct riscv_keyword *keyword = &riscv_keywords[index];
  return index && string_equal(pooled_name(riscv_name_pool, keyword->name), name) ? keyword : NULL;
}

static ALWAYS_INLINE bool has_type(const struct riscv_operand *operand,
                                   const struct riscv_argument *argument,
                                   const struct riscv_processor *processor) {
  enum riscv_type type = riscv_type_of(operand, processor);
  if (type != argument->type)
    return argument->type == RISCV_TYPE_NUMBER &&
           (type == RISCV_TYPE_CSR || type == RISCV_TYPE_VTYPE);
  return LIKELY(!processor->is_embedded) || (type != RISCV_TYPE_X && type != RISCV_TYPE_BASE) ||
         argument->value < EMBEDDED_REGISTERS;
}

static ALWAYS_INLINE bool find_field(const struct riscv_operand *operand, int64_t value,
                                     const struct riscv_processor *processor, uint64_t *field) {
  if (UNLIKELY(operand->flags & (RISCV_IS_UPPER | RISCV_IS_BELOW_XLEN))) {
    if (operand->flags & RISCV_IS_BELOW_XLEN ? processor->is_32 && value >= 32
                                             : !fits_unsigned((uint64_t)value, RISCV_UPPER_BITS))
      return false;
    if (operand->flags & RISCV_IS_UPPER)
      value = sign_extend((uint64_t)value, RISCV_UPPER_BITS);
  }
  /* Adding half of a signed range makes it start at zero, so one mask tests range and alignment. */
  uint64_t half = (uint64_t)(operand->flags & RISCV_IS_SIGNED) << operand->width >> 1;
  uint64_t allowed = (UINT64_C(1) << operand->width) - 1;
  uint64_t offset = (uint64_t)value - operand->bias + (half << operand->scale_bits);
  *field = offset >> operand->scale_bits ^ half;
  return !(offset & ~(allowed << operand->scale_bits)) && !riscv_excludes(operand, *field);
}

static ALWAYS_INLINE bool encode_fields(const struct riscv_form *form,
                                        const struct riscv_argument *arguments, unsigned count,
                                        const struct riscv_processor *processor, uint64_t *result) {
  uint64_t bits = form->bits;
  if (count != form->operand_count) {
    if (count + 1 != form->operand_count ||
        !(riscv_operand_of(form, count)->flags & RISCV_IS_OPTIONAL))
      return false;
    const struct riscv_operand *last = riscv_operand_of(form, count);
    bits |= riscv_scatter(last, last->default_value);
  }
  for (unsigned i = 0; i < count; i++) {
    const struct riscv_operand *operand = riscv_operand_of(form, i);
    const struct riscv_argument *argument = &arguments[i];
    uint64_t field;
    if (!has_type(operand, argument, processor))
      return false;
    if (argument->roles || operand->role >= RISCV_ROLE_TLS_MARKER) {
      if (argument->roles ? !(argument->roles >> operand->role & 1)
                          : operand->role == RISCV_ROLE_TLS_MARKER)
        return false;
      continue;
    }
    /* A compressed form may name its first register again. */
    if (!find_field(operand, argument->value, processor, &field) ||
        (form->operands[i] == form->operands[0] && argument->value != arguments[0].value))
      return false;
    bits |= riscv_scatter(operand, field);
  }
  *result = bits;
  return true;
}

static bool encode_by_rules(const struct riscv_form *form, const struct riscv_argument *arguments,
                            unsigned count, const struct riscv_processor *processor,
                            uint64_t *bits) {
  struct riscv_argument fields[RISCV_MAX_OPERANDS];
  if (count != form->operand_count)
    return false;
  for (unsigned i = 0; i < count; i++) {
    if (!has_type(riscv_operand_of(form, i), &arguments[i], processor))
      return false;
    fields[i] = arguments[i];
  }
  return riscv_encode_by_rules(form, processor, fields) &&
         encode_fields(form, fields, count, processor, bits);
}

static ALWAYS_INLINE bool encode_as(const struct riscv_form *form,
                                    const struct riscv_argument *arguments, unsigned count,
                                    const struct riscv_processor *processor, uint64_t *bits) {
  return UNLIKELY(form->flags & RISCV_RULES)
             ? encode_by_rules(form, arguments, count, processor, bits)
             : encode_fields(form, arguments, count, processor, bits);
}

bool riscv_encode_as(const struct riscv_form *form, const struct riscv_argument *arguments,
                     unsigned count, const struct riscv_processor *processor, uint64_t *bits) {
  return encode_as(form, arguments, count, processor, bits);
}

/* Of the forms that fit, the last has the most usual requirement: compressed ones come first. */
static uint8_t find_unmet_requirement(const struct riscv_form *mnemonic,
                                      const struct riscv_argument *arguments, unsigned count,
                                      const struct riscv_processor *processor) {
  uint8_t requirement = 0;
  uint64_t bits;
  for (const struct riscv_form *form = mnemonic; form != riscv_forms;
       form = &riscv_forms[form->next_namesake])
    if (riscv_encode_as(form, arguments, count, processor, &bits))
      requirement = form->requirement;
  return requirement;
}

bool riscv_encode(const struct riscv_form *mnemonic, const struct riscv_argument *arguments,
                  unsigned count, const struct riscv_processor *processor,
                  struct riscv_encoding *encoding) {
  for (const struct riscv_form *form = mnemonic; form != riscv_forms;
       form = &riscv_forms[form->next_namesake]) {
    if (processor->meets[form->requirement] &&
        encode_as(form, arguments, count, processor, &encoding->bits)) {
      encoding->form = form;
      return true;
    }
  }
  encoding->unmet_requirement = find_unmet_requirement(mnemonic, arguments, count, processor);
  return false;
}
