/* ld: a link is these passes, in this order, over one struct link. */
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/relocate/relocate.h"
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "ld/sections/sections.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"
#include "ld/tables/sframe.h"
#include "ld/tables/tables.h"
#include "support/program.h"

static void read_inputs(struct link *link) {
  load_inputs(link);
  load_dependencies(link);
  compile_claimed_inputs(link);
  check_named_files(link);
  limit_threads(link);
  read_sections(link);
  allocate_commons(link);
}

static void choose_contents(struct link *link) {
  create_tables(link);
  match_sections(link);
  define_assigned_symbols(link);
  define_linker_symbols(link);
  join_versions(link);
  choose_exports(link);
  if (link->settings->collects_garbage)
    collect_garbage(link);
  explain_live_symbols(link);
  if (link->settings->folding != FOLD_NOTHING)
    fold_identical_code(link);
  gather_sections(link);
  bind_boundaries(link);
  follow_sections(link);
  merge_sections(link);
  choose_frames(link);
}

static void lay_out(struct link *link) {
  preview_layout(link);
  scan_relocations(link);
  report_references(link);
  size_tables(link);
  size_sframe(link);
  report_orphans(link);
  assign_addresses(link);
  check_layout(link);
  choose_entry(link);
}

/* The dependencies come first, so that make never finds the output beside an old list of them. */
static void write_outputs(struct link *link) {
  flush_standard_output();
  if (link->settings->dependency_file)
    write_dependency_file(link);
  plan_file(link);
  write_output(link);
  if (link->settings->import_library)
    write_import_library(link);
  release_output();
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
  read_inputs(&link);
  choose_contents(&link);
  lay_out(&link);
  write_reports(&link);
  exit_if_errors(&link);
  write_outputs(&link);
  if (link.settings->statistics_file)
    print_statistics(&link);
  return link.settings->keeps_failed_output ? (flush_standard_output(), EXIT_SUCCESS)
                                            : program_finish();
}
