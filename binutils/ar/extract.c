/* The operation x. New files are made on all cores, for as long as that works. */
#include "binutils/ar/operations.h"

#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/new_file.h"
#include "support/output_file.h"
#include "support/parallel.h"

#include <stdatomic.h>
#include <unistd.h>

enum { PERMISSION_BITS = 0777, MEMBERS_PER_TASK = 8 };

struct extracted_file {
  const struct member *member;
  const char *path;
  bool is_created;
};

struct extraction {
  struct VECTOR(struct extracted_file) files;
  bool restores_dates;
  atomic_bool has_met_obstacle;
};

static bool stays_in_folder(const char *name) {
  struct string rest = string_of(name);
  for (struct string part; string_next_field(&rest, '/', &part);)
    if (string_is(part, ".."))
      return false;
  return *name != '/';
}

static void plan_member(struct library *library, const struct member *member, void *context) {
  struct extraction *extraction = context;
  const char *folder = library->settings->output_folder;
  const char *path = member->name;
  if (!stays_in_folder(path)) {
    path = path_base_name(path);
    report_warning("member '%s' would land outside the folder; extracting it as '%s'", member->name,
                   path);
  }
  if (folder && *folder)
    path = arena_printf(&library->arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", path);
  announce(library, 'x', path);
  VECTOR_PUSH(&extraction->files, (struct extracted_file){member, path, false});
}

static void create_files(void *context, size_t task) {
  struct extraction *extraction = context;
  size_t end = min_u64((task + 1) * MEMBERS_PER_TASK, extraction->files.count);
  for (size_t i = task * MEMBERS_PER_TASK; i < end && !extraction->has_met_obstacle; i++) {
    struct extracted_file *file = &extraction->files.items[i];
    const struct member *member = file->member;
    struct timespec date = {.tv_sec = member->attributes.time};
    file->is_created =
        try_to_create_file(file->path, member->bytes, member->attributes.mode & PERMISSION_BITS,
                           extraction->restores_dates ? &date : NULL);
    if (!file->is_created)
      extraction->has_met_obstacle = true;
  }
}

static bool write_member(const struct member *member, const char *path, bool restores_date,
                         struct error *error) {
  struct output_file file;
  if (!output_open(&file, path, OUTPUT_EXTRACTED, error))
    return false;
  if (!output_write(&file, &member->bytes, 1, error)) {
    output_discard(&file);
    return false;
  }
  output_set_permissions(&file, member->attributes.mode & PERMISSION_BITS);
  struct timespec date = {.tv_sec = member->attributes.time};
  if (restores_date)
    output_set_times(&file, date, date);
  return output_commit(&file, error);
}

/* The obstacle may have been a later member of the same name, which has to win. So all from there
   on are written again, in order. */
static void write_remaining_files(const struct extraction *extraction) {
  const struct extracted_file *file = extraction->files.items;
  const struct extracted_file *end = VECTOR_END(&extraction->files);
  while (file != end && file->is_created)
    file++;
  for (const struct extracted_file *later = file; later != end; later++)
    if (later->is_created)
      unlink(later->path);
  for (struct error error; file != end; file++)
    if (!write_member(file->member, file->path, extraction->restores_dates, &error))
      report_error("%s: %s", file->path, error.message);
}

void extract_members(struct library *library, struct string_list operands) {
  if (library->is_thin) {
    report_error("%s: `x' cannot be used on thin archives", library->path);
    return;
  }
  struct extraction extraction = {.restores_dates = library->settings->restores_dates};
  visit_members(library, operands, plan_member, &extraction);
  parallel_for((extraction.files.count + MEMBERS_PER_TASK - 1) / MEMBERS_PER_TASK, create_files,
               &extraction);
  write_remaining_files(&extraction);
  VECTOR_RELEASE(&extraction.files);
}
