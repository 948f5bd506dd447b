/* The names that an option selects, given one by one or as patterns. */
#ifndef BINLITE_BINUTILS_EDIT_NAME_SET_H
#define BINLITE_BINUTILS_EDIT_NAME_SET_H

#include "support/name_map.h"
#include "support/vector.h"

/* A zeroed set is empty and ready. */
struct name_set {
  struct name_map names;
  struct string_list patterns; /* Those of the names that mean more as patterns. */
};

/* NAME is not copied. */
void name_set_add(struct name_set *set, const char *name);

static inline bool name_set_is_empty(const struct name_set *set) { return set->names.count == 0; }

bool name_set_search(const struct name_set *set, const char *name, bool uses_patterns);

/* With USES_PATTERNS, entries are the shell's patterns, and one that starts with '!' keeps out
   whatever it matches. */
static inline bool name_set_has(const struct name_set *set, const char *name, bool uses_patterns) {
  return !name_set_is_empty(set) && name_set_search(set, name, uses_patterns);
}

#endif
