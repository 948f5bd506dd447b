/* Base relocations: the words that the loader adjusts when it moves an image, a page at a time. */
#include "binutils/objdump/coff/parts.h"

enum { BLOCK_HEADER_SIZE = 8, TYPE_SHIFT = 12, OFFSET_MASK = 0xfff, TYPE_WITH_OPERAND = 4 };

static const char *type_name(unsigned type) {
  static const char *const names[] = {"ABSOLUTE",  "HIGH",           "LOW",     "HIGHLOW",
                                      "HIGHADJ",   "MIPS_JMPADDR",   "SECTION", "REL32",
                                      "RESERVED1", "MIPS_JMPADDR16", "DIR64",   "HIGH3ADJ"};
  return type < COUNT_OF(names) ? names[type] : "UNKNOWN";
}

static void show_block(const struct view *view, uint32_t page, struct cursor *cursor,
                       uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint16_t entry = cursor_u16(cursor);
    unsigned type = entry >> TYPE_SHIFT, offset = entry & OFFSET_MASK;
    if (cursor->failed)
      return;
    if (view->json) {
      json_begin_object(view->json, NULL);
      json_hex(view->json, "address", view->object->coff->header.image_base + page + offset);
      json_text(view->json, "type", type_name(type));
      json_end_object(view->json);
    } else {
      write_format(view->out, "\treloc %4u offset %4x [%4x] %s", i, offset, page + offset,
                   type_name(type));
    }
    if (type == TYPE_WITH_OPERAND && ++i < count) {
      uint16_t operand = cursor_u16(cursor);
      if (!view->json)
        write_format(view->out, " (%4x)", operand);
    }
    if (!view->json)
      write_char(view->out, '\n');
  }
}

void show_base_relocations(const struct view *view) {
  struct image_place place = section_place(view, object_find_section(view->object, ".reloc"));
  if (!place.section)
    return;
  if (view->json)
    json_begin_array(view->json, "base_relocations");
  else
    write_text(view->out, "\n\nPE File Base Relocations (interpreted .reloc section contents)\n");
  for (struct cursor cursor = cursor_over(place.bytes, false);;) {
    uint32_t page = cursor_u32(&cursor), size = cursor_u32(&cursor);
    if (size < BLOCK_HEADER_SIZE)
      break;
    uint32_t count = (size - BLOCK_HEADER_SIZE) / 2;
    if (!view->json)
      write_format(view->out, "\nVirtual Address: %08x Chunk size %u (0x%x) Number of fixups %u\n",
                   page, size, size, count);
    show_block(view, page, &cursor, count);
  }
  if (view->json)
    json_end_array(view->json);
}
