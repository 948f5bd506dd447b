/* The options that shape the output file and its layout. */
#include "bfdlite/elf/compression.h"
#include "ld/options/tables.h"
#include "support/memory.h"
#include "support/named_value.h"
#include "support/parallel.h"

static void handle_build_id(const struct option_row *row, const char *style) {
  static const struct option_keyword styles[] = {
      {"none", BUILD_ID_NONE}, {"fast", BUILD_ID_FAST},  {"sha1", BUILD_ID_SHA1},
      {"tree", BUILD_ID_SHA1}, {"md5", BUILD_ID_MD5},    {"uuid", BUILD_ID_RANDOM},
      {"xx", BUILD_ID_SHORT},  {"0xHEX", BUILD_ID_NONE}, {0}};
  if (style && starts_with(style, "0x")) {
    given.build_id = BUILD_ID_GIVEN;
    given.build_id_digits = style + 2;
  } else {
    given.build_id = style ? option_keyword(row, style, styles) : BUILD_ID_FAST;
  }
}

/* Takes %XX or %[NAME] from the start of TEXT. Any other character stands for itself. */
static char take_escaped(const char **text) {
  static const struct named_value escapes[] = {{',', "%[comma]"},
                                               {'{', "%[lbrace]"},
                                               {'"', "%[quot]"},
                                               {'}', "%[rbrace]"},
                                               {' ', "%[space]"}};
  const char *at = (*text)++;
  if (at[0] == '%' && digit_value(at[1]) < 16 && digit_value(at[2]) < 16) {
    *text += 2;
    return (char)(digit_value(at[1]) << 4 | digit_value(at[2]));
  }
  for (size_t i = 0; i < COUNT_OF(escapes); i++) {
    if (starts_with(at, escapes[i].name)) {
      *text = at + strlen(escapes[i].name);
      return (char)escapes[i].value;
    }
  }
  return *at;
}

/* The escapes carry JSON's commas and quotes through a compiler's -Wl. */
static void handle_metadata(const struct option_row *row, const char *escaped) {
  (void)row;
  struct writer json = {0};
  while (escaped && *escaped)
    write_char(&json, take_escaped(&escaped));
  const char *text = writer_c_string(&json);
  given.package_metadata = *text ? text : NULL;
}

static void handle_compression(const struct option_row *row, const char *name) {
  (void)row;
  enum elf_compression compression;
  if (!elf_parse_compression(name, &compression))
    usage_error("invalid --compress-debug-sections option '%s'", name);
  given.compression = (int)compression;
}

static void handle_debug_file(const struct option_row *row, const char *path) {
  given.debug_file = row->code && !path ? "" : path;
}

static void handle_threads(const struct option_row *row, const char *count) {
  if (count || row->code)
    parallel_limit(count ? (unsigned)option_number(row, count, 10) : 1);
}

/* A later -shared or -pie replaces an earlier one, but neither makes sense with -r. */
static void handle_type(const struct option_row *row, const char *argument) {
  (void)argument;
  bool was_relocatable = given.type == TYPE_RELOCATABLE;
  int other = was_relocatable ? row->code : given.type;
  if (was_relocatable != (row->code == TYPE_RELOCATABLE) && other != TYPE_FIXED)
    usage_error("-r and %s may not be used together", other == TYPE_PIE ? "-pie" : "-shared");
  if (!was_relocatable)
    given.type = row->code;
}

/* Builds pass the compiler's -Os or -Ofast on to the linker, where they mean level 0. */
static void handle_level(const struct option_row *row, const char *level) {
  (void)row;
  if (!parse_number(level, 0, &given.optimization))
    given.optimization = 0;
}

