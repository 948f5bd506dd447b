/* The dumps of string tables. */
#include "binutils/dwarf_dump/dump.h"

#include "support/bits.h"

enum { ROW_SIZE = 16, GROUP_SIZE = 4, ROW_ROOM = 128 };

static void write_string_row(struct writer *out, uint64_t offset, const uint8_t *bytes,
                             size_t size) {
  char *to = format_text(writer_reserve(out, ROW_ROOM), "  0x");
  to = format_hex_zeros(to, offset, 8);
  for (size_t i = 0; i < ROW_SIZE; i++) {
    if (i % GROUP_SIZE == 0)
      *to++ = ' ';
    to = i < size ? format_hex_byte(to, bytes[i]) : format_text(to, "  ");
  }
  *to++ = ' ';
  for (size_t i = 0; i < size; i++)
    *to++ = (char)(bytes[i] >= ' ' && bytes[i] < 0x80 ? bytes[i] : '.');
  *to++ = '\n';
  writer_commit(out, to);
}

void dump_strings(struct writer *out, const struct dump_section *section) {
  write_heading(out, section);
  struct span bytes = section->bytes;
  for (size_t at = 0; at < bytes.size; at += ROW_SIZE)
    write_string_row(out, section->loaded->header->address + at, bytes.data + at,
                     min_u64(bytes.size - at, ROW_SIZE));
  write_char(out, '\n');
}

static void write_offsets(struct writer *out, struct cursor *table, unsigned size,
                          struct span strings) {
  write_text(out, "       Index   Offset [String]\n");
  for (uint64_t i = 0; !cursor_at_end(table); i++) {
    uint64_t offset = cursor_uint(table, size);
    const char *text = span_string(strings, offset);
    WRITE_NUMBERS(out, "    %8u %0*x  ", i, 2 * size, offset);
    write_file_text(out, text ? text : "<offset is too big>");
    write_char(out, '\n');
  }
}

static void write_offset_table(struct writer *out, struct dump_table *table) {
  const struct span *strings = table->context;
  WRITE_NUMBERS(out, "    Length: %#x\n    Version: %#x\n", table->length,
                cursor_u16(&table->contents));
  cursor_u16(&table->contents); /* Padding. */
  write_offsets(out, &table->contents, table->offset_size, *strings);
}

void dump_string_offsets(struct writer *out, const struct dump_section *section) {
  struct span strings = dwarf_load_kind(section->file->dwarf, DWARF_STR, section->is_split)->bytes;
  struct cursor whole = section_cursor(section, 0);
  struct cursor header = whole;
  uint8_t offset_size;
  write_heading(out, section);
  /* Before DWARF 5 there is no header, and the first offset is zero. */
  if (dwarf_read_length(&header, &offset_size) && cursor_u16(&header) == 5) {
    write_tables(out, section, write_offset_table, &strings);
  } else {
    WRITE_NUMBERS(out, "    Length: %#x\n", section->bytes.size);
    write_offsets(out, &whole, offset_size, strings);
  }
}
