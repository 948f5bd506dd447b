/* Unfolds each row into its forms: one for each scheme and size. */
#ifndef BINLITE_OPCODES_X86_GENERATOR_FORMS_H
#define BINLITE_OPCODES_X86_GENERATOR_FORMS_H

#include "opcodes/x86/generator/row.h"

/* A form, with what only the generator needs to know of it. */
struct draft {
  struct x86_form form;
  struct row row; /* Its strings are valid only while the row is being read. */
  char size;      /* Its letter in the sizes column. */
  bool has_other_sizes;
  uint16_t wrong_w_name; /* What it is called when EVEX.W is wrong; zero if it is then "(bad)". */
  bool fills_vector;     /* A source in memory has the size of the whole vector. */
  bool row_lacks_q;      /* Its row has no 64-bit size. */
};

extern struct draft drafts[];
extern size_t draft_count;

void forms_add_row(const struct table_row *fields);

/* Call this after the last row. */
void forms_finish(void);

/* The operand in that place, or null. */
const struct x86_operand_type *form_operand_in(const struct x86_form *form, enum x86_place place);

void forms_print(void);

#endif
