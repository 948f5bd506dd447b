/* ld: a link is these passes, in this order, over one struct link. */
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "ld/report/statistics.h"
#include "ld/sections/sections.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"
#include "support/program.h"

static bool collects_garbage(const struct link *link) { return link->settings->collects_garbage; }

static bool folds_code(const struct link *link) { return link->settings->folding != FOLD_NOTHING; }

static bool orders_symbols(const struct link *link) { return link->settings->symbol_order_file; }

/* The dependencies come first, so that make never finds the output beside an old list of them. */
static void write_outputs(struct link *link) {
  flush_standard_output();
  if (link->settings->dependency_file)
    write_dependency_file(link);
  write_output(link);
  if (link->settings->import_library && link->format->write_import_library)
    link->format->write_import_library(link);
  release_output();
}

static void finish_reports(struct link *link) {
  write_reports(link);
  exit_if_errors(link);
}

#define PASS(function) .name = #function, .run = function
#define FORMAT_PASS(hook) .name = #hook, .hook_offset = offsetof(struct link_format, hook)

static const struct pass {
  const char *name;
  link_pass *run; /* Null for a pass that the format has its own hook for. */
  size_t hook_offset;
  bool (*is_wanted)(const struct link *link); /* Null for a pass that always runs. */
} passes[] = {
    {PASS(load_inputs)},
    {PASS(load_dependencies)},
    {PASS(compile_claimed_inputs)},
    {FORMAT_PASS(complete_inputs)},
    {PASS(check_named_files)},
    /* The set of files is now final. */
    {PASS(limit_threads)},
    {PASS(read_sections)},
    {PASS(allocate_commons)},
    {FORMAT_PASS(create_synthetic_sections)},
    {PASS(match_sections)},
    {PASS(define_assigned_symbols)},
    {FORMAT_PASS(define_linker_symbols)},
    {PASS(join_versions)},
    {FORMAT_PASS(choose_exports)},
    /* Each symbol has its definition, and is exported or not. */
    {PASS(collect_garbage), .is_wanted = collects_garbage},
    {PASS(explain_live_symbols)},
    {PASS(fold_identical_code), .is_wanted = folds_code},
    {PASS(gather_sections)},
    {PASS(order_by_symbols), .is_wanted = orders_symbols},
    {FORMAT_PASS(adjust_outputs)},
    {PASS(bind_boundaries)},
    {PASS(follow_sections)},
    {PASS(merge_sections)},
    {PASS(choose_frames)},
    /* Each input section has its output section and its size. */
    {PASS(preview_layout)},
    {FORMAT_PASS(scan_relocations)},
    {PASS(report_references)},
    {FORMAT_PASS(size_synthetic_sections)},
    {PASS(report_orphans)},
    {PASS(assign_addresses)},
    /* Nothing that is loaded moves or grows after this. */
    {PASS(check_layout)},
    {PASS(choose_entry)},
    {PASS(finish_reports)},
    {FORMAT_PASS(plan_file)},
    {PASS(write_outputs)},
};

static link_pass *function_of(const struct link *link, const struct pass *pass) {
  return pass->run ? pass->run
                   : *(link_pass *const *)((const char *)link->format + pass->hook_offset);
}

static void run_passes(struct link *link) {
  if (link->settings->statistics_file)
    link->statistics = start_timing(link);
  for (const struct pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
    link_pass *run = function_of(link, pass);
    if (!run || (pass->is_wanted && !pass->is_wanted(link)))
      continue;
    run(link);
    if (link->statistics)
      record_pass(link->statistics, pass->name);
  }
  if (link->statistics)
    print_statistics(link);
}

int main(int argc, char **argv) {
  static struct link link;
  program_start_for_target("ld", argv);
  link.settings = parse_settings(argc, argv);
  create_internal_input(&link);
  read_given_scripts(&link);
  choose_target(&link);
  read_default_script(&link);
  if (answer_questions(&link))
    return program_finish();
  claim_output(&link);
  name_debug_file(&link);
  if (link.format->start)
    link.format->start(&link);
  run_passes(&link);
  return link.settings->keeps_failed_output ? (flush_standard_output(), EXIT_SUCCESS)
                                            : program_finish();
}
