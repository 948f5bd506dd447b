/* Opening a file or an archive for an edit, and saving the result. */
#include "binutils/elfedit/elfedit.h"

#include "bfdlite/archive/archive.h"
#include "support/diagnostics.h"
#include "support/edit_lock.h"
#include "support/output_file.h"

#include <sys/mman.h>

struct job {
  const struct request *request;
  const char *path;
  bool may_be_thin;
  struct edit_lock lock;
  struct edit edit;
};

/* Reports the edit's error, and returns false. */
static bool fail(const struct edit *edit) {
  report_error("%s: %s", edit->name, edit->error.message);
  return false;
}

static void edit_path(const struct request *request, const char *path, bool may_be_thin);

/* The members of a nested archive come one after another, and are all edited with the first. */
static void edit_thin_members(struct job *job, const struct archive *archive,
                              const struct archive_member_list *members) {
  edit_lock_release(&job->lock); /* Whoever holds one lock must not wait for another. */
  for (size_t i = 0; i < members->count; i++)
    if (i == 0 || !string_equal(members->items[i].name, members->items[i - 1].name))
      edit_path(job->request, archive_member_path(archive, &members->items[i], &job->edit.arena),
                false);
}

static bool edit_members(struct job *job, const struct archive_member_list *members) {
  struct edit *edit = &job->edit;
  bool succeeded = true;
  for (size_t i = 0; i < members->count; i++) {
    const struct archive_member *member = &members->items[i];
    edit->name = arena_printf(&edit->arena, "%s(%.*s)", job->path, STRING_ARGUMENTS(member->name));
    if (!elf_has_magic(member->bytes))
      report_warning("%s: file format not recognized; left as it is", edit->name);
    else if (!edit_header(edit, member->bytes, &job->request->header))
      succeeded = fail(edit);
  }
  edit->name = job->path;
  return succeeded;
}

static bool open_archive(struct job *job, struct archive *archive,
                         struct archive_member_list *members) {
  struct error *error = &job->edit.error;
  if (has_loader_edits(&job->request->loader))
    return FAIL(error, "an archive is not a program or a shared library");
  if (!archive_open(archive, job->path, job->edit.copy.bytes, error) ||
      !archive_list_members(archive, members, error))
    return false;
  if (archive->is_thin && !job->may_be_thin)
    return FAIL(error, "a thin archive cannot be a member of another");
  if (archive->is_thin && job->request->output)
    return FAIL(error, "a thin archive does not hold its members, so --output cannot copy them");
  return true;
}

static bool edit_archive(struct job *job) {
  struct archive archive;
  struct archive_member_list members = {0};
  bool succeeded = open_archive(job, &archive, &members) || fail(&job->edit);
  if (succeeded && archive.is_thin)
    edit_thin_members(job, &archive, &members);
  else if (succeeded)
    succeeded = edit_members(job, &members);
  VECTOR_RELEASE(&members);
  return succeeded;
}

static bool edit_elf_file(struct edit *edit, const struct request *request) {
  return edit_header(edit, edit->copy.bytes, &request->header) &&
         (!has_loader_edits(&request->loader) || edit_loader_tables(edit, &request->loader));
}

/* An input's map is private, so the kernel copies only the pages that are then written. */
static bool open_copy(struct edit *edit, const char *path) {
  struct input_file *copy = &edit->copy;
  if (!input_open_regular(copy, path, &edit->error))
    return false;
  return !copy->mapped_size ||
         mprotect(copy->storage, copy->mapped_size, PROT_READ | PROT_WRITE) == 0 ||
         FAIL_WITH_ERRNO(&edit->error);
}

static bool edit_contents(struct job *job) {
  struct edit *edit = &job->edit;
  if (!open_copy(edit, job->path))
    return fail(edit);
  if (archive_has_magic(edit->copy.bytes))
    return edit_archive(job);
  return edit_elf_file(edit, job->request) || fail(edit);
}

/* The file that --output names gets the permissions of the original. */
static bool save(struct edit *edit, const char *output_path) {
  struct output_file file;
  edit->name = output_path ? output_path : edit->name;
  if (!output_open(&file, edit->name, output_path ? OUTPUT_DATA : OUTPUT_REWRITE, &edit->error))
    return false;
  if (output_path)
    output_set_permissions(&file, edit->copy.status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  if (!edit->output.count)
    pieces_append(&edit->output, edit->copy.bytes.data, edit->copy.bytes.size);
  input_prefault(&edit->copy);
  if (output_write(&file, edit->output.items, edit->output.count, &edit->error))
    return output_commit(&file, &edit->error);
  output_discard(&file);
  return false;
}

static void edit_path(const struct request *request, const char *path, bool may_be_thin) {
  struct job job = {request, path, may_be_thin, .edit.name = path};
  struct edit *edit = &job.edit;
  if (!request->output)
    job.lock = edit_lock_take(path);
  if (edit_contents(&job) && (edit->is_changed || request->output) && !save(edit, request->output))
    fail(edit);
  edit_lock_release(&job.lock);
  VECTOR_RELEASE(&edit->output);
  arena_release(&edit->arena);
  input_close(&edit->copy);
}

void edit_file(const struct request *request, const char *path) { edit_path(request, path, true); }
