/* --arch-specific: the text and the JSON of build attributes. */
#include "bfdlite/elf/attributes.h"
#include "binutils/readelf/text.h"

static void write_value(struct writer *out, const struct attribute_tag *tag,
                        const struct elf_attribute *attribute) {
  uint64_t number = attribute->number;
  const char *name = tag ? name_of_value(tag->values, number) : NULL;
  if (tag && tag->form == ATTRIBUTE_NUMBER_AND_STRING)
    write_format(out, "flag = %" PRIu64 ", vendor = ", number);
  if (tag && tag->is_flag)
    write_text(out, "True");
  else if (attribute->text)
    write_visible_name(out, attribute->text);
  else if (name)
    write_text(out, name);
  else if (!tag)
    write_format(out, "%" PRIu64 " (0x%" PRIx64 ")", number, number);
  else if (tag->values)
    write_format(out, "??? (%" PRIu64 ")", number);
  else
    write_format(out, "%" PRIu64 "%s", number, tag->form == ATTRIBUTE_BYTE_COUNT ? "-bytes" : "");
}

/* The string of Arm's Tag_also_compatible_with, with its NUL, is itself a tag and a value. */
static bool read_nested(const struct attribute_vendor *vendor, const struct elf_attribute *outer,
                        struct elf_attribute *nested) {
  struct span bytes = {(const uint8_t *)outer->text, strlen(outer->text) + 1};
  struct attribute_list list = {.attributes = cursor_over(bytes, false)};
  return elf_next_attribute(&list, vendor, nested);
}

static void show_attribute(const struct view *view, const struct attribute_vendor *vendor,
                           bool is_in_subsection, const struct elf_attribute *attribute) {
  const struct attribute_tag *tag = attribute_tag_numbered(vendor, attribute->tag);
  if (tag && tag->is_listed_by_number)
    tag = NULL;
  struct label label;
  const char *name = tag ? tag->name : format_label(&label, "unknown_%" PRIu64, attribute->tag);
  struct writer value = {0};
  struct elf_attribute nested;
  if (tag && tag->holds_attribute && read_nested(vendor, attribute, &nested)) {
    attribute = &nested;
    tag = attribute_tag_numbered(vendor, nested.tag);
  }
  write_value(&value, is_in_subsection ? NULL : tag, attribute);
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "name", name);
    json_take_text(view->json, "text", &value);
    json_end_object(view->json);
    return;
  }
  bool is_quoted = attribute->text && !(tag && tag->form == ATTRIBUTE_NUMBER_AND_STRING);
  const char *quote = is_quoted ? "\"" : "";
  write_format(view->out, is_in_subsection ? "    Tag_%s:\t%s%s%s\n" : "  Tag_%s: %s%s%s\n", name,
               quote, writer_c_string(&value), quote);
  writer_release(&value);
}

static bool show_list(const struct view *view, const struct attribute_vendor *vendor,
                      struct attribute_list *list) {
  for (struct elf_attribute attribute; elf_next_attribute(list, vendor, &attribute);)
    show_attribute(view, vendor, list->layout != ATTRIBUTES_IN_SCOPES, &attribute);
  return !list->attributes.failed;
}

static void write_scope(struct writer *out, struct attribute_list *list) {
  write_text(out, list->scope == ATTRIBUTES_OF_FILE       ? "File Attributes"
                  : list->scope == ATTRIBUTES_OF_SECTIONS ? "Section Attributes:"
                                                          : "Symbol Attributes:");
  for (uint64_t index; list->scope != ATTRIBUTES_OF_FILE && (index = cursor_uleb(&list->indexes));)
    write_format(out, " %" PRIu64, index);
  write_char(out, '\n');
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

static bool show_scopes(const struct view *view, const struct attribute_vendor *vendor,
                        struct attribute_part *part) {
  if (!view->json) {
    write_text(view->out, "Attribute Section: ");
    write_visible_name(view->out, part->vendor);
    write_char(view->out, '\n');
  }
  for (struct attribute_list list; elf_next_attribute_list(part, false, &list);) {
    if (!view->json)
      write_scope(view->out, &list);
    if (list.attributes.failed || (vendor && !show_list(view, vendor, &list)))
      return false;
    if (!vendor && !view->json)
      write_undecoded(view->out, part->vendor, &list.attributes);
  }
  return !part->lists.failed;
}

static bool show_subsection(const struct view *view, const struct attribute_vendor *vendor,
                            struct attribute_part *part) {
  struct attribute_list list;
  if (!elf_next_attribute_list(part, true, &list))
    return false;
  if (view->json)
    return show_list(view, vendor, &list);
  write_text(view->out, " - Name:\t  ");
  write_visible_name(view->out, part->vendor);
  write_format(view->out,
               "\n   Scope:\t  %s\n   Length:\t  %" PRIu32 "\n   Comprehension: %s\n"
               "   Encoding:\t  %s\n   Values:\n",
               attribute_vendor_is_public(part->vendor) ? "public" : "private", part->size,
               list.is_optional ? "optional" : "required",
               list.layout == ATTRIBUTES_ALL_STRINGS ? "NTBS" : "ULEB128");
  bool is_sound = show_list(view, vendor, &list);
  write_char(view->out, '\n');
  return is_sound;
}

static void show_section(const struct view *view, const struct elf_section *section) {
  const struct attribute_scheme *scheme = view->machine->attributes;
  bool has_subsections = scheme && scheme->has_subsections && section->type == scheme->section_type;
  struct span bytes;
  elf_section_bytes(&view->elf, section, &bytes, NULL);
  struct cursor parts = elf_attribute_parts(bytes, view->elf.encoding.big_endian);
  if (has_subsections && !parts.failed && !view->json)
    write_text(view->out, "Subsections:\n");
  bool is_sound = bytes.size;
  for (struct attribute_part part; is_sound && elf_next_attribute_part(&parts, &part);) {
    const struct attribute_vendor *vendor =
        scheme ? attribute_vendor_named(scheme, string_of(part.vendor)) : NULL;
    is_sound = (has_subsections ? show_subsection : show_scopes)(view, vendor, &part);
  }
  if (!is_sound || parts.failed)
    complain(view, "the attributes in section '%s' are damaged", section_name(view, section));
}

void show_attributes(const struct view *view) {
  const struct attribute_scheme *scheme = view->machine->attributes;
  begin_list(view, "attributes");
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    uint32_t type = elf_section_type_at(&view->elf, index);
    if (type == SHT_GNU_ATTRIBUTES || (scheme && type == scheme->section_type)) {
      struct elf_section section = elf_section_at(&view->elf, index);
      show_section(view, &section);
    }
  }
  end_list(view);
}
