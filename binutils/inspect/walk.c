/* Files are taken a batch at a time, so that memory stays bounded: open them, cut them into jobs
   of about equal size, run the jobs, and close them. A small file is one job, which also opens and
   closes it, since that is much of its cost. */
#include "binutils/inspect/walk.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/program.h"
#include "support/thread_arena.h"

enum {
  BATCH_FILES = 512,
  BATCH_BYTES = 48 << 20,
  MANY_FILES = 16,
  SMALL_FILE_BYTES = 256 << 10,
  HUGE_PAGE_WORTHY_BYTES = 4 << 20,
  EXPECTED_HEAP_BYTES = 24 << 20,
  JOB_BYTES = 64 << 10,
  THREAD_WORTHY_BYTES = 256 << 10,
  /* An object this large has the main thread to itself, and spreads its own work over the cores. */
  LARGE_OBJECT_BYTES = 2 << 20,
};

enum file_state { FILE_UNREADABLE, FILE_NOT_YET_OPEN, FILE_PLAIN, FILE_ARCHIVE };

struct open_file {
  const char *path;
  enum file_state state;
  uint64_t size;
  struct input_file input;
  struct archive archive;
  struct archive_member_list members;
  bool is_damaged; /* An archive whose members stop short. */
  struct error error;
};

/* A whole file, or a run of an archive's members. */
struct job {
  struct open_file *file;
  size_t first_member, end_member;
  uint64_t size;
  bool is_large, failed;
};

struct walk {
  const struct inspector *inspector;
  struct VECTOR(struct open_file) files;
  struct VECTOR(struct job) jobs;
  struct job *running; /* The first job of those that run together. */
  struct thread_arena arenas[PARALLEL_MAX_THREADS];
  struct inspection_failures failures;
  bool is_shared; /* The batch is large enough for threads. */
};

static void open_file(const struct inspector *inspector, struct open_file *file) {
  bool is_small = file->state == FILE_NOT_YET_OPEN && file->size < SMALL_FILE_BYTES;
  file->state = FILE_UNREADABLE;
  if (!(is_small ? input_read : input_open)(&file->input, file->path, &file->error))
    return;
  if (!file->input.bytes.size) {
    error_set(&file->error, "file format not recognized: the file is empty");
    input_close(&file->input);
    return;
  }
  file->size = file->input.bytes.size;
  bool has_members = !inspector->keeps_archives_whole && archive_has_magic(file->input.bytes);
  file->state = has_members ? FILE_ARCHIVE : FILE_PLAIN;
}

static void close_file(struct open_file *file) {
  VECTOR_RELEASE(&file->members);
  input_close(&file->input);
}

static void list_members(struct open_file *file) {
  if (file->state == FILE_ARCHIVE)
    file->is_damaged = !archive_open(&file->archive, file->path, file->input.bytes, &file->error) ||
                       !archive_list_members(&file->archive, &file->members, &file->error);
}

/* A small file is left for its job to open, unless the batch seems too small for threads: it may be
   a thin archive, with large members. */
static void prepare_file(void *context, size_t index) {
  const struct walk *walk = context;
  struct open_file *file = &walk->files.items[index];
  if (file->state == FILE_NOT_YET_OPEN && (file->size >= SMALL_FILE_BYTES || !walk->is_shared))
    open_file(walk->inspector, file);
  list_members(file);
}

static void plan_jobs(struct walk *walk, struct open_file *file) {
  struct job job = {.file = file, .size = file->state == FILE_ARCHIVE ? 0 : file->size};
  job.is_large = job.size >= LARGE_OBJECT_BYTES;
  for (size_t i = 0; i < file->members.count; i++) {
    if (job.size >= JOB_BYTES) {
      VECTOR_PUSH(&walk->jobs, job);
      job = (struct job){.file = file, .first_member = i};
    }
    job.end_member = i + 1;
    job.size += file->members.items[i].size;
  }
  VECTOR_PUSH(&walk->jobs, job);
}

