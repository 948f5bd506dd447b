/* --version-info. */
#include "binutils/readelf/text.h"

enum { VERSIONS_PER_LINE = 4, VERSION_COLUMN_WIDTH = 18, VERSION_FLAG_INFO = 4 };

static const struct named_value version_flags[] = {
    {VER_FLG_BASE, "BASE"}, {VER_FLG_WEAK, "WEAK"}, {VERSION_FLAG_INFO, "INFO"}, {0}};

struct version_section {
  const struct view *view;
  struct elf_section header;
  struct span strings;
};

static void write_flags(struct writer *out, uint16_t flags) {
  const char *separator = " | ";
  struct writer words = {0};
  if (write_flag_names(&words, version_flags, flags, separator))
    write_format(&words, "%s<unknown>", separator);
  write_text(out, flags ? writer_c_string(&words) + strlen(separator) : "none");
  writer_release(&words);
}

static void write_flags_json(struct json *json, uint16_t flags) {
  json_begin_array(json, "flags");
  for (const struct named_value *flag = version_flags; flag->name; flag++)
    if (flags & flag->value)
      json_text(json, NULL, flag->name);
  json_end_array(json);
}

static const char *string_at(const struct version_section *section, uint32_t offset) {
  const char *text = span_string(section->strings, offset);
  return text ? text : "<corrupt>";
}

static void check_chain(const struct view *view, const struct elf_version_chain *chain) {
  if (chain->failed)
    complain(view, "a version record is out of bounds");
}

static void write_definition_text(const struct version_section *section,
                                  struct elf_version_definition *definition) {
  struct writer *out = section->view->out;
  write_format(out, "  %#06" PRIx64 ": Rev: %u  Flags: ", definition->offset, definition->revision);
  write_flags(out, definition->flags);
  write_format(out, "  Index: %u  Cnt: %u  Name: ", definition->index, definition->name_count);
  struct elf_version_name name;
  for (unsigned parent = 0; elf_next_version_name(&definition->names, &name); parent++) {
    if (parent)
      write_format(out, "\n  %#06" PRIx64 ": Parent %u: ", name.offset, parent);
    write_visible_name(out, string_at(section, name.name_offset));
  }
  write_char(out, '\n');
}

static void write_definition_json(const struct version_section *section,
                                  struct elf_version_definition *definition) {
  struct json *json = section->view->json;
  struct elf_version_name name;
  json_begin_object(json, NULL);
  json_number(json, "index", definition->index);
  if (elf_next_version_name(&definition->names, &name))
    json_text(json, "name", string_at(section, name.name_offset));
  write_flags_json(json, definition->flags);
  json_begin_array(json, "parents");
  while (elf_next_version_name(&definition->names, &name))
    json_text(json, NULL, string_at(section, name.name_offset));
  json_end_array(json);
  json_end_object(json);
}

static void show_definitions(const struct version_section *section) {
  const struct view *view = section->view;
  struct elf_version_chain chain = elf_version_chain(&view->elf, &section->header);
  struct elf_version_definition definition;
  begin_list(view, "definitions");
  while (elf_next_version_definition(&chain, &definition)) {
    if (view->json)
      write_definition_json(section, &definition);
    else
      write_definition_text(section, &definition);
    check_chain(view, &definition.names);
  }
  end_list(view);
  check_chain(view, &chain);
}

static void show_need(const struct version_section *section, const char *library,
                      const struct elf_version_need *need) {
  struct json *json = section->view->json;
  struct writer *out = section->view->out;
  if (json) {
    json_begin_object(json, NULL);
    json_number(json, "index", need->index);
    json_text(json, "name", string_at(section, need->name_offset));
    json_text(json, "library", library);
    write_flags_json(json, need->flags);
    json_end_object(json);
    return;
  }
  write_format(out, "  %#06" PRIx64 ":   Name: ", need->offset);
  write_visible_name(out, string_at(section, need->name_offset));
  write_text(out, "  Flags: ");
  write_flags(out, need->flags);
  write_format(out, "  Version: %u\n", need->index);
}

static void show_needs(const struct version_section *section) {
  const struct view *view = section->view;
  struct elf_version_chain chain = elf_version_chain(&view->elf, &section->header);
  struct elf_version_library library;
  begin_list(view, "needs");
  while (elf_next_version_library(&chain, &library)) {
    const char *name = string_at(section, library.name_offset);
    if (!view->json) {
      write_format(view->out, "  %#06" PRIx64 ": Version: %u  File: ", library.offset,
                   library.revision);
      write_visible_name(view->out, name);
      write_format(view->out, "  Cnt: %u\n", library.need_count);
    }
    struct elf_version_need need;
    while (elf_next_version_need(&library.needs, &need))
      show_need(section, name, &need);
    check_chain(view, &library.needs);
  }
  end_list(view);
  check_chain(view, &chain);
}

