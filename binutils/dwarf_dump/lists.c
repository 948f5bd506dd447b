/* The headers of tables of lists, and the entries of lists before DWARF 5. */
#include "binutils/dwarf_dump/lists.h"

struct cursor write_list_header(struct writer *out, struct dump_table *table,
                                struct dwarf_unit *unit) {
  struct cursor *contents = &table->contents;
  unit->encoding.offset_size = table->offset_size;
  unit->encoding.version = cursor_u16(contents);
  unit->encoding.address_size = cursor_u8(contents);
  unit->entries = *contents;
  uint8_t segment_size = cursor_u8(contents);
  uint64_t count = cursor_u32(contents);
  WRITE_NUMBERS(out,
                "  Length:          %#x\n"
                "  DWARF version:   %u\n"
                "  Address size:    %u\n"
                "  Segment size:    %u\n"
                "  Offset entries:  %u\n",
                table->length, unit->encoding.version, unit->encoding.address_size, segment_size,
                count);
  if (unit->encoding.version != 5 || segment_size ||
      !dwarf_is_address_size(unit->encoding.address_size))
    cursor_fail(contents);
  return cursor_split(contents, count * table->offset_size);
}

void write_list_offsets(struct writer *out, struct cursor offsets, unsigned offset_size) {
  for (uint64_t i = 0; !cursor_at_end(&offsets); i++)
    WRITE_NUMBERS(out, "    [%6u] %#x\n", i, cursor_uint(&offsets, offset_size));
}

struct dwarf_list_entry read_address_pair(const struct dwarf_section *relocated,
                                          struct cursor *list, unsigned address_size) {
  uint64_t offset = relocated ? dwarf_offset_in(relocated->bytes, list) : 0;
  uint64_t first = cursor_uint(list, address_size);
  uint64_t second = cursor_uint(list, address_size);
  if (!first && !second &&
      !(relocated && (dwarf_is_relocated_at(relocated, offset) ||
                      dwarf_is_relocated_at(relocated, offset + address_size))))
    return (struct dwarf_list_entry){.kind = DW_LLE_end_of_list};
  if (first == low_bits(8 * address_size) && second != first)
    return (struct dwarf_list_entry){DW_LLE_base_address, second, 0};
  return (struct dwarf_list_entry){DW_LLE_offset_pair, first, second};
}

void finish_range_line(struct writer *out, struct dwarf_range range) {
  if (range.low >= range.high)
    write_text(out, range.low == range.high ? " (start == end)" : " (start > end)");
  write_char(out, '\n');
}
