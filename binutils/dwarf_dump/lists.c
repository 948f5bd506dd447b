/* The order and the headers of tables of lists, and the entries of lists before DWARF 5. */
#include "binutils/dwarf_dump/lists.h"

#include <inttypes.h>

/* A piece is the header of a table, or one list. */
struct list_piece {
  uint64_t table_offset;
  const struct list_reference *list; /* Null for a header. */
};

struct list_dump {
  const struct dump_section *section;
  table_writer *write_header;
  list_writer *write_list;
  struct list_pieces VECTOR(struct list_piece) pieces;
};

static void write_piece(void *context, size_t index, struct writer *out) {
  const struct list_dump *dump = context;
  const struct list_piece *piece = &dump->pieces.items[index];
  if (!piece->list)
    write_table_at(out, dump->section, piece->table_offset, dump->write_header, NULL);
  else if (!dump->write_list(out, dump->section, piece->list))
    report_damage(dump->section, "the list at offset %#" PRIx64 " is damaged", piece->list->offset);
}

void write_lists(struct writer *out, const struct dump_section *section,
                 const struct list_references *lists, table_writer *write_header,
                 list_writer *write_list) {
  struct list_dump dump = {section, write_header, .write_list = write_list};
  struct offset_list tables = write_header ? table_offsets(section) : (struct offset_list){0};
  for (size_t table = 0, list = 0; table < tables.count || list < lists->count;) {
    if (list == lists->count ||
        (table < tables.count && tables.items[table] <= lists->items[list].offset))
      VECTOR_PUSH(&dump.pieces, (struct list_piece){tables.items[table++], NULL});
    else
      VECTOR_PUSH(&dump.pieces, (struct list_piece){0, &lists->items[list++]});
  }
  write_pieces(out, dump.pieces.count, section->bytes.size, write_piece, &dump);
  write_char(out, '\n');
  VECTOR_RELEASE(&dump.pieces);
  VECTOR_RELEASE(&tables);
}

void write_list_header(struct writer *out, struct dump_table *table, const char *offsets_title) {
  struct cursor *contents = &table->contents;
  uint16_t version = cursor_u16(contents);
  uint8_t address_size = cursor_u8(contents);
  uint8_t segment_size = cursor_u8(contents);
  uint64_t count = cursor_u32(contents);
  WRITE_NUMBERS(out,
                "  Length:          %#x\n"
                "  DWARF version:   %u\n"
                "  Address size:    %u\n"
                "  Segment size:    %u\n"
                "  Offset entries:  %u\n",
                table->length, version, address_size, segment_size, count);
  if (version != 5 || segment_size || !dwarf_is_address_size(address_size))
    cursor_fail(contents);
  struct cursor offsets = cursor_split(contents, count * table->offset_size);
  if (!cursor_at_end(&offsets))
    write_format(out, "\n   %s starting at %#" PRIx64 ":\n", offsets_title,
                 section_offset(table->section, &offsets));
  for (uint64_t i = 0; !cursor_at_end(&offsets); i++)
    WRITE_NUMBERS(out, "    [%6u] %#x\n", i, cursor_uint(&offsets, table->offset_size));
}

struct dwarf_list_entry read_address_pair(const struct dwarf_section *relocated,
                                          struct cursor *list, unsigned address_size) {
  uint64_t offset = dwarf_offset_in(relocated->bytes, list);
  uint64_t first = cursor_uint(list, address_size);
  uint64_t second = cursor_uint(list, address_size);
  if (!first && !second && !dwarf_is_relocated_at(relocated, offset) &&
      !dwarf_is_relocated_at(relocated, offset + address_size))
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
