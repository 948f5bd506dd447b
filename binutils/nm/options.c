/* nm's command line. */
#include "binutils/demangling/options.h"
#include "binutils/inspect/choices.h"
#include "binutils/nm/nm.h"

#include <locale.h>

struct nm_options options = {.radix = 16, .names.demangle = &demangle_options};

static void choose_format(const struct option_row *row, const char *argument) {
  static const struct option_keyword formats[] = {{"bsd", FORMAT_BSD},
                                                  {"sysv", FORMAT_SYSV},
                                                  {"posix", FORMAT_POSIX},
                                                  {"just-symbols", FORMAT_JUST_SYMBOLS},
                                                  {0}};
  options.format = keyword_by_initial(row, argument, formats);
}

static void choose_radix(const struct option_row *row, const char *argument) {
  static const struct option_keyword radixes[] = {{"d", 10}, {"o", 8}, {"x", 16}, {0}};
  options.radix = keyword_by_initial(row, argument, radixes);
}

static void choose_unicode(const struct option_row *row, const char *argument) {
  options.names.unicode = parse_unicode_display(row, argument);
}

static void check_object_mode(const struct option_row *row, const char *argument) {
  static const struct option_keyword modes[] = {{"32_64", 0}, {0}};
  option_keyword(row, argument, modes);
}

static const struct option_row option_rows[] = {
    {"a", "debug-syms", NULL, "Also list the symbols that are only for debuggers",
     .set = &options.debugging},
    {"D", "dynamic", NULL, "List the dynamic symbols instead", .set = &options.dynamic},
    {"g", "extern-only", NULL, "List only external symbols", .set = &options.external_only},
    {"u", "undefined-only", NULL, "List only undefined symbols", .set = &options.undefined_only,
     .clear = &options.defined_only},
    {"U", "defined-only", NULL, "List only defined symbols", .set = &options.defined_only,
     .clear = &options.undefined_only},
    {"W", "no-weak", NULL, "Leave out weak symbols", .set = &options.no_weak},
    {NULL, "special-syms", NULL, "Also list a machine's own markers, such as mapping symbols",
     .set = &options.special},
    {NULL, "synthetic", NULL, "Also list made-up symbols, such as puts@plt",
     .set = &options.synthetic},
    {"s", "print-armap", NULL, "Also list an archive's index", .set = &options.print_index},
    {NULL, "diff", NULL,
     "Compare the exports of two libraries, and fail if a program linked to the first could break",
     .set = &options.diff},

    {"nv", "numeric-sort", NULL, "Sort by address", .choice = &options.order,
     .code = ORDER_BY_ADDRESS},
    {NULL, "size-sort", NULL, "Sort by size", .choice = &options.order, .code = ORDER_BY_SIZE},
    {"p", "no-sort", NULL, "Keep the file's order", .choice = &options.order,
     .code = ORDER_AS_STORED},
    {"r", "reverse-sort", NULL, "Reverse the sort", .set = &options.reverse},

    {"f", "format", "FORMAT", "Print as bsd (the default), sysv, posix or just-symbols",
     .handle = choose_format},
    {"B", NULL, NULL, "Same as --format=bsd", .choice = &options.format, .code = FORMAT_BSD},
    {"P", "portability", NULL, "Same as --format=posix", .choice = &options.format,
     .code = FORMAT_POSIX},
    {"j", "just-symbols", NULL, "Same as --format=just-symbols", .choice = &options.format,
     .code = FORMAT_JUST_SYMBOLS},
    {NULL, "json", NULL, "Print one line of JSON for each file", .set = &options.json},
    {"t", "radix", "RADIX", "Print numbers in radix d, o or x", .handle = choose_radix},
    {"Ao", "print-file-name", NULL, "Start each line with the file's name",
     .set = &options.file_name_per_symbol},
    {"S", "print-size", NULL, "Print the sizes of defined symbols", .set = &options.print_size},
    {"l", "line-numbers", NULL, "Print each symbol's source file and line",
     .set = &options.line_numbers},
    {.include = demangle_option_rows},
    {NULL, "with-symbol-versions", NULL, "Print versions after names (the default)",
     .clear = &options.without_versions},
    {NULL, "without-symbol-versions", NULL, "Print names without their versions",
     .set = &options.without_versions},
    {NULL, "ifunc-chars", "CHARS", "Mark global and local indirect functions with these letters",
     .value = &options.indirect_letters},
    {NULL, "unicode", "MODE",
     "Show UTF-8 in names as default, locale, escape, highlight, hex or invalid",
     .handle = choose_unicode},
    {NULL, "quiet", NULL, "Do not say that a file has no symbols", .set = &options.quiet},

    {NULL, "target", "FORMAT", "Read the files as FORMAT", .value = &options.target},
    {NULL, "plugin", "FILE", "Read link-time-optimisation objects with this plugin",
     .value = &options.plugin},
    {"e", NULL, NULL, "Ignored", .no_effect = true},
    {"X", NULL, "32_64", "Ignored", .handle = check_object_mode},
    {"hH", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"V", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "nm prints a line for each symbol: its value, a letter for its kind, and its name. It "
        "reads objects, programs, libraries and archives, and a.out if no file is named.\n"
        "The letters are T for code, D for data, R for read-only data, B for zeroed data, C for "
        "a common symbol, A for an absolute one, i for an indirect function, u for a unique "
        "symbol, W and V for a weak function and variable, and U for what is undefined, or w "
        "and v if that is weak. A local symbol has a small letter.",
    .examples =
        {
            {"List what an object defines and needs, with sizes", "bl-nm -S main.o"},
            {"List what a library exports, under source names",
             "bl-nm -DC --defined-only libshapes.so"},
            {"Find the member of an archive that defines a function",
             "bl-nm -A libshapes.a | grep ' T area'"},
            {"Find the largest symbols of a program", "bl-nm --size-sort -r app"},
            {"Check that a new build of a library breaks none of its users",
             "cp libshapes.so old.so; bl-nm -D --diff old.so libshapes.so"},
        },
    .failure = "A file could not be read or is damaged. The other files are still shown. With "
               "--diff, it also means that a program linked to the old library could break.",
};

static const struct command command = {
    .usage = "[OPTION]... [FILE]...",
    .summary = "List the symbols in each FILE, or in a.out.",
    .manual = &manual,
    .options = option_rows,
    .write_help_footer = write_supported_formats,
};

/* "C", "POSIX" and "C.UTF-8" all sort by bytes. */
static bool adopt_collation(void) {
  const char *locale = setlocale(LC_COLLATE, "");
  return locale && !same_text(locale, "C") && !same_text(locale, "POSIX") &&
         !starts_with(locale, "C.");
}

struct string_list parse_options(int argc, char **argv) {
  struct string_list paths = parse_command_line(&command, argc, argv);
  if (options.diff && paths.count != 2)
    usage_error("--diff takes two files, the old and the new");
  if (options.diff &&
      (options.undefined_only || options.no_weak || options.line_numbers ||
       options.order != ORDER_BY_NAME || options.reverse || options.format != FORMAT_BSD))
    usage_error("the options that choose, sort and lay out symbols do not apply to --diff");
  options.file_name_per_file = paths.count > 1;
  options.names.shows_controls = output_is_terminal();
  options.locale_collates = options.order != ORDER_AS_STORED && adopt_collation();
  return paths;
}
