/* From the rows of the table to forms. */
#ifndef BINLITE_OPCODES_AARCH64_GENERATOR_FORMS_H
#define BINLITE_OPCODES_AARCH64_GENERATOR_FORMS_H

#include "opcodes/aarch64/form.h"
#include "opcodes/generator/table.h"

enum { MAX_FORMS = AARCH64_FORM_SLOTS / 2 };

/* In the table's order, after one that stands for none. */
extern struct aarch64_form forms[MAX_FORMS];
extern size_t form_count;

/* The index in aarch64_requirements of what TEXT asks for. */
uint16_t forms_read_requirement(const char *text);

void forms_add_row(const struct table_row *row);

#endif
