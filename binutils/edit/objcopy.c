/* objcopy: copies an object file, and changes it on the way. */
#include "binutils/edit/files.h"
#include "binutils/edit/options.h"

#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/program.h"

#include <inttypes.h>

enum { USUAL_INTERLEAVE = 4, LARGEST_VERILOG_WORD = 16 };
enum { RUN = 1 << PROPERTY_ADDRESS, LOAD = 1 << PROPERTY_LOAD_ADDRESS };

static bool selects_byte;

static void read_architecture(const struct option_row *row, const char *argument) {
  (void)row;
  requested.architecture = target_for_architecture(argument);
  if (!requested.architecture)
    fatal("architecture %s unknown; --info lists those that are known", argument);
}

static void read_compression(const struct option_row *row, const char *argument) {
  requested.compression = row->code;
  if (argument && !elf_parse_compression(argument, &requested.compression))
    usage_error("unknown kind of compression '%s'; there are none, zlib, zlib-gnu and zstd",
                argument);
}

static void read_common_type(const struct option_row *row, const char *argument) {
  static const struct option_keyword answers[] = {
      {"yes", COMMON_AS_COMMON}, {"no", COMMON_AS_OBJECT}, {0}};
  requested.common_type = option_keyword(row, argument, answers);
}

static void read_long_names(const struct option_row *row, const char *argument) {
  static const struct option_keyword modes[] = {
      {"enable", false}, {"disable", true}, {"keep", false}, {0}};
  requested.shortens_section_names = option_keyword(row, argument, modes);
}

static void read_interleave(const struct option_row *row, const char *argument) {
  requested.interleave = argument ? option_number(row, argument, 0) : USUAL_INTERLEAVE;
  if ((int64_t)requested.interleave <= 0)
    usage_error("the interleave must be positive");
}

static void read_positive(const struct option_row *row, const char *argument) {
  if ((int64_t)*row->number <= 0)
    usage_error("--%s must be positive, not %s", row->names, argument);
}

static void check_machine(const struct option_row *row, const char *argument) {
  if (*row->number == 0 || *row->number > UINT16_MAX)
    usage_error("--%s must be from 1 to 65535, not %s", row->names, argument);
}

static void move_entry_too(const struct option_row *row, const char *argument) {
  (void)argument;
  requested.entry_change = *row->number;
}

static const struct option_row section_rows[] = {
    {"j", "only-section", "PATTERN", "Copy only matching sections", .handle = read_name,
     .code = SECTIONS_TO_COPY},
    {NULL, "add-section", "NAME=FILE", "Add a section that holds FILE",
     .handle = read_added_section},
    {NULL, "update-section", "NAME=FILE", "Replace a section's contents",
     .handle = read_updated_section},
    {NULL, "dump-section", "NAME=FILE", "Write a section's contents to FILE",
     .handle = read_dumped_section},
    {NULL, "rename-section", "OLD=NEW[,FLAGS]", "Rename a section",
     .handle = read_section_renaming},
    {NULL, "set-section-flags", "PATTERN=FLAGS",
     "Set flags from alloc, load, noload, readonly, debug, code, data, rom, exclude, share, "
     "contents, merge, strings and large",
     .handle = read_section_flags},
    {NULL, "set-section-alignment", "PATTERN=BYTES", "Set the alignment",
     .handle = read_section_alignment},
    {NULL, "prefix-sections", "PREFIX", "Put PREFIX before every section's name",
     .value = &requested.section_prefix},
    {NULL, "prefix-alloc-sections", "PREFIX", "The same for allocated sections alone",
     .value = &requested.allocated_section_prefix},
    {NULL, "add-gnu-debuglink", "FILE", "Name FILE as the separate debug file",
     .handle = read_debug_link},
    {NULL, "compress-debug-sections", "[KIND]", "Compress with zlib, zlib-gnu, zstd or none",
     .set = &requested.changes_compression, .handle = read_compression,
     .code = ELF_COMPRESSION_ZLIB},
    {NULL, "decompress-debug-sections", NULL, "Decompress debug sections",
     .set = &requested.changes_compression, .handle = read_compression,
     .code = ELF_COMPRESSION_NONE},
    {NULL, "extract-dwo", NULL, "Copy only the sections of split DWARF", .choice = &requested.strip,
     .code = STRIP_ALL_BUT_DWO},
    {NULL, "extract-symbol", NULL, "Keep the symbols, and empty every section",
     .set = &requested.empties_sections},
    {0},
};

