/* size's command line. */
#include "binutils/demangling/options.h"
#include "binutils/inspect/choices.h"
#include "binutils/size/size.h"

enum { ROWS_IN_TEXT = 20, ROWS_IN_PAGE = 2000 };

struct size_options options = {.radix = 10, .names.demangle = &demangle_options};

const struct option_keyword level_names[] = {{"section", LEVEL_SECTION},
                                             {"symbol", LEVEL_SYMBOL},
                                             {"source", LEVEL_SOURCE},
                                             {"member", LEVEL_MEMBER},
                                             {0}};

static void choose_levels(const struct option_row *row, const char *argument) {
  struct writer word = {0};
  unsigned chosen = 0;
  options.level_count = 0;
  struct string rest = string_of(argument);
  do {
    struct string field = {0};
    string_next_field(&rest, ',', &field);
    writer_clear(&word);
    write_string(&word, field);
    enum level level = option_keyword(row, writer_c_string(&word), level_names);
    if (chosen & 1U << level)
      usage_error("--by names '%s' twice", level_names[level].word);
    chosen |= 1U << level;
    options.levels[options.level_count++] = level;
  } while (rest.length);
  writer_release(&word);
}

static void choose_row_limit(const struct option_row *row, const char *argument) {
  uint64_t rows = option_number(row, argument, 10);
  options.most_rows = rows ? rows : UINT64_MAX;
}

static void choose_format(const struct option_row *row, const char *argument) {
  static const struct option_keyword formats[] = {
      {"berkeley", FORMAT_BERKELEY}, {"sysv", FORMAT_SYSV}, {"gnu", FORMAT_GNU}, {0}};
  options.format = keyword_by_initial(row, argument, formats);
}

static void choose_radix(const struct option_row *row, const char *argument) {
  static const struct option_keyword radixes[] = {{"8", 8}, {"10", 10}, {"16", 16}, {0}};
  options.radix = option_keyword(row, argument, radixes);
}

static const struct option_row option_rows[] = {
    {NULL, "format", "FORMAT", "Print as berkeley (the default), sysv or gnu",
     .handle = choose_format},
    {"A", NULL, NULL, "List every section, as --format=sysv", .choice = &options.format,
     .code = FORMAT_SYSV},
    {"B", NULL, NULL, "Count read-only data as text, as --format=berkeley",
     .choice = &options.format, .code = FORMAT_BERKELEY},
    {"G", NULL, NULL, "Count only code as text, as --format=gnu", .choice = &options.format,
     .code = FORMAT_GNU},
    {NULL, "radix", "RADIX", "Print numbers in base 8, 10 or 16", .handle = choose_radix},
    {"o", NULL, NULL, "Print numbers in octal", .choice = &options.radix, .code = 8},
    {"d", NULL, NULL, "Print numbers in decimal", .choice = &options.radix, .code = 10},
    {"x", NULL, NULL, "Print numbers in hexadecimal", .choice = &options.radix, .code = 16},
    {"t", "totals", NULL, "End with the totals of all files; with --by, sum them",
     .set = &options.totals},
    {NULL, "common", NULL, "Count common symbols too", .set = &options.common},
    {NULL, "target", "FORMAT", "Read the files as FORMAT", .value = &options.target},
    {NULL, "json", NULL, "Print one line of JSON for each file", .set = &options.json},
    {NULL, "by", "LEVEL,...", "Charge every byte to a section, symbol, source or member",
     .handle = choose_levels},
    {NULL, "diff", NULL, "Show what grew from the first file to the second", .set = &options.diff},
    {NULL, "html", "[FILE]", "Write the breakdown as a treemap page", .set = &options.html,
     .value = &options.html_path},
    {NULL, "top", "ROWS", "Sum all but the largest ROWS of each level; 0 shows all",
     .handle = choose_row_limit},
    {NULL, "memory", NULL, "Rank by size in memory, not in the file", .set = &options.by_memory},
    {.include = demangle_option_rows},
    {"f", NULL, NULL, "Ignored", .no_effect = true},
    {"hH?", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"vV", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "size prints how much memory a file's code, data and zeroed data take. With --by it "
        "charges every byte of the file to a section, a symbol, a source file or a member, and "
        "with --diff it says what has grown between two builds.",
    .examples =
        {
            {"Show the three sums for each member of an archive, and their total",
             "bl-size -t libshapes.a"},
            {"Find the source files and symbols that take the most room",
             "bl-size --by=source,symbol --top=5 app"},
            {"Say what has grown", "bl-size --diff app.old app"},
            {"Draw a treemap", "bl-size --html=app.html app"},
        },
    .failure = "A file could not be read or is damaged. The other files are still shown.",
};

static const struct command command = {
    .usage = "[OPTION]... [FILE]...",
    .summary = "Show the sizes of the sections in each FILE, or in a.out.",
    .manual = &manual,
    .options = option_rows,
    .write_help_footer = write_supported_formats,
};

/* The other options of a breakdown imply one. */
static void complete_breakdown(struct string_list paths) {
  if (options.diff && paths.count != 2)
    usage_error("--diff takes two files, the old and the new");
  if (options.html && options.json)
    usage_error("choose one of --html and --json");
  if (!options.level_count && options.html)
    choose_levels(NULL, "section,symbol");
  else if (!options.level_count && (options.diff || options.by_memory || options.most_rows))
    choose_levels(NULL, "symbol");
  if (options.level_count && (options.common || options.format != FORMAT_BERKELEY))
    usage_error("--common and --format do not apply to a breakdown");
  if (!options.most_rows)
    options.most_rows = options.json ? UINT64_MAX : options.html ? ROWS_IN_PAGE : ROWS_IN_TEXT;
}

struct string_list parse_options(int argc, char **argv) {
  demangle_options.style = DEMANGLE_AUTO;
  struct string_list paths = parse_command_line(&command, argc, argv);
  options.names.shows_controls = output_is_terminal();
  complete_breakdown(paths);
  return paths;
}
