/* The header of a list in .debug_macro. */
#ifndef BINLITE_BFDLITE_DWARF_MACROS_H
#define BINLITE_BFDLITE_DWARF_MACROS_H

#include "support/cursor.h"

struct dwarf_macro_header {
  uint16_t version;
  uint8_t offset_size;
  bool has_line_offset;
  uint64_t line_offset;
};

static inline struct dwarf_macro_header dwarf_read_macro_header(struct cursor *list) {
  enum { HAS_LONG_OFFSETS = 1, HAS_LINE_OFFSET = 2, HAS_OPCODE_TABLE = 4 };
  struct dwarf_macro_header header = {.version = cursor_u16(list)};
  uint8_t flags = cursor_u8(list);
  header.offset_size = flags & HAS_LONG_OFFSETS ? 8 : 4;
  header.has_line_offset = flags & HAS_LINE_OFFSET;
  header.line_offset = header.has_line_offset ? cursor_uint(list, header.offset_size) : 0;
  for (unsigned left = flags & HAS_OPCODE_TABLE ? cursor_u8(list) : 0; left; left--) {
    cursor_u8(list);
    cursor_take(list, cursor_uleb(list));
  }
  return header;
}

#endif
