#include "bfdlite/elf/attributes.h"

enum { FORMAT_MARK = 'A', LENGTH_SIZE = 4 };

const struct attribute_vendor *attribute_vendor_named(const struct attribute_scheme *scheme,
                                                      struct string name) {
  for (size_t i = 0; i < scheme->vendor_count; i++)
    if (string_is(name, scheme->vendors[i].name))
      return &scheme->vendors[i];
  return NULL;
}

const struct attribute_tag *attribute_tag_numbered(const struct attribute_vendor *vendor,
                                                   uint64_t tag) {
  for (const struct attribute_tag *row = vendor ? vendor->tags : NULL; row && row->name; row++)
    if (row->tag == tag)
      return row;
  return NULL;
}

const struct attribute_tag *attribute_tag_named(const struct attribute_vendor *vendor,
                                                struct string name) {
  for (const struct attribute_tag *row = vendor ? vendor->tags : NULL; row && row->name; row++)
    if (string_is(name, row->name))
      return row;
  return NULL;
}

struct cursor elf_attribute_parts(struct span section, bool big_endian) {
  struct cursor parts = cursor_over(section, big_endian);
  if (section.size && cursor_u8(&parts) != FORMAT_MARK)
    cursor_fail(&parts);
  return parts;
}

bool elf_next_attribute_part(struct cursor *parts, struct attribute_part *part) {
  if (cursor_at_end(parts))
    return false;
  part->size = cursor_u32(parts);
  part->lists = cursor_split(parts, (uint64_t)part->size - LENGTH_SIZE);
  part->vendor = cursor_string(&part->lists);
  if (part->lists.failed)
    cursor_fail(parts);
  return !parts->failed;
}

static void read_subsection(struct cursor *part, struct attribute_list *list) {
  uint8_t is_optional = cursor_u8(part);
  uint8_t has_strings = cursor_u8(part);
  if (is_optional > 1 || has_strings > 1)
    cursor_fail(part);
  *list = (struct attribute_list){
      .layout = has_strings ? ATTRIBUTES_ALL_STRINGS : ATTRIBUTES_ALL_NUMBERS,
      .scope = ATTRIBUTES_OF_FILE,
      .is_optional = is_optional,
      .attributes = cursor_split(part, cursor_remaining(part)),
  };
}

static void read_scope(struct cursor *part, struct attribute_list *list) {
  *list = (struct attribute_list){.layout = ATTRIBUTES_IN_SCOPES, .scope = cursor_u8(part)};
  list->attributes = cursor_split(part, (uint64_t)cursor_u32(part) - LENGTH_SIZE - 1);
  list->indexes = list->attributes;
  while (list->scope != ATTRIBUTES_OF_FILE && cursor_uleb(&list->attributes))
    continue;
}

bool elf_next_attribute_list(struct attribute_part *part, bool is_subsection,
                             struct attribute_list *list) {
  if (cursor_at_end(&part->lists))
    return false;
  (is_subsection ? read_subsection : read_scope)(&part->lists, list);
  return !part->lists.failed;
}

static enum attribute_form form_of(enum attribute_layout layout,
                                   const struct attribute_vendor *vendor, uint64_t tag) {
  if (layout != ATTRIBUTES_IN_SCOPES)
    return layout == ATTRIBUTES_ALL_STRINGS ? ATTRIBUTE_STRING : ATTRIBUTE_NUMBER;
  const struct attribute_tag *row = attribute_tag_numbered(vendor, tag);
  return row ? row->form : tag % 2 ? ATTRIBUTE_STRING : ATTRIBUTE_NUMBER;
}

static bool has_number(enum attribute_form form) { return form != ATTRIBUTE_STRING; }

static bool has_string(enum attribute_form form) {
  return form == ATTRIBUTE_STRING || form == ATTRIBUTE_NUMBER_AND_STRING;
}

bool elf_next_attribute(struct attribute_list *list, const struct attribute_vendor *vendor,
                        struct elf_attribute *attribute) {
  struct cursor *cursor = &list->attributes;
  if (cursor_at_end(cursor))
    return false;
  *attribute = (struct elf_attribute){.tag = cursor_uleb(cursor)};
  enum attribute_form form = form_of(list->layout, vendor, attribute->tag);
  if (has_number(form))
    attribute->number = cursor_uleb(cursor);
  if (has_string(form))
    attribute->text = cursor_string(cursor);
  return !cursor->failed;
}

