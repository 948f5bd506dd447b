#include "support/make_rule.h"

#include "support/format.h"

/* Backslashes are special to make only ahead of a character that it would otherwise act on. */
const char *make_rule_word(struct arena *arena, const char *path) {
  char *word = arena_allocate(arena, 2 * strlen(path) + 1);
  size_t backslashes = 0;
  for (char *to = word; *path; *to++ = *path++) {
    if (*path == '$')
      *to++ = '$';
    else if (strchr(" \t#:", *path))
      to = format_repeated(to, '\\', backslashes + 1);
    backslashes = *path == '\\' ? backslashes + 1 : 0;
  }
  return word;
}
