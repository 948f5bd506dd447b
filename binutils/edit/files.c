/* From the input file to the output file. The members of an archive are edited on all cores. */
#include "binutils/edit/files.h"

#include "bfdlite/archive/definitions.h"
#include "bfdlite/coff/import.h"
#include "binutils/edit/dumps.h"
#include "binutils/edit/edit.h"
#include "support/diagnostics.h"
#include "support/edit_lock.h"
#include "support/format.h"
#include "support/links.h"
#include "support/parallel.h"
#include "support/program.h"
#include "support/thread_arena.h"

#include <errno.h>
#include <time.h>

enum { SMALLEST_SHARED_ARCHIVE = 1 << 20, MOST_TASKS = 256 };

struct job {
  const struct edit_settings *settings;
  const char *path, *output_path;
  bool is_in_place;
  struct edit_lock lock;
  struct input_file file;
  struct piece_list output;
  bool is_program;
  struct thread_arena arenas[PARALLEL_MAX_THREADS];

  struct archive_member_list members;
  struct archive_entry *entries;
};

/* Reports a failure. */
static bool run_edit(struct edit *edit, struct piece_list *pieces, struct writer *out) {
  struct error error;
  edit->error = &error;
  bool edited = edit_object(edit, pieces);
  edit->error = NULL;
  if (!edited)
    report_error("%s: %s", edit->name, error.message);
  else if (edit->settings->is_verbose)
    write_format(out, "copy from `%s' [%s] to `%s' [%s]\n", edit->name,
                 file_format_name(edit->input_format), edit->output_name,
                 file_format_name(edit->output_format));
  return edited;
}

static bool edit_single_object(struct job *job) {
  struct edit edit = {job->settings, job->path, job->output_path, job->file.bytes,
                      .arena = &job->arenas[0].arena};
  bool edited = run_edit(&edit, &job->output, standard_output());
  job->is_program = is_linked(&edit.image);
  image_release(&edit.image);
  return edited;
}

static void find_definitions(const struct edit *edit, struct archive_entry *entry) {
  struct error error;
  if (!archive_find_definitions(edit->input, edit->settings->plugin, edit->arena,
                                &entry->definitions, &error))
    report_warning("%s: the index may lack its symbols: %s", edit->name, error.message);
}

static void edit_member(struct edit *edit, struct archive_entry *entry, struct writer *out) {
  struct piece_list pieces = {0};
  if (run_edit(edit, &pieces, out)) {
    entry->size = pieces.size;
    entry->pieces = arena_copy(edit->arena, pieces.items, pieces.count * sizeof *pieces.items);
    entry->piece_count = pieces.count;
    /* Intermediate code has a symbol table of its own, which the edit has not changed. */
    if (has_intermediate_code(&edit->image))
      find_definitions(edit, entry);
    else if (edit->output_format.target)
      entry->definitions = archive_image_definitions(&edit->image, edit->arena);
  }
  VECTOR_RELEASE(&pieces);
  image_release(&edit->image);
}

/* "PATH(MEMBER)". printf would take a twentieth of the time that a small member needs. */
static const char *qualified_name(const char *path, struct string member, struct arena *arena) {
  char *name = arena_allocate(arena, strlen(path) + member.length + sizeof "()");
  char *rest = format_text(format_text(name, path), "(");
  memcpy(rest, member.data, member.length);
  rest[member.length] = ')';
  return name;
}

static void make_entry(struct job *job, size_t index, struct writer *out) {
  const struct archive_member *member = &job->members.items[index];
  struct archive_entry *entry = &job->entries[index];
  *entry = (struct archive_entry){member->name, ARCHIVE_FIXED_ATTRIBUTES, member->bytes.size,
                                  &member->bytes, .piece_count = 1};
  if (job->settings->keeps_member_attributes)
    entry->attributes = archive_member_attributes(member);
  struct arena *arena = &job->arenas[parallel_thread_index()].arena;
  const char *name = qualified_name(job->path, member->name, arena);
  struct edit edit = {job->settings, name, job->output_path, member->bytes, .arena = arena};
  if (is_editable(job->settings, member->bytes)) {
    edit_member(&edit, entry, out);
    return;
  }
  if (!coff_is_import(member->bytes))
    report_warning("%s: file format not recognized; copied as it is", name);
  else if (job->settings->symbol_renamings.count || job->settings->symbol_prefix)
    report_warning("%s: the name of a short import cannot be changed; copied as it is", name);
  find_definitions(&edit, entry);
}

