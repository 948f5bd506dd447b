/* The dumps of the sections that name other files. */
#include "binutils/dwarf_dump/dump.h"

#include "support/bits.h"

static struct cursor write_linked_name(struct writer *out, const struct dump_section *section) {
  struct cursor link = section_cursor(section, 0);
  write_heading(out, section);
  write_text(out, "  Separate debug info file: ");
  write_file_text(out, cursor_string(&link));
  write_char(out, '\n');
  return link;
}

static void check_link(const struct dump_section *section, const struct cursor *link) {
  if (link->failed)
    report_damage(section, "the link is cut short");
}

void dump_debug_link(struct writer *out, const struct dump_section *section) {
  struct cursor link = write_linked_name(out, section);
  uint64_t offset = section_offset(section, &link);
  cursor_take(&link, align_up(offset, sizeof(uint32_t)) - offset);
  WRITE_NUMBERS(out, "  CRC value: %#x\n\n", cursor_u32(&link));
  check_link(section, &link);
}

void dump_alternate_link(struct writer *out, const struct dump_section *section) {
  struct cursor link = write_linked_name(out, section);
  WRITE_NUMBERS(out, section->is_wide ? "  Build-ID (%#x bytes):" : "  Build-ID (%#x bytes):\n",
                cursor_remaining(&link));
  while (!cursor_at_end(&link))
    WRITE_NUMBERS(out, " %02x", cursor_u8(&link));
  write_text(out, "\n\n");
  check_link(section, &link);
}

void dump_supplement_link(struct writer *out, const struct dump_section *section) {
  struct cursor link = section_cursor(section, 0);
  write_raw_heading(out, section);
  WRITE_NUMBERS(out, "  Version:      %u\n", cursor_u16(&link));
  WRITE_NUMBERS(out, "  Is Supp:      %u\n  Filename:     ", cursor_u8(&link));
  write_file_text(out, cursor_string(&link));
  struct cursor checksum = cursor_split(&link, cursor_uleb(&link));
  WRITE_NUMBERS(out, "\n  Checksum Len: %u\n", cursor_remaining(&checksum));
  if (!cursor_at_end(&checksum)) {
    write_text(out, "  Checksum:     ");
    while (!cursor_at_end(&checksum))
      WRITE_NUMBERS(out, "0x%x ", cursor_u8(&checksum));
    write_char(out, '\n');
  }
  check_link(section, &link);
}