static bool visit_member(const struct inspector *inspector, const struct archive *archive,
                         struct archive_member *member, struct arena *arena, struct writer *out) {
  struct error error;
  if (!archive_load_member(archive, member, arena, &error)) {
    report_error("%s: %s", archive->path, error.message);
    return false;
  }
  struct inspected_file file = {
      .name = arena_copy_string(arena, member->name),
      .path = member->path ? member->path : archive->path,
      .archive = archive,
      .member = member,
      .bytes = member->bytes,
      .arena = arena,
  };
  bool succeeded = inspector->visit(inspector->context, &file, out);
  archive_unload_member(member);
  return succeeded;
}

static bool visit_members(const struct inspector *inspector, const struct job *job,
                          struct arena *arena, struct writer *out) {
  struct open_file *file = job->file;
  bool succeeded = true;
  if (job->first_member == 0 && inspector->start_archive && file->archive.path)
    inspector->start_archive(inspector->context, &file->archive, out);
  for (size_t i = job->first_member; i < job->end_member; i++) {
    succeeded &= visit_member(inspector, &file->archive, &file->members.items[i], arena, out);
    arena_reset(arena);
  }
  if (job->end_member < file->members.count || !file->is_damaged)
    return succeeded;
  report_error("%s: %s", file->path, file->error.message);
  return false;
}

static void end_file(const struct walk *walk, const struct job *last, struct writer *out) {
  const struct open_file *file = last->file;
  bool succeeded = true;
  for (size_t i = (size_t)(last - walk->jobs.items) + 1;
       i-- > 0 && walk->jobs.items[i].file == file;)
    succeeded &= !walk->jobs.items[i].failed;
  struct inspected_file whole = {
      .name = file->path, .path = file->path, .bytes = file->input.bytes};
  walk->inspector->end_file(walk->inspector->context, &whole, succeeded, out);
}

static void visit_job(struct walk *walk, struct job *job, struct writer *out) {
  const struct inspector *inspector = walk->inspector;
  struct open_file *file = job->file;
  struct arena *arena = &walk->arenas[parallel_thread_index()].arena;
  if (file->state == FILE_UNREADABLE) {
    report_error("%s: %s", file->path, file->error.message);
    job->failed = true;
  } else if (file->state == FILE_ARCHIVE) {
    job->failed = !visit_members(inspector, job, arena, out);
  } else {
    struct inspected_file plain = {
        .name = file->path, .path = file->path, .bytes = file->input.bytes, .arena = arena};
    job->failed = !inspector->visit(inspector->context, &plain, out);
    if (job != &VECTOR_LAST(&walk->jobs))
      arena_reset(arena);
  }
  if (inspector->end_file && file->state != FILE_UNREADABLE &&
      job->end_member == file->members.count)
    end_file(walk, job, out);
}

static void run_job(void *context, size_t index, struct writer *out) {
  struct walk *walk = context;
  struct job *job = &walk->running[index];
  struct open_file *file = job->file;
  if (file->state != FILE_NOT_YET_OPEN) {
    visit_job(walk, job, out);
    return;
  }
  open_file(walk->inspector, file);
  list_members(file);
  job->end_member = file->members.count;
  visit_job(walk, job, out);
  close_file(file);
}

static void run_jobs(struct walk *walk) {
  for (size_t first = 0, end = 0; first < walk->jobs.count; first = end) {
    walk->running = &walk->jobs.items[first];
    uint64_t size = 0;
    do
      size += walk->jobs.items[end++].size;
    while (end < walk->jobs.count && !walk->running->is_large && !walk->jobs.items[end].is_large);
    if (end - first > 1 && size >= THREAD_WORTHY_BYTES && !walk->inspector->one_at_a_time)
      parallel_write(standard_output(), end - first, run_job, walk);
    else
      for (size_t i = 0; i < end - first; i++)
        run_job(walk, i, standard_output());
  }
}

