/* The line of one attribute in the dump of a unit: its value, and what that value means. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_ATTRIBUTES_H
#define BINLITE_BINUTILS_DWARF_DUMP_ATTRIBUTES_H

#include "binutils/dwarf_dump/expressions.h"
#include "binutils/dwarf_dump/units.h"

struct unit_printer {
  struct writer *out;
  const struct dump_section *section;
  const struct unit_list *units; /* All those of the section. */
  const struct dwarf_unit *unit;
  struct expression_context expressions;
  struct dwarf_value latest_type; /* It tells whether a variant's discriminants are signed. */
};

/* Writes VALUE as its form has it, after DELIMITER. Line programs have such values too. */
void write_value(const struct unit_printer *printer, struct dwarf_value value, char delimiter);

/* The same, after the name of the form if the dump is wide. */
void write_value_with_form(const struct unit_printer *printer, struct dwarf_value value,
                           char delimiter);

/* Whether write_remark can have anything to say about the attribute. */
bool has_remark(unsigned attribute);
void write_remark(struct unit_printer *printer, unsigned attribute, struct dwarf_value value);

#endif
