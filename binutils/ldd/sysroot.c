#include "binutils/ldd/sysroot.h"

#include "support/input_file.h"

#include <limits.h>
#include <unistd.h>

/* As in Linux. A longer chain is taken for a circle, and leads nowhere. */
enum { MOST_LINKS = 40 };

const char *path_in_sysroot(const char *root, const char *path, struct arena *arena) {
  return *root && *path == '/' ? arena_printf(arena, "%s%s", root, path) : path;
}

const char *follow_links_in_sysroot(const char *root, const char *path, struct arena *arena) {
  size_t root_length = strlen(root);
  if (!root_length || !starts_with(path, root) || path[root_length] != '/')
    return path;

  const char *reached = root;
  struct string rest = string_of(path + root_length);
  unsigned links = 0;
  for (struct string part; string_next_field(&rest, '/', &part);) {
    if (part.length == 0 || string_is(part, "."))
      continue;
    if (string_is(part, "..")) {
      if (strlen(reached) > root_length)
        reached = arena_copy_string(arena, string_between(reached, strrchr(reached, '/')));
      continue;
    }
    const char *next = arena_printf(arena, "%s/%.*s", reached, STRING_ARGUMENTS(part));
    char link[PATH_MAX];
    ssize_t length = readlink(next, link, sizeof link);
    links += length > 0;
    if (links > MOST_LINKS || strlen(next) >= PATH_MAX)
      return "";
    if (length <= 0) {
      reached = next;
      continue;
    }
    rest = string_of(arena_printf(arena, "%.*s/%.*s", (int)length, link, STRING_ARGUMENTS(rest)));
    if (link[0] == '/')
      reached = root;
  }
  return reached;
}

struct span read_system_file(const char *root, const char *path, struct arena *arena) {
  struct input_file file;
  path = follow_links_in_sysroot(root, path_in_sysroot(root, path, arena), arena);
  return input_open(&file, path, NULL) ? file.bytes : (struct span){(const uint8_t *)"", 0};
}
