/* The names that an option selects, given one by one or as patterns. */
#ifndef BINLITE_BINUTILS_EDIT_NAME_SET_H
#define BINLITE_BINUTILS_EDIT_NAME_SET_H

#include "support/pattern_index.h"

/* A zeroed set is ready, and stands for an option that was not given. */
struct name_set {
  bool is_given; /* Even if it has no names. */
  struct name_map names;
  struct pattern_index patterns, exclusions; /* Those of the names that mean more as patterns. */
};

/* NAME is not copied. */
void name_set_add(struct name_set *set, const char *name);

bool name_set_search(const struct name_set *set, const char *name, bool uses_patterns);

/* With USES_PATTERNS, entries are the shell's patterns, and one that starts with '!' keeps out
   whatever it matches. */
static inline bool name_set_has(const struct name_set *set, const char *name, bool uses_patterns) {
  return set->is_given && name_set_search(set, name, uses_patterns);
}

#endif
