/* The dumps of .debug_aranges and .debug_addr. */
#include "binutils/dwarf_dump/dump.h"

#include "bfdlite/dwarf/lists.h"

#include <inttypes.h>

static void write_address_set(struct writer *out, struct dwarf_address_set *set) {
  unsigned size = set->encoding.address_size;
  WRITE_NUMBERS(out,
                "  Length:                   %d\n"
                "  Version:                  %u\n"
                "  Offset into .debug_info:  %#x\n"
                "  Pointer Size:             %u\n"
                "  Segment Size:             %u\n",
                set->length, set->encoding.version, set->unit_offset, size, set->segment_size);
  write_text(out, size > 4 ? "\n    Address            Length\n" : "\n    Address    Length\n");
  while (cursor_remaining(&set->pairs) >= (size_t)2 * size) {
    uint64_t address = cursor_uint(&set->pairs, size);
    WRITE_NUMBERS(out, "    %0*x %0*x\n", 2 * size, address, 2 * size,
                  cursor_uint(&set->pairs, size));
  }
}

void dump_address_ranges(struct writer *out, const struct dump_section *section) {
  write_heading(out, section);
  for (struct cursor cursor = section_cursor(section, 0); !cursor_at_end(&cursor);) {
    uint64_t offset = section_offset(section, &cursor);
    struct dwarf_address_set set;
    if (!dwarf_read_address_set(&cursor, &set)) {
      report_damage(section, "the set at offset %#" PRIx64 " has a damaged header", offset);
      break;
    }
    write_address_set(out, &set);
  }
  write_char(out, '\n');
}
