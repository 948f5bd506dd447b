/* The headers that every format has: an archive member's, the file's and the sections'. */
#include "bfdlite/archive/describe.h"
#include "binutils/objdump/objdump.h"
#include "support/bits.h"

#include <inttypes.h>

enum { NARROW_NAME_WIDTH = 13, INDEX_WIDTH = 3, OFFSET_DIGITS = 8, FLAGS_INDENT = 18 };

static const struct flag_name object_flag_names[] = {
    {OBJECT_HAS_RELOCATIONS, "HAS_RELOC"},
    {OBJECT_EXECUTABLE, "EXEC_P"},
    {OBJECT_HAS_LINE_NUMBERS, "HAS_LINENO"},
    {OBJECT_HAS_DEBUG, "HAS_DEBUG"},
    {OBJECT_HAS_SYMBOLS, "HAS_SYMS"},
    {OBJECT_HAS_LOCALS, "HAS_LOCALS"},
    {OBJECT_DYNAMIC, "DYNAMIC"},
    {OBJECT_PAGED, "D_PAGED"},
    {0},
};

static void write_flags(struct writer *out, const struct flag_name *names, uint32_t flags) {
  for (bool is_first = true; names->flag; names++) {
    if (!(flags & names->flag))
      continue;
    if (!is_first)
      write_text(out, ", ");
    write_text(out, names->name);
    is_first = false;
  }
}

static void json_member_fields(struct json *json, const struct archive_member *member) {
  struct archive_attributes attributes = archive_member_attributes(member);
  json_number(json, "mode", attributes.mode);
  json_number(json, "owner", attributes.owner);
  json_number(json, "group", attributes.group);
  json_number(json, "size", member->size);
  json_signed(json, "time", attributes.time);
}

void show_archive_header(const struct view *view) {
  const struct archive_member *member = view->file->member;
  if (view->json) {
    if (member)
      json_member_fields(view->json, member);
    return;
  }
  if (member)
    archive_describe_member(view->out, archive_member_attributes(member), member->size);
  write_name(view->out, &options.names, view->file->name);
  write_char(view->out, '\n');
}

static const char *architecture_of(const struct object *object) {
  const struct target *target = object->target;
  return target->file_architecture && object->elf ? target->file_architecture(object->elf)
                                                  : target->architecture;
}

void show_file_header(const struct view *view) {
  const struct object *object = view->object;
  if (view->json) {
    json_begin_object(view->json, "header");
    json_text(view->json, "architecture", architecture_of(object));
    json_flags(view->json, "attributes", object_flag_names, object->flags);
    json_hex(view->json, "entry", object->entry);
    json_end_object(view->json);
    return;
  }
  write_format(view->out, "architecture: %s, flags 0x%08" PRIx32 ":\n", architecture_of(object),
               object->flags);
  write_flags(view->out, object_flag_names, object->flags);
  write_text(view->out, "\nstart address 0x");
  write_word(view->out, object, object->entry);
  write_char(view->out, '\n');
}

static size_t name_column_width(const struct object *object) {
  size_t width = NARROW_NAME_WIDTH;
  for (uint32_t i = 0; options.wide && i < object->section_count; i++)
    if (section_is_chosen(&object->sections[i]))
      width = max_u64(width, strlen(object->sections[i].name));
  return width;
}

static void write_section_header(const struct view *view, const struct object_section *section,
                                 size_t name_width) {
  struct writer *out = view->out;
  write_padded(out, section->index, 10, INDEX_WIDTH, ' ');
  write_char(out, ' ');
  write_name_left(out, &options.names, section->name, name_width);
  write_char(out, ' ');
  write_hex_zeros(out, section->size, OFFSET_DIGITS);
  write_text(out, "  ");
  write_word(out, view->object, section->address);
  write_text(out, "  ");
  write_word(out, view->object, section->load_address);
  write_text(out, "  ");
  write_hex_zeros(out, section->file_offset, OFFSET_DIGITS);
  write_text(out, "  2**");
  write_decimal(out, section->alignment_power);
  if (!options.wide)
    write_char(out, '\n');
  write_spaces(out, options.wide ? 2 : FLAGS_INDENT);
  write_flags(out, section_flag_names, section->flags);
  if (view->object->coff)
    write_comdat_symbol(view, section);
  write_char(out, '\n');
}

static void json_section_headers(struct json *json, const struct object *object) {
  json_begin_array(json, "sections");
  for (uint32_t i = 0; i < object->section_count; i++) {
    if (!section_is_chosen(&object->sections[i]))
      continue;
    json_begin_object(json, NULL);
    json_section_fields(json, &object->sections[i]);
    json_end_object(json);
  }
  json_end_array(json);
}

void show_section_headers(const struct view *view) {
  const struct object *object = view->object;
  if (view->json) {
    json_section_headers(view->json, object);
    return;
  }
  size_t name_width = name_column_width(object);
  int digits = (int)object->address_bits / 4;
  write_format(view->out, "Sections:\nIdx %-*s Size      %-*s  %-*s  File off  Algn%s\n",
               (int)name_width, "Name", digits, "VMA", digits, "LMA",
               options.wide ? "  Flags" : "");
  for (uint32_t i = 0; i < object->section_count; i++)
    if (section_is_chosen(&object->sections[i]))
      write_section_header(view, &object->sections[i], name_width);
}
