/* Reads the operands of rows, and the sets of names that they refer to. */
#ifndef BINLITE_OPCODES_ARM_GENERATOR_OPERAND_H
#define BINLITE_OPCODES_ARM_GENERATOR_OPERAND_H

#include "opcodes/arm/generator/pattern.h"
#include "opcodes/generator/table.h"

/* Takes the row "names SET NAME=BITS...". The rows of a set must come together. */
void operands_add_names(const struct table_row *row);

/* The index of the operand that TEXT describes. Equal operands share one. */
uint16_t operands_intern(const struct pattern *pattern, const char *text);

const struct arm_operand *operands_at(uint16_t index);

/* Prints arm_operands and arm_words. */
void operands_print(void);

#endif
