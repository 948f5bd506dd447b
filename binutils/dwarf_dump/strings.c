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
