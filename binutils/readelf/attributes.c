/* --arch-specific: build attributes, which say what a compiler assumed of the processor. A section
   has a part for each vendor, which has a list for the file, or for some sections or symbols. */
#include "binutils/readelf/text.h"
#include "support/cursor.h"

enum { FORMAT_MARK = 'A', SCOPE_FILE = 1, SCOPE_SECTIONS = 2, LIST_HEADER_SIZE = 5 };

static const struct attribute_tag *find_tag(const struct view *view, uint64_t number) {
  for (const struct attribute_tag *tag = view->machine->attribute_tags; tag->name; tag++)
    if (tag->tag == number)
      return tag;
  return NULL;
}

static void write_value(struct writer *out, const struct attribute_tag *tag, bool is_string,
                        struct cursor *list) {
  if (is_string) {
    write_visible_name(out, cursor_string(list));
    return;
  }
  uint64_t value = cursor_uleb(list);
  const char *name = tag ? name_of_value(tag->values, value) : NULL;
  if (name)
    write_text(out, name);
  else if (!tag)
    write_format(out, "%" PRIu64 " (0x%" PRIx64 ")", value, value);
  else if (tag->values)
    write_format(out, "??? (%" PRIu64 ")", value);
  else
    write_format(out, "%" PRIu64 "%s", value, tag->form == ATTRIBUTE_BYTE_COUNT ? "-bytes" : "");
}

static void show_attribute(const struct view *view, struct cursor *list) {
  uint64_t number = cursor_uleb(list);
  const struct attribute_tag *tag = find_tag(view, number);
  bool is_string = tag ? tag->form == ATTRIBUTE_STRING : number % 2 == 1;
  struct label label;
  const char *name = tag ? tag->name : format_label(&label, "unknown_%" PRIu64, number);
  if (view->json) {
    struct writer value = {0};
    write_value(&value, tag, is_string, list);
    json_begin_object(view->json, NULL);
    json_text(view->json, "name", name);
    json_take_text(view->json, "text", &value);
    json_end_object(view->json);
    return;
  }
  write_format(view->out, "  Tag_%s: %s", name, is_string ? "\"" : "");
  write_value(view->out, tag, is_string, list);
  write_text(view->out, is_string ? "\"\n" : "\n");
}

static void write_scope(const struct view *view, uint8_t scope, struct cursor *list) {
  struct writer text = {0};
  write_text(&text, scope == SCOPE_FILE       ? "File Attributes"
                    : scope == SCOPE_SECTIONS ? "Section Attributes:"
                                              : "Symbol Attributes:");
  for (uint64_t index; scope != SCOPE_FILE && (index = cursor_uleb(list)) != 0;)
    write_format(&text, " %" PRIu64, index);
  if (!view->json)
    write_format(view->out, "%s\n", writer_c_string(&text));
  writer_release(&text);
}

static void write_undecoded(struct writer *out, const char *vendor, struct cursor *list) {
  if (same_text(vendor, "gnu")) {
    cursor_uleb(list);
    cursor_u8(list);
    struct span text = cursor_span(list, strnlen((const char *)list->pos, cursor_remaining(list)));
    write_text(out, "  Unknown GNU attribute: ");
    write_printable(out, (struct string){(const char *)text.data, text.size});
    write_char(out, '\n');
  } else {
    write_text(out, "  Unknown attribute:\n");
  }
  write_hex_dump(out, cursor_span(list, cursor_remaining(list)), 0);
}

static bool show_vendor_part(const struct view *view, struct cursor *part) {
  const char *vendor = cursor_string(part);
  bool is_known =
      view->machine->attribute_vendor && same_text(vendor, view->machine->attribute_vendor);
  if (!view->json) {
    write_text(view->out, "Attribute Section: ");
    write_visible_name(view->out, vendor);
    write_char(view->out, '\n');
  }
  while (!cursor_at_end(part)) {
    uint8_t scope = cursor_u8(part);
    struct cursor list = cursor_split(part, (uint64_t)cursor_u32(part) - LIST_HEADER_SIZE);
    write_scope(view, scope, &list);
    while (is_known && !cursor_at_end(&list))
      show_attribute(view, &list);
    if (list.failed)
      return false;
    if (!is_known && !view->json)
      write_undecoded(view->out, vendor, &list);
  }
  return !part->failed;
}

static void show_section(const struct view *view, const struct elf_section *section) {
  struct span bytes;
  elf_section_bytes(&view->elf, section, &bytes, NULL);
  struct cursor cursor = cursor_over(bytes, view->elf.encoding.big_endian);
  bool is_sound = cursor_u8(&cursor) == FORMAT_MARK;
  while (is_sound && !cursor_at_end(&cursor)) {
    struct cursor part = cursor_split(&cursor, cursor_u32(&cursor) - sizeof(uint32_t));
    is_sound = !part.failed && show_vendor_part(view, &part);
  }
  if (!is_sound)
    complain(view, "the attributes in section '%s' are damaged", section_name(view, section));
}

void show_attributes(const struct view *view) {
  begin_list(view, "attributes");
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    uint32_t type = elf_section_type_at(&view->elf, index);
    if (type == SHT_GNU_ATTRIBUTES || (type && type == view->machine->attribute_section_type)) {
      struct elf_section section = elf_section_at(&view->elf, index);
      show_section(view, &section);
    }
  }
  end_list(view);
}
