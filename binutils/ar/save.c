/* Saving a library: its members are read and indexed on all cores, then written in one go. */
#include "binutils/ar/library.h"

#include "bfdlite/archive/definitions.h"
#include "binutils/ar/paths.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/output_file.h"
#include "support/parallel.h"
#include "support/program.h"
#include "support/thread_arena.h"

#include <fcntl.h>
#include <time.h>

enum { MEMBERS_PER_TASK = 32 };

struct source {
  const struct member *member;
  struct input_file file;
  struct span bytes;
};

struct source_list VECTOR(struct source);

struct saving {
  const struct library *library;
  const char *resolved_path;
  struct output_file output;
  struct source_list sources;
  struct archive_entry *entries;
  struct thread_arena arenas[PARALLEL_MAX_THREADS];
};

static void prepare_entry(const struct saving *saving, struct source *source,
                          struct archive_entry *entry, struct arena *arena) {
  const struct library *library = saving->library;
  const struct member *member = source->member;
  struct error error;
  if (!member_open(member, &source->file, &source->bytes, &error)) {
    report_error("%s: %s", member->path, error.message);
    return;
  }
  *entry = (struct archive_entry){
      .name = string_of(member->name),
      .attributes = member->attributes,
      .size = source->bytes.size,
      .pieces = &source->bytes,
      .piece_count = 1,
  };
  if (library->settings->index != INDEX_UNWANTED &&
      !archive_find_definitions(source->bytes, library->settings->plugin, arena,
                                &entry->definitions, &error))
    report_warning("%s(%s): the index may lack its symbols: %s", library->path, member->name,
                   error.message);
  if (library->is_thin) {
    entry->name = string_of(path_seen_from(saving->resolved_path, member->path, arena));
    entry->plain_name_length = name_for_file(library->settings, member->name).length;
    entry->nested_offset = member->nested_offset;
    input_close(&source->file);
  }
}

/* It writes nothing, but as a writing task it has its messages kept in order. */
static void prepare_entries(void *context, size_t task, struct writer *out) {
  (void)out;
  struct saving *saving = context;
  size_t end = min_u64((task + 1) * MEMBERS_PER_TASK, saving->sources.count);
  uint64_t size = 0;
  for (size_t i = task * MEMBERS_PER_TASK; i < end; i++) {
    prepare_entry(saving, &saving->sources.items[i], &saving->entries[i],
                  &saving->arenas[parallel_thread_index()].arena);
    size += saving->entries[i].size;
  }
  if (!saving->library->is_thin)
    output_reserve(&saving->output, size);
}

/* Whether PIECES make up BYTES. A piece that already points at its place in BYTES is not compared.
 */
static bool is_made_of(struct span bytes, const struct piece_list *pieces) {
  if (pieces->size != bytes.size)
    return false;
  const uint8_t *at = bytes.data;
  for (const struct span *piece = pieces->items; piece != VECTOR_END(pieces); at += piece++->size) {
    bool is_same = piece->data ? piece->data == at || memcmp(piece->data, at, piece->size) == 0
                               : *at == 0 && memcmp(at, at + 1, piece->size - 1) == 0;
    if (!is_same)
      return false;
  }
  return true;
}

/* ranlib mostly follows an ar that has written the index already, and then only the archive's date
   need change. The size is still tried, so that a limit on file size fails ranlib as it fails
   GNU's. */
static bool write_pieces(struct saving *saving, const struct piece_list *pieces,
                         struct error *error) {
  const struct library *library = saving->library;
  if (is_made_of(library->file.bytes, pieces)) {
    if (!output_set_size(&saving->output, pieces->size, error))
      return false;
    if (utimensat(AT_FDCWD, library->path, NULL, 0) == 0)
      return true;
  }
  return output_write(&saving->output, pieces->items, pieces->count, error) &&
         output_commit(&saving->output, error);
}

static bool write_library(struct saving *saving) {
  const struct library *library = saving->library;
  struct archive_description description = {
      .entries = saving->entries,
      .count = saving->sources.count,
      .is_thin = library->is_thin,
      .has_index = library->settings->index != INDEX_UNWANTED,
      .index_time = library->settings->keeps_attributes ? time(NULL) : 0,
  };
  struct piece_list pieces = {0};
  struct error error;
  bool written = archive_write(&description, &saving->arenas[0].arena, &pieces, &error) &&
                 write_pieces(saving, &pieces, &error);
  output_discard(&saving->output);
  if (!written)
    report_error("%s: %s", library->path, error.message);
  VECTOR_RELEASE(&pieces);
  return written;
}

bool library_save(struct library *library) {
  struct saving saving = {.library = library};
  struct error error;
  if (!output_open(&saving.output, library->path, OUTPUT_REWRITE, &error)) {
    report_error("%s: %s", library->path, error.message);
    return false;
  }
  if (library->is_thin)
    saving.resolved_path = resolved_path(library->path, &library->arena);
  for (struct member *member = library_first(library); member;
       member = library_after(library, member))
    VECTOR_PUSH(&saving.sources, (struct source){.member = member});
  size_t count = saving.sources.count;
  saving.entries = ARENA_ARRAY(&library->arena, struct archive_entry, count);
  VECTOR_RESERVE(&library->saved_files, count); /* Nothing may fail once the file is in place. */

  unsigned errors_before = error_count();
  parallel_write(standard_output(), (count + MEMBERS_PER_TASK - 1) / MEMBERS_PER_TASK,
                 prepare_entries, &saving);
  bool is_prepared = error_count() == errors_before;
  if (!is_prepared)
    output_discard(&saving.output);
  bool saved = is_prepared && write_library(&saving);

  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(&library->saved_files, saving.sources.items[i].file);
  for (size_t i = 0; i < COUNT_OF(saving.arenas); i++)
    arena_release(&saving.arenas[i].arena);
  VECTOR_RELEASE(&saving.sources);
  return saved;
}
