/* Searching the library folders for the symbols and the libraries that a failed link lacks. */
#include "bfdlite/elf/lookup.h"
#include "ld/input/loader.h"
#include "ld/input/search.h"
#include "ld/report/reports.h"

#include <dirent.h>
#include <glob.h>

struct search {
  struct link *link;
  const struct string_list *names;
  const char **options;
  size_t *sizes; /* Of the libraries found. The smallest is the likeliest home of a symbol. */
  const char *option;
  struct name_map seen; /* Options. */
};

static void note_found(struct search *search, size_t index, size_t size) {
  if (!search->options[index] || size < search->sizes[index]) {
    search->options[index] = search->option;
    search->sizes[index] = size;
  }
}

static void search_shared(struct search *search, struct span bytes) {
  struct elf_file elf;
  struct elf_dynamic dynamic;
  if (!suits_target(search->link, bytes) || !elf_open(&elf, bytes, NULL) ||
      !elf_open_dynamic(&elf, &dynamic, NULL))
    return;
  struct elf_lookup_table table = elf_open_lookup_table(&elf, &dynamic);
  for (size_t i = 0; i < search->names->count; i++) {
    struct elf_lookup lookup = elf_start_lookup(&table, search->names->items[i]);
    for (uint32_t index; (index = elf_next_lookup(&lookup));)
      if (elf_symbol_at(&table.symbols, index).section_field != SHN_UNDEF)
        note_found(search, i, bytes.size);
  }
}

/* A library such as libm.so is a script. Only the absolute paths in it are of interest. */
static void search_script(struct search *search, struct span bytes) {
  struct arena *arena = link_arena(search->link);
  char *text = arena_copy_string(arena, (struct string){(const char *)bytes.data, bytes.size});
  for (char *word; (word = strsep(&text, " \t\r\n(),"));) {
    struct input_file file;
    if (word[0] != '/' || !strstr(word, ".so") || !input_open(&file, word, NULL))
      continue;
    search_shared(search, file.bytes);
    input_close(&file);
  }
}

/* An import library's index has the names that its DLL exports. */
static void search_archive(struct search *search, const char *path, struct span bytes) {
  struct arena arena = {0};
  struct archive archive;
  struct archive_index index;
  bool has_index = archive_open(&archive, path, bytes, NULL) &&
                   archive_read_index(&archive, &arena, &index, NULL);
  for (size_t i = 0; has_index && i < index.count; i++)
    for (size_t j = 0; j < search->names->count; j++)
      if (same_text(index.symbols[i].name.data, search->names->items[j]))
        note_found(search, j, bytes.size);
  arena_release(&arena);
}

/* These offer much of what other libraries do, and are never what is missing: a sanitizer's
   wrappers, the API sets of Windows, its other C libraries and its first socket library. */
static bool is_substitute(const char *name) {
  static const char *const prefixes[] = {"api-ms-", "ext-ms-", "msvcr",
                                         "ucrt",    "crtdll",  "wsock32"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (starts_with(name, prefixes[i]))
      return true;
  return ends_with(name, "san.so");
}

static void search_library(struct search *search, const char *path) {
  const char *name = path_base_name(path) + strlen("lib");
  const char *suffix = ends_with(name, ".dll.a") ? ".dll.a" : strrchr(name, '.');
  search->option =
      arena_printf(link_arena(search->link), "-l%.*s", (int)(strlen(name) - strlen(suffix)), name);
  struct input_file file;
  if (is_substitute(name) || name_map_insert(&search->seen, string_of(search->option))->number++ ||
      !input_open(&file, path, NULL))
    return;
  if (elf_has_magic(file.bytes))
    search_shared(search, file.bytes);
  else if (archive_has_magic(file.bytes))
    search_archive(search, path, file.bytes);
  else if (looks_like_script(file.bytes))
    search_script(search, file.bytes);
  input_close(&file);
}

static void search_in(struct search *search, const char *folder) {
  const char *suffix = search->link->format->installed_library_suffix;
  glob_t paths;
  if (glob(arena_printf(link_arena(search->link), "%s/lib*%s", folder, suffix), 0, NULL, &paths) !=
      0)
    return;
  for (size_t i = 0; i < paths.gl_pathc; i++)
    search_library(search, paths.gl_pathv[i]);
  globfree(&paths);
}

void find_providers(struct link *link, const struct string_list *names, const char **options) {
  struct search search = {.link = link, .names = names, .options = options};
  search.sizes = ARENA_ARRAY(link_arena(link), size_t, names->count);
  const char *folder;
  for (size_t i = 0; (folder = search_folder(link, i)); i++)
    search_in(&search, folder);
  name_map_release(&search.seen);
}

static bool is_library_for_target(const struct link *link, const char *path) {
  struct input_file file;
  bool suits = input_open_regular(&file, path, NULL) && suits_target(link, file.bytes);
  input_close(&file);
  return suits;
}

/* The shortest name in FOLDER of the form libNAME.so or libNAME.so.VERSION, or null. */
static const char *find_shared_library(struct link *link, const char *folder, const char *name) {
  const char *stem = arena_printf(link_arena(link), "lib%s.so", name);
  const char *best = NULL;
  DIR *entries = opendir(folder);
  for (const struct dirent *entry; entries && (entry = readdir(entries));) {
    if (!starts_with(entry->d_name, stem))
      continue;
    const char *version = entry->d_name + strlen(stem);
    const char *path = arena_printf(link_arena(link), "%s/%s", folder, entry->d_name);
    bool is_better = !best || strlen(path) < strlen(best) ||
                     (strlen(path) == strlen(best) && strcmp(path, best) > 0);
    if (!version[strspn(version, ".0123456789")] && is_better && is_library_for_target(link, path))
      best = path;
  }
  if (entries)
    closedir(entries);
  return best;
}

void report_library_hint(struct link *link, const struct request *request) {
  const char *path = NULL;
  const char *folder;
  for (size_t i = 0; !path && (folder = search_folder(link, i)); i++)
    path = find_shared_library(link, folder, request->name);
  if (path && (request->mode.is_static || is_relocatable(link)))
    report_note("hint: %s is a shared library, but this link needs lib%s.a: install the static one",
                path, request->name);
  else if (path && !ends_with(path, ".so"))
    report_note(
        "hint: %s is installed without the link lib%s.so: install its development package, or use -l:%s",
        path, request->name, path_base_name(path));
}
