/* A member of a Microsoft import library: a short record that stands for a whole object. */
#ifndef BINLITE_BFDLITE_COFF_IMPORT_H
#define BINLITE_BFDLITE_COFF_IMPORT_H

#include "bfdlite/coff/file.h"

struct coff_import {
  const struct target *target;
  const char *symbol, *library;
  bool is_code;
  struct string exported_name; /* Null data for an import by ordinal. */
  uint16_t ordinal;            /* With a name, only a hint. */
};

bool coff_is_import(struct span bytes);
bool coff_read_import(struct coff_import *import, struct span bytes, struct error *error);

#endif
