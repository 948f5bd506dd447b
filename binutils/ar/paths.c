#include "binutils/ar/paths.h"

#include "support/format.h"
#include "support/input_search.h"

#include <limits.h>
#include <stdlib.h>

static bool resolve(const char *path, char resolved[PATH_MAX]) {
  if (realpath(path, resolved))
    return true;
  require_absence(path);
  return false;
}

const char *resolved_path(const char *path, struct arena *arena) {
  char resolved[PATH_MAX];
  if (resolve(path, resolved))
    return arena_copy_string(arena, string_of(resolved));
  if (!resolve(arena_printf(arena, "%.*s.", STRING_ARGUMENTS(path_folder(path))), resolved))
    return path;
  return arena_printf(arena, "%s/%s", resolved[1] ? resolved : "", path_base_name(path));
}

const char *path_seen_from(const char *base, const char *path, struct arena *arena) {
  static const char up[] = "../";
  if (*path == '/')
    return path;
  path = resolved_path(path, arena);
  size_t shared = 0;
  for (size_t i = 0; base[i] && base[i] == path[i]; i++)
    if (base[i] == '/')
      shared = i + 1;
  size_t levels = 0;
  for (const char *rest = base + shared; *rest; rest++)
    levels += *rest == '/';

  char *way = arena_allocate(arena, levels * strlen(up) + strlen(path + shared) + 1);
  char *end = way;
  for (size_t i = 0; i < levels; i++)
    end = format_text(end, up);
  format_text(end, path + shared);
  return way;
}
