/* The options that every target has. */
#include "gas/options.h"

#include "support/diagnostics.h"
#include "support/program.h"

struct options options = {
    .output = "a.out",
    .dwarf_version = 3,
    .listing = {.first_line_words = 1,
                .later_line_words = 1,
                .later_lines = 4,
                .source_width = 100},
};

bool option_says_yes(const struct option_row *row, const char *argument) {
  static const struct option_keyword answers[] = {{"no", false}, {"yes", true}, {0}};
  return option_keyword(row, argument, answers);
}

static void choose_listing(const struct option_row *row, const char *letters) {
  /* In the order of enum listing_part. */
  static const char part_letters[] = "lshmgcdni";
  (void)row;
  unsigned parts = 0;
  for (; letters && *letters && *letters != '='; letters++) {
    const char *letter = strchr(part_letters, *letters);
    if (!letter)
      usage_error("invalid listing option `%c'", *letters);
    parts |= 1U << (letter - part_letters);
  }
  if (letters && *letters)
    options.listing.path = letters + 1;
  options.listing.parts |= parts;
  const unsigned usual = LIST_SOURCE | LIST_SYMBOLS | LIST_HIGH_LEVEL_SOURCE;
  if (!(options.listing.parts & (usual | LIST_SYNTHESIZED_FRAMES)))
    options.listing.parts |= usual;
}

static void choose_compression(const struct option_row *row, const char *name) {
  if (row->code)
    options.compression = ELF_COMPRESSION_NONE;
  else if (!elf_parse_compression(name ? name : "zlib", &options.compression))
    usage_error("unknown compression `%s'", name);
}

static void check_pair(const struct option_row *row, const char *pair) {
  if (!strchr(pair, '='))
    usage_error("--%s needs %s, not `%s'", row->names, row->argument, pair);
}

static void choose_size_check(const struct option_row *row, const char *argument) {
  static const struct option_keyword levels[] = {{"error", false}, {"warning", true}, {0}};
  options.tolerates_bad_sizes = option_keyword(row, argument, levels);
}

static void choose_common_type(const struct option_row *row, const char *argument) {
  options.types_commons = option_says_yes(row, argument);
}

static void choose_build_notes(const struct option_row *row, const char *argument) {
  options.adds_build_notes = option_says_yes(row, argument);
}

static void choose_sframe(const struct option_row *row, const char *argument) {
  options.sframe = !argument || option_says_yes(row, argument) ? SFRAME_ALWAYS : SFRAME_NEVER;
}

static void choose_cie_version(const struct option_row *row, const char *argument) {
  static const struct option_keyword versions[] = {{"1", 1}, {"3", 3}, {"4", 4}, {0}};
  options.cie_version = option_keyword(row, argument, versions);
}

static void choose_multibyte(const struct option_row *row, const char *argument) {
  static const struct option_keyword policies[] = {{"allow", MULTIBYTE_ALLOWED},
                                                   {"warn", MULTIBYTE_WARNS},
                                                   {"warn-sym-only", MULTIBYTE_WARNS_IN_SYMBOLS},
                                                   {0}};
  options.multibyte = option_keyword(row, argument, policies);
}

static void announce_version(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  struct writer line = {0};
  write_version_line(&line, "assembler");
  report_text(SEVERITY_NOTE, writer_text(&line));
  writer_release(&line);
}

static void show_configuration(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  const struct target *machine = target_for_program(program_qualified_name());
  write_format(standard_output(), "alias = %s\nbfd-target = %s\n", machine->triple,
               machine->format_name);
  program_exit(program_finish());
}

