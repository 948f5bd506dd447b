/* A file that cannot be found is remembered too, since every instruction from it asks again. */
#include "binutils/objdump/disassembly/source_files.h"

#include "binutils/objdump/objdump.h"
#include "support/diagnostics.h"

static void warn_if_newer(const char *object_path, const char *path, const struct stat *source) {
  struct stat object;
  if (stat(object_path, &object) == 0 && source->st_mtime > object.st_mtime)
    report_warning("source file %s is more recent than object file", path);
}

static struct source_file *read_source_file(struct source_files *files, const char *path) {
  /* The path comes from the object, and a pipe or a device might never end. */
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
    return NULL;
  struct source_file *file = ARENA_NEW(&files->arena, struct source_file);
  struct string text;
  if (!text_input_open(&file->input, path, &text, NULL))
    return NULL;
  warn_if_newer(files->object_path, path, &status);
  for (struct string line; text_next_line(&text, &line);)
    VECTOR_PUSH(&file->lines, line);
  return file;
}

struct source_file *find_source_file(struct source_files *files, const char *path) {
  const struct name_entry *known = name_map_find(&files->by_path, string_of(path));
  if (known)
    return known->pointer;
  struct source_file *file = read_source_file(files, path);
  for (size_t i = 0; !file && i < options.source_folders.count; i++)
    file = read_source_file(files,
                            arena_printf(&files->arena, "%s/%s", options.source_folders.items[i],
                                         path_base_name(path)));
  const char *key = arena_copy_string(&files->arena, string_of(path));
  name_map_insert(&files->by_path, string_of(key))->pointer = file;
  return file;
}

void release_source_files(struct source_files *files) {
  for (size_t i = 0; i < files->by_path.capacity; i++) {
    const struct name_entry *entry = &files->by_path.slots[i];
    struct source_file *file = entry->name ? entry->pointer : NULL;
    if (file) {
      VECTOR_RELEASE(&file->lines);
      input_close(&file->input);
    }
  }
  name_map_release(&files->by_path);
  arena_release(&files->arena);
}
