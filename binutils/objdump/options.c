/* objdump's command line. */
#include "binutils/demangling/options.h"
#include "binutils/dwarf_dump/dwarf_dump.h"
#include "binutils/inspect/choices.h"
#include "binutils/objdump/objdump.h"
#include "opcodes/disassembler.h"
#include "support/diagnostics.h"
#include "support/program.h"

enum { WIDEST_LINE_BYTES = 4096, COLOUR_ON_TERMINAL = -1, JUMPS_OFF = -1, STATUS_NO_PART = 2 };

struct objdump_options options = {
    .stop = UINT64_MAX,
    .names = {.demangle = &demangle_options, .shows_controls = true},
};

static void choose_all_headers(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  options.archive_header = options.file_header = options.private_headers = true;
  options.section_headers = options.symbols = options.relocations = true;
}

/* For -d and the options that imply it. */
static void choose_disassembly(const struct option_row *row, const char *symbol) {
  (void)row;
  if (symbol)
    VECTOR_PUSH(&options.only_symbols, symbol);
  options.disassemble = true;
}

static void choose_source_comment(const struct option_row *row, const char *argument) {
  choose_disassembly(row, NULL);
  options.source_comment = argument ? argument : "# ";
}

static void choose_sframe(const struct option_row *row, const char *section) {
  (void)row;
  options.sframe_section = section ? section : ".sframe";
}

static void choose_debugging(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  dwarf_dump_choose_debugging();
}

static void choose_byte_order(const struct option_row *row, const char *argument) {
  static const struct option_keyword orders[] = {{"big", ORDER_BIG}, {"little", ORDER_LITTLE}, {0}};
  options.byte_order = keyword_by_initial(row, argument, orders);
}

static void choose_line_width(const struct option_row *row, const char *argument) {
  options.bytes_per_line = option_number(row, argument, 0);
  if (options.bytes_per_line < 1 || options.bytes_per_line > WIDEST_LINE_BYTES)
    usage_error("the instruction width must be from 1 to %d", WIDEST_LINE_BYTES);
}

static void choose_unicode(const struct option_row *row, const char *argument) {
  options.names.unicode = parse_unicode_display(row, argument);
}

static void choose_jumps(const struct option_row *row, const char *argument) {
  static const struct option_keyword modes[] = {
      {"color", COLOUR_BASIC}, {"extended-color", COLOUR_EXTENDED}, {"off", JUMPS_OFF}, {0}};
  int mode = argument ? option_keyword(row, argument, modes) : COLOUR_OFF;
  options.draw_jumps = mode != JUMPS_OFF;
  options.jump_colour = options.draw_jumps ? mode : COLOUR_OFF;
}

static void choose_colour(const struct option_row *row, const char *argument) {
  static const struct option_keyword modes[] = {{"off", COLOUR_OFF},
                                                {"terminal", COLOUR_ON_TERMINAL},
                                                {"on", COLOUR_BASIC},
                                                {"color", COLOUR_BASIC},
                                                {"colour", COLOUR_BASIC},
                                                {"extended", COLOUR_EXTENDED},
                                                {"extended-color", COLOUR_EXTENDED},
                                                {"extended-colour", COLOUR_EXTENDED},
                                                {0}};
  int mode = option_keyword(row, argument, modes);
  if (mode == COLOUR_ON_TERMINAL)
    mode = output_is_terminal() ? COLOUR_BASIC : COLOUR_OFF;
  options.text_colour = mode;
}

static const struct option_row part_rows[] = {
    {"a", "archive-headers", NULL, "Show each archive member's mode, owner, size and date",
     .set = &options.archive_header},
    {"f", "file-headers", NULL, "Show the architecture, flags and start address",
     .set = &options.file_header},
    {"p", "private-headers", NULL, "Show the segments, the dynamic section and the versions",
     .set = &options.private_headers},
    {"h", "section-headers|headers", NULL, "Show the section headers",
     .set = &options.section_headers},
    {"x", "all-headers", NULL, "Same as -a -f -p -h -r -t", .handle = choose_all_headers},
    {"t", "syms", NULL, "Show the symbol table", .set = &options.symbols},
    {"T", "dynamic-syms", NULL, "Show the dynamic symbol table", .set = &options.dynamic_symbols},
    {"r", "reloc", NULL, "Show the relocations; with -d, among the instructions",
     .set = &options.relocations},
    {"R", "dynamic-reloc", NULL, "Show the dynamic relocations",
     .set = &options.dynamic_relocations},
    {"s", "full-contents", NULL, "Show the bytes of the sections", .set = &options.contents},
    {"Z", "decompress", NULL, "With -s, show compressed sections expanded",
     .set = &options.decompress},
    {"d", "disassemble", "[SYMBOL]", "Disassemble the code, or only each SYMBOL",
     .handle = choose_disassembly},
    {"D", "disassemble-all", NULL, "Disassemble every section that has contents",
     .set = &options.disassemble_all, .handle = choose_disassembly},
    {"S", "source", NULL, "Disassemble, with the source among the instructions",
     .set = &options.source, .handle = choose_disassembly},
    {NULL, "source-comment", "[TEXT]", "Like -S, with TEXT or '# ' before each source line",
     .set = &options.source, .handle = choose_source_comment},
    {.include = objdump_dwarf_options},
    {"g", "debugging", NULL, "Same as --dwarf", .handle = choose_debugging},
    {"G", "stabs", NULL, "Show the entries of the stabs sections", .set = &options.stabs},
    {NULL, "sframe", "[SECTION]", "Show the SFrame data of SECTION, or of .sframe",
     .handle = choose_sframe},
    {"L", "process-links", NULL, "Also show the chosen parts of separate debug files",
     .set = &options.process_links},
    {"i", "info", NULL, "List the formats and architectures", .set = &options.info},
    {0},
};