static const struct manual manual = {
    .description =
        "as turns assembly source, in the language of GNU as, into an object file. It reads the "
        "files in turn as one text, or else standard input. The machine is x86-64 unless the "
        "program's name starts with another triple, as in arm-none-eabi-as, and the options "
        "shown are that machine's.\n"
        "One run reports every mistake. The manual's directives.md is the reference for the "
        "language.",
    .examples =
        {
            {"Assemble a file", "bl-as start.s -o start.o"},
            {"Assemble with line numbers for a debugger, and a symbol for .ifdef",
             "bl-as -g --defsym CHECKED=1 start.s -o start.o"},
            {"List each line's bytes, with macros expanded", "bl-as -alm start.s -o start.o"},
        },
    .failure =
        "The source has a mistake, or a file could not be read or written. No object is left.",
};

#define DWARF_VERSION(version)                                                                     \
  .set = &options.describes_source, .choice = &options.dwarf_version, .code = version

static const struct option_row debugging_options[] = {
    {"g", "gen-debug", NULL, "Describe the source in DWARF, for a debugger", DWARF_VERSION(2)},
    {NULL, "gdwarf-2|gdwarf2", NULL, "The same, in DWARF 2", DWARF_VERSION(2)},
    {NULL, "gdwarf-3", NULL, "The same, in DWARF 3", DWARF_VERSION(3)},
    {NULL, "gdwarf-4", NULL, "The same, in DWARF 4", DWARF_VERSION(4)},
    {NULL, "gdwarf-5", NULL, "The same, in DWARF 5", DWARF_VERSION(5)},
    {NULL, "gdwarf-cie-version", "N", "Write CIEs of version 1, 3 or 4",
     .handle = choose_cie_version},
    {NULL, "debug-prefix-map", "OLD=NEW", "Record folders that start with OLD as NEW",
     .list = &options.prefix_maps, .handle = check_pair},
    {NULL, "compress-debug-sections", "[TYPE]", "Compress with zlib, zlib-gnu, zstd or none",
     .handle = choose_compression},
    {NULL, "nocompress-debug-sections", NULL, "Leave debugging sections uncompressed",
     .handle = choose_compression, .code = true},
    {NULL, "gstabs", NULL, "Describe the source in STABS", .choice = &options.stabs,
     .code = STABS_PLAIN},
    {NULL, "gstabs+", NULL, "The same, with the current folder", .choice = &options.stabs,
     .code = STABS_WITH_FOLDER},
    {NULL, "gdwarf-sections", NULL, "Give each code section its own part of the line table",
     .set = &options.splits_line_table},
    {NULL, "gsframe", "[yes|no]", "Write SFrame stack trace information", .handle = choose_sframe},
    {NULL, "gsframe-3", NULL, "The same: 3 is the version that is written",
     .choice = &options.sframe, .code = SFRAME_ALWAYS},
    {NULL, "generate-missing-build-notes", "yes|no", "Add GNU build notes if there are none",
     .handle = choose_build_notes},
    {NULL, "gcodeview", NULL, NULL, .refusal = "CodeView is not written; use -g, for DWARF"},
    {NULL, "scfi", "MODE", NULL,
     .refusal = "call frames are not inferred from instructions; use the .cfi_ directives"},
    {0},
};

static const struct option_row listing_options[] = {
    {"a", NULL, "[cdghlmns=FILE]",
     "List source (l), its C source (h), expansions (m), symbols (s) and the run (g), "
     "without false branches (c), debugging (d) or pages (n)",
     .handle = choose_listing},
    {NULL, "listing-lhs-width", "N", "List N words of data beside a line",
     .number = &options.listing.first_line_words},
    {NULL, "listing-lhs-width2", "N", "List N words of data on each further line",
     .number = &options.listing.later_line_words},
    {NULL, "listing-rhs-width", "N", "List N characters of each source line",
     .number = &options.listing.source_width},
    {NULL, "listing-cont-lines", "N", "List at most N further lines of data",
     .number = &options.listing.later_lines},
    {0},
};