static const struct option_row symbol_rows[] = {
    {NULL, "strip-unneeded-symbol", "NAME", "Remove a symbol unless a relocation needs it",
     .handle = read_name, .code = SYMBOLS_TO_STRIP_IF_UNNEEDED},
    {"L", "localize-symbol", "NAME", "Make a symbol local", .handle = read_name,
     .code = SYMBOLS_TO_LOCALIZE},
    {NULL, "globalize-symbol", "NAME", "Make a symbol global", .handle = read_name,
     .code = SYMBOLS_TO_GLOBALIZE},
    {"G", "keep-global-symbol", "NAME", "Make all other symbols local", .handle = read_name,
     .code = SYMBOLS_TO_KEEP_GLOBAL},
    {"W", "weaken-symbol", "NAME", "Make a symbol weak", .handle = read_name,
     .code = SYMBOLS_TO_WEAKEN},
    {NULL, "redefine-sym", "OLD=NEW", "Rename a symbol", .handle = read_symbol_renaming},
    {NULL, "strip-symbols", "FILE", "-N for each line of FILE", .handle = read_names_from_file,
     .code = SYMBOLS_TO_STRIP},
    {NULL, "strip-unneeded-symbols", "FILE", "--strip-unneeded-symbol for each line",
     .handle = read_names_from_file, .code = SYMBOLS_TO_STRIP_IF_UNNEEDED},
    {NULL, "keep-symbols", "FILE", "-K for each line", .handle = read_names_from_file,
     .code = SYMBOLS_TO_KEEP},
    {NULL, "localize-symbols", "FILE", "-L for each line", .handle = read_names_from_file,
     .code = SYMBOLS_TO_LOCALIZE},
    {NULL, "globalize-symbols", "FILE", "--globalize-symbol for each line",
     .handle = read_names_from_file, .code = SYMBOLS_TO_GLOBALIZE},
    {NULL, "keep-global-symbols", "FILE", "-G for each line", .handle = read_names_from_file,
     .code = SYMBOLS_TO_KEEP_GLOBAL},
    {NULL, "weaken-symbols", "FILE", "-W for each line", .handle = read_names_from_file,
     .code = SYMBOLS_TO_WEAKEN},
    {NULL, "redefine-syms", "FILE", "--redefine-sym for each line, which is OLD NEW",
     .handle = read_symbol_renamings_from_file},
    {NULL, "weaken", NULL, "Make every global symbol weak", .set = &requested.weakens_all},
    {NULL, "localize-hidden", NULL, "Make hidden symbols local",
     .set = &requested.localizes_hidden},
    {NULL, "prefix-symbols", "PREFIX", "Put PREFIX before every symbol's name",
     .value = &requested.symbol_prefix},
    {NULL, "add-symbol", "NAME=[SECTION:]VALUE[,FLAGS]",
     "Add a symbol; FLAGS are local, global, weak, function, object, before=OTHER and more",
     .handle = read_new_symbol},
    {NULL, "elf-stt-common", "yes|no", "Whether common symbols have the type STT_COMMON",
     .handle = read_common_type},
    {0},
};

static const struct option_row memory_rows[] = {
    {NULL, "set-start", "ADDRESS", "Set the entry point", .set = &requested.sets_entry,
     .number = &requested.entry},
    {NULL, "change-start|adjust-start", "DISTANCE", "Move the entry point",
     .number = &requested.entry_change},
    {NULL, "change-addresses|adjust-vma", "DISTANCE", "Move all sections and the entry point",
     .number = &requested.address_change, .handle = move_entry_too},
    {NULL, "change-section-address|adjust-section-vma", "PATTERN{=,+,-}N",
     "Set or move both addresses of matching sections", .handle = read_address_change,
     .code = RUN | LOAD},
    {NULL, "change-section-lma", "PATTERN{=,+,-}N", "The same for where they are loaded",
     .handle = read_address_change, .code = LOAD},
    {NULL, "change-section-vma", "PATTERN{=,+,-}N", "The same for where they run",
     .handle = read_address_change, .code = RUN},
    {NULL, "change-warnings|adjust-warnings", NULL,
     "Warn of a move that matches no section (the default)",
     .clear = &requested.hides_unused_changes},
    {NULL, "no-change-warnings|no-adjust-warnings", NULL, "Do not warn of it",
     .set = &requested.hides_unused_changes},
    {NULL, "gap-fill", "BYTE", "Fill the gaps between sections", .set = &requested.fills_gaps,
     .number = &requested.gap_byte},
    {NULL, "pad-to", "ADDRESS", "Extend the last section to ADDRESS", .set = &requested.pads,
     .number = &requested.pad_address},
    {"i", NULL, "N", NULL, .handle = read_interleave},
    {NULL, "interleave", "[N]", "Copy a part of every N bytes, or of every 4; also -i N",
     .handle = read_interleave},
    {"b", "byte", "N", "That part starts at byte N", .set = &selects_byte,
     .number = &requested.interleave_start},
    {NULL, "interleave-width", "N", "That part has N bytes, not 1",
     .number = &requested.interleave_width, .handle = read_positive},
    {NULL, "reverse-bytes", "N", "Reverse every N bytes", .number = &requested.reversed_size,
     .handle = read_positive},
    {NULL, "srec-len", "N", "Put at most N bytes in an S-record",
     .number = &requested.raw_style.record_size, .handle = read_positive},
    {NULL, "srec-forceS3", NULL, "Write only S-records with 32-bit addresses",
     .set = &requested.raw_style.forces_s3},
    {NULL, "verilog-data-width", "BYTES", "Write Verilog words of 1, 2, 4, 8 or 16 bytes",
     .number = &requested.raw_style.word_size},
    {0},
};

