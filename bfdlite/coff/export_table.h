/* Building the export table of a DLL: the contents of its .edata section. */
#ifndef BINLITE_BFDLITE_COFF_EXPORT_TABLE_H
#define BINLITE_BFDLITE_COFF_EXPORT_TABLE_H

#include "bfdlite/coff/def.h"

struct export_table {
  uint8_t *bytes;
  size_t size;
  /* For each export, the offset of the 32 bits that take its address. Zero for a forwarder,
     and for an export that shares the ordinal of an earlier one. */
  uint32_t *address_fields;
  /* The offsets of the 32-bit fields that hold an offset in the table: add the table's address. */
  uint32_t *own_fields;
  size_t own_field_count;
};

/* EXPORTS have been through def_number_exports. The result is in ARENA. */
struct export_table export_table_build(const char *library, const struct def_export_list *exports,
                                       struct arena *arena);

#endif
