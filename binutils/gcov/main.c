/* gcov: how often each line ran, from the notes and counts of `gcc --coverage`. */
#include "binutils/gcov/file_names.h"
#include "binutils/gcov/filter.h"
#include "binutils/gcov/reports.h"
#include "binutils/gcov/settings.h"
#include "support/diagnostics.h"
#include "support/name_map.h"
#include "support/options.h"
#include "support/parallel.h"
#include "support/program.h"

#include <unistd.h>

/* Notes that are smaller than this, all together, do not repay a thread. */
enum { SMALLEST_SHARED_JOB = 128 << 10 };

struct settings settings;

static void choose_paths(const struct option_row *row, const char *argument) {
  static const struct option_keyword choices[] = {
      {"covered", PATHS_COVERED}, {"uncovered", PATHS_UNCOVERED}, {"both", PATHS_BOTH}, {0}};
  int *choice = row->code ? &settings.paths_as_source : &settings.paths_as_lines;
  *choice |= argument ? option_keyword(row, argument, choices) : PATHS_UNCOVERED;
  settings.shows_paths = true;
}

static void choose_functions(const struct option_row *row, const char *argument) {
  add_filter(argument, row->code);
}

/* lcov and gcovr learn what gcov can do from the names in --help. */
static const struct option_row options[] = {
    {"a", "all-blocks", NULL, "List the count of each basic block", .set = &settings.shows_blocks},
    {"b", "branch-probabilities", NULL, "List branches and calls, and sum them up",
     .set = &settings.shows_branches},
    {"c", "branch-counts", NULL, "Give branches and calls as counts, not percentages",
     .set = &settings.branches_as_counts},
    {"u", "unconditional-branches", NULL, "With -b, list unconditional branches too",
     .set = &settings.shows_unconditional},
    {"g", "conditions", NULL, "List the outcomes of conditions (MC/DC), from -fcondition-coverage",
     .set = &settings.shows_conditions},
    {"e", "prime-paths", NULL, "Count the prime paths taken, from -fpath-coverage",
     .set = &settings.shows_paths},
    {NULL, "prime-paths-lines", "[WHICH]",
     "List the uncovered or covered paths, or both, as line numbers", .handle = choose_paths},
    {NULL, "prime-paths-source", "[WHICH]", "List those paths as source lines",
     .handle = choose_paths, .code = true},
    {"f", "function-summaries", NULL, "Sum up each function as well as each file",
     .set = &settings.summarizes_functions},
    {NULL, "include", "REGEX", "Report the functions whose names match", .handle = choose_functions,
     .code = true},
    {NULL, "exclude", "REGEX", "Leave out the functions whose names match",
     .handle = choose_functions},
    {"M", "filter-on-demangled", NULL, "Match those expressions against demangled names",
     .set = &settings.filters_demangled},
    {"m", "demangled-names", NULL, "Show the names of functions demangled",
     .set = &settings.demangles},
    {"r", "relative-only", NULL, "Leave out sources with absolute paths, such as system headers",
     .set = &settings.only_relative},
    {"s", "source-prefix", "DIR", "Take DIR off the front of the sources' paths",
     .value = &settings.source_prefix},
    {"o", "object-directory", "PATH", "Find the notes and counts in this folder, or by this object",
     .value = &settings.object_path},
    {NULL, "object-file", "FILE", NULL, .value = &settings.object_path},
    {"ji", "json-format", NULL, "Write a .gcov.json.gz file for each input",
     .set = &settings.writes_json},
    {NULL, "json-version-2", NULL,
     "Write version 2 of the JSON for every gcc, and say so to gcovr in --version",
     .set = &settings.writes_json_2},
    {"t", "stdout", NULL, "Write to standard output, not to files",
     .set = &settings.writes_to_stdout},
    {"n", "no-output", NULL, "Write only the summaries", .set = &settings.writes_nothing},
    {"l", "long-file-names", NULL, "Put the input's name before that of an included file's listing",
     .set = &settings.long_names},
    {"p", "preserve-paths", NULL, "Name each output after the whole path, with # for /",
     .set = &settings.preserves_paths},
    {"x", "hash-filenames", NULL, "Add a hash of the whole path to each output's name",
     .set = &settings.hashes_names},
    {"H", "human-readable", NULL, "Shorten counts, as in 24.6k",
     .set = &settings.abbreviates_counts},
    {"k", "use-colors", NULL, "Colour the counts of code that never ran",
     .set = &settings.colours_counts},
    {"q", "use-hotness-colors", NULL, "Colour the numbers of the lines that ran most",
     .set = &settings.colours_hotness},
    {"w", "verbose", NULL, "Show the numbers of blocks", .set = &settings.shows_block_numbers},
    {"d", "display-progress", NULL, "Say which input is being read",
     .set = &settings.shows_progress},
    {"D", "debug", NULL, NULL,
     .refusal = "it dumps the inner state of gcc's own gcov; -a -w lists the blocks"},
    {"h", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"v", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

/* lcov takes the number for that of gcc. gcovr reads JSON only if it is promised version 2, and
   then fails on the version 1 that is right for gcc 12 and 13. */
static void write_gcov_version(struct writer *out) {
  write_format(out,
               "gcov (binlite, compatible) %d.1.0\n"
               "binlite %s: an independent implementation, not GCC. It reads gcc %d to %d.\n",
               NEWEST_RELEASE, binlite_version(), OLDEST_RELEASE, NEWEST_RELEASE);
  if (settings.writes_json_2)
    write_text(out, "JSON format version: 2\n");
}

static const struct manual manual = {
    .description =
        "gcov reports how often each line and branch of a program has run. Build it with "
        "--coverage, which leaves a .gcno file for each source, and run it, which leaves a "
        ".gcda file. gcov reads both, from gcc 12 to 16, and writes SOURCE.gcov as the gcov of "
        "that release would.",
    .examples =
        {
            {"Annotate a source file with its counts",
             "gcc --coverage -c main.c area.c && gcc --coverage main.o area.o -o covered && ./covered && bl-gcov area.c"},
            {"Count branches too, and print the report in place of writing it",
             "bl-gcov -bct area.c"},
            {"Write JSON, as lcov and gcovr ask for it", "bl-gcov --json-format area.c"},
        },
    .failure = "A file could not be read, is damaged, or has counts from another build.",
};

static const struct command command = {
    .usage = "[OPTION]... SOURCE|OBJECT...",
    .summary = "Show how often each line ran, from the notes and counts of gcc --coverage.",
    .manual = &manual,
    .options = options,
    .write_version = write_gcov_version,
};

/* Makes a unit for each argument that does not repeat another, and returns how many there are. */
static size_t name_units(struct unit *units, struct string_list arguments, struct arena *arena) {
  struct name_map seen = {0};
  size_t count = 0;
  for (size_t i = 0; i < arguments.count; i++) {
    const char *argument = arguments.items[i];
    const char *notes = input_path(arena, argument, ".gcno");
    if (name_map_insert(&seen, string_of(notes))->number++)
      report_note("'%s' file is already processed", argument);
    else
      units[count++] = (struct unit){.argument = argument,
                                     .notes_path = notes,
                                     .counts_path = input_path(arena, argument, ".gcda")};
  }
  name_map_release(&seen);
  return count;
}

static bool is_small_job(const struct unit *units, size_t count) {
  uint64_t size = 0;
  struct stat status;
  for (size_t i = 0; i < count && size < SMALLEST_SHARED_JOB; i++)
    size += stat(units[i].notes_path, &status) == 0 ? (uint64_t)status.st_size : 0;
  return size < SMALLEST_SHARED_JOB;
}

int main(int argc, char **argv) {
  program_start("gcov", argv);
  struct string_list arguments = parse_command_line(&command, argc, argv);
  if (arguments.count == 0)
    usage_error("no source or object file is named");
  settings.last_argument = VECTOR_LAST(&arguments);
  settings.has_many_inputs = arguments.count > 1;
  settings.colours_terminal = (settings.colours_counts || settings.colours_hotness) &&
                              settings.writes_to_stdout && isatty(STDOUT_FILENO);
  if (settings.colours_terminal)
    allow_colour_on_standard_output();

  struct arena arena = {0};
  struct unit *units = ARENA_ARRAY(&arena, struct unit, arguments.count);
  size_t count = name_units(units, arguments, &arena);
  if (is_small_job(units, count))
    parallel_limit(1);
  if (settings.writes_json)
    report_as_json(units, count);
  else
    report_as_text(units, count);
  return program_finish();
}
