/* The immediates that are more than a scaled number. Each has a function for either direction.
   Both fail on what the operand cannot stand for. */
#ifndef BINLITE_OPCODES_AARCH64_IMMEDIATES_H
#define BINLITE_OPCODES_AARCH64_IMMEDIATES_H

#include "opcodes/aarch64/form.h"

bool aarch64_expand_immediate(const struct aarch64_operand *operand, uint32_t field,
                              int64_t *value);

/* FIELD starts as what earlier operands have put there. */
bool aarch64_compress_immediate(const struct aarch64_operand *operand, int64_t value,
                                uint32_t *field);

#endif