/* Rules note that they were used, and dumps go to one file, so those want one member at a time. */
static bool is_worth_sharing(const struct job *job) {
  const struct edit_settings *settings = job->settings;
  for (size_t property = 0; property < PROPERTY_COUNT; property++)
    if (settings->rules[property].count)
      return false;
  return !settings->dumped_sections.count && job->file.bytes.size >= SMALLEST_SHARED_ARCHIVE;
}

/* Handing out a task costs as much as editing one of an import library's thousands of members. */
static size_t members_per_task(const struct job *job) {
  return job->members.count / MOST_TASKS + 1;
}

static void make_some_entries(void *context, size_t task, struct writer *out) {
  struct job *job = context;
  size_t count = members_per_task(job);
  for (size_t i = task * count; i < (task + 1) * count && i < job->members.count; i++)
    make_entry(job, i, out);
}

static void make_entries(struct job *job) {
  job->entries = ARENA_ARRAY(&job->arenas[0].arena, struct archive_entry, job->members.count);
  if (is_worth_sharing(job)) {
    size_t task_count = (job->members.count + members_per_task(job) - 1) / members_per_task(job);
    parallel_write(standard_output(), task_count, make_some_entries, job);
    return;
  }
  for (size_t i = 0; i < job->members.count; i++)
    make_entry(job, i, standard_output());
}

static bool fail(const char *path, const char *cause) {
  report_error("%s: %s", path, cause);
  return false;
}

static bool edit_archive(struct job *job) {
  struct archive archive;
  struct error error;
  if (!archive_open(&archive, job->path, job->file.bytes, &error) ||
      !archive_list_members(&archive, &job->members, &error))
    return fail(job->path, error.message);
  if (archive.is_thin)
    return fail(job->path, "a thin archive holds no objects: name the files that it refers to");
  if (job->settings->output_format.raw)
    return fail(job->path, "an archive cannot be written in a raw format");
  unsigned errors_before = error_count();
  make_entries(job);
  struct archive_description description = {
      .entries = job->entries,
      .count = job->members.count,
      .has_index = archive.index_kind != ARCHIVE_INDEX_NONE && job->settings->strip != STRIP_ALL,
      .index_time = job->settings->keeps_member_attributes ? time(NULL) : 0,
  };
  if (error_count() != errors_before)
    return false;
  return archive_write(&description, &job->arenas[0].arena, &job->output, &error) ||
         fail(job->output_path, error.message);
}

static bool save(const struct job *job) {
  const struct stat *input = &job->file.status;
  enum output_kind kind =
      job->is_program && input->st_mode & S_IXUSR ? OUTPUT_EXECUTABLE : OUTPUT_DATA;
  struct output_file file;
  struct error error;
  flush_standard_output();
  if (!output_open(&file, job->output_path, job->is_in_place ? OUTPUT_REWRITE : kind, &error))
    return fail(job->output_path, error.message);
  if (job->settings->preserves_dates)
    output_set_times(&file, input->st_atim, input->st_mtim);
  if (!output_write(&file, job->output.items, job->output.count, &error) ||
      !output_finish(&file, &error)) {
    output_discard(&file);
    return fail(job->output_path, error.message);
  }
  return commit_with_dumps(&job->settings->dumped_sections, &file, job->output_path);
}

/* The output may be the input under another name. */
static bool find_whether_in_place(struct job *job) {
  struct stat input;
  struct stat output;
  job->is_in_place = same_text(job->path, job->output_path);
  if (job->is_in_place)
    return true;
  if (stat(job->output_path, &output) != 0)
    return errno == ENOENT || fail(job->output_path, strerror(errno));
  if (stat(job->path, &input) != 0)
    return fail(job->path, strerror(errno));
  job->is_in_place = is_same_file(&input, &output);
  return true;
}

static bool run_job(struct job *job) {
  struct error error;
  if (!find_whether_in_place(job))
    return false;
  if (job->is_in_place)
    job->lock = edit_lock_take(job->path);
  if (!(job->is_in_place ? input_open_regular : input_open)(&job->file, job->path, &error))
    return fail(job->path, error.message);
  if (job->file.bytes.size == 0)
    return fail(job->path, "the input file is empty");
  bool is_archive = !job->settings->input_format.raw && archive_has_magic(job->file.bytes);
  return (is_archive ? edit_archive(job) : edit_single_object(job)) && save(job);
}

bool edit_file(const struct edit_settings *settings, const char *path, const char *output_path) {
  struct job job = {settings, path, .output_path = output_path ? output_path : path};
  bool edited = run_job(&job);
  edit_lock_release(&job.lock);
  input_close(&job.file);
  VECTOR_RELEASE(&job.output);
  VECTOR_RELEASE(&job.members);
  for (size_t i = 0; i < COUNT_OF(job.arenas); i++)
    arena_release(&job.arenas[i].arena);
  return edited;
}
