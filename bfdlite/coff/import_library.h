/* Writing an import library in its long form: an archive with an object for each export, between a
   head with the import descriptor and a tail that ends the tables and holds the DLL's name. */
#ifndef BINLITE_BFDLITE_COFF_IMPORT_LIBRARY_H
#define BINLITE_BFDLITE_COFF_IMPORT_LIBRARY_H

#include "bfdlite/coff/def.h"
#include "bfdlite/image/pieces.h"

struct import_library {
  const char *path;    /* Of the archive. Its last part goes into the head's symbol. */
  const char *library; /* The DLL's file name. */
  const struct def_export_list *exports; /* They have been through def_number_exports. */
  const char *alias_prefix; /* Each symbol is also defined with this before it. May be null. */
  bool is_delayed;          /* The DLL is loaded at the first call. */
  /* Data also gets "__nm_NAME", by which GNU ld imports it for a program that does not say so. */
  bool names_data;
};

/* Appends the archive, for x86-64, to PIECES, which starts empty. Its bytes are in ARENA. */
bool import_library_write(const struct import_library *library, struct arena *arena,
                          struct piece_list *pieces, struct error *error);

#endif
