/* The names of DWARF's constants, as the dumps spell them. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_NAMES_H
#define BINLITE_BINUTILS_DWARF_DUMP_NAMES_H

#include "support/writer.h"

/* These give null for a number that has no name. */
const char *attribute_name(uint64_t attribute);
const char *form_name(uint64_t form);
const char *operation_name(uint64_t operation);

/* These describe a number that has no name, and pad to WIDTH. */
void write_tag_name(struct writer *out, uint64_t tag, size_t width);
void write_attribute_name(struct writer *out, uint64_t attribute, size_t width);
void write_form_name(struct writer *out, uint64_t form);

/* "(data1)", after DELIMITER. */
void write_short_form_name(struct writer *out, uint64_t form, char delimiter);

#endif
