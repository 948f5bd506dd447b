/* objdump -p for ELF: the segments, the dynamic section and the symbol versions. */
#include "bfdlite/elf/dynamic.h"
#include "bfdlite/elf/versions.h"
#include "binutils/objdump/objdump.h"
#include "support/diagnostics.h"

#include <inttypes.h>

enum { SEGMENT_TYPE_WIDTH = 8, TAG_WIDTH = 20, NUMBER_NAME_ROOM = 2 * FORMAT_NUMBER_ROOM };

#define GNU_PREFIX "GNU_"

static const struct named_value segment_types[] = {
    {PT_NULL, "NULL"},
    {PT_LOAD, "LOAD"},
    {PT_DYNAMIC, "DYNAMIC"},
    {PT_INTERP, "INTERP"},
    {PT_NOTE, "NOTE"},
    {PT_SHLIB, "SHLIB"},
    {PT_PHDR, "PHDR"},
    {PT_TLS, "TLS"},
    {PT_GNU_EH_FRAME, "GNU_EH_FRAME"},
    {PT_GNU_STACK, "GNU_STACK"},
    {PT_GNU_RELRO, "GNU_RELRO"},
    {PT_GNU_SFRAME, "GNU_SFRAME"},
    {0},
};

/* GNU objdump shows these by number, though its readelf has names for them. */
static const uint64_t unnamed_tags[] = {
    DT_SYMTAB_SHNDX, DT_GNU_FLAGS_1, DT_GNU_PRELINKED, DT_GNU_CONFLICTSZ, DT_GNU_LIBLISTSZ,
    DT_TLSDESC_PLT,  DT_TLSDESC_GOT, DT_GNU_CONFLICT,  DT_GNU_LIBLIST,
};

static const struct flag_name segment_flags[] = {
    {PF_R, "READ"}, {PF_W, "WRITE"}, {PF_X, "EXECUTE"}, {0}};

static const struct flag_name version_flags[] = {
    {VER_FLG_BASE, "BASE"}, {VER_FLG_WEAK, "WEAK"}, {0}};

static const char *name_or_number(const char *name, uint64_t number, char room[NUMBER_NAME_ROOM]) {
  if (name)
    return name;
  *format_hex(format_text(room, "0x"), number) = '\0';
  return room;
}

static void write_field(const struct view *view, const char *label, uint64_t value) {
  write_text(view->out, label);
  write_word(view->out, view->object, value);
}

static void write_segment(const struct view *view, const struct elf_segment *segment,
                          const char *type) {
  struct writer *out = view->out;
  write_right(out, type + (starts_with(type, GNU_PREFIX) ? strlen(GNU_PREFIX) : 0),
              SEGMENT_TYPE_WIDTH);
  write_field(view, " off    0x", segment->offset);
  write_field(view, " vaddr 0x", segment->address);
  write_field(view, " paddr 0x", segment->load_address);
  write_format(out, " align 2**%u\n",
               segment->alignment > 1 ? bit_width(segment->alignment - 1) : 0);
  write_field(view, "         filesz 0x", segment->file_size);
  write_field(view, " memsz 0x", segment->memory_size);
  write_format(out, " flags %c%c%c", segment->flags & PF_R ? 'r' : '-',
               segment->flags & PF_W ? 'w' : '-', segment->flags & PF_X ? 'x' : '-');
  uint32_t others = segment->flags & ~(uint32_t)(PF_R | PF_W | PF_X);
  if (others)
    write_format(out, " %" PRIx32, others);
  write_char(out, '\n');
}

static void json_segment(struct json *json, const struct elf_segment *segment, const char *type) {
  json_begin_object(json, NULL);
  json_text(json, "type", segment->type == PT_GNU_PROPERTY ? "GNU_PROPERTY" : type);
  json_number(json, "offset", segment->offset);
  json_hex(json, "address", segment->address);
  json_hex(json, "load_address", segment->load_address);
  json_number(json, "file_size", segment->file_size);
  json_number(json, "memory_size", segment->memory_size);
  json_flags(json, "flags", segment_flags, segment->flags);
  json_number(json, "alignment", segment->alignment);
  json_end_object(json);
}

static void begin_table(const struct view *view, const char *key, const char *heading) {
  if (view->json)
    json_begin_array(view->json, key);
  else
    write_format(view->out, "\n%s:\n", heading);
}

static void end_table(const struct view *view) {
  if (view->json)
    json_end_array(view->json);
}

static void show_segments(const struct view *view) {
  const struct elf_file *file = view->object->elf;
  if (!file->segment_count)
    return;
  begin_table(view, "segments", "Program Header");
  for (uint32_t i = 0; i < file->segment_count; i++) {
    struct elf_segment segment = elf_segment_at(file, i);
    char room[NUMBER_NAME_ROOM];
    const char *type =
        name_or_number(name_of_value(segment_types, segment.type), segment.type, room);
    if (view->json)
      json_segment(view->json, &segment, type);
    else
      write_segment(view, &segment, type);
  }
  end_table(view);
}

static const char *string_at(struct span strings, uint64_t offset) {
  const char *text = span_string(strings, offset);
  return text ? text : "<corrupt>";
}

static const char *tag_name(const struct view *view, uint64_t tag) {
  for (size_t i = 0; i < COUNT_OF(unnamed_tags) && !view->json; i++)
    if (tag == unnamed_tags[i])
      return NULL;
  return elf_dynamic_tag_name(tag);
}

