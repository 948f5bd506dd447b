/* What the neutral view keeps about a COFF file. */
#ifndef BINLITE_BFDLITE_OBJECT_COFF_VIEW_H
#define BINLITE_BFDLITE_OBJECT_COFF_VIEW_H

#include "bfdlite/coff/file.h"
#include "bfdlite/object/object.h"

/* The symbol that names a COMDAT section. */
struct coff_comdat {
  struct string name; /* Null data if there is none. */
  uint32_t symbol_index;
};

struct coff_view {
  struct coff_file file;
  struct coff_comdat *comdats; /* One for each section in the file. */
  /* For each record of the symbol table, its symbol, or null for an auxiliary one. */
  const struct object_symbol **by_native_index;
};

static inline struct coff_view *coff_view_of(const struct object *object) {
  return object->format_data;
}

void coff_view_sections(struct object *object);

/* The symbol at INDEX as the view has it. One of COFF_CLASS_SECTION, by which an import library
   refers to a section by name, becomes a plain static symbol in that section. */
struct coff_symbol coff_view_symbol(const struct object *object, uint32_t index);

/* Sets the object's target, and what follows from it. */
void coff_view_target(struct object *object, const struct target *target);

#endif
