/* readelf's command line. */
#include "binutils/demangling/options.h"
#include "binutils/dwarf_dump/dwarf_dump.h"
#include "binutils/readelf/readelf.h"

struct readelf_options options;

static void choose_headers(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  options.header = options.segments = options.sections = true;
}

static void choose_all(const struct option_row *row, const char *argument) {
  choose_headers(row, argument);
  options.groups = options.dynamic = options.relocations = options.unwind = true;
  options.symbols = options.histogram = options.versions = true;
  options.notes = options.attributes = options.all = true;
}

static void choose_size_base(const struct option_row *row, const char *argument) {
  static const struct option_keyword bases[] = {{"0", 0}, {"8", 8}, {"10", 10}, {"16", 16}, {0}};
  options.size_base = argument ? option_keyword(row, argument, bases) : 0;
}

static void choose_unicode(const struct option_row *row, const char *argument) {
  options.unicode = parse_unicode_display(row, argument);
}

static void choose_sframe(const struct option_row *row, const char *section) {
  (void)row;
  options.sframe_section = section ? section : ".sframe";
}

static const struct option_row rows[] = {
    {"a", "all", NULL, "The same as -h -l -S -g -s -r -d -n -u -V -A -I --got-contents",
     .handle = choose_all},
    {"e", "headers", NULL, "The same as -h -l -S", .handle = choose_headers},
    {"h", "file-header", NULL, "Show the ELF header", .set = &options.header},
    {"l", "program-headers|segments", NULL, "Show the segments", .set = &options.segments},
    {"S", "section-headers|sections", NULL, "Show the sections", .set = &options.sections},
    {"t", "section-details", NULL, "Show the sections, with flags spelled out",
     .set = &options.section_details},
    {"g", "section-groups", NULL, "Show the section groups", .set = &options.groups},
    {"s", "syms|symbols", NULL, "Show the symbol tables", .set = &options.symbols},
    {NULL, "dyn-syms", NULL, "Show the dynamic symbols", .set = &options.dynamic_symbols},
    {NULL, "lto-syms", NULL, "Show GCC's link-time symbols", .set = &options.lto_symbols},
    {"n", "notes", NULL, "Show the notes", .set = &options.notes},
    {"r", "relocs", NULL, "Show the relocations", .set = &options.relocations},
    {"u", "unwind", NULL, "Show a machine's own unwind tables", .set = &options.unwind},
    {"d", "dynamic", NULL, "Show the dynamic section", .set = &options.dynamic},
    {"V", "version-info", NULL, "Show the symbol versions", .set = &options.versions},
    {"A", "arch-specific", NULL, "Show the build attributes", .set = &options.attributes},
    {"I", "histogram", NULL, "Show the lengths of the hash chains", .set = &options.histogram},
    {NULL, "got-contents", NULL, "Show each slot of the global offset table", .set = &options.got},
    {NULL, "audit", NULL, "Show how the file is hardened, and the newest versions that it needs",
     .set = &options.audit},
    {NULL, "require", "WORD,...", "Fail unless the file meets each WORD: " REQUIREMENT_WORDS,
     .handle = add_requirements},
    {"c", "archive-index", NULL, "Show an archive's index", .set = &options.archive_index},
    {"x", "hex-dump", "SECTION", "Show the bytes of SECTION, a name or a number",
     .list = &options.dumps[DUMP_HEX]},
    {"R", "relocated-dump", "SECTION", "The same, with relocations applied",
     .list = &options.dumps[DUMP_RELOCATED]},
    {"p", "string-dump", "SECTION", "Show the strings in SECTION",
     .list = &options.dumps[DUMP_STRINGS]},
    {"j", "display-section", "SECTION", "Show SECTION in the form that suits its type",
     .list = &options.dumps[DUMP_BY_TYPE]},
    {"z", "decompress", NULL, "Decompress a section to dump it", .set = &options.decompress},
    {.include = readelf_dwarf_options},
    {"P", "process-links", NULL, "Also show the separate debug files",
     .set = &options.process_links},
    {"D", "use-dynamic", NULL, "Find symbols and relocations as the loader does",
     .set = &options.use_dynamic},
    {"L", "lint|enable-checks", NULL, "Warn of sections that look wrong", .set = &options.checks},
    {"X", "extra-sym-info", NULL, "Also name the section of each symbol, and cut no name",
     .set = &options.extra_symbol_info},
    {NULL, "no-extra-sym-info", NULL, "Undo --extra-sym-info", .clear = &options.extra_symbol_info},
    {NULL, "sym-base", "[BASE]", "Show the sizes of symbols in base 8, 10 or 16",
     .handle = choose_size_base},
    {.include = demangle_option_rows},
    {"U", "unicode", "HOW", "Show UTF-8 as default, locale, escape, hex, highlight or invalid",
     .handle = choose_unicode},
    {"W", "wide", NULL, "Let lines pass 80 columns, and cut no symbol's name",
     .set = &options.wide},
    {"T", "silent-truncation", NULL, "Do not mark a name that is cut",
     .set = &options.silent_truncation},
    {NULL, "json", NULL, "Write one JSON object for each file", .set = &options.json},
    {"N", "full-section-name", NULL, NULL, .set = &options.section_details},
    {NULL, "ctf|ctf-parent|ctf-symbols|ctf-strings", "SECTION", NULL,
     .refusal = "binlite does not read the Compact C Type Format"},
    {NULL, "sframe", "[SECTION]", "Show the SFrame data of SECTION, or of .sframe",
     .handle = choose_sframe},
    {"H", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"v", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "readelf shows the structures of an ELF file as they are stored: headers, sections, "
        "segments, symbols, relocations, notes and debug information. It works for every "
        "machine, and on each member of an archive. At least one option must say what to show.",
    .examples =
        {
            {"Show how a program is laid out and loaded", "bl-readelf -SlW app"},
            {"Show the libraries that it needs, and its run path", "bl-readelf -d app"},
            {"Show which compiler and linker made it", "bl-readelf -p .comment app"},
            {"Show its table of source lines", "bl-readelf --debug-dump=decodedline app"},
            {"Show how it is hardened, and which glibc it needs", "bl-readelf --audit app"},
            {"Fail unless its stack is safe and glibc 2.41 will do",
             "bl-readelf --require=nx,GLIBC_2.41 app"},
        },
    .failure = "A file could not be read, is damaged, or does not meet --require. "
               "The other files are still shown.",
};

static const struct command command = {
    .usage = "OPTION... FILE...",
    .summary = "Show what ELF files hold.",
    .manual = &manual,
    .options = rows,
};

bool dumps_sections(void) {
  for (size_t kind = 0; kind < DUMP_KIND_COUNT; kind++)
    if (options.dumps[kind].count)
      return true;
  return false;
}

bool shows_objects(void) {
  return dumps_sections() || options.header || options.sections || options.groups ||
         options.segments || options.dynamic || options.relocations || options.unwind ||
         options.symbols || options.dynamic_symbols || options.lto_symbols || options.histogram ||
         options.versions || options.notes || options.attributes || options.got || options.audit ||
         options.sframe_section || options.process_links || dwarf_dump_requested();
}

struct string_list parse_options(int argc, char **argv) {
  struct string_list files = parse_command_line(&command, argc, argv);
  options.sections |= options.section_details;
  if (!shows_objects() && !options.archive_index && !options.requirements.count) {
    if (!options.checks)
      usage_error("nothing to do: name a part to show, or -a for all");
    choose_all(NULL, NULL);
  }
  if (options.json && (dwarf_dump_requested() || options.sframe_section || options.process_links))
    usage_error("--json has no form for --debug-dump, --sframe and --process-links");
  if (!files.count)
    usage_error("no input files");
  return files;
}