static void show_dynamic_entry(const struct view *view, struct elf_dynamic_entry entry,
                               struct span strings) {
  char room[NUMBER_NAME_ROOM];
  const char *type = name_or_number(tag_name(view, entry.tag), entry.tag, room);
  const char *name = elf_dynamic_tag_is_string(entry.tag) ? string_at(strings, entry.value) : NULL;
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_hex(view->json, "tag", entry.tag);
    json_text(view->json, "type", type);
    json_hex(view->json, "value", entry.value);
    if (name)
      json_text(view->json, "name", name);
    json_end_object(view->json);
    return;
  }
  write_format(view->out, "  %-*s ", TAG_WIDTH, type);
  if (name)
    write_name(view->out, &options.names, name);
  else
    write_field(view, "0x", entry.value);
  write_char(view->out, '\n');
}

static void show_dynamic_section(const struct view *view) {
  const struct object_section *section = object_find_section(view->object, ".dynamic");
  if (!section || !(section->flags & OBJECT_SECTION_CONTENTS))
    return;
  struct elf_dynamic dynamic;
  struct error error;
  if (!elf_open_dynamic(view->object->elf, &dynamic, &error)) {
    report_problem(view, &error);
    return;
  }
  begin_table(view, "dynamic", "Dynamic Section");
  for (size_t i = 0; i < dynamic.count && elf_dynamic_at(&dynamic, i).tag != DT_NULL; i++)
    show_dynamic_entry(view, elf_dynamic_at(&dynamic, i), dynamic.strings);
  end_table(view);
}

static const char *next_name(struct elf_version_chain *names, struct span strings) {
  struct elf_version_name name;
  return elf_next_version_name(names, &name) ? string_at(strings, name.name_offset) : NULL;
}

static void json_definition(struct json *json, struct elf_version_definition *definition,
                            struct span strings) {
  json_begin_object(json, NULL);
  json_number(json, "index", definition->index);
  json_text(json, "name", next_name(&definition->names, strings));
  json_flags(json, "flags", version_flags, definition->flags);
  json_hex(json, "hash", definition->hash);
  json_begin_array(json, "parents");
  for (const char *parent; (parent = next_name(&definition->names, strings));)
    json_text(json, NULL, parent);
  json_end_array(json);
  json_end_object(json);
}

static void write_definition(struct writer *out, struct elf_version_definition *definition,
                             struct span strings) {
  const char *name = next_name(&definition->names, strings);
  write_format(out, "%u 0x%02x 0x%08" PRIx32 " ", definition->index, definition->flags,
               definition->hash);
  write_name(out, &options.names, name ? name : "<corrupt>");
  for (const char *lead = "\n\t"; (name = next_name(&definition->names, strings)); lead = "") {
    write_text(out, lead);
    write_name(out, &options.names, name);
    write_char(out, ' ');
  }
  write_char(out, '\n');
}

static void show_definitions(const struct view *view, struct elf_version_chain *chain,
                             struct span strings) {
  for (struct elf_version_definition each; elf_next_version_definition(chain, &each);) {
    if (view->json)
      json_definition(view->json, &each, strings);
    else
      write_definition(view->out, &each, strings);
  }
}

static void show_need(const struct view *view, const struct elf_version_need *need,
                      const char *name, const char *library) {
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_number(view->json, "index", need->index);
    json_text(view->json, "name", name);
    json_text(view->json, "library", library);
    json_flags(view->json, "flags", version_flags, need->flags);
    json_hex(view->json, "hash", need->hash);
    json_end_object(view->json);
    return;
  }
  write_format(view->out, "    0x%08" PRIx32 " 0x%02x %02u ", need->hash, need->flags, need->index);
  write_name(view->out, &options.names, name);
  write_char(view->out, '\n');
}

static void show_needs(const struct view *view, struct elf_version_chain *chain,
                       struct span strings) {
  for (struct elf_version_library library; elf_next_version_library(chain, &library);) {
    const char *name = string_at(strings, library.name_offset);
    if (!view->json) {
      write_text(view->out, "  required from ");
      write_name(view->out, &options.names, name);
      write_text(view->out, ":\n");
    }
    for (struct elf_version_need need; elf_next_version_need(&library.needs, &need);)
      show_need(view, &need, string_at(strings, need.name_offset), name);
  }
}

static const struct version_table {
  uint32_t section_type;
  const char *key, *heading;
  void (*show)(const struct view *view, struct elf_version_chain *chain, struct span strings);
} version_tables[] = {
    {SHT_GNU_verdef, "version_definitions", "Version definitions", show_definitions},
    {SHT_GNU_verneed, "version_needs", "Version References", show_needs},
};

static void show_versions(const struct view *view, const struct version_table *table) {
  const struct elf_file *file = view->object->elf;
  uint32_t index = elf_find_section_of_type(file, table->section_type);
  if (!index)
    return;
  struct elf_section section = elf_section_at(file, index);
  struct elf_version_chain chain = elf_version_chain(file, &section);
  begin_table(view, table->key, table->heading);
  table->show(view, &chain, elf_string_table(file, section.link));
  end_table(view);
  if (chain.failed)
    report_error("%s: the symbol versions are damaged", view->file->name);
}

static void show_header_flags(const struct view *view) {
  uint32_t flags = view->object->elf->header.flags;
  write_format(view->out, "private flags = 0x%" PRIx32 ":", flags);
  for (const struct header_flag *flag = view->object->target->header_flags; flag && flag->name;
       flag++)
    if (header_flag_applies(flag, flags))
      write_format(view->out, " %s", flag->name);
  write_char(view->out, '\n');
}

void show_elf_headers(const struct view *view) {
  show_segments(view);
  show_dynamic_section(view);
  for (size_t i = 0; i < COUNT_OF(version_tables); i++)
    show_versions(view, &version_tables[i]);
  if (view->object->target->lists_header_flags && !view->json)
    show_header_flags(view);
}
