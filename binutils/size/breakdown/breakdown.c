/* Which files make up each report: one apiece, all together, or an old one and a new one. */
#include "binutils/size/breakdown/ledger.h"
#include "binutils/size/breakdown/report.h"
#include "support/diagnostics.h"
#include "support/output_file.h"
#include "support/program.h"

struct breakdown {
  struct report report;
  size_t file_count, files_done;
  uint64_t charged; /* Of the current file's own bytes. */
};

static bool sums_files(void) { return options.diff || options.totals || options.html; }

static bool visit(void *context, const struct inspected_file *file, struct writer *out) {
  (void)out;
  struct breakdown *breakdown = context;
  struct object object;
  struct error error;
  if (object_open_as(&object, file->bytes, options.target, file->arena, &error)) {
    charge_object(&breakdown->report.tree, file, &object);
  } else if (file->archive) {
    charge_overhead(&breakdown->report.tree, "[other members]",
                    (struct cost){.file = file->bytes.size});
  } else {
    report_error("%s: %s", file->name, error.message);
    return false;
  }
  if (!file->archive || !file->archive->is_thin)
    breakdown->charged += file->bytes.size;
  return true;
}

static void start_archive(void *context, const struct archive *archive, struct writer *out) {
  (void)out;
  struct breakdown *breakdown = context;
  charge_overhead(&breakdown->report.tree, "[archive index]",
                  (struct cost){.file = archive->index.size});
  breakdown->charged = archive->index.size;
}

static void save_treemap(struct report *report) {
  struct output_file file;
  struct error error;
  if (!output_open(&file, options.html_path, OUTPUT_REWRITE, &error))
    fatal("%s: %s", options.html_path, error.message);
  struct writer out = output_writer(&file);
  write_treemap(&out, report);
  writer_flush(&out);
  writer_release(&out);
  if (!output_commit(&file, &error))
    fatal("%s: %s", options.html_path, error.message);
}

static void write_report(struct writer *out, struct report *report) {
  if (options.html_path)
    save_treemap(report);
  else if (options.html)
    write_treemap(out, report);
  else if (options.json)
    write_json_report(out, report);
  else
    write_table(out, report);
}

static void report_one_file(struct writer *out, struct breakdown *breakdown) {
  if (breakdown->file_count > 1 && !options.json) {
    write_text(out, breakdown->files_done++ ? "\n" : "");
    write_name(out, &options.names, breakdown->report.file);
    write_text(out, ":\n");
  }
  write_report(out, &breakdown->report);
}

static void end_file(void *context, const struct inspected_file *file, bool succeeded,
                     struct writer *out) {
  struct breakdown *breakdown = context;
  struct report *report = &breakdown->report;
  charge_overhead(&report->tree, "[archive headers]",
                  (struct cost){.file = file->bytes.size - breakdown->charged});
  breakdown->charged = 0;
  report->tree.side = SIDE_NEW;
  report->file = file->path;
  if (sums_files())
    return;
  if (succeeded)
    report_one_file(out, breakdown);
  clear_tree(&report->tree);
}

struct inspection_failures break_down_files(struct string_list paths) {
  struct breakdown breakdown = {.file_count = paths.count};
  struct report *report = &breakdown.report;
  report->tree.side = options.diff ? SIDE_OLD : SIDE_NEW;
  report->old_file = options.diff ? paths.items[0] : NULL;
  struct inspector inspector = {
      .start_archive = start_archive,
      .visit = visit,
      .end_file = end_file,
      .context = &breakdown,
      .one_at_a_time = true,
  };
  struct inspection_failures failures = inspect_files(&inspector, paths);
  if (!options.diff && paths.count > 1)
    report->file = NULL;
  /* A sum that lacks a file would mislead. */
  if (sums_files() && !failures.file_count)
    write_report(standard_output(), report);
  return failures;
}
