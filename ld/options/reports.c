/* The options about messages and reports, and those that do nothing or are refused. */
#include "bfdlite/demangle/demangle.h"
#include "ld/options/tables.h"

static void handle_trace(const struct option_row *row, const char *argument) {
  (void)row, (void)argument;
  given.trace_level++;
}

static void handle_print_map(const struct option_row *row, const char *argument) {
  (void)row, (void)argument;
  given.map_file = "-";
}

static void handle_why_extract(const struct option_row *row, const char *path) {
  (void)row;
  given.extraction_file = path ? path : "-";
}

static void handle_statistics(const struct option_row *row, const char *path) {
  given.statistics_file = !row->code ? NULL : path ? path : "";
}

static void handle_demangle(const struct option_row *row, const char *name) {
  (void)row;
  enum demangle_style style = DEMANGLE_AUTO;
  if (name && !demangle_style_named(name, &style))
    usage_error("unknown demangling style '%s'", name);
  given.demangling = (int)style;
}

const struct option_row report_options[] = {
    {NULL, "Map", "FILE", "Write a link map to FILE, or into a folder", .value = &given.map_file,
     .heading = "Maps and explanations"},
    {"M", "print-map", NULL, "Print the link map", .handle = handle_print_map},
    {NULL, "json", NULL, "Write the link map as JSON", .set = &given.maps_as_json},
    {NULL, "print-map-discarded", NULL, "List discarded sections in the map",
     .set = &given.maps_discarded},
    {NULL, "no-print-map-discarded", NULL, "Do not list them", .clear = &given.maps_discarded},
    {NULL, "print-map-locals", NULL, "List local symbols in the map", .set = &given.maps_locals},
    {NULL, "no-print-map-locals", NULL, "Do not list them", .clear = &given.maps_locals},
    {NULL, "cref", NULL, "List the files that use each symbol", .set = &given.cross_references},
    {NULL, "why-live", "SYMBOL", "Print the chain of references that keeps SYMBOL, or a pattern",
     .list = &given.explained_symbols},
    {NULL, "why-extract", "[FILE]", "Say why each archive member is in the link",
     .handle = handle_why_extract},
    {NULL, "print-memory-usage", NULL, "Show how full each memory region is",
     .set = &given.prints_memory},
    {NULL, "print-gc-sections", NULL, "List the unused sections", .set = &given.prints_garbage},
    {NULL, "no-print-gc-sections", NULL, "Do not list them", .clear = &given.prints_garbage},
    {NULL, "print-icf-sections", NULL, "List the folded sections", .set = &given.prints_folds},
    {NULL, "print-output-format", NULL, "Print the output's format", .set = &given.prints_format},
    {NULL, "print-sysroot", NULL, "Print the system root", .set = &given.prints_sysroot},
    {NULL, "dependency-file", "FILE", "Write a make rule that lists the inputs",
     .value = &given.dependency_file},
    {"t", "trace", NULL, "Name each input; twice, each archive member too", .handle = handle_trace},
    {"y", "trace-symbol", "SYMBOL", "Name each file that has SYMBOL", .list = &given.traced},
    {NULL, "stats", "[FILE]", "Show the time and memory used, or write them to FILE or +FILE",
     .handle = handle_statistics, .code = 1},
    {NULL, "no-stats", NULL, "Do not", .handle = handle_statistics},
    {NULL, "verbose|dll-verbose", "[LEVEL]", "Print the script, and each attempt to open a file",
     .set = &given.verbose},
    {NULL, "demangle", "[STYLE]", "Show source names in messages", .handle = handle_demangle,
     .heading = "Warnings and errors"},
    {NULL, "no-demangle", NULL, "Show names as they are", .choice = &given.demangling,
     .code = DEMANGLE_NONE},
    {NULL, "fatal-warnings", NULL, "Fail if there is a warning", .set = &given.fatal_warnings},
    {NULL, "no-fatal-warnings", NULL, "Go on after warnings", .clear = &given.fatal_warnings},
    {"w", "no-warnings", NULL, "Show no warnings", .set = &given.no_warnings},
    {NULL, "warn-common", NULL, "Warn when common symbols are combined",
     .set = &given.warns_common},
    {NULL, "warn-once", NULL, "Report each undefined symbol once", .set = &given.warns_once},
    {NULL, "warn-section-align", NULL, "Warn if alignment moves a section",
     .set = &given.warns_alignment},
    {NULL, "warn-textrel|warn-shared-textrel", NULL, "Warn if the loader must patch code",
     .choice = &given.text_relocations, .code = REACT_WARN},
    {NULL, "warn-execstack", NULL, "Warn of any executable stack", .choice = &given.warns_of_stack,
     .code = CHOICE_YES},
    {NULL, "warn-execstack-objects", NULL, "Warn if an input asks for one",
     .choice = &given.warns_of_stack, .code = CHOICE_DEFAULT},
    {NULL, "no-warn-execstack", NULL, "Accept one silently", .choice = &given.warns_of_stack,
     .code = CHOICE_NO},
    {NULL, "error-execstack", NULL, "Make those warnings errors", .set = &given.fails_on_stack},
    {NULL, "no-error-execstack", NULL, "Leave them warnings", .clear = &given.fails_on_stack},
    {NULL, "warn-rwx-segments", NULL, "Warn of writable code",
     .clear = &given.accepts_writable_code},
    {NULL, "no-warn-rwx-segments", NULL, "Accept it silently", .set = &given.accepts_writable_code},
    {NULL, "error-rwx-segments", NULL, "Make that warning an error",
     .set = &given.fails_on_writable_code},
    {NULL, "no-error-rwx-segments", NULL, "Leave it a warning",
     .clear = &given.fails_on_writable_code},
    {NULL, "warn-unresolved-symbols", NULL, "Only warn of undefined symbols",
     .set = &given.undefined_warns},
    {NULL, "error-unresolved-symbols", NULL, "Fail on them", .clear = &given.undefined_warns},
    {NULL, "error-handling-script", "PROGRAM", "Run PROGRAM for each missing symbol or library",
     .value = &given.error_script},
    {"v", NULL, NULL, "Print the version, and go on", .set = &given.prints_version,
     .heading = "About ld"},
    {"V", NULL, NULL, "The same, with the emulations", .set = &given.prints_emulations},
    {NULL, "version", NULL, "Print the version", .builtin = OPTION_VERSION},
    {NULL, "help|target-help", NULL, "Print this help", .builtin = OPTION_HELP},
    {0},
};

