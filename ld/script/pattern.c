#include "ld/script/pattern.h"

#include <fnmatch.h>

#define WILDCARDS "*?[\\"

struct pattern literal_pattern(const char *text) {
  return (struct pattern){text, strlen(text), PATTERN_EXACT};
}

struct pattern compile_pattern(const char *text) {
  struct pattern pattern = {text, strcspn(text, WILDCARDS), PATTERN_GENERAL};
  const char *rest = text + pattern.prefix_length;
  if (!rest[0])
    pattern.shape = PATTERN_EXACT;
  else if (rest[0] == '*' && !rest[1])
    pattern.shape = PATTERN_PREFIX;
  else if (rest[0] == '*' && !strpbrk(rest + 1, WILDCARDS))
    pattern.shape = PATTERN_ONE_STAR;
  return pattern;
}

bool pattern_matches(const struct pattern *pattern, const char *name) {
  size_t skipped = pattern->prefix_length;
  if (strncmp(pattern->text, name, skipped) != 0)
    return false;
  switch (pattern->shape) {
  case PATTERN_EXACT:
    return !name[skipped];
  case PATTERN_PREFIX:
    return true;
  case PATTERN_ONE_STAR:
    return ends_with(name + skipped, pattern->text + skipped + 1);
  default:
    return fnmatch(pattern->text + skipped, name + skipped, 0) == 0;
  }
}
