#include "binutils/gcov/reports.h"

#include "binutils/gcov/file_names.h"
#include "binutils/gcov/json.h"
#include "binutils/gcov/listing.h"
#include "binutils/gcov/settings.h"
#include "binutils/gcov/summary.h"
#include "support/compress/zlib.h"
#include "support/diagnostics.h"
#include "support/name_map.h"
#include "support/output_file.h"
#include "support/parallel.h"
#include "support/program.h"

#include <unistd.h>

/* A file that a task is to write. Of several with one name, only the last is written. */
struct destination {
  const char *path;
  const char *subject; /* The source or the argument that it tells of. */
  const struct destination *replacement;
};

struct run {
  struct unit *units;
  size_t unit_count;
  struct coverage coverage; /* For text only. */
  struct arena arena;
  struct destination *destinations; /* For each source, or for JSON each unit. */
  struct ratio *lines;              /* The same. */
};

static bool writes_files(void) { return !settings.writes_nothing && !settings.writes_to_stdout; }

static void start_tasks(struct run *run, size_t count) {
  run->destinations = ARENA_ARRAY(&run->arena, struct destination, count);
  run->lines = ARENA_ARRAY(&run->arena, struct ratio, count);
}

static void find_replacements(struct destination *destinations, size_t count) {
  struct name_map paths = {0};
  for (size_t i = count; i--;) {
    if (!destinations[i].path)
      continue;
    struct name_entry *entry = name_map_insert(&paths, string_of(destinations[i].path));
    destinations[i].replacement = entry->pointer;
    if (!entry->pointer)
      entry->pointer = &destinations[i];
  }
  name_map_release(&paths);
}

/* Starts the file, unless it cannot or need not be written. */
static bool open_destination(struct output_file *file, const struct destination *destination) {
  struct error error;
  if (destination->replacement) {
    report_warning("%s is the report of %s, and not of %s; -p or -x keeps both", destination->path,
                   destination->replacement->subject, destination->subject);
    return false;
  }
  if (output_open(file, destination->path, OUTPUT_DATA, &error))
    return true;
  report_error("Could not open output file '%s': %s", destination->path, error.message);
  return false;
}

static void commit_destination(struct output_file *file, struct writer *text, const char *path) {
  struct error error;
  writer_flush(text);
  writer_release(text);
  if (!output_commit(file, &error))
    report_error("%s: %s", path, error.message);
}

static void load_unit(void *context, size_t index, struct writer *out) {
  const struct run *run = context;
  if (settings.shows_progress)
    write_format(out, "Processing file %zu out of %zu\n", index + 1, run->unit_count);
  unit_load(&run->units[index]);
}

/* The summary of a function also counts its lines in files that are not reported. */
static void count_source(void *context, size_t index) {
  const struct coverage *coverage = context;
  struct source *source = coverage->sources.items[index];
  if (source_is_reported(source) || settings.summarizes_functions)
    count_lines(coverage, source);
}

static void count_sources(struct writer *out, struct coverage *coverage) {
  parallel_for(coverage->sources.count, count_source, coverage);
  if (settings.summarizes_functions)
    write_function_summaries(out, coverage);
}

static void write_total(const struct run *run, size_t count) {
  struct ratio total = {0};
  for (size_t i = 0; i < count; i++)
    ratio_add(&total, run->lines[i]);
  if (!settings.writes_to_stdout)
    write_line_summary(standard_output(), total);
}

/* The listing of an earlier run must not stay for a file that now has no code. */
static void save_listing(struct writer *out, const struct run *run, size_t index) {
  struct source *source = run->coverage.sources.items[index];
  const struct destination *destination = &run->destinations[index];
  struct output_file file;
  bool has_code = source->summary.lines.total != 0;
  write_format(out, "%s '%s'\n\n", has_code ? "Creating" : "Removing", destination->path);
  if (!has_code && !destination->replacement) {
    unlink(destination->path);
  } else if (has_code && open_destination(&file, destination)) {
    struct writer text = output_writer(&file);
    write_listing(&text, &run->coverage, source);
    commit_destination(&file, &text, destination->path);
  }
}

static void report_source(void *context, size_t index, struct writer *out) {
  const struct run *run = context;
  struct source *source = run->coverage.sources.items[index];
  if (!source_is_reported(source))
    return;
  run->lines[index] = source->summary.lines;
  if (!settings.writes_to_stdout)
    write_source_summary(out, source);
  if (writes_files())
    save_listing(out, run, index);
  else if (!settings.writes_nothing && source->summary.lines.total)
    write_listing(out, &run->coverage, source);
}

static void name_listings(struct run *run) {
  const char *argument = canonical_path(&run->arena, string_of(settings.last_argument));
  for (size_t i = 0; i < run->coverage.sources.count; i++) {
    const struct source *source = run->coverage.sources.items[i];
    if (source_is_reported(source))
      run->destinations[i] = (struct destination){
          listing_path(&run->arena, without_source_prefix(argument), source->name), source->name,
          NULL};
  }
  find_replacements(run->destinations, run->coverage.sources.count);
}

void report_as_text(struct unit *units, size_t count) {
  struct run run = {.units = units, .unit_count = count};
  parallel_write(standard_output(), count, load_unit, &run);
  run.coverage = gather_sources(units, count);
  count_sources(standard_output(), &run.coverage);
  start_tasks(&run, run.coverage.sources.count);
  if (writes_files())
    name_listings(&run);
  parallel_write(standard_output(), run.coverage.sources.count, report_source, &run);
  write_total(&run, run.coverage.sources.count);
}

static void save_json(struct writer *out, const struct coverage *coverage,
                      const struct destination *destination) {
  struct output_file file;
  write_format(out, "Creating '%s'\n", destination->path);
  if (!open_destination(&file, destination))
    return;
  struct writer json = {0};
  struct buffer packed = {0};
  write_json_report(&json, coverage);
  gzip_compress_quickly((struct span){(const uint8_t *)json.start, writer_text(&json).length},
                        &packed);
  struct writer bytes = output_writer(&file);
  write_bytes(&bytes, packed.data, packed.size);
  commit_destination(&file, &bytes, destination->path);
  buffer_release(&packed);
  writer_release(&json);
}

static void report_unit(void *context, size_t index, struct writer *out) {
  const struct run *run = context;
  struct unit *unit = &run->units[index];
  load_unit(context, index, out);
  if (!unit->release)
    return;
  struct coverage coverage = gather_sources(unit, 1);
  count_sources(out, &coverage);
  for (size_t i = 0; i < coverage.sources.count; i++) {
    const struct source *source = coverage.sources.items[i];
    if (!source_is_reported(source) || settings.writes_to_stdout)
      continue;
    ratio_add(&run->lines[index], source->summary.lines);
    write_source_summary(out, source);
    if (writes_files())
      write_char(out, '\n');
  }
  if (writes_files()) {
    save_json(out, &coverage, &run->destinations[index]);
  } else if (!settings.writes_nothing) {
    write_json_report(out, &coverage);
    write_char(out, '\n');
  }
  release_sources(&coverage);
  unit_release(unit);
}

void report_as_json(struct unit *units, size_t count) {
  struct run run = {.units = units, .unit_count = count};
  start_tasks(&run, count);
  for (size_t i = 0; i < count; i++)
    run.destinations[i] =
        (struct destination){json_path(&run.arena, units[i].argument), units[i].argument, NULL};
  find_replacements(run.destinations, count);
  parallel_write(standard_output(), count, report_unit, &run);
  write_total(&run, count);
}
