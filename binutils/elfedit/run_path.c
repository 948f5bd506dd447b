/* Adding folders to a run path, and dropping those that serve no purpose. */
#include "binutils/elfedit/linked_file.h"

#include "support/input_search.h"

static void append_folder(struct writer *run_path, struct string folder) {
  write_text(run_path, writer_text(run_path).length ? ":" : "");
  write_string(run_path, folder);
}

static const char *finish_run_path(struct arena *arena, struct writer *run_path) {
  const char *text = arena_copy_string(arena, string_of(writer_c_string(run_path)));
  writer_release(run_path);
  return text;
}

static bool has_folder(struct string run_path, struct string folder) {
  for (struct string other; string_next_field(&run_path, ':', &other);)
    if (string_equal(other, folder))
      return true;
  return false;
}

const char *extend_run_path(struct arena *arena, const char *run_path, const char *folders) {
  struct writer extended = {0};
  write_text(&extended, run_path);
  struct string rest = string_of(folders);
  for (struct string folder; string_next_field(&rest, ':', &folder);)
    if (!has_folder(writer_text(&extended), folder))
      append_folder(&extended, folder);
  return finish_run_path(arena, &extended);
}

static bool is_allowed(struct string folder, const char *prefixes) {
  struct string rest = string_of(prefixes ? prefixes : "");
  if (!rest.length)
    return true;
  for (struct string prefix; string_next_field(&rest, ':', &prefix);)
    if (prefix.length <= folder.length && memcmp(prefix.data, folder.data, prefix.length) == 0)
      return true;
  return false;
}

/* The loader passes over a library of another machine or class. */
static bool is_loadable(const struct elf_file *user, const char *path) {
  struct input_file input;
  struct stat status;
  if (!stat_if_present(path, &status) || !S_ISREG(status.st_mode) ||
      !input_open_if_present(&input, path))
    return false;
  struct elf_file library;
  bool suits = elf_read_header(&library, input.bytes, NULL) &&
               library.header.machine == user->header.machine &&
               library.encoding.is_64 == user->encoding.is_64;
  input_close(&input);
  return suits;
}

/* Whether FOLDER is the first to hold some needed library. IS_FOUND has a flag for each entry. */
static bool find_libraries(const struct linked_file *file, struct string folder, bool *is_found) {
  bool is_useful = false;
  for (size_t i = 0; i < file->entries.count; i++) {
    const struct dynamic_entry *entry = &file->entries.items[i];
    if (entry->tag != DT_NEEDED || is_found[i])
      continue;
    is_found[i] =
        is_loadable(&file->elf, arena_printf(&file->edit->arena, "%.*s/%s",
                                             STRING_ARGUMENTS(folder), entry->string.text));
    is_useful |= is_found[i];
  }
  return is_useful;
}

/* What a relative folder holds, or one with a variable such as $LIB, is known only at run time. */
static bool is_fixed(struct string folder) {
  return string_starts_with(folder, "/") && !memchr(folder.data, '$', folder.length);
}

const char *shrink_run_path(const struct linked_file *file, const char *run_path,
                            const char *allowed_prefixes) {
  bool *is_found = ARENA_ARRAY(&file->edit->arena, bool, file->entries.count);
  struct writer shrunk = {0};
  struct string rest = string_of(run_path);
  for (struct string folder; string_next_field(&rest, ':', &folder);) {
    if (string_starts_with(folder, "/") && !is_allowed(folder, allowed_prefixes))
      continue;
    if (!is_fixed(folder) || find_libraries(file, folder, is_found))
      append_folder(&shrunk, folder);
  }
  return finish_run_path(&file->edit->arena, &shrunk);
}