/* Where TAG is, or belongs. */
static size_t place_of(const struct elf_attributes *attributes, uint64_t tag) {
  size_t low = 0;
  for (size_t high = attributes->count; low < high;) {
    size_t middle = (low + high) / 2;
    if (attributes->items[middle].tag < tag)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

struct elf_attribute *elf_attribute_for(struct elf_attributes *attributes, uint64_t tag) {
  size_t at = place_of(attributes, tag);
  if (at == attributes->count || attributes->items[at].tag != tag) {
    VECTOR_RESERVE(attributes, 1);
    memmove(attributes->items + at + 1, attributes->items + at,
            (attributes->count++ - at) * sizeof *attributes->items);
    attributes->items[at] = (struct elf_attribute){.tag = tag};
  }
  return &attributes->items[at];
}

struct elf_attribute elf_attribute_value(const struct elf_attributes *attributes, uint64_t tag) {
  size_t at = place_of(attributes, tag);
  bool is_there = at < attributes->count && attributes->items[at].tag == tag;
  return is_there ? attributes->items[at] : (struct elf_attribute){.tag = tag};
}

static bool read_part(struct attribute_part *part, const struct attribute_vendor *vendor,
                      struct elf_attributes *attributes) {
  struct attribute_list list;
  while (elf_next_attribute_list(part, vendor->layout != ATTRIBUTES_IN_SCOPES, &list)) {
    struct elf_attribute attribute;
    while (list.scope == ATTRIBUTES_OF_FILE && attributes->count <= MAX_ATTRIBUTES &&
           elf_next_attribute(&list, vendor, &attribute))
      *elf_attribute_for(attributes, attribute.tag) = attribute;
    if (list.attributes.failed || list.layout != vendor->layout)
      return false;
  }
  return !part->lists.failed && attributes->count <= MAX_ATTRIBUTES;
}

bool elf_read_attributes(struct span section, bool big_endian,
                         const struct attribute_vendor *vendor, struct elf_attributes *attributes) {
  struct cursor parts = elf_attribute_parts(section, big_endian);
  for (struct attribute_part part; elf_next_attribute_part(&parts, &part);)
    if (same_text(part.vendor, vendor->name) && !read_part(&part, vendor, attributes))
      return false;
  return !parts.failed;
}

static bool is_worth_writing(const struct attribute_vendor *vendor,
                             const struct elf_attribute *attribute) {
  const struct attribute_tag *row = attribute_tag_numbered(vendor, attribute->tag);
  return vendor->layout != ATTRIBUTES_IN_SCOPES || attribute->number ||
         (attribute->text && attribute->text[0]) || (row && row->is_flag);
}

static void write_attribute(struct buffer *out, const struct attribute_vendor *vendor,
                            const struct elf_attribute *attribute) {
  if (!is_worth_writing(vendor, attribute))
    return;
  enum attribute_form form = form_of(vendor->layout, vendor, attribute->tag);
  buffer_append_uleb(out, attribute->tag);
  if (has_number(form))
    buffer_append_uleb(out, attribute->number);
  if (has_string(form))
    buffer_append_string(out, attribute->text ? attribute->text : "");
}

static bool comes_first(const struct attribute_vendor *vendor,
                        const struct elf_attribute *attribute) {
  const struct attribute_tag *row = attribute_tag_numbered(vendor, attribute->tag);
  return row && row->is_written_first;
}

/* Writes the tags that must come first in falling order, as Arm wants Tag_conformance before
   Tag_nodefaults, and then the others in rising order. */
static void write_values(struct buffer *out, const struct attribute_vendor *vendor,
                         const struct elf_attributes *attributes) {
  for (size_t i = attributes->count; i-- > 0;)
    if (comes_first(vendor, &attributes->items[i]))
      write_attribute(out, vendor, &attributes->items[i]);
  for (size_t i = 0; i < attributes->count; i++)
    if (!comes_first(vendor, &attributes->items[i]))
      write_attribute(out, vendor, &attributes->items[i]);
}

void elf_write_attributes(struct buffer *out, bool big_endian,
                          const struct attribute_vendor *vendor,
                          const struct elf_attributes *attributes) {
  if (!out->size)
    buffer_append_byte(out, FORMAT_MARK);
  size_t part = out->size;
  buffer_extend(out, LENGTH_SIZE);
  buffer_append_string(out, vendor->name);
  size_t list = out->size;
  if (vendor->layout == ATTRIBUTES_IN_SCOPES) {
    buffer_append_byte(out, ATTRIBUTES_OF_FILE);
    buffer_extend(out, LENGTH_SIZE);
    write_values(out, vendor, attributes);
    store_uint(out->data + list + 1, out->size - list, LENGTH_SIZE, big_endian);
  } else {
    buffer_append_byte(out, vendor->is_optional);
    buffer_append_byte(out, vendor->layout == ATTRIBUTES_ALL_STRINGS);
    write_values(out, vendor, attributes);
  }
  store_uint(out->data + part, out->size - part, LENGTH_SIZE, big_endian);
}