const struct option_row output_options[] = {
    {"o", "output", "FILE", "Write FILE, and not a.out", .value = &given.output,
     .heading = "The kind of output"},
    {NULL, "shared|Bshareable", NULL, "Make a shared library", .handle = handle_type,
     .code = TYPE_SHARED},
    {NULL, "pie|pic-executable", NULL, "Make a position-independent executable",
     .handle = handle_type, .code = TYPE_PIE},
    {NULL, "no-pie", NULL, "Make an executable with fixed addresses", .handle = handle_type,
     .code = TYPE_FIXED},
    {"ri", "relocatable|Ur", NULL, "Make an object that can be linked again", .handle = handle_type,
     .code = TYPE_RELOCATABLE},
    {NULL, "oformat", "FORMAT", "Write binary, ihex, srec or an ELF target",
     .value = &given.output_format},
    {"e", "entry", "SYMBOL", "Start at SYMBOL, or at an address", .value = &given.entry},
    {"q", "emit-relocs", NULL, "Keep the relocations in the output",
     .set = &given.emits_relocations},
    {"s", "strip-all", NULL, "Leave out all symbols", .choice = &given.strip, .code = STRIP_ALL,
     .heading = "Stripping"},
    {"S", "strip-debug", NULL, "Leave out debug information", .choice = &given.strip,
     .code = STRIP_DEBUG},
    {"x", "discard-all", NULL, "Leave out local symbols", .choice = &given.discard,
     .code = DISCARD_LOCALS},
    {"X", "discard-locals", NULL, "Leave out temporary local symbols", .choice = &given.discard,
     .code = DISCARD_TEMPORARIES},
    {NULL, "discard-none", NULL, "Keep all local symbols", .choice = &given.discard,
     .code = DISCARD_NOTHING},
    {NULL, "retain-symbols-file", "FILE", "Keep only the symbols that FILE lists",
     .value = &given.retained_symbols_file},
    {NULL, "build-id", "[STYLE]", "Add a build ID: fast, xx, sha1, md5, uuid, 0xHEX or none",
     .handle = handle_build_id, .heading = "What else the output holds"},
    {NULL, "package-metadata", "[JSON]", "Add a note about the package", .handle = handle_metadata},
    {NULL, "compress-debug-sections", "TYPE", "Use none, zlib, zlib-gnu, zlib-gabi or zstd",
     .handle = handle_compression},
    {NULL, "gdb-index", NULL, "Add an index that gdb starts quickly with", .set = &given.gdb_index},
    {NULL, "no-gdb-index", NULL, "Add no index for gdb", .clear = &given.gdb_index},
    {NULL, "debug-names", NULL, "Merge the objects' .debug_names tables into one",
     .set = &given.merges_debug_names},
    {NULL, "no-debug-names", NULL, "Keep those tables apart", .clear = &given.merges_debug_names},
    {NULL, "separate-debug-file", "[FILE]", "Put debug information in FILE, or in OUTPUT.dbg",
     .handle = handle_debug_file, .code = true},
    {NULL, "no-separate-debug-file", NULL, "Keep it in the output", .handle = handle_debug_file},
    {NULL, "detach|no-detach", NULL, "No effect: that file is whole when the link ends",
     .no_effect = true},
    {NULL, "eh-frame-hdr", NULL, "Add an index of the unwind records", .set = &given.frame_index},
    {NULL, "no-eh-frame-hdr", NULL, "Add no such index", .clear = &given.frame_index},
    {NULL, "ld-generated-unwind-info", NULL, "Add unwind records for the PLT",
     .set = &given.plt_frames},
    {NULL, "no-ld-generated-unwind-info", NULL, "Add no such records", .clear = &given.plt_frames},
    {NULL, "discard-sframe", NULL, "Leave out SFrame stack trace information",
     .set = &given.discards_sframe},
    {NULL, "enable-linker-version", NULL, "Let LINKER_VERSION write the version",
     .set = &given.writes_version},
    {NULL, "disable-linker-version", NULL, "Let it write nothing", .clear = &given.writes_version},
    {NULL, "out-implib", "FILE", "Also write the global symbols' addresses as an object",
     .value = &given.import_library, .heading = "How the link runs"},
    {NULL, "noinhibit-exec", NULL, "Write the output in spite of errors",
     .set = &given.keeps_failed_output},
    {NULL, "force-exe-suffix", NULL, "Also write the output with .exe after its name",
     .set = &given.forces_exe_suffix},
    {"O", NULL, "LEVEL", "From 2 up, share the ends of strings, and compress harder",
     .handle = handle_level},
    {NULL, "threads|thread-count", "[COUNT]", "Use at most COUNT threads",
     .handle = handle_threads},
    {NULL, "no-threads", NULL, "Use one thread", .handle = handle_threads, .code = 1},
    {"z", NULL, "KEYWORD", "See the keywords below", .handle = handle_keyword},
    {0},
};

/* These addresses are hexadecimal, with or without their 0x. */
static void add_address(struct named_address_list *list, const char *name,
                        const struct option_row *row, const char *address) {
  VECTOR_PUSH(list, (struct named_address){name, option_number(row, address, 16)});
}

bool find_named_address(const struct named_address_list *list, const char *name,
                        uint64_t *address) {
  for (size_t i = list->count; i-- > 0;) {
    if (same_text(list->items[i].name, name)) {
      *address = list->items[i].address;
      return true;
    }
  }
  return false;
}

static void handle_section_start(const struct option_row *row, const char *argument) {
  const char *equals = strrchr(argument, '=');
  if (!equals || equals == argument)
    usage_error("--section-start takes SECTION=ADDRESS, and not '%s'", argument);
  add_address(&given.section_starts, copy_text(argument, (size_t)(equals - argument)), row,
              equals + 1);
}

