#include "binutils/windres/search.h"

#include "binutils/windres/options.h"
#include "support/input_search.h"

#include <dirent.h>
#include <limits.h>
#include <strings.h>

static bool is_file(const char *path) {
  struct stat status;
  return stat_if_present(path, &status) && !S_ISDIR(status.st_mode);
}

/* FOLDER with the entry that is PART in any case, or null. Of several, the lowest is taken, so that
   the folder's order does not matter. */
static const char *with_entry(struct arena *arena, const char *folder, struct string part) {
  struct stat status;
  const char *found = arena_printf(arena, "%s%.*s", folder, STRING_ARGUMENTS(part));
  if (stat_if_present(found, &status))
    return found;
  DIR *entries = opendir(*folder ? folder : ".");
  if (!entries) {
    require_absence(folder);
    return NULL;
  }
  const char *name = found + strlen(folder);
  const char *lowest = NULL;
  for (const struct dirent *entry; (entry = readdir(entries));)
    if (strcasecmp(entry->d_name, name) == 0 && (!lowest || strcmp(entry->d_name, lowest) < 0))
      lowest = arena_copy_string(arena, string_of(entry->d_name));
  closedir(entries);
  return lowest ? arena_printf(arena, "%s%s", folder, lowest) : NULL;
}

static const char *find_loosely(struct arena *arena, const char *folder, const char *name) {
  for (;;) {
    struct string part = {name, strcspn(name, "/\\")};
    const char *path = part.length ? with_entry(arena, folder, part) : folder;
    if (!path || !name[part.length])
      return path && is_file(path) ? path : NULL;
    folder = arena_printf(arena, "%s/", path);
    name += part.length + strspn(name + part.length, "/\\");
  }
}

static const char *folder_at(struct arena *arena, size_t index, struct string first,
                             struct string last) {
  if (index == 0 || index > options.include_folders.count)
    return arena_copy_string(arena, index ? last : first);
  const char *folder = options.include_folders.items[index - 1];
  return *folder ? arena_printf(arena, "%s/", folder) : "";
}

struct found_file find_file(struct arena *arena, struct string name, struct string first,
                            struct string last) {
  if (name.length == 0 || name.length >= PATH_MAX)
    return (struct found_file){0};
  const char *wanted = arena_copy_string(arena, name);
  size_t count = *wanted == '/' ? 1 : options.include_folders.count + 2;
  first = *wanted == '/' ? string_of("") : first;
  for (size_t i = 0; i < count; i++) {
    const char *path = arena_printf(arena, "%s%s", folder_at(arena, i, first, last), wanted);
    if (is_file(path))
      return (struct found_file){path, true};
  }
  for (size_t i = 0; i < count; i++) {
    const char *path = find_loosely(arena, folder_at(arena, i, first, last), wanted);
    if (path)
      return (struct found_file){path, false};
  }
  return (struct found_file){0};
}
