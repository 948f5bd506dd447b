/* gprof: where a program that was built with -pg spent its time. */
#include "binutils/gprof/reports.h"
#include "binutils/gprof/selection.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/options.h"
#include "support/output_file.h"
#include "support/program.h"

enum { NARROWEST_INDEX = 1, WIDEST_INDEX = 10000 };
enum report { FLAT_PROFILE, CALL_GRAPH, REPORT_COUNT };

static struct demangle_options demangling = {.style = DEMANGLE_AUTO};
static struct naming naming = {.demangle = &demangling};
static struct report_style style = {.width = 80};
static struct string_list omitted_arcs;
static struct selection counted_time;
static bool writes_sum, describes_files, writes_folded, writes_json;

static struct {
  bool is_requested, is_refused;
  struct selection selection;
} reports[REPORT_COUNT];

static void include_in_report(const struct option_row *row, const char *name) {
  reports[row->code].is_requested = true;
  if (name)
    VECTOR_PUSH(&reports[row->code].selection.included, name);
}

static void exclude_from_report(const struct option_row *row, const char *name) {
  reports[row->code].is_requested |= name != NULL;
  reports[row->code].is_refused |= name == NULL;
  if (name)
    VECTOR_PUSH(&reports[row->code].selection.excluded, name);
}

static void choose_demangling(const struct option_row *row, const char *name) {
  demangling.style = (enum demangle_style)row->code;
  if (name && !demangle_style_named(name, &demangling.style))
    usage_error("unknown demangling style '%s'", name);
}

static const char by_line[] = "time is given by function, not by line or basic block";
static const char ordering[] = "binlite does not suggest an order for linking";

