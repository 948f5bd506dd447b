/* What the symbol table says of a place: the function symbol before it, and that symbol's file. */
#ifndef BINLITE_BFDLITE_DWARF_SYMBOL_INDEX_H
#define BINLITE_BFDLITE_DWARF_SYMBOL_INDEX_H

#include "bfdlite/object/object.h"
#include "support/vector.h"

struct code_symbol {
  const char *name;
  const char *file; /* Null if it is not known. */
  uint64_t offset, size;
  uint32_t section;
};

struct symbol_index VECTOR(struct code_symbol);

/* With USES_DYNAMIC, the dynamic symbols serve if there are no others. */
void symbol_index_build(struct symbol_index *index, struct object *object, bool uses_dynamic);

/* The last symbol that starts at or before OFFSET in SECTION, or null. */
const struct code_symbol *symbol_index_find(const struct symbol_index *index,
                                            const struct object_section *section, uint64_t offset);

#endif
