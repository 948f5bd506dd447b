/* The operands of the table. Equal ones are stored once. */
#ifndef BINLITE_OPCODES_AARCH64_GENERATOR_OPERAND_H
#define BINLITE_OPCODES_AARCH64_GENERATOR_OPERAND_H

#include "opcodes/aarch64/generator/pattern.h"

struct aarch64_operand operand_read(const char *text, const struct pattern *pattern,
                                    struct variant variant);

/* The bits of an instruction that OPERAND stands for. */
uint32_t operand_mask(const struct aarch64_operand *operand);

uint16_t operand_intern(const struct aarch64_operand *operand);
const struct aarch64_operand *operand_at(uint16_t number);
void operands_print(void);

#endif
