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
    {"aranges", DUMP_ARANGES, dump_address_ranges},
    {"line_str", DUMP_STRINGS, dump_strings},
    {"str", DUMP_STRINGS, dump_strings},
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
  if (section->dump->files.count > 1)
    write_format(out, " (loaded from %s)", section->file->dwarf->path);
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

static void dump_if_selected(const struct dwarf_dump *dump, struct dump_file *file,
                             const struct object_section *header) {
  const struct section_kind *kind = kind_of(header->name);
  if (!kind || !(dump_options.kinds & kind->selected_by))
    return;
  const struct dwarf_section *loaded = dwarf_load(file->dwarf, header);
  struct dump_section section = {dump,
                                 file,
                                 loaded,
                                 header->name,
                                 loaded->bytes,
                                 ends_with(header->name, ".dwo"),
                                 dump->style.wide};
  if (loaded->bytes.size)
    kind->dump(standard_output(), &section);
}

void dwarf_dump_section(struct dwarf_dump *dump, size_t file, uint32_t section) {
  if (file >= dump->files.count)
    return;
  const struct object *object = &dump->files.items[file].dwarf->object;
  for (uint32_t i = 0; i < object->section_count; i++)
    if (object->sections[i].native_index == section)
      dump_if_selected(dump, &dump->files.items[file], &object->sections[i]);
}

void dwarf_dump_file(struct dwarf_dump *dump, size_t file) {
  if (file >= dump->files.count)
    return;
  const struct object *object = &dump->files.items[file].dwarf->object;
  for (uint32_t i = 0; i < object->section_count; i++)
    dump_if_selected(dump, &dump->files.items[file], &object->sections[i]);
}