static void count_failures(struct walk *walk) {
  const struct open_file *counted = NULL;
  for (size_t i = 0; i < walk->jobs.count; i++) {
    const struct job *job = &walk->jobs.items[i];
    if (!job->failed || job->file == counted)
      continue;
    counted = job->file;
    walk->failures.file_count++;
    walk->failures.last_was_unreadable = counted->state == FILE_UNREADABLE;
  }
}

/* An ordinary file is only measured here, and is left for the threads to open. */
static void measure_or_open(const struct inspector *inspector, struct open_file *file) {
  struct stat status;
  if (!inspector->one_at_a_time && stat(file->path, &status) == 0 && S_ISREG(status.st_mode)) {
    file->state = FILE_NOT_YET_OPEN;
    file->size = (uint64_t)status.st_size;
  } else {
    open_file(inspector, file);
  }
}

/* Takes the first of PATHS that fit in a batch, and plans their jobs. */
static void open_batch(struct walk *walk, const char *const *paths, size_t count) {
  uint64_t size = 0;
  for (size_t i = 0; i < count && i < BATCH_FILES && size < BATCH_BYTES; i++) {
    VECTOR_PUSH(&walk->files, (struct open_file){.path = paths[i]});
    struct open_file *file = &VECTOR_LAST(&walk->files);
    if (count >= MANY_FILES)
      measure_or_open(walk->inspector, file);
    else
      open_file(walk->inspector, file);
    size += file->size;
  }
  walk->is_shared = size >= THREAD_WORTHY_BYTES && !walk->inspector->one_at_a_time;
  bool has_many_objects = walk->files.count > 1 || walk->files.items[0].state == FILE_ARCHIVE;
  if (has_many_objects && size >= HUGE_PAGE_WORTHY_BYTES)
    expect_large_heap(EXPECTED_HEAP_BYTES);
  if (walk->is_shared)
    parallel_for(walk->files.count, prepare_file, walk);
  else
    for (size_t i = 0; i < walk->files.count; i++)
      prepare_file(walk, i);
  for (size_t i = 0; i < walk->files.count; i++)
    plan_jobs(walk, &walk->files.items[i]);
}

static void drop_pages(void *context, size_t index) {
  input_drop_pages(&((struct walk *)context)->files.items[index].input);
}

static void close_batch(struct walk *walk) {
  for (size_t i = 0; i < walk->files.count; i++)
    close_file(&walk->files.items[i]);
  arena_reset(&walk->arenas[0].arena);
  walk->files.count = walk->jobs.count = 0;
}

struct inspection_failures inspect_files(const struct inspector *inspector,
                                         struct string_list paths) {
  if (!paths.count)
    VECTOR_PUSH(&paths, "a.out");
  struct walk walk = {.inspector = inspector};
  for (size_t done = 0; done < paths.count; done += walk.files.count) {
    close_batch(&walk);
    open_batch(&walk, paths.items + done, paths.count - done);
    run_jobs(&walk);
    count_failures(&walk);
    if (walk.is_shared)
      parallel_for(walk.files.count, drop_pages, &walk);
  }
  return walk.failures;
}

bool inspect_nested_archive(const struct inspector *inspector, const struct inspected_file *file,
                            struct writer *out) {
  struct open_file nested = {.path = file->name, .state = FILE_ARCHIVE, .input.bytes = file->bytes};
  list_members(&nested);
  struct inspector members_only = {.visit = inspector->visit, .context = inspector->context};
  struct job job = {.file = &nested, .end_member = nested.members.count};
  struct arena arena = {0};
  bool succeeded = visit_members(&members_only, &job, &arena, out);
  arena_release(&arena);
  VECTOR_RELEASE(&nested.members);
  return succeeded;
}

void begin_json_file(struct json *json, const struct inspected_file *file) {
  json_begin_object(json, NULL);
  json_text(json, "file", file->archive ? file->archive->path : file->name);
  if (file->archive)
    json_text(json, "member", file->name);
}
