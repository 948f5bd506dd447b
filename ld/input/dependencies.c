/* The libraries that other libraries depend on. The output gets no tie to them, but they decide
   whether a library's reference is undefined, and may use symbols that a program must export. */
#include "ld/input/loader.h"
#include "ld/input/search.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "support/input_search.h"
#include "support/memory.h"

#include <errno.h>
#include <glob.h>

enum { CONFIGURATION_NESTING_LIMIT = 8 };

struct search {
  struct link *link;
  const struct input *needer;
  const char *name;
  struct input *found;
};

static void try_file(struct search *search, const char *path) {
  struct input_file file;
  struct elf_file elf;
  if (search->found || !input_open_if_present(&file, path))
    return;
  if (elf_read_header(&elf, file.bytes, NULL) && elf.header.type == ET_DYN &&
      suits_target(search->link, file.bytes))
    search->found = open_library(search->link, path, search->name, file.bytes);
  else
    input_close(&file);
}

/* FOLDERS are separated by colons, and may be null. ROOT goes before each absolute one. */
static void try_folders(struct search *search, const char *root, const char *folders) {
  static const char *const origins[] = {"$ORIGIN", "${ORIGIN}"};
  struct arena *arena = link_arena(search->link);
  struct string rest = string_of(folders ? folders : "");
  for (struct string folder; !search->found && string_next_field(&rest, ':', &folder);) {
    const char *start = folder.length && folder.data[0] == '/' ? root : "";
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
      if (!string_starts_with(folder, origins[i]))
        continue;
      start = arena_printf(arena, "%.*s.", STRING_ARGUMENTS(path_folder(search->needer->path)));
      folder = string_between(folder.data + strlen(origins[i]), folder.data + folder.length);
    }
    const char *path = arena_printf(arena, "%s%.*s%s%s", start, STRING_ARGUMENTS(folder),
                                    *start || folder.length ? "/" : "", search->name);
    try_file(search, expand_sysroot(search->link, path));
  }
}

static void try_lists(struct search *search, const char *root, const struct string_list *lists) {
  for (size_t i = 0; i < lists->count; i++)
    try_folders(search, root, lists->items[i]);
}

static int note_unread_folder(const char *path, int cause) {
  errno = cause;
  if (cause != EACCES)
    require_absence(path);
  return 0;
}

/* The files that match PATTERN have the form of /etc/ld.so.conf. */
static void try_configuration(struct search *search, const char *pattern, unsigned depth) {
  struct arena *arena = link_arena(search->link);
  glob_t paths = {0};
  if (search->found || depth > CONFIGURATION_NESTING_LIMIT)
    return;
  if (glob(expand_sysroot(search->link, pattern), 0, note_unread_folder, &paths) == GLOB_NOSPACE)
    out_of_memory();
  for (size_t i = 0; i < paths.gl_pathc && !search->found; i++) {
    struct input_file file;
    struct string text;
    if (!text_input_open(&file, paths.gl_pathv[i], &text, NULL)) {
      require_absence(paths.gl_pathv[i]);
      continue;
    }
    for (struct string line; text_next_line(&text, &line);) {
      const char *words = arena_copy_string(arena, line);
      bool includes = starts_with(words, "include ");
      words += includes ? strlen("include ") : 0;
      words += strspn(words, " \t");
      int length = (int)strcspn(words, " \t#");
      if (includes)
        try_configuration(
            search, arena_printf(arena, "=%s%.*s", *words == '/' ? "" : "/etc/", length, words),
            depth + 1);
      else if (length)
        try_folders(search, "=", arena_printf(arena, "%.*s", length, words));
    }
    input_close(&file);
  }
  globfree(&paths);
}

struct input *find_dependency(struct link *link, const struct input *needer, const char *name) {
  const struct settings *settings = link->settings;
  const struct name_entry *known = name_map_find(&link->libraries_by_soname, string_of(name));
  if (known)
    return known->pointer;
  struct search search = {link, needer, name, NULL};
  if (strchr(name, '/'))
    try_file(&search, name);
  try_lists(&search, "", &settings->dependency_folders);
  try_lists(&search, "=", &settings->run_paths);
  if (!settings->dependency_folders.count && !settings->run_paths.count)
    try_folders(&search, "", getenv("LD_RUN_PATH"));
  try_folders(&search, "", getenv("LD_LIBRARY_PATH"));
  try_folders(&search, "=", needer->library->run_path);
  try_configuration(&search, "=/etc/ld.so.conf", 0);
  try_lists(&search, "", &link->default_folders);
  try_lists(&search, "", &settings->search_folders);
  return search.found;
}

static void visit_dependencies(struct link *link, const struct input *needer) {
  const struct string_list *names = &needer->library->dependencies;
  for (size_t i = 0; i < names->count; i++) {
    if (name_map_insert(&link->loader->sought_names, string_of(names->items[i]))->number++)
      continue;
    struct input *input = find_dependency(link, needer, names->items[i]);
    if (!input)
      link_warning(link, "%s, needed by %s, not found (try using -rpath or -rpath-link)",
                   names->items[i], needer->path);
    else if (!input->library->is_linked)
      VECTOR_PUSH(&link->dependencies, input);
  }
}

void load_dependencies(struct link *link) {
  if (!checks_library_needs(link))
    return;
  for (size_t i = 0; i < link->libraries.count; i++)
    visit_dependencies(link, link->libraries.items[i]);
  for (size_t i = 0; i < link->dependencies.count; i++) {
    struct input *input = link->dependencies.items[i];
    visit_dependencies(link, input);
    if (!input->library->is_linked)
      resolve_library(link, input);
  }
}
