/* The words for the values of attributes that are enumerations, such as DW_AT_language. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_MEANINGS_H
#define BINLITE_BINUTILS_DWARF_DUMP_MEANINGS_H

#include "support/writer.h"

/* Null for an attribute that is no enumeration. */
const struct enumeration *enumeration_of(unsigned attribute);

/* A tab, and the meaning of VALUE in parentheses. */
void write_meaning(struct writer *out, const struct enumeration *enumeration, uint64_t value);

/* The name of a value of DW_AT_language. */
void write_language(struct writer *out, uint64_t language);

#endif
