/* dwp: packs the .dwo files of `-gsplit-dwarf` into one file, which debuggers find beside a
 * program. */
#include "binutils/dwp/package.h"
#include "binutils/dwp/skeletons.h"
#include "support/diagnostics.h"
#include "support/links.h"
#include "support/memory.h"
#include "support/options.h"
#include "support/parallel.h"
#include "support/program.h"

#include <inttypes.h>

/* Fewer inputs than this do not repay a thread. */
enum { FEWEST_SHARED_INPUTS = 4 };
enum { HEAP_PER_INPUT = 128 << 10 };

static struct string_list programs;
static const char *output;
static bool is_verbose, only_verifies;

static const struct option_row options[] = {
    {"e", "exec", "PROGRAM", "Pack the .dwo files that PROGRAM names, by default into PROGRAM.dwp",
     .list = &programs},
    {"o", "output", "FILE", "Write the package to FILE", .value = &output},
    {NULL, "verify-only", NULL,
     "Write nothing, but check that the package has every unit of PROGRAM", .set = &only_verifies},
    {"v", "verbose", NULL, "Name each input", .set = &is_verbose},
    {"h", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"V", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "A compiler that is given -gsplit-dwarf leaves most debug information in a .dwo file beside "
        "each object. dwp packs those files into one, which debuggers look for as PROGRAM.dwp.\n"
        "DWARF 4 and DWARF 5 are both packed, but not into one package. Each string and each type "
        "unit is kept once. A .dwo file that a program names is sought where it was compiled, then "
        "in the current folder, then beside the program.",
    .examples = {{"Build a program with split DWARF",
                  "gcc -g -gsplit-dwarf -c main.c area.c && gcc main.o area.o -o app"},
                 {"Pack the files that it names into app.dwp", "bl-dwp -e app"},
                 {"Check that the package is whole", "bl-dwp --verify-only -e app"},
                 {"Pack chosen files", "bl-dwp -o shapes.dwp area.dwo"}},
    .failure =
        "An input is missing, damaged or from another build, or the package could not be written. An old package then stays as it was.",
};

static const struct command command = {
    .usage = "[OPTION]... [FILE]...",
    .summary = "Pack split DWARF, from .dwo files and other packages, into one package.",
    .manual = &manual,
    .options = options,
};

static void stop_if_inputs_failed(const struct package *package) {
  for (size_t i = 0; i < package->input_count; i++)
    if (package->inputs[i].error.message[0])
      report_error("%s: %s", package->inputs[i].path, package->inputs[i].error.message);
  if (error_count())
    program_exit(EXIT_FAILURE);
}

static void read_one_input(void *inputs, size_t index) {
  read_input((struct input *)inputs + index);
}

static void read_inputs(struct package *package, struct string_list paths) {
  struct name_map seen = {0};
  package->inputs = ARENA_ARRAY(&package->arena, struct input, paths.count);
  for (size_t i = 0; i < paths.count; i++) {
    if (name_map_insert(&seen, string_of(paths.items[i]))->number++)
      continue;
    package->inputs[package->input_count++].path = paths.items[i];
    if (is_verbose)
      report_note("%s", paths.items[i]);
  }
  if (package->input_count < FEWEST_SHARED_INPUTS)
    parallel_limit(1);
  else
    expect_large_heap(package->input_count * HEAP_PER_INPUT);
  parallel_for(package->input_count, read_one_input, package->inputs);
  stop_if_inputs_failed(package);
}

/* The output may replace an input package, whose units it keeps. Any other input would be lost. */
static void protect_inputs(const struct package *package) {
  struct stat status;
  if (stat(output, &status) != 0 || !input_was_opened(&status))
    return;
  for (size_t i = 0; i < package->input_count; i++) {
    const struct input *input = &package->inputs[i];
    if (input->is_package && is_same_file(&input->file->input.status, &status))
      return;
  }
  fatal("%s: the output would replace an input", output);
}

static void require_units(const struct package *package, struct skeleton_list skeletons) {
  for (size_t i = 0; i < skeletons.count; i++) {
    const struct skeleton *skeleton = &skeletons.items[i];
    if (package_has_unit(package, skeleton->id))
      continue;
    if (only_verifies)
      report_error("%s: the unit of %s, with DWO ID %#018" PRIx64 ", is missing", output,
                   skeleton->path, skeleton->id);
    else
      report_error("%s: it is not from the build that made %s", skeleton->path, skeleton->program);
  }
}

int main(int argc, char **argv) {
  program_start("dwp", argv);
  struct string_list paths = parse_command_line(&command, argc, argv);
  struct package package = {0};
  if (programs.count == 0 && (paths.count == 0 || only_verifies))
    usage_error(only_verifies ? "--verify-only needs -e" : "no input files");
  if (!output && programs.count != 1)
    usage_error("no output file is named");
  if (!output)
    output = arena_printf(&package.arena, "%s.dwp", programs.items[0]);

  struct skeleton_list skeletons = {0};
  for (size_t i = 0; i < programs.count; i++)
    find_skeletons(programs.items[i], &skeletons, &package.arena);
  for (size_t i = 0; i < skeletons.count; i++)
    VECTOR_PUSH(&paths, skeletons.items[i].path);
  read_inputs(&package, only_verifies ? (struct string_list){&output, 1, 1} : paths);
  merge_strings(&package);
  stop_if_inputs_failed(&package);
  gather_units(&package);
  require_units(&package, skeletons);
  if (!only_verifies && !error_count()) {
    protect_inputs(&package);
    save_package(&package, output);
  }
  return program_finish();
}