static void write_symbol_version_cell(struct writer *out, const struct view *view,
                                      uint16_t number) {
  enum { NUMBER_WIDTH = 5, NAME_WIDTH = 12 };
  if (number <= VER_NDX_GLOBAL) {
    write_bytes(out, number == VER_NDX_LOCAL ? "   0 (*local*)    " : "   1 (*global*)   ",
                VERSION_COLUMN_WIDTH);
    return;
  }
  write_padded(out, number & ELF_VERSION_INDEX_MASK, 16, NUMBER_WIDTH - 1, ' ');
  write_char(out, number & ELF_VERSION_HIDDEN ? 'h' : ' ');
  const struct elf_version *version = elf_version_at(&view->versions, number);
  if (!version || (number & ELF_VERSION_INDEX_MASK) == VER_NDX_GLOBAL) {
    write_spaces(out, VERSION_COLUMN_WIDTH - NUMBER_WIDTH);
    return;
  }
  struct string name = string_of(version->name);
  write_char(out, '(');
  write_printable(out, name);
  /* As in GNU readelf, a name N characters too long for its column is followed by N spaces. */
  write_left(out, ")",
             name.length < NAME_WIDTH ? NAME_WIDTH - name.length : name.length - NAME_WIDTH);
}

struct version_numbers {
  const struct view *view;
  struct span bytes;
};

static void write_version_row(const void *table, size_t row, struct writer *out) {
  const struct version_numbers *numbers = table;
  size_t first = row * VERSIONS_PER_LINE;
  struct cursor cursor =
      cursor_at(numbers->bytes, first * sizeof(uint16_t), numbers->view->elf.encoding.big_endian);
  write_text(out, "  ");
  write_hex_zeros(out, first, 3);
  write_char(out, ':');
  for (size_t i = 0; i < VERSIONS_PER_LINE && cursor_remaining(&cursor) >= sizeof(uint16_t); i++)
    write_symbol_version_cell(out, numbers->view, cursor_u16(&cursor));
  write_char(out, '\n');
}

static void show_symbol_versions(const struct version_section *section) {
  const struct view *view = section->view;
  struct version_numbers numbers = {view, {0}};
  struct error error;
  if (!elf_section_bytes(&view->elf, &section->header, &numbers.bytes, &error))
    complain(view, "%s", error.message);
  size_t count = numbers.bytes.size / sizeof(uint16_t);
  if (!view->json) {
    write_rows(view, &(struct rows){.count = (count + VERSIONS_PER_LINE - 1) / VERSIONS_PER_LINE,
                                    .table = &numbers,
                                    .write_text = write_version_row});
    return;
  }
  struct cursor cursor = cursor_over(numbers.bytes, view->elf.encoding.big_endian);
  json_begin_array(view->json, "indexes");
  for (size_t index = 0; index < count; index++)
    json_number(view->json, NULL, cursor_u16(&cursor));
  json_end_array(view->json);
}

static const struct version_kind {
  uint32_t type;
  const char *title, *linked_title;
  void (*show)(const struct version_section *section);
} kinds[] = {
    {SHT_GNU_verdef, "Version definition section ", "the version definition section ",
     show_definitions},
    {SHT_GNU_verneed, "Version needs section ", "the version needs section ", show_needs},
    {SHT_GNU_versym, "Version symbols section ", "the version symbols section ",
     show_symbol_versions},
};

static void start_section(const struct view *view, const struct elf_section *header,
                          const struct version_kind *kind) {
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "section", section_name(view, header));
    return;
  }
  struct elf_section linked = elf_section_at(&view->elf, header->link);
  start_heading(view, kind->title, kind->linked_title);
  write_quoted_section_name(view, header);
  write_text(view->out, " contains ");
  write_entry_count(view->out, kind->type == SHT_GNU_versym ? header->size / 2 : header->info);
  write_format(view->out,
               ":\n Addr: 0x%016" PRIx64 "  Offset: 0x%08" PRIx64 "  Link: %" PRIu32 " (",
               header->address, header->offset, header->link);
  write_section_name(view->out, view, &linked);
  write_text(view->out, ")\n");
}

void show_versions(const struct view *view) {
  bool found = false;
  begin_list(view, "version_tables");
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
      if (elf_section_type_at(&view->elf, index) != kinds[i].type)
        continue;
      struct version_section section = {view, elf_section_at(&view->elf, index), {0}};
      section.strings = elf_string_table(&view->elf, section.header.link);
      start_section(view, &section.header, &kinds[i]);
      kinds[i].show(&section);
      end_item(view);
      found = true;
    }
  }
  end_list(view);
  if (!found)
    write_absence(view, "No version information found");
}
