/* Reads the operands of the RISC-V table and the keywords that they can be, and prints them as C.
 */
#ifndef BINLITE_OPCODES_RISCV_GENERATOR_OPERANDS_H
#define BINLITE_OPCODES_RISCV_GENERATOR_OPERANDS_H

#include "opcodes/generator/table.h"
#include "opcodes/riscv/form.h"

void operands_add_row(const struct table_row *row);
void keywords_add_row(const struct table_row *row);

/* The index of the operand with this NAME. */
uint8_t operand_named(struct string name);
const struct riscv_operand *operand_at(uint8_t index);

/* The index of NAME among CHOICES, which end with null. */
uint8_t choice_named(const char *name, const char *const *choices);

/* The index of REQUIREMENT, which fits a byte. */
uint8_t intern_requirement(const struct feature_requirement *requirement);

void operands_print(void);
void keywords_print(void);

#endif
