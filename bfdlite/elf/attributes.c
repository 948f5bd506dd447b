#include "bfdlite/elf/attributes.h"

#include "support/cursor.h"
#include "support/string.h"

enum { FORMAT_MARK = 'A', SCOPE_FILE = 1, LENGTH_SIZE = 4 };

struct elf_attribute *elf_attribute_for(struct elf_attributes *attributes, uint64_t tag) {
  size_t at = attributes->count;
  while (at && attributes->items[at - 1].tag >= tag)
    at--;
  if (at == attributes->count || attributes->items[at].tag != tag) {
    VECTOR_RESERVE(attributes, 1);
    memmove(attributes->items + at + 1, attributes->items + at,
            (attributes->count++ - at) * sizeof *attributes->items);
    attributes->items[at] = (struct elf_attribute){.tag = tag};
  }
  return &attributes->items[at];
}

static bool read_part(struct cursor *part, struct elf_attributes *attributes) {
  while (!cursor_at_end(part)) {
    uint8_t scope = cursor_u8(part);
    struct cursor list = cursor_split(part, (uint64_t)cursor_u32(part) - LENGTH_SIZE - 1);
    while (scope == SCOPE_FILE && !cursor_at_end(&list)) {
      struct elf_attribute *attribute = elf_attribute_for(attributes, cursor_uleb(&list));
      if (attribute->tag % 2)
        attribute->text = cursor_string(&list);
      else
        attribute->number = cursor_uleb(&list);
    }
    if (list.failed)
      return false;
  }
  return !part->failed;
}

bool elf_read_attributes(struct span section, bool big_endian, const char *vendor,
                         struct elf_attributes *attributes) {
  struct cursor cursor = cursor_over(section, big_endian);
  if (section.size && cursor_u8(&cursor) != FORMAT_MARK)
    return false;
  while (!cursor_at_end(&cursor)) {
    struct cursor part = cursor_split(&cursor, (uint64_t)cursor_u32(&cursor) - LENGTH_SIZE);
    if (same_text(cursor_string(&part), vendor) && !read_part(&part, attributes))
      return false;
  }
  return !cursor.failed;
}

void elf_write_attributes(struct buffer *out, bool big_endian, const char *vendor,
                          const struct elf_attributes *attributes) {
  buffer_append_byte(out, FORMAT_MARK);
  size_t part = out->size;
  buffer_extend(out, LENGTH_SIZE);
  buffer_append_string(out, vendor);
  size_t list = out->size;
  buffer_append_byte(out, SCOPE_FILE);
  buffer_extend(out, LENGTH_SIZE);
  for (size_t i = 0; i < attributes->count; i++) {
    const struct elf_attribute *attribute = &attributes->items[i];
    if (attribute->text ? !attribute->text[0] : !attribute->number)
      continue;
    buffer_append_uleb(out, attribute->tag);
    if (attribute->text)
      buffer_append_string(out, attribute->text);
    else
      buffer_append_uleb(out, attribute->number);
  }
  store_uint(out->data + part, out->size - part, LENGTH_SIZE, big_endian);
  store_uint(out->data + list + 1, out->size - list, LENGTH_SIZE, big_endian);
}
