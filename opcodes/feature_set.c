#include "opcodes/feature_set.h"

#include <stdio.h>

bool feature_find(const struct feature *features, size_t count, struct string name,
                  unsigned *number) {
  if (!name.length || name.length >= FEATURE_NAME_ROOM)
    return false;
  /* The test of the last letter and the terminator rules out most rows without a call. */
  for (unsigned i = 0; i < count; i++) {
    const char *known = features[i].name;
    if (known[name.length - 1] == name.data[name.length - 1] && !known[name.length] &&
        string_is(name, known)) {
      *number = i;
      return true;
    }
  }
  return false;
}

void feature_set_disable(struct feature_set *set, const struct feature *features, size_t count,
                         unsigned number) {
  feature_set_remove(set, number);
  for (unsigned other = 0; other < count; other++)
    if (feature_set_has(&features[other].closure, number))
      feature_set_remove(set, other);
}

const char *describe_missing_features(char room[MISSING_FEATURES_ROOM],
                                      const struct feature *features, const struct feature_set *set,
                                      const struct feature_requirement *requirement) {
  const uint16_t *terms = requirement->terms;
  const char *joint = "";
  char *end = room;
  *end = '\0';
  for (unsigned first = 0, next = 0; first < requirement->term_count; first = next) {
    bool is_met = false;
    do
      is_met |= feature_set_has(set, terms[next] % FEATURE_ENDS_CLAUSE);
    while (!(terms[next++] & FEATURE_ENDS_CLAUSE));
    if (is_met)
      continue;
    for (unsigned i = first; i < next; i++)
      end += sprintf(end, "%s`%s'", i == first ? joint : " or ",
                     features[terms[i] % FEATURE_ENDS_CLAUSE].name);
    joint = next - first > 1 ? ", and " : " and ";
  }
  return room;
}
