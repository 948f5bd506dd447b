/* Finding a loader's default folders and its release among its strings. */
#include "binutils/ldd/rules.h"

#include <stdlib.h>

/* Releases of glibc 2. */
enum { FIRST_WITH_LEVELS = 33, FIRST_WITHOUT_CAPABILITIES = 37 };

static const char *find_bytes(struct span loader, const char *bytes, size_t size) {
  return loader.size ? memmem(loader.data, loader.size, bytes, size) : NULL;
}

/* The N of glibc 2.N. Older loaders do not say, and one that is missing is taken to be new. */
static unsigned release_of(struct span loader) {
  static const char banner[] = "release version 2.";
  const char *found = find_bytes(loader, banner, strlen(banner));
  const char *number =
      found ? span_string(loader, (size_t)(found - (const char *)loader.data)) : NULL;
  if (number)
    return (unsigned)strtoul(number + strlen(banner), NULL, 10);
  return loader.size ? FIRST_WITH_LEVELS - 1 : FIRST_WITHOUT_CAPABILITIES;
}

static bool is_folder(const char *text) { return text && *text == '/' && ends_with(text, "/"); }

/* The loader has them as one run of strings, such as "/lib64/" and "/usr/lib64/". A system whose
   /lib is a link may have only the second. */
static struct string_list stored_folders(struct span loader) {
  static const char pair[] = "/\0/usr/lib";
  static const char alone[] = "\0/usr/lib/";
  struct string_list folders = {0};
  const char *start = (const char *)loader.data;
  const char *at = find_bytes(loader, pair, sizeof pair - 1);
  if (at) {
    while (at > start && memcmp(at, "/lib", strlen("/lib")) != 0)
      at--;
  } else if ((at = find_bytes(loader, alone, sizeof alone))) {
    at++;
  }
  for (const char *folder; at && is_folder(folder = span_string(loader, (size_t)(at - start)));
       at += strlen(folder) + 1)
    VECTOR_PUSH(&folders, folder);
  return folders;
}

/* Debian's folders, and then those of the systems that have no multiarch. */
static struct string_list usual_folders(const struct platform *platform, struct arena *arena) {
  struct string_list folders = {0};
  const char *names[] = {arena_printf(arena, "lib/%s", platform->multiarch),
                         platform->is_64 ? "lib64" : "lib32", "lib"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    VECTOR_PUSH(&folders, arena_printf(arena, "/%s/", names[i]));
    VECTOR_PUSH(&folders, arena_printf(arena, "/usr/%s/", names[i]));
  }
  return folders;
}

/* "lib64" for "/usr/lib64/". */
static const char *library_folder(const char *first_folder, struct arena *arena) {
  const char *start = first_folder + (starts_with(first_folder, "/usr/lib") ? strlen("/usr/") : 1);
  return arena_copy_string(arena, (struct string){start, strlen(start) - (*start != '\0')});
}

/* Every choice among NAMES, each in their order. Those with the earlier names come first. */
static void add_combinations(struct string_list *subfolders, struct string_list names,
                             struct arena *arena) {
  for (unsigned chosen = (1U << names.count) - 1; chosen; chosen--) {
    const char *path = "";
    for (size_t i = 0; i < names.count; i++)
      if (chosen >> (names.count - 1 - i) & 1)
        path = arena_printf(arena, "%s%s/", path, names.items[i]);
    VECTOR_PUSH(subfolders, path);
  }
}

static void add_capabilities(struct loader_rules *rules, const struct platform *platform,
                             bool is_native, struct arena *arena) {
  struct string_list names = {0};
  VECTOR_PUSH(&names, "tls");
  if (*rules->platform_name)
    VECTOR_PUSH(&names, rules->platform_name);
  if (is_native)
    add_hardware_names(&names, platform, HARDWARE_CAPABILITY);
  add_combinations(&rules->subfolders, names, arena);
  VECTOR_RELEASE(&names);
}

static void add_levels(struct loader_rules *rules, const struct platform *platform,
                       struct arena *arena) {
  struct string_list names = {0};
  add_hardware_names(&names, platform, HARDWARE_LEVEL);
  for (size_t i = 0; i < names.count; i++)
    VECTOR_PUSH(&rules->subfolders, arena_printf(arena, "glibc-hwcaps/%s/", names.items[i]));
  VECTOR_RELEASE(&names);
}

static const char *platform_name(const struct platform *platform, bool is_native) {
  struct string_list names = {0};
  if (is_native)
    add_hardware_names(&names, platform, HARDWARE_PLATFORM);
  const char *name = names.count ? names.items[0] : platform->name;
  VECTOR_RELEASE(&names);
  return name;
}

struct loader_rules read_glibc_rules(struct span loader, const struct platform *platform,
                                     bool is_native, struct arena *arena) {
  struct loader_rules rules = {.platform_name = platform_name(platform, is_native),
                               .default_folders = stored_folders(loader)};
  if (!rules.default_folders.count)
    rules.default_folders = usual_folders(platform, arena);
  rules.library_folder = library_folder(rules.default_folders.items[0], arena);
  unsigned release = release_of(loader);
  if (release >= FIRST_WITH_LEVELS && is_native)
    add_levels(&rules, platform, arena);
  if (release < FIRST_WITHOUT_CAPABILITIES)
    add_capabilities(&rules, platform, is_native, arena);
  VECTOR_PUSH(&rules.subfolders, "");
  return rules;
}

struct loader_rules read_musl_rules(struct span path_file, struct arena *arena) {
  struct loader_rules rules = {.platform_name = "$PLATFORM", .library_folder = "$LIB"};
  struct string lines = path_file.size
                            ? (struct string){(const char *)path_file.data, path_file.size}
                            : string_of("/lib:/usr/local/lib:/usr/lib");
  for (struct string line; string_next_field(&lines, '\n', &line);)
    for (struct string folder; string_next_field(&line, ':', &folder);)
      if (folder.length)
        VECTOR_PUSH(&rules.default_folders, arena_printf(arena, "%.*s/", STRING_ARGUMENTS(folder)));
  VECTOR_PUSH(&rules.subfolders, "");
  return rules;
}

void release_loader_rules(struct loader_rules *rules) {
  VECTOR_RELEASE(&rules->default_folders);
  VECTOR_RELEASE(&rules->subfolders);
}
