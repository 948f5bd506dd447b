/* The symbol table and the string table, which COFF objects and PE files have alike. */
#ifndef BINLITE_BFDLITE_IMAGE_COFF_TABLES_H
#define BINLITE_BFDLITE_IMAGE_COFF_TABLES_H

#include "bfdlite/coff/encode.h"
#include "bfdlite/image/coff/sections.h"

struct coff_tables {
  const struct image *image;
  enum coff_kind kind;
  struct arena *arena;  /* For the bytes of the file. */
  struct arena scratch; /* For everything else. The writer releases it. */
  struct error *error;

  /* These go by index in the image. */
  uint32_t *section_numbers; /* From 1. Zero for what is left out. */
  uint32_t *symbol_numbers;  /* From 0. COFF_NO_SYMBOL for what is left out. */
  uint32_t *name_offsets;    /* Of the sections and then the symbols. Zero for a short name. */

  uint32_t record_count;
  struct span symbols, strings;
};

/* The writer fills in `section_numbers` and `kind` between these two calls. */
void coff_tables_start(struct coff_tables *tables);
bool coff_tables_make(struct coff_tables *tables);

/* Encodes HEADER with the name of the image's section INDEX. */
void coff_tables_encode_section(const struct coff_tables *tables, uint32_t index,
                                struct coff_section header, uint8_t *at);

#endif
