/* The few forms whose operands depend on each other, or are no linear function of their fields.
   enum riscv_form_flag lists their rules. */
#ifndef BINLITE_OPCODES_RISCV_RULES_H
#define BINLITE_OPCODES_RISCV_RULES_H

#include "opcodes/riscv/encoder.h"

/* Turns the VALUES of the form's fields into those of its operands. Fails if they break a rule. */
bool riscv_decode_by_rules(const struct riscv_form *form, const struct riscv_processor *processor,
                           int32_t *values);

/* The reverse, for one argument of the right type for each operand. */
bool riscv_encode_by_rules(const struct riscv_form *form, const struct riscv_processor *processor,
                           struct riscv_argument *arguments);

#endif
