/* A unit's functions and inlined calls, and its variables that have addresses, made searchable by
   address. Their names are left in the entries until someone asks. */
#ifndef BINLITE_BFDLITE_DWARF_FUNCTION_INDEX_H
#define BINLITE_BFDLITE_DWARF_FUNCTION_INDEX_H

#include "bfdlite/dwarf/range_index.h"
#include "bfdlite/dwarf/unit.h"

#include <stdatomic.h>

enum function_naming { NOT_YET_NAMED, NAMED_AS_IN_SOURCE, NAMED_AS_SYMBOL };

struct source_function {
  struct source_unit *unit;
  uint64_t entry_offset;
  uint32_t caller_distance; /* How far back in the array its caller is; zero if not inlined. */
  uint32_t call_file, call_line, call_discriminator;
  atomic_uint naming;
  _Atomic(const char *) name;
};

struct source_variable {
  uint64_t address, entry_offset;
};

struct function_index {
  struct source_functions VECTOR(struct source_function) functions;
  struct range_index ranges; /* Items index `functions`. */
  struct source_variables VECTOR(struct source_variable) variables;
};

/* On failure the index has what came before the damage. */
bool function_index_build(struct function_index *index, struct source_unit *owner,
                          const struct dwarf_unit *unit);
void function_index_release(struct function_index *index);

/* The innermost function at ADDRESS, or null. */
struct source_function *function_index_find(const struct function_index *index, uint64_t address);

#endif
