#include "binutils/edit/name_set.h"

#include <fnmatch.h>

void name_set_add(struct name_set *set, const char *name) {
  bool is_pattern = *name == '!' || strpbrk(name, "*?[\\");
  name_map_insert(&set->names, string_of(name))->number = is_pattern;
  if (is_pattern)
    VECTOR_PUSH(&set->patterns, name);
}

bool name_set_search(const struct name_set *set, const char *name, bool uses_patterns) {
  const struct name_entry *entry = name_map_find(&set->names, string_of(name));
  if (!uses_patterns)
    return entry != NULL;
  bool found = entry && !entry->number;
  for (size_t i = 0; i < set->patterns.count; i++) {
    const char *pattern = set->patterns.items[i];
    if (*pattern != '!')
      found = found || fnmatch(pattern, name, 0) == 0;
    else if (fnmatch(pattern + 1, name, 0) == 0)
      return false;
  }
  return found;
}