static const struct option_row option_rows[] = {
    {"p", NULL, "[NAME]", "Print the flat profile, or only NAME's row", .handle = include_in_report,
     .code = FLAT_PROFILE},
    {NULL, "flat-profile", "[NAME]", "The same as -p", .handle = include_in_report,
     .code = FLAT_PROFILE},
    {"P", NULL, "[NAME]", "Leave out the flat profile, or only NAME's row",
     .handle = exclude_from_report, .code = FLAT_PROFILE},
    {NULL, "no-flat-profile", "[NAME]", "The same as -P", .handle = exclude_from_report,
     .code = FLAT_PROFILE},
    {"q", NULL, "[NAME]", "Print the call graph, or only NAME and what it calls",
     .handle = include_in_report, .code = CALL_GRAPH},
    {NULL, "graph", "[NAME]", "The same as -q", .handle = include_in_report, .code = CALL_GRAPH},
    {"Q", NULL, "[NAME]", "Leave out the call graph, or only NAME's entry",
     .handle = exclude_from_report, .code = CALL_GRAPH},
    {NULL, "no-graph", "[NAME]", "The same as -Q", .handle = exclude_from_report,
     .code = CALL_GRAPH},
    {"n", "time", "NAME", "In the call graph, count only the time of NAME and what it calls",
     .list = &counted_time.included},
    {"N", "no-time", "NAME", "In the call graph, do not count the time of NAME",
     .list = &counted_time.excluded},
    {"b", "brief", NULL, "Do not explain the columns", .set = &style.is_brief},
    {"z", "display-unused-functions", NULL, "Also list functions with no time and no calls",
     .set = &style.shows_unused},
    {"a", "no-static", NULL, "Count a static function as part of the function before it",
     .set = &naming.merges_static},
    {"k", NULL, "FROM/TO", "Leave out the calls from one function to another",
     .list = &omitted_arcs},
    {"w", "width", "COLUMNS", "Set the width of the index", .number = &style.width},
    {NULL, "demangle", "[STYLE]", "Decode C++ and Rust names, which is the default",
     .handle = choose_demangling, .code = DEMANGLE_AUTO},
    {NULL, "no-demangle", NULL, "Show names as they are in the program",
     .handle = choose_demangling, .code = DEMANGLE_NONE},
    {"s", "sum", NULL, "Write the sum of the profiles to gmon.sum", .set = &writes_sum},
    {"i", "file-info", NULL, "Count the records in each profile", .set = &describes_files},
    {NULL, "folded", NULL, "Write stacks for flame-graph tools", .set = &writes_folded},
    {NULL, "json", NULL, "Write the profile as a line of JSON", .set = &writes_json},
    {"ACJZlxy", "annotated-source|no-annotated-source|exec-counts|no-exec-counts|line|all-lines",
     NULL, NULL, .refusal = by_line},
    {"Imt", "directory-path|min-count|table-length|separate-files", NULL, NULL, .refusal = by_line},
    {"rR", "function-ordering|file-ordering", NULL, NULL, .refusal = ordering},
    {"eEfF", NULL, NULL, NULL, .refusal = "it is obsolete; use -Q, -N, -q or -n"},
    {"cDLOSTd",
     "static-call-graph|ignore-non-functions|print-path|inline-file-names|file-format|"
     "external-symbol-table|traditional|debug",
     NULL, NULL, .refusal = "gprof reads only the symbol table and gmon.out, and has one layout"},
    {"h", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"v", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "gprof reports where a program has spent its time. Build the program with -pg and run "
        "it, which leaves gmon.out. The flat profile gives the time and the calls of each "
        "function. The call graph shares that time among the callers by their counts, which is "
        "an estimate.",
    .examples =
        {
            {"Profile a program", "gcc -pg main.c area.c -o work && ./work && bl-gprof -b work"},
            {"Write stacks for a flame graph", "bl-gprof --folded work"},
            {"Add two profiles up, into gmon.sum",
             "cp gmon.out first.out && ./work && bl-gprof -s work first.out gmon.out"},
        },
    .failure = "The program or a profile could not be read, or is damaged.",
};

static const struct command command = {
    .usage = "[OPTION]... [PROGRAM [PROFILE]...]",
    .summary = "Show where a program built with -pg spent its time. The defaults are a.out and "
               "gmon.out.",
    .manual = &manual,
    .options = option_rows,
};

static void describe_count(size_t count, const char *kind) {
  write_format(standard_output(), "\t%zu %s record%s\n", count, kind, count == 1 ? "" : "s");
}

static void add_profile(struct gmon *gmon, const char *path) {
  struct input_file file;
  struct gmon_counts counts;
  struct error error;
  if (!input_open(&file, path, &error) || !gmon_add(gmon, file.bytes, &counts, &error))
    fatal("%s: %s", path, error.message);
  input_close(&file);
  if (!describes_files)
    return;
  write_format(standard_output(), "File `%s' (version %d) contains:\n", path, GMON_VERSION);
  describe_count(counts.histograms, "histogram");
  describe_count(counts.calls, "call-graph");
  describe_count(counts.block_tables, "basic-block count");
}

static void save_sum(const struct profile *profile, struct gmon *gmon) {
  static const char path[] = "gmon.sum";
  struct writer bytes = {0};
  struct error error;
  condense_calls(profile, gmon);
  gmon_write(gmon, &bytes);
  struct span whole = {(const uint8_t *)bytes.start, writer_text(&bytes).length};
  if (!output_save(path, OUTPUT_REWRITE, &whole, 1, &error))
    fatal("%s: %s", path, error.message);
  writer_release(&bytes);
}

/* With no request, both reports are shown, if the profile has the data. */
static bool is_shown(enum report report, bool has_data, const char *data) {
  bool is_default = !reports[FLAT_PROFILE].is_requested && !reports[CALL_GRAPH].is_requested;
  if (reports[report].is_refused)
    return false;
  if (reports[report].is_requested && !has_data)
    fatal("gmon.out file is missing %s", data);
  return reports[report].is_requested ||
         (is_default && has_data && !writes_sum && !describes_files);
}

static void write_reports(struct writer *out, struct profile *profile, bool has_calls) {
  bool shows_flat = is_shown(FLAT_PROFILE, profile->has_histogram, "histogram");
  bool shows_graph = is_shown(CALL_GRAPH, has_calls, "call-graph data");
  if (shows_flat)
    write_flat_profile(out, profile, &style);
  if (shows_flat && shows_graph)
    write_text(out, "\f\n");
  if (shows_graph)
    write_call_graph(out, profile, &style);
}

int main(int argc, char **argv) {
  program_start("gprof", argv);
  struct string_list paths = parse_command_line(&command, argc, argv);
  if (style.width < NARROWEST_INDEX || style.width > WIDEST_INDEX)
    usage_error("the width must be from %d to %d", NARROWEST_INDEX, WIDEST_INDEX);
  if (paths.count == 0)
    VECTOR_PUSH(&paths, "a.out");
  if (paths.count == 1)
    VECTOR_PUSH(&paths, "gmon.out");

  struct profile profile = {0};
  struct input_file file;
  struct object program;
  struct error error;
  if (!input_open(&file, paths.items[0], &error) ||
      !object_open(&program, file.bytes, &profile.arena, &error) ||
      !read_functions(&profile, &program, &naming, &error))
    fatal("%s: %s", paths.items[0], error.message);
  struct gmon gmon = {.address_size = program.address_bits / 8, .big_endian = program.big_endian};
  for (size_t i = 1; i < paths.count; i++)
    add_profile(&gmon, paths.items[i]);

  select_flat_profile(&profile, &reports[FLAT_PROFILE].selection);
  tally_samples(&profile, &gmon);
  tally_calls(&profile, &gmon, omitted_arcs);
  find_cycles(&profile);
  select_counted_time(&profile, &counted_time);
  propagate_time(&profile);
  select_call_graph(&profile, &reports[CALL_GRAPH].selection);
  find_source_files(&profile, &program, paths.items[0]);

  if (writes_json)
    write_json_profile(standard_output(), paths.items[0], &profile, &style);
  else if (writes_folded)
    write_folded_stacks(standard_output(), &profile);
  else
    write_reports(standard_output(), &profile, gmon.calls.count > 0);
  if (writes_sum)
    save_sum(&profile, &gmon);
  return program_finish();
}