static const struct option_row general_options[] = {
    {"o", NULL, "FILE", "Write the object to FILE, not a.out", .value = &options.output},
    {"I", NULL, "DIR", "Look in DIR for .include and .incbin", .list = &options.include_folders},
    {NULL, "defsym", "NAME=VALUE", "Define a symbol", .list = &options.definitions,
     .handle = check_pair},
    {NULL, "MD", "FILE", "Write a make rule for the object to FILE",
     .value = &options.dependency_file},
    {NULL, "alternate", NULL, "Start in .altmacro mode", .set = &options.alternate_macros},
    {NULL, "execstack", NULL, "Ask for an executable stack", .choice = &options.stack,
     .code = STACK_EXECUTABLE},
    {NULL, "noexecstack", NULL, "Ask for a stack that is not executable", .choice = &options.stack,
     .code = STACK_NOT_EXECUTABLE},
    {"L", "keep-locals", NULL, "Keep symbols that start with .L", .set = &options.keeps_locals},
    {NULL, "strip-local-absolute", NULL, "Leave out local symbols that are constants",
     .set = &options.strips_local_constants},
    {NULL, "elf-stt-common", "yes|no", "Give common symbols the type STT_COMMON",
     .handle = choose_common_type},
    {NULL, "sectname-subst", NULL, "Read %S in a section's name as the current section's",
     .set = &options.substitutes_section_names},
    {NULL, "no-pad-sections", NULL, "Do not pad the ends of sections", .set = &options.no_padding},
    {NULL, "mbig-obj", NULL, "Write a big COFF object, even if the sections are few",
     .set = &options.writes_big_object},
    {"R", NULL, NULL, "Put .data at the end of .text", .set = &options.folds_data},
    {"W", "no-warn", NULL, "Hide warnings", .choice = &options.warnings, .code = WARNINGS_HIDDEN},
    {NULL, "warn", NULL, "Show warnings", .choice = &options.warnings, .code = WARNINGS_SHOWN},
    {NULL, "fatal-warnings", NULL, "Fail if there is a warning", .choice = &options.warnings,
     .code = WARNINGS_FATAL},
    {NULL, "no-info", NULL, "Do not show the macros and includes that led to a message",
     .set = &options.hides_context},
    {NULL, "info", NULL, "Show them", .clear = &options.hides_context},
    {NULL, "size-check", "error|warning", "Say what a bad .size is", .handle = choose_size_check},
    {NULL, "multibyte-handling", "allow|warn|warn-sym-only", "Say what text beyond ASCII is",
     .handle = choose_multibyte},
    {"Z", NULL, NULL, "Write an object even after errors", .set = &options.writes_despite_errors},
    {NULL, "statistics", NULL, "Report time and memory", .set = &options.prints_statistics},
    {.include = debugging_options},
    {.include = listing_options},
    {"M", "mri", NULL, NULL, .refusal = "the MRI dialect is for processors that binlite lacks"},
    {"DfJKwX", "nocpp|reduce-memory-overheads|traditional-format", NULL, NULL, .no_effect = true},
    {NULL, "hash-size", "N", NULL, .no_effect = true},
    {NULL, "dump-config", NULL, "Show the target and exit", .handle = show_configuration},
    {"vV", "verbose", NULL, "Show the version and go on", .handle = announce_version},
    {NULL, "version", NULL, "Show the version and exit", .builtin = OPTION_VERSION},
    {NULL, "help|target-help", NULL, "Show this help and exit", .builtin = OPTION_HELP},
    {0},
};

void read_options(const struct assembler_target *target, int argc, char **argv) {
  const struct option_row rows[] = {
      {.include = general_options}, {.include = target->options}, {0}};
  const struct command command = {
      .usage = "[OPTION]... [FILE]...",
      .summary = "Assemble the FILEs, or standard input, into one object.",
      .manual = &manual,
      .options = rows,
      .style = OPTION_STYLE_LONG_ONLY,
      .version_name = "assembler",
  };
  options.words = expand_arguments(argc, argv);
  options.inputs = parse_words(&command, options.words);
  if (options.inputs.count == 0)
    VECTOR_PUSH(&options.inputs, "-");
}
