/* Reads the rows of the RISC-V table into forms. */
#ifndef BINLITE_OPCODES_RISCV_GENERATOR_FORMS_H
#define BINLITE_OPCODES_RISCV_GENERATOR_FORMS_H

#include "opcodes/generator/table.h"
#include "opcodes/riscv/form.h"

enum { MAX_FORMS = 4096 };

/* The first stands for none. */
extern struct riscv_form forms[MAX_FORMS];
extern size_t form_count;

void forms_add_row(const struct table_row *row);

#endif
