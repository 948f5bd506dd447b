/* Prime paths in a listing: as a row of line numbers, or as the source lines that they run through.
 */
#include "binutils/gcov/colour.h"
#include "binutils/gcov/listing.h"
#include "binutils/gcov/paths.h"
#include "binutils/gcov/settings.h"

enum { ID_WIDTH = 2, DECISION_WIDTH = 7, NUMBER_WIDTH = 3 };

static const char *decision_of(const struct path_step *step) {
  uint32_t flags = step->arc ? step->arc->flags : 0;
  if (flags & ARC_IF_TRUE)
    return "(true)";
  if (flags & ARC_IF_FALSE)
    return "(false)";
  return flags & ARC_THROWS ? "(throw)" : "";
}

/* Returns false, having written nothing, if CHOICE leaves the path out. */
static bool start_path(struct writer *out, const struct prime_path *path, int choice) {
  if (!(choice & (path->is_covered ? PATHS_COVERED : PATHS_UNCOVERED)))
    return false;
  write_text(out, "path ");
  write_decimal(out, path->id);
  write_text(out, path->is_covered ? " covered:" : " not covered:");
  return true;
}

static void write_line_numbers(void *context, const struct prime_path *path) {
  struct writer *out = context;
  if (!start_path(out, path, settings.paths_as_lines))
    return;
  write_text(out, " lines");
  for (const struct path_step *step = path->steps; step < path->steps + path->length; step++)
    for (uint32_t i = 0; i < step->block->location_count; i++) {
      const struct location *location = &step->block->locations[i];
      if (location->line_count == 0)
        continue;
      write_char(out, ' ');
      if (location->file != step->block->function->file) {
        write_uncoloured(out, location->file->name);
        write_char(out, ':');
      }
      write_decimal(out, location->lines[location->line_count - 1]);
      write_text(out, decision_of(step));
    }
  write_char(out, '\n');
}

static void write_location(struct writer *out, const struct path_step *step,
                           const struct location *location) {
  const struct source_text *text = source_text(location->file->source);
  for (uint32_t i = 0; i < location->line_count; i++) {
    write_text(out, "BB ");
    write_padded(out, block_id(step->block), 10, ID_WIDTH, ' ');
    write_text(out, ": ");
    write_left(out, i + 1 == location->line_count ? decision_of(step) : "", DECISION_WIDTH);
    write_char(out, ' ');
    write_padded(out, location->lines[i], 10, NUMBER_WIDTH, ' ');
    write_char(out, ':');
    if (location->lines[i] <= text->lines.count)
      write_uncoloured(out, text->lines.items[location->lines[i] - 1]);
    write_char(out, '\n');
  }
}

static void write_change_of_file(struct writer *out, const struct contribution *file,
                                 const struct contribution *home) {
  if (file == home) {
    write_text(out, LISTING_RULE);
    return;
  }
  write_text(out, "== inlined from ");
  write_uncoloured(out, file->name);
  write_text(out, " ==\n");
}

static void write_source_lines(void *context, const struct prime_path *path) {
  struct writer *out = context;
  if (!start_path(out, path, settings.paths_as_source))
    return;
  write_char(out, '\n');
  const struct contribution *home = path->steps[0].block->function->file;
  const struct contribution *file = home;
  for (const struct path_step *step = path->steps; step < path->steps + path->length; step++)
    for (uint32_t i = 0; i < step->block->location_count; i++) {
      const struct location *location = &step->block->locations[i];
      if (location->file != file)
        write_change_of_file(out, location->file, home);
      file = location->file;
      write_location(out, step, location);
    }
  write_char(out, '\n');
}

void write_paths(struct writer *out, const struct function *function) {
  struct ratio paths = path_coverage(function);
  if (paths.total == 0) {
    write_text(out, "path coverage omitted\n");
    return;
  }
  write_text(out, "paths covered ");
  write_decimal(out, paths.covered);
  write_text(out, " of ");
  write_decimal(out, paths.total);
  write_char(out, '\n');
  if (settings.paths_as_lines)
    visit_prime_paths(function, write_line_numbers, out);
  if (settings.paths_as_source)
    visit_prime_paths(function, write_source_lines, out);
}
