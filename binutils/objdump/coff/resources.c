/* The tree of resources, whose three levels are type, name and language. */
#include "binutils/objdump/coff/parts.h"

enum { LEVEL_COUNT = 3, TABLE_HEADER_SIZE = 16, ENTRY_SIZE = 8 };
#define POINTS_TO_MORE UINT32_C(0x80000000)

struct tree {
  struct writer *out;
  struct span bytes;
  uint64_t address; /* Of the section, from the image's base. */
  size_t room;      /* For entries. It bounds the walk of a tree whose branches are shared. */
  uint64_t first_string, first_resource; /* Offsets, or 0 until one is seen. */
};

static bool write_table(struct tree *tree, uint32_t offset, unsigned level);

/* A name is a count and that many UTF-16 units, of which the low bytes are shown. */
static bool write_entry_name(struct tree *tree, uint32_t field) {
  uint32_t offset = field & ~POINTS_TO_MORE;
  struct cursor cursor = cursor_at(tree->bytes, offset, false);
  uint16_t length = cursor_u16(&cursor);
  tree->first_string = tree->first_string ? tree->first_string : offset;
  write_format(tree->out, "name: [val: %08x len %u]: ", field, length);
  for (unsigned i = 0; i < length && !cursor.failed; i++) {
    char letter = (char)cursor_u16(&cursor);
    write_printable(tree->out, (struct string){&letter, letter != 0});
  }
  return !cursor.failed;
}

static bool write_leaf(struct tree *tree, uint32_t offset, int indent) {
  struct cursor cursor = cursor_at(tree->bytes, offset, false);
  uint32_t address = cursor_u32(&cursor), size = cursor_u32(&cursor);
  uint32_t code_page = cursor_u32(&cursor);
  write_format(tree->out, "%03x %*s  Leaf: Addr: %#08x, Size: %#08x, Codepage: %u\n", offset,
               indent, "", address, size, code_page);
  tree->first_resource = tree->first_resource ? tree->first_resource : address - tree->address;
  return !cursor.failed;
}

static bool write_entry(struct tree *tree, uint32_t offset, unsigned level, bool is_named) {
  struct cursor cursor = cursor_at(tree->bytes, offset, false);
  uint32_t key = cursor_u32(&cursor), value = cursor_u32(&cursor);
  if (cursor.failed || tree->room-- == 0)
    return false;
  int indent = 2 * (int)level + 1;
  write_format(tree->out, "%03x %*s Entry: ", offset, indent, "");
  if (!is_named)
    write_format(tree->out, "ID: %#08x", key);
  else if (!write_entry_name(tree, key))
    return false;
  write_format(tree->out, ", Value: %#08x\n", value);
  return value & POINTS_TO_MORE ? write_table(tree, value & ~POINTS_TO_MORE, level + 1)
                                : write_leaf(tree, value, indent);
}

static bool write_table(struct tree *tree, uint32_t offset, unsigned level) {
  static const char *const kinds[LEVEL_COUNT] = {"Type", "Name", "Language"};
  struct cursor cursor = cursor_at(tree->bytes, offset, false);
  uint32_t flags = cursor_u32(&cursor), time = cursor_u32(&cursor);
  unsigned major = cursor_u16(&cursor), minor = cursor_u16(&cursor);
  unsigned name_count = cursor_u16(&cursor), number_count = cursor_u16(&cursor);
  if (cursor.failed || level == LEVEL_COUNT)
    return false;
  write_format(tree->out,
               "%03x %*s %s Table: Char: %u, Time: %08x, Ver: %u/%u, Num Names: %u, IDs: %u\n",
               offset, 2 * (int)level, "", kinds[level], flags, time, major, minor, name_count,
               number_count);
  for (unsigned i = 0; i < name_count + number_count; i++)
    if (!write_entry(tree, offset + TABLE_HEADER_SIZE + i * ENTRY_SIZE, level, i < name_count))
      return false;
  return true;
}

void show_resources(const struct view *view) {
  struct image_place place = section_place(view, object_find_section(view->object, ".rsrc"));
  if (!place.section)
    return;
  struct tree tree = {view->out, place.bytes,
                      place.section->address - view->object->coff->header.image_base,
                      .room = place.bytes.size / ENTRY_SIZE};
  write_text(view->out, "\nThe .rsrc Resource Directory section:\n");
  if (!write_table(&tree, 0, 0))
    write_text(view->out, "Corrupt .rsrc section detected!\n");
  if (tree.first_string)
    write_format(view->out, " String table starts at offset: %#03" PRIx64 "\n", tree.first_string);
  if (tree.first_resource)
    write_format(view->out, " Resources start at offset: %#03" PRIx64 "\n", tree.first_resource);
}