static void handle_known_section(const struct option_row *row, const char *address) {
  char *name = copy_text(row->names, strlen(row->names));
  name[0] = '.';
  add_address(&given.section_starts, name, row, address);
  add_address(&given.segment_starts, name + 1, row, address);
}

static void handle_segment_start(const struct option_row *row, const char *address) {
  add_address(&given.segment_starts, row->names + 1, row, address);
}

static void handle_image_base(const struct option_row *row, const char *address) {
  add_address(&given.segment_starts, "text-segment", row, address);
}

static void handle_folding(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"none", FOLD_NOTHING}, {"safe", FOLD_SAFE}, {"all", FOLD_ALL}, {0}};
  given.folding = option_keyword(row, word, words);
}

static void handle_orphans(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {{"place", ORPHANS_PLACE},
                                                {"warn", ORPHANS_WARN},
                                                {"error", ORPHANS_ERROR},
                                                {"discard", ORPHANS_DISCARD},
                                                {0}};
  given.orphans = option_keyword(row, word, words);
}

static void handle_sorting(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"name", SORT_NAME}, {"alignment", SORT_ALIGNMENT}, {0}};
  given.sorting = option_keyword(row, word, words);
}

static void handle_unique(const struct option_row *row, const char *pattern) {
  (void)row;
  if (pattern)
    VECTOR_PUSH(&given.unique_sections, pattern);
  else
    given.unique_orphans = true;
}

const struct option_row layout_options[] = {
    {NULL, "gc-sections", NULL, "Leave out unused sections", .set = &given.collects_garbage,
     .heading = "Making it smaller"},
    {NULL, "no-gc-sections", NULL, "Keep unused sections", .clear = &given.collects_garbage},
    {NULL, "gc-keep-exported", NULL, "Count every visible symbol as used",
     .set = &given.keeps_exported},
    {NULL, "icf", "MODE", "Fold identical code: none, safe or all", .handle = handle_folding},
    {NULL, "relax", NULL, "Rewrite code into faster forms", .set = &given.relaxes},
    {NULL, "no-relax", NULL, "Leave code as it is", .clear = &given.relaxes},
    {NULL, "section-start", "SECTION=ADDRESS", "Put SECTION at ADDRESS",
     .handle = handle_section_start, .heading = "Addresses and layout"},
    {NULL, "Ttext", "ADDRESS", "Put .text at ADDRESS", .handle = handle_known_section},
    {NULL, "Tdata", "ADDRESS", "Put .data at ADDRESS", .handle = handle_known_section},
    {NULL, "Tbss", "ADDRESS", "Put .bss at ADDRESS", .handle = handle_known_section},
    {NULL, "Ttext-segment", "ADDRESS", "Start the first segment at ADDRESS",
     .handle = handle_segment_start},
    {NULL, "image-base", "ADDRESS", "The same", .handle = handle_image_base},
    {NULL, "Trodata-segment", "ADDRESS", "Start read-only data at ADDRESS",
     .handle = handle_segment_start},
    {NULL, "Tldata-segment", "ADDRESS", "Start large data at ADDRESS",
     .handle = handle_segment_start},
    {"n", "nmagic", NULL, "Do not align segments to pages, and link statically",
     .handle = handle_paging, .code = PAGING_NONE},
    {"N", "omagic", NULL, "Like -n, and make code writable", .handle = handle_paging,
     .code = PAGING_NONE_WRITABLE},
    {NULL, "no-omagic", NULL, "Align segments to pages", .choice = &given.paging,
     .code = PAGING_NORMAL},
    {NULL, "rosegment", NULL, "Put all read-only data after the code, in one segment",
     .set = &given.joins_constants},
    {NULL, "no-rosegment", NULL, "Put the loader's tables before the code",
     .clear = &given.joins_constants},
    {NULL, "orphan-handling", "MODE",
     "For sections that no script names: place, warn, error, discard", .handle = handle_orphans},
    {NULL, "sort-section", "KEY", "Sort wildcard matches by name or alignment",
     .handle = handle_sorting},
    {NULL, "unique", "[SECTION]", "Keep orphans, or the sections that match, apart",
     .handle = handle_unique},
    {NULL, "force-group-allocation", NULL, "Dissolve section groups under -r too",
     .set = &given.dissolves_groups},
    {NULL, "check-sections", NULL, "Check that sections do not overlap",
     .choice = &given.checks_sections, .code = CHOICE_YES},
    {NULL, "no-check-sections", NULL, "Let sections overlap", .choice = &given.checks_sections,
     .code = CHOICE_NO},
    {0},
};