static const struct option_row other_format_rows[] = {
    {NULL, "change-leading-char", NULL,
     "Add or remove the underscore of 32-bit Windows, as the output wants",
     .set = &requested.changes_leading_character},
    {NULL, "remove-leading-char", NULL, "Remove that underscore from global symbols",
     .set = &requested.removes_leading_character},
    {NULL, "long-section-names", "enable|disable|keep",
     "With disable, cut the names of COFF sections to 8 bytes", .handle = read_long_names},
    {NULL, "writable-text|readonly-text", NULL, NULL, .no_effect = true},
    {NULL, "pure|impure", NULL, NULL, .no_effect = true},
    {NULL, "debugging", NULL, .refusal = "debugging information is copied, never converted"},
    {0},
};

static const struct option_row option_rows[] = {
    {"S", "strip-all", NULL, "Remove all symbols, relocations and debug sections",
     .choice = &requested.strip, .code = STRIP_ALL},
    {"g", "strip-debug", NULL, "Remove debug sections and symbols", .choice = &requested.strip,
     .code = STRIP_DEBUG},
    {"B", "binary-architecture", "MACHINE", "The machine of an input that has none",
     .handle = read_architecture},
    {NULL, "binary-symbol-prefix", "PREFIX",
     "Call a binary input's symbols PREFIX_start, and so on",
     .value = &requested.binary_symbol_prefix},
    {NULL, "alt-machine-code", "N", "Put N in the ELF header as the machine",
     .number = &requested.machine, .handle = check_machine},
    {.include = section_rows},
    {.include = symbol_rows},
    {.include = memory_rows},
    {.include = pe_options},
    {.include = other_format_rows},
    {.include = shared_edit_options},
    {0},
};

static const struct manual manual = {
    .description =
        "objcopy copies an object, a program or an archive, and changes it on the way: it adds, "
        "removes, renames and moves sections and symbols, compresses debug information, and "
        "converts to and from raw images. Without an output it edits the input, and always "
        "leaves it whole: either the old file or the new.",
    .examples =
        {
            {"Move the debug information to a file that gdb will find",
             "bl-objcopy --only-keep-debug app app.debug && bl-objcopy --strip-debug --add-gnu-debuglink=app.debug app"},
            {"Make an image for a flash programmer", "bl-objcopy -O ihex app app.hex"},
            {"Make an object that holds a file, at _binary_boot_bin_start",
             "bl-objcopy -I binary -O elf64-x86-64 boot.bin boot.o"},
            {"Rename a symbol", "bl-objcopy --redefine-sym area=shapes_area area.o"},
        },
    .failure = "The input could not be read, an edit is not possible, or an output could not be "
               "written. No file has changed.",
};

static const struct command command = {
    .usage = "[OPTION]... INPUT [OUTPUT]",
    .summary =
        "Copy INPUT to OUTPUT, or edit it in place, with the changes that the options ask for.",
    .manual = &manual,
    .options = option_rows,
    .write_help_footer = write_supported_formats,
};

static void check_interleave(void) {
  if (!requested.interleave && !selects_byte)
    return;
  if (!selects_byte)
    usage_error("--interleave needs --byte");
  if (requested.interleave_start >= requested.interleave)
    usage_error("--byte must be less than --interleave");
  requested.interleave_width = max_u64(requested.interleave_width, 1);
  if (requested.interleave_width > requested.interleave - requested.interleave_start)
    usage_error("--interleave-width must be at most --interleave less --byte");
}

static void check_request(void) {
  check_interleave();
  uint64_t word_size = requested.raw_style.word_size;
  if (word_size && (!is_power_of_two(word_size) || word_size > LARGEST_VERILOG_WORD))
    usage_error("--verilog-data-width must be 1, 2, 4, 8 or 16");
  if (requested.gap_byte > UINT8_MAX)
    report_warning("truncating --gap-fill from %#" PRIx64 " to one byte", requested.gap_byte);
  if (has_list(&requested, SYMBOLS_TO_GLOBALIZE) && has_list(&requested, SYMBOLS_TO_KEEP_GLOBAL))
    usage_error("--globalize-symbol cannot be used with --keep-global-symbol");
}

static void warn_of_unused_rules(const struct section_rule_list *rules, const char *option) {
  for (size_t i = 0; i < rules->count && !requested.hides_unused_changes; i++)
    if (!rules->items[i].is_used)
      report_warning("%s %s never used: no section matches", option, rules->items[i].pattern);
}

int main(int argc, char **argv) {
  program_start("objcopy", argv);
  struct string_list paths = parse_command_line(&command, argc, argv);
  if (paths.count == 0 || paths.count > 2)
    usage_error(paths.count ? "too many files: there is one input and one output"
                            : "no input file");
  settle_shared_options();
  check_request();
  if (edit_file(&requested, paths.items[0], paths.count == 2 ? paths.items[1] : NULL)) {
    warn_of_unused_rules(&requested.rules[PROPERTY_ADDRESS], "--change-section-vma");
    warn_of_unused_rules(&requested.rules[PROPERTY_LOAD_ADDRESS], "--change-section-lma");
  }
  return program_finish();
}
