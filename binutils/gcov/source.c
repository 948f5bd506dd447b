#include "binutils/gcov/source.h"

#include "binutils/gcov/file_names.h"
#include "binutils/gcov/settings.h"
#include "support/bits.h"
#include "support/input_search.h"
#include "support/memory.h"
#include "support/name_map.h"

static void add_contribution(struct coverage *coverage, struct name_map *names,
                             const struct unit *unit, struct contribution *file) {
  struct name_entry *entry = name_map_insert(names, file->name);
  struct source *source = entry->pointer;
  if (!source) {
    entry->pointer = source = allocate_zeroed(1, sizeof *source);
    source->path = file->name.data;
    source->name = without_source_prefix(source->path);
    source->oldest_unit = unit;
    VECTOR_PUSH(&coverage->sources, source);
  }
  if (unit->notes.status.st_mtime < source->oldest_unit->notes.status.st_mtime)
    source->oldest_unit = unit;
  VECTOR_PUSH(&source->contributions, file);
  file->source = source;
}

struct coverage gather_sources(struct unit *units, size_t count) {
  struct coverage coverage = {.units = units, .unit_count = count};
  struct name_map names = {0};
  for (const struct unit *unit = units; unit < units + count; unit++) {
    coverage.release = (unsigned)max_u64(coverage.release, unit->release);
    coverage.marks_unexecuted_blocks |= unit->marks_unexecuted_blocks;
    for (size_t i = 0; i < unit->files.count; i++)
      add_contribution(&coverage, &names, unit, unit->files.items[i]);
  }
  name_map_release(&names);
  return coverage;
}

void release_sources(struct coverage *coverage) {
  for (size_t i = 0; i < coverage->sources.count; i++) {
    struct source *source = coverage->sources.items[i];
    VECTOR_RELEASE(&source->contributions);
    VECTOR_RELEASE(&source->functions);
    VECTOR_RELEASE(&source->text.lines);
    input_close(&source->text.file);
    arena_release(&source->arena);
    free(source);
  }
  VECTOR_RELEASE(&coverage->sources);
}

bool source_is_reported(const struct source *source) {
  return !settings.only_relative || source->name[0] != '/';
}

/* A listing repeats the source's bytes, with any carriage returns and byte-order mark. */
const struct source_text *source_text(struct source *source) {
  struct source_text *text = &source->text;
  if (once_begin(&text->reading)) {
    struct stat status;
    text->is_found = stat_if_present(source->path, &status) && S_ISREG(status.st_mode) &&
                     input_open_if_present(&text->file, source->path);
    struct string rest = {(const char *)text->file.bytes.data, text->file.bytes.size};
    for (struct string line; string_next_field(&rest, '\n', &line);)
      VECTOR_PUSH(&text->lines, line);
    once_end(&text->reading);
  }
  return text;
}

size_t functions_on_line(const struct source *source, size_t first) {
  struct function *const *functions = source->functions_by_line;
  size_t end = first + 1;
  while (end < source->functions.count &&
         functions[end]->start_line == functions[first]->start_line)
    end++;
  return end - first;
}