#define NO_EFFECT(help) help "; no effect", .no_effect = true

const struct option_row inert_options[] = {
    {"g", "Qy|qmagic|map-whole-files|no-map-whole-files", NULL, NO_EFFECT("From other linkers"),
     .heading = "Accepted, with no effect"},
    {NULL, "flto|fno-lto|flto-partition|fuse-ld", "[VALUE]", NO_EFFECT("Meant for the compiler")},
    {"AG", "assert|architecture|gpsize", "VALUE", NO_EFFECT("For other machines")},
    {NULL, "warn-multiple-gp|warn-alternate-em|warn-constructors", NULL,
     NO_EFFECT("For other machines")},
    {NULL, "no-keep-memory|reduce-memory-overheads|traditional-format", NULL, NO_EFFECT("Tuning")},
    {NULL, "hash-size|max-cache-size", "SIZE", NO_EFFECT("Tuning")},
    {NULL, "strip-discarded|no-accept-unknown-input-arch", NULL, NO_EFFECT("The default")},
    {NULL, "no-ctf-variables|enable-non-contiguous-regions-warnings", NULL,
     NO_EFFECT("About what is not supported")},

    {"c", "mri-script", "FILE", NULL, .refusal = "write the script in the usual language, for -T"},
    {NULL, "accept-unknown-input-arch", NULL, NULL, .refusal = "use -b binary for raw data"},
    {NULL, "no-strip-discarded", NULL, NULL, .refusal = "a discarded symbol has no address"},
    {NULL, "enable-non-contiguous-regions", NULL, NULL,
     .refusal = "an input section always goes to the first rule that matches it"},
    {NULL, "embedded-relocs", NULL, NULL, .refusal = "it is for other machines"},
    {NULL, "split-by-file|split-by-reloc", "[SIZE]", NULL,
     .refusal = "ELF has no limit that calls for it"},
    {NULL, "task-link", "SYMBOL", NULL, .refusal = "it is for COFF"},
    {NULL, "version-exports-section", "VERSION", NULL, .refusal = "use --version-script"},
    {NULL, "default-imported-symver", NULL, NULL,
     .refusal = "link the library itself with --default-symver"},
    {NULL, "ctf-variables|ctf-share-types", "[METHOD]", NULL,
     .refusal = "CTF sections are joined, and not merged"},
    {0},
};
