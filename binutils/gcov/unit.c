#include "binutils/gcov/unit.h"

#include "binutils/gcov/filter.h"
#include "binutils/gcov/flow.h"
#include "support/diagnostics.h"
#include "support/writer.h"

#include <errno.h>

/* lcov knows these messages by their whole text, so they have no prefix. */
static void report_remark(const char *path, const char *remark) {
  struct writer text = {0};
  write_format(&text, "%s:%s\n", path, remark);
  report_text(SEVERITY_NOTE, writer_text(&text));
  writer_release(&text);
}

static bool load_notes(struct unit *unit) {
  struct error error;
  if (!input_open_regular(&unit->notes, unit->notes_path, &error)) {
    report_error("%s: cannot open notes file: %s", unit->notes_path, error.message);
    return false;
  }
  input_prefault(&unit->notes);
  if (!read_notes(unit, unit->notes.bytes, &error)) {
    report_error("%s: %s", unit->notes_path, error.message);
    return false;
  }
  if (unit->functions.count == 0)
    report_remark(unit->notes_path, "no functions found");
  return true;
}

/* Only a file that is absent means that the code never ran. */
static bool load_counts(struct unit *unit) {
  struct input_file file;
  struct error error;
  errno = 0;
  bool is_open = input_open_regular(&file, unit->counts_path, &error);
  if (!is_open && errno == ENOENT) {
    report_remark(unit->counts_path, "cannot open data file, assuming not executed");
    return true;
  }
  bool is_read = is_open && read_counts(unit, file.bytes, &error);
  if (!is_read)
    report_error("%s: %s", unit->counts_path, error.message);
  input_close(&file);
  return is_read;
}

/* A block is listed under its last line in each of its locations. Like gcc's gcov, this lists the
   function's last block nowhere, though its lines count. */
static void add_visits(struct block *block) {
  bool is_listed =
      block_id(block) != ENTRY_BLOCK && block_id(block) + 1 < block->function->block_count;
  const struct location *last = NULL;
  for (uint32_t i = 0; i < block->location_count; i++) {
    const struct location *location = &block->locations[i];
    for (uint32_t j = 0; j < location->line_count; j++)
      VECTOR_PUSH(&location->file->visits,
                  (struct visit){block, location->lines[j], true,
                                 is_listed && j + 1 == location->line_count});
    if (location->line_count)
      last = location;
    else if (last && is_listed)
      VECTOR_PUSH(&last->file->visits,
                  (struct visit){block, last->lines[last->line_count - 1], false, true});
  }
}

static void add_function(const struct unit *unit, struct function *function,
                         struct arena *scratch) {
  if (!solve_flow(function, scratch))
    report_warning("%s: graph is unsolvable for '%.*s'", unit->notes_path,
                   STRING_ARGUMENTS(function->name));
  arena_reset(scratch);
  VECTOR_PUSH(&function->file->functions, function);
  for (uint32_t id = 0; id < function->block_count; id++)
    add_visits(&function->blocks[id]);
}

void unit_load(struct unit *unit) {
  if (!load_notes(unit) || (unit->functions.count && !load_counts(unit))) {
    unit_release(unit);
    return;
  }
  struct arena scratch = {0};
  for (size_t i = 0; i < unit->functions.count; i++) {
    struct function *function = unit->functions.items[i];
    function->is_hidden = function->is_hidden || !filters_admit(function->name);
    if (!function->is_hidden)
      add_function(unit, function, &scratch);
  }
  arena_release(&scratch);
}

void unit_release(struct unit *unit) {
  for (size_t i = 0; i < unit->files.count; i++) {
    VECTOR_RELEASE(&unit->files.items[i]->functions);
    VECTOR_RELEASE(&unit->files.items[i]->visits);
  }
  VECTOR_RELEASE(&unit->files);
  VECTOR_RELEASE(&unit->functions);
  arena_release(&unit->arena);
  input_close(&unit->notes);
  unit->release = 0;
}