static const struct option_row disassembly_rows[] = {
    {"m", "architecture", "MACHINE", "Disassemble for MACHINE", .value = &options.architecture},
    {"M", "disassembler-options", "OPTION,...", "Pass options to the disassembler, such as intel",
     .list = &options.machine_options},
    {"E", "endian", "ORDER", "Read instructions as big (-EB) or little (-EL) endian",
     .handle = choose_byte_order},
    {"z", "disassemble-zeroes", NULL, "Do not skip runs of zeros",
     .set = &options.disassemble_zeros},
    {NULL, "show-all-symbols", NULL, "Show every symbol at an address, not only the best",
     .set = &options.all_symbols},
    {NULL, "no-addresses", NULL, "Leave out addresses", .set = &options.no_addresses},
    {NULL, "prefix-addresses", NULL, "Start each line with its whole address and symbol",
     .set = &options.prefix_addresses},
    {NULL, "show-raw-insn", NULL, "Show the bytes of each instruction",
     .choice = &options.raw_bytes, .code = RAW_BYTES_SHOWN},
    {NULL, "no-show-raw-insn", NULL, "Leave out the bytes of instructions",
     .choice = &options.raw_bytes, .code = RAW_BYTES_HIDDEN},
    {NULL, "insn-width", "BYTES", "Show this many bytes on a line", .handle = choose_line_width},
    {NULL, "visualize-jumps", "[MODE]", "Draw jumps as arrows: color, extended-color or off",
     .handle = choose_jumps},
    {NULL, "disassembler-color", "MODE", "Colour instructions: on, extended, terminal or off",
     .handle = choose_colour},
    {"l", "line-numbers", NULL, "With -d or -r, show functions, source files and lines",
     .set = &options.line_numbers},
    {NULL, "inlines", NULL, "With -l, also show where a function was inlined",
     .set = &options.inlines},
    {NULL, "file-start-context", NULL, "With -S, show each source file from its start",
     .set = &options.file_start_context},
    {"I", "include", "FOLDER", "Also look for source files in FOLDER",
     .list = &options.source_folders},
    {NULL, "prefix", "PREFIX", "Put PREFIX before absolute source paths",
     .value = &options.path_prefix},
    {NULL, "prefix-strip", "LEVELS", "With --prefix, first drop this many folders",
     .number = &options.path_levels_stripped},
    {0},
};

