#include "binutils/edit/dumps.h"

#include "binutils/edit/edit.h"
#include "support/diagnostics.h"
#include "support/memory.h"

/* In an archive, the last member that has the section gives its contents. */
bool find_dumped_sections(struct edit *edit) {
  const struct section_file_list *dumps = &edit->settings->dumped_sections;
  for (size_t i = 0; i < dumps->count; i++) {
    struct section_file *dump = &dumps->items[i];
    uint32_t index = find_section(edit, dump->name);
    const struct image_section *section = &edit->image.sections.items[index];
    if (index && image_section_has_contents(section)) {
      dump->contents = contents_of_section(section);
      dump->is_found = true;
    } else {
      report_warning("%s: can't dump section '%s': it %s", edit->name, dump->name,
                     index ? "has no contents" : "does not exist");
    }
  }
  return true;
}

struct staged_file {
  const char *path;
  struct output_file file;
};

static bool stage(const struct section_file *dump, struct staged_file *staged) {
  struct error error;
  staged->path = dump->path;
  if (output_open(&staged->file, dump->path, OUTPUT_REWRITE, &error) &&
      output_write(&staged->file, &dump->contents, 1, &error) &&
      output_finish(&staged->file, &error))
    return true;
  report_error("%s: %s", dump->path, error.message);
  return false;
}

static bool commit(struct output_file *file, const char *path) {
  struct error error;
  if (output_commit(file, &error))
    return true;
  report_error("%s: %s", path, error.message);
  return false;
}

bool commit_with_dumps(const struct section_file_list *dumps, struct output_file *output,
                       const char *output_path) {
  struct staged_file *staged = allocate(dumps->count, sizeof *staged);
  size_t count = 0;
  bool is_sound = true;
  for (size_t i = 0; is_sound && i < dumps->count; i++)
    is_sound = !dumps->items[i].is_found || stage(&dumps->items[i], &staged[count++]);
  size_t committed = 0;
  while (is_sound && committed < count) {
    is_sound = commit(&staged[committed].file, staged[committed].path);
    committed += is_sound;
  }
  is_sound = is_sound && commit(output, output_path);

  output_discard(output);
  for (size_t i = 0; !is_sound && i < count; i++) {
    output_discard(&staged[i].file);
    if (i < committed)
      output_remove_stale(staged[i].path);
  }
  free(staged);
  return is_sound;
}
