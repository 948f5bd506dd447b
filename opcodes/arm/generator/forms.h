/* Unfolds the rows of the table into forms, and files those under their mnemonics. */
#ifndef BINLITE_OPCODES_ARM_GENERATOR_FORMS_H
#define BINLITE_OPCODES_ARM_GENERATOR_FORMS_H

#include "opcodes/arm/form.h"
#include "opcodes/generator/table.h"

enum { MAX_FORMS = 1 << 14 };

/* Each takes a row: "section SET FEATURES FLAG...", "synonym OLD=NEW...", or an instruction. */
void forms_start_section(const struct table_row *row);
void forms_add_synonyms(const struct table_row *row);
void forms_add_row(const struct table_row *row);

const struct arm_form *forms_all(size_t *count);

/* Prints arm_forms, arm_form_order, arm_stems and arm_stem_index. */
void forms_print(void);

#endif
