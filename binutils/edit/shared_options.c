/* The options that strip and objcopy share. */
#include "binutils/edit/options.h"

#include "support/diagnostics.h"
#include "support/program.h"

enum { FOR_INPUT = 1, FOR_OUTPUT = 2 };

struct edit_settings requested;

void write_supported_formats(struct writer *out) {
  write_format(out, "%s: supported targets:", program_name());
  for (size_t i = 0; target_at(i); i++)
    write_format(out, " %s", target_at(i)->format_name);
  for (size_t i = 0; coff_format_name_at(i); i++)
    write_format(out, " %s", coff_format_name_at(i));
  for (enum raw_format format = RAW_NONE + 1; format < RAW_FORMAT_COUNT; format++)
    write_format(out, " %s", raw_format_name(format));
  write_char(out, '\n');
}

static void show_formats(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  struct writer *out = standard_output();
  for (size_t i = 0; target_at(i); i++) {
    const struct target *target = target_at(i);
    const char *order = target->encoding.big_endian ? "big" : "little";
    write_format(out, "%s\n (header %s endian, data %s endian)\n", target->format_name, order,
                 order);
    if (!target_is_generic(target))
      write_format(out, "  %s\n", target->architecture);
  }
  for (size_t i = 0; coff_format_name_at(i); i++)
    write_format(out, "%s\n (header little endian, data little endian)\n", coff_format_name_at(i));
  for (enum raw_format format = RAW_NONE + 1; format < RAW_FORMAT_COUNT; format++)
    write_format(out, "%s\n (header endianness unknown, data endianness unknown)\n",
                 raw_format_name(format));
  program_exit(EXIT_SUCCESS);
}

/* Names such as "efi-app-x86_64" stand for a PE image with a subsystem. */
static struct file_format efi_format_named(const char *name) {
  static const struct named_value kinds[] = {
      {PE_SUBSYSTEM_EFI_APPLICATION, "efi-app-"},
      {PE_SUBSYSTEM_EFI_BOOT_DRIVER, "efi-bsdrv-"},
      {PE_SUBSYSTEM_EFI_RUNTIME_DRIVER, "efi-rtdrv-"},
  };
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    for (size_t j = 0; starts_with(name, kinds[i].name) && coff_target_at(j); j++) {
      if (!same_text(name + strlen(kinds[i].name), coff_target_at(j)->coff.efi_machine))
        continue;
      if (!requested.pe_style.header.subsystem)
        requested.pe_style.header.subsystem = (uint16_t)kinds[i].value;
      return (struct file_format){coff_target_at(j), .kind = COFF_IMAGE};
    }
  }
  return (struct file_format){0};
}

static void read_format(const struct option_row *row, const char *argument) {
  struct file_format format = {target_for_format(argument), .raw = raw_format_named(argument)};
  coff_target_for_format(argument, &format.kind);
  if (!format.target && !format.raw)
    format = efi_format_named(argument);
  if (!format.target && !format.raw && !same_text(argument, "default"))
    fatal("format '%s' is not supported; --info lists those that are", argument);
  if (row->code & FOR_INPUT)
    requested.input_format = format;
  if (row->code & FOR_OUTPUT)
    requested.output_format = format;
}

void read_name(const struct option_row *row, const char *argument) {
  name_set_add(&requested.lists[row->code], argument);
}

/* Relocations belong to the section that they apply to, so ".rela.text" means those of ".text". */
static void read_removed_section(const struct option_row *row, const char *argument) {
  read_name(row, argument);
  if (!starts_with(argument, ".rel"))
    return;
  const char *relocated = argument + strlen(starts_with(argument, ".rela") ? ".rela" : ".rel");
  if (*relocated)
    name_set_add(&requested.lists[SECTIONS_TO_UNRELOCATE], relocated);
}

void settle_shared_options(void) {
  if (requested.omits_section_table) {
    requested.strip = STRIP_ALL;
    requested.merges_notes = true;
  }
}

const struct option_row shared_edit_options[] = {
    {"I", "input-target|input-format", "FORMAT", "Read the input as FORMAT", .handle = read_format,
     .code = FOR_INPUT},
    {"O", "output-target|output-format", "FORMAT", "Write FORMAT", .handle = read_format,
     .code = FOR_OUTPUT},
    {"F", "target|format", "FORMAT", "Read and write FORMAT", .handle = read_format,
     .code = FOR_INPUT | FOR_OUTPUT},
    {NULL, "strip-dwo", NULL, "Remove the sections of split DWARF", .choice = &requested.strip,
     .code = STRIP_DWO},
    {NULL, "strip-unneeded", NULL, "Remove debug sections, and symbols that no link needs",
     .choice = &requested.strip, .code = STRIP_UNNEEDED},
    {NULL, "only-keep-debug", NULL, "Make a separate debug file: empty all that is loaded",
     .choice = &requested.strip, .code = STRIP_ALL_BUT_DEBUG},
    {NULL, "strip-section-headers", NULL, "Remove the section table, and all that no segment holds",
     .set = &requested.omits_section_table},
    {"R", "remove-section", "PATTERN", "Remove matching sections", .handle = read_removed_section,
     .code = SECTIONS_TO_REMOVE},
    {NULL, "keep-section", "PATTERN", "Keep matching sections, whatever else is said",
     .handle = read_name, .code = SECTIONS_TO_KEEP},
    {NULL, "remove-relocations", "PATTERN", "Remove the relocations of matching sections",
     .handle = read_name, .code = SECTIONS_TO_UNRELOCATE},
    {"N", "strip-symbol", "NAME", "Remove a symbol", .handle = read_name, .code = SYMBOLS_TO_STRIP},
    {"K", "keep-symbol", "NAME", "Keep a symbol, whatever else is said", .handle = read_name,
     .code = SYMBOLS_TO_KEEP},
    {NULL, "keep-section-symbols", NULL, "Keep the symbols of sections",
     .set = &requested.keeps_section_symbols},
    {NULL, "keep-file-symbols", NULL, "Keep the symbols that name source files",
     .set = &requested.keeps_file_symbols},
    {"w", "wildcard", NULL, "Take symbol names as patterns; a leading ! excludes",
     .set = &requested.uses_wildcards},
    {"x", "discard-all", NULL, "Remove local symbols and debug sections",
     .choice = &requested.discard, .code = DISCARD_LOCALS},
    {"X", "discard-locals", NULL, "Remove the compiler's own labels, such as .L1",
     .choice = &requested.discard, .code = DISCARD_TEMPORARY_LABELS},
    {"M", "merge-notes", NULL, "Remove redundant build notes", .set = &requested.merges_notes},
    {NULL, "no-merge-notes", NULL, "Leave build notes as they are",
     .clear = &requested.merges_notes},
    {"p", "preserve-dates", NULL, "Give the output the input's dates",
     .set = &requested.preserves_dates},
    {"D", "enable-deterministic-archives", NULL,
     "Store zero for the dates and owners in archives (the default)",
     .clear = &requested.keeps_member_attributes},
    {"U", "disable-deterministic-archives", NULL, "Keep the dates and owners in archives",
     .set = &requested.keeps_member_attributes},
    {"v", "verbose", NULL, "Name each file as it is copied", .set = &requested.is_verbose},
    {NULL, "info", NULL, "List the formats and machines", .handle = show_formats},
    {"hH", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"V", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};
