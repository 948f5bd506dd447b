/* Which sections the options select, and which dump each of them gets. */
#include "binutils/dwarf_dump/dump.h"

#include "support/diagnostics.h"
#include "support/program.h"

#include <stdio.h>

static const struct section_kind {
  const char *name; /* What follows ".debug_", or the whole name if it starts with a dot. */
  uint32_t selected_by;
  section_dumper *dump;
} section_kinds[] = {
    {"abbrev", DUMP_ABBREV, dump_abbreviations},
    {"addr", DUMP_ADDR, dump_addresses},
    {"aranges", DUMP_ARANGES, dump_address_ranges},
    {"cu_index", DUMP_CU_INDEX, dump_package_index},
    {"frame", DUMP_FRAMES, dump_frames},
    {"gnu_pubnames", DUMP_PUBNAMES, dump_gnu_public_names},
    {"gnu_pubtypes", DUMP_PUBTYPES, dump_gnu_public_names},
    {"info", DUMP_INFO, dump_units},
    {"line", DUMP_RAW_LINES | DUMP_DECODED_LINES, dump_lines},
    {"line_str", DUMP_UNNAMED, dump_strings},
    {"loc", DUMP_LOCATIONS, dump_locations},
    {"loclists", DUMP_LOCATIONS, dump_location_lists},
    {"macinfo", DUMP_MACROS, dump_macro_info},
    {"macro", DUMP_MACROS, dump_macros},
    {"names", DUMP_NAME_INDEX, dump_name_index},
    {"pubnames", DUMP_PUBNAMES, dump_public_names},
    {"pubtypes", DUMP_PUBTYPES, dump_public_names},
    {"ranges", DUMP_RANGES, dump_ranges},
    {"rnglists", DUMP_RANGES, dump_range_lists},
    {"str", DUMP_STRINGS, dump_strings},
    {"str_offsets", DUMP_STRINGS | DUMP_STRING_OFFSETS, dump_string_offsets},
    {"sup", DUMP_LINKS, dump_supplement_link},
    {"tu_index", DUMP_CU_INDEX, dump_package_index},
    {"types", DUMP_INFO, dump_units},
    {".eh_frame", DUMP_FRAMES, dump_frames},
    {".eh_frame_hdr", DUMP_FRAMES, dump_frame_index},
    {".gdb_index", DUMP_NAME_INDEX, dump_gdb_index},
    {".gnu_debugaltlink", DUMP_LINKS, dump_alternate_link},
    {".gnu_debuglink", DUMP_LINKS, dump_debug_link},
};

static const struct section_kind *kind_of(const char *name) {
  const char *suffix = dwarf_section_suffix(name);
  struct string key = string_of(suffix ? suffix : name);
  if (suffix && ends_with(suffix, ".dwo"))
    key.length -= strlen(".dwo");
  for (size_t i = 0; i < COUNT_OF(section_kinds); i++)
    if ((suffix || name[0] == '.') && string_is(key, section_kinds[i].name))
      return &section_kinds[i];
  return NULL;
}

static void write_origin(struct writer *out, const struct dump_section *section) {
  if (section->names_file) {
    write_text(out, " (loaded from ");
    write_file_text(out, section->file->dwarf->path);
    write_char(out, ')');
  }
  write_text(out, ":\n\n");
}

void write_heading(struct writer *out, const struct dump_section *section) {
  write_format(out, "Contents of the %s section", section->name);
  write_origin(out, section);
}

void write_raw_heading(struct writer *out, const struct dump_section *section) {
  write_format(out, "Raw dump of debug contents of section %s", section->name);
  write_origin(out, section);
}

bool report_damage(const struct dump_section *section, const char *format, ...) {
  struct error error;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  report_error("%s: section %s: %s", section->file->dwarf->path, section->name, error.message);
  return false;
}

/* A separate debug file keeps the header of .eh_frame without its contents. */
static void explain_absence(const struct dwarf_dump *dump, const struct object_section *header) {
  struct writer *out = standard_output();
  if (!header->size || dump->style.objdump) {
    write_text(out, dump->style.objdump ? "\nCan't get contents for section '" : "\nSection '");
    write_file_text(out, header->name);
    write_text(out, dump->style.objdump ? "'.\n" : "' has no debugging data.\n");
  } else {
    write_format(out, "section '%s' has the NOBITS type - its contents are unreliable.\n",
                 header->name);
  }
}

/* Such as .debug_gdb_scripts, which is no DWARF and no damage either. */
static void note_unknown_section(const struct object_section *header) {
  write_text(standard_output(), "Unrecognized debug section: ");
  write_file_text(standard_output(), header->name);
  write_char(standard_output(), '\n');
}

static void dump_if_selected(const struct dwarf_dump *dump, struct dump_file *file,
                             const struct object_section *header) {
  const struct section_kind *kind = kind_of(header->name);
  if (!kind && (dump_options.kinds & DUMP_UNNAMED) && !dump->style.objdump && header->size &&
      dwarf_section_suffix(header->name))
    note_unknown_section(header);
  if (!kind || !(dump_options.kinds & kind->selected_by))
    return;
  const struct dwarf_section *loaded = dwarf_load(file->dwarf, header);
  struct dump_section section = {
      .file = file,
      .loaded = loaded,
      .name = header->name,
      .bytes = loaded->bytes,
      .is_split = ends_with(header->name, ".dwo"),
      .is_wide = dump->style.wide,
      .names_file = dump->files.count > 1 || dump_options.always_names_file,
  };
  if (loaded->bytes.size)
    kind->dump(standard_output(), &section);
  else if (!file->dwarf->problem.message[0] &&
           (!dump->style.objdump || !header->size || file == dump->files.items[0]))
    explain_absence(dump, header);
  struct error *problem = &file->dwarf->problem;
  if (problem->message[0])
    report_error("%s: %s", file->dwarf->path, problem->message);
  problem->message[0] = '\0';
}

void dwarf_dump_section(struct dwarf_dump *dump, size_t file, uint32_t section) {
  if (file >= dump->files.count)
    return;
  const struct object_section *header =
      dwarf_numbered_section(dump->files.items[file]->dwarf, section);
  if (header)
    dump_if_selected(dump, dump->files.items[file], header);
}

void dwarf_dump_file(struct dwarf_dump *dump, size_t file) {
  if (file >= dump->files.count)
    return;
  const struct object *object = &dump->files.items[file]->dwarf->object;
  for (uint32_t i = 0; i < object->section_count; i++)
    dump_if_selected(dump, dump->files.items[file], &object->sections[i]);
}
