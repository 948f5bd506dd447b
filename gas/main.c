/* as: the command line, and the files that a run leaves behind. */
#include "gas/listing/listing.h"
#include "gas/options.h"
#include "gas/output/output.h"
#include "gas/passes.h"
#include "support/diagnostics.h"
#include "support/input_search.h"
#include "support/links.h"
#include "support/output_file.h"
#include "support/program.h"

#include <sys/resource.h>

static void refuse_to_overwrite_input(const char *path) {
  struct stat output;
  if (!path || !stat_if_present(path, &output) || !S_ISREG(output.st_mode))
    return;
  for (size_t i = 0; i < options.inputs.count; i++) {
    struct stat input;
    if (stat_if_present(options.inputs.items[i], &input) && is_same_file(&input, &output))
      fatal("the input '%s' and output '%s' files are the same", options.inputs.items[i], path);
  }
}

static void print_statistics(const struct assembler *as) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  long microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 +
                      usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
  report_note("total time in assembly: %.6f", (double)microseconds / 1e6);
  report_note("%zu symbols, %zu sections, %ld KiB of memory", as->image.symbols.count,
              as->sections.all.count, usage.ru_maxrss);
}

int main(int argc, char **argv) {
  program_start_for_target("as", argv);
  const struct target *machine = target_for_program(program_qualified_name());
  const struct assembler_target *target = assembler_target_for(machine);
  if (!target)
    fatal("there is no assembler for %s", machine->triple);
  read_options(target, argc, argv);
  refuse_to_overwrite_input(options.output);
  refuse_to_overwrite_input(options.listing.path);
  refuse_to_overwrite_input(options.dependency_file);

  static struct assembler as;
  bool is_complete = assemble(&as, machine);
  if (options.warnings == WARNINGS_FATAL && warning_count())
    report_error("%u warning%s, treating warnings as errors", warning_count(),
                 warning_count() == 1 ? "" : "s");
  if (is_complete && as.listing)
    write_listing(&as);
  /* The object comes last, so that make never finds it beside an old list of dependencies. */
  flush_standard_output();
  if (!is_complete || (error_count() && !options.writes_despite_errors) ||
      (options.dependency_file && !save_dependencies(&as)) || !save_object(&as))
    output_remove_stale(options.output);
  if (options.prints_statistics)
    print_statistics(&as);
  return program_finish();
}
