#include "binutils/edit/name_set.h"

void name_set_add(struct name_set *set, const char *name) {
  bool is_pattern = *name == '!' || strpbrk(name, "*?[\\");
  struct name_entry *entry = name_map_insert(&set->names, string_of(name));
  set->is_given = true;
  if (is_pattern && !entry->number)
    pattern_index_add(*name == '!' ? &set->exclusions : &set->patterns, name + (*name == '!'));
  entry->number = is_pattern;
}

static void note_match(void *context, size_t number) {
  (void)number;
  *(bool *)context = true;
}

static bool matches_any(const struct pattern_index *patterns, const char *name) {
  bool matches = false;
  pattern_index_search(patterns, name, note_match, &matches);
  return matches;
}

bool name_set_search(const struct name_set *set, const char *name, bool uses_patterns) {
  const struct name_entry *entry = name_map_find(&set->names, string_of(name));
  if (!uses_patterns)
    return entry != NULL;
  return ((entry && !entry->number) || matches_any(&set->patterns, name)) &&
         !matches_any(&set->exclusions, name);
}