static const struct option_row option_rows[] = {
    {.include = part_rows},
    {"j", "section", "NAME", "Show only this section; may be repeated", .list = &options.sections},
    {NULL, "start-address", "ADDRESS", "Show only what lies at ADDRESS or above",
     .set = &options.has_start, .number = &options.start},
    {NULL, "stop-address", "ADDRESS", "Show only what lies below ADDRESS", .set = &options.has_stop,
     .number = &options.stop},
    {NULL, "adjust-vma", "OFFSET", "Add OFFSET to the addresses of the sections",
     .number = &options.address_shift},
    {"b", "target", "FORMAT", "Read the files as FORMAT", .value = &options.target},
    {NULL, "special-syms", NULL, "Also list a machine's own markers, such as mapping symbols",
     .set = &options.special_symbols},
    {NULL, "json", NULL, "Print one line of JSON for each file", .set = &options.json},
    {"w", "wide", NULL, "Do not break long lines", .set = &options.wide},
    {"F", "file-offsets", NULL, "Show file offsets beside addresses", .set = &options.file_offsets},
    {.include = demangle_option_rows},
    {"U", "unicode", "MODE",
     "Show UTF-8 in names as default, locale, escape, highlight, hex or invalid",
     .handle = choose_unicode},
    {.include = disassembly_rows},
    {"e", "debugging-tags", NULL, NULL,
     .refusal = "it makes tags from stabs and COFF debugging information; use --dwarf or --stabs"},
    {"P", "private", "OPTION,...", NULL,
     .refusal = "it serves XCOFF and Mach-O; for PE, use -p and -h"},
    {NULL, "ctf", "[SECTION]", NULL, .refusal = "binlite does not read CTF"},
    {NULL, "ctf-parent|ctf-parent-section", "NAME", NULL, .refusal = "binlite does not read CTF"},
    {"H", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"vV", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static void write_machine_options(struct writer *out) {
  const struct instruction_set *described = NULL;
  for (size_t i = 0; disassembler_architecture(i); i++) {
    struct disassembler disassembler;
    if (!disassembler_open(&disassembler, disassembler_architecture(i)) ||
        (described && disassembler.set->options_help == described->options_help))
      continue;
    described = disassembler.set;
    write_format(out, "\nThe options of -M for %s:\n%s", disassembler_architecture(i),
                 described->options_help);
  }
}

static void write_architectures(struct writer *out) {
  write_format(out, "%s: supported architectures:", program_name());
  for (size_t i = 0; disassembler_architecture(i); i++)
    write_format(out, " %s", disassembler_architecture(i));
  write_char(out, '\n');
}

static void write_help_footer(struct writer *out) {
  write_supported_formats(out);
  write_architectures(out);
  write_machine_options(out);
}

static const struct manual manual = {
    .description =
        "objdump disassembles code, and shows the headers, sections, symbols and relocations of "
        "ELF and Windows files. It takes the machine from the file; raw bytes need -b and -m. "
        "At least one option must say what to show.",
    .examples =
        {
            {"Disassemble an object, with the gaps that the linker is to fill",
             "bl-objdump -dr main.o"},
            {"Disassemble one function among its source, in Intel syntax",
             "bl-objdump -S --disassemble=main -M intel app"},
            {"Show the bytes of a section", "bl-objdump -s -j .rodata app"},
            {"Disassemble a boot sector",
             "bl-objdump -D -b binary -m i8086 --adjust-vma=0x7c00 boot.bin"},
        },
    .failure = "A file could not be read or is damaged, or none has a section or a symbol that was "
               "asked for.",
};

static const struct command command = {
    .usage = "OPTION... [FILE]...",
    .summary = "Show the chosen parts of each FILE, or of a.out.",
    .manual = &manual,
    .options = option_rows,
    .write_help_footer = write_help_footer,
};

static void write_formats(struct writer *out) {
  for (size_t i = 0; object_format_name_at(i); i++) {
    const struct target *target = target_for_format(object_format_name_at(i));
    const char *order = !target                       ? "endianness unknown"
                        : target->encoding.big_endian ? "big endian"
                                                      : "little endian";
    write_format(out, "%s\n (header %s, data %s)\n", object_format_name_at(i), order, order);
    if (target && !target_is_generic(target))
      write_format(out, "  %s\n", target->architecture);
  }
}

static bool chooses_a_part(void) {
  return options.archive_header || options.file_header || options.private_headers ||
         options.section_headers || options.symbols || options.dynamic_symbols ||
         options.relocations || options.dynamic_relocations || options.contents || options.stabs ||
         options.disassemble || options.sframe_section || dwarf_dump_requested();
}

static void check_options(void) {
  struct disassembler disassembler;
  if (options.has_start && options.has_stop && options.stop <= options.start)
    usage_error("the stop address should be after the start address");
  if (options.disassemble && options.architecture &&
      !disassembler_open(&disassembler, options.architecture))
    usage_error("can't use supplied machine %s", options.architecture);
  if (options.json && (dwarf_dump_requested() || options.sframe_section || options.process_links))
    usage_error("--json does not cover the DWARF and SFrame dumps");
  if (!chooses_a_part()) {
    report_note("choose what to show, such as -d, -h, -t or -x; --help lists the parts");
    program_exit(STATUS_NO_PART);
  }
}

struct string_list parse_options(int argc, char **argv) {
  struct string_list paths = parse_command_line(&command, argc, argv);
  if (options.info) {
    write_formats(standard_output());
    program_exit(program_finish());
  }
  check_options();
  index_choices();
  if (options.text_colour || options.jump_colour)
    allow_colour_on_standard_output();
  if (options.raw_bytes == RAW_BYTES_BY_FORM)
    options.raw_bytes = options.prefix_addresses ? RAW_BYTES_HIDDEN : RAW_BYTES_SHOWN;
  return paths;
}
