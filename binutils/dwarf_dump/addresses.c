/* The dumps of .debug_aranges and .debug_addr. */
#include "bfdlite/dwarf/lists.h"
#include "binutils/dwarf_dump/units.h"
#include "support/sort.h"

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

static void write_address_table(struct writer *out, const struct dump_section *section,
                                const struct dwarf_unit *unit, uint64_t next_base) {
  enum { HEADER_REST_SIZE = 4 }; /* What follows the length: a version and two sizes. */
  uint64_t size = next_base - unit->addresses_base;
  if (unit->encoding.version >= 5) {
    struct cursor header = section_cursor(section, unit->addresses_base - HEADER_REST_SIZE -
                                                       unit->encoding.offset_size);
    size = cursor_uint(&header, unit->encoding.offset_size) - HEADER_REST_SIZE;
  }
  struct cursor rest = section_cursor(section, unit->addresses_base);
  struct cursor table = cursor_split(&rest, size);
  WRITE_NUMBERS(out, "  For compilation unit at offset %#x:\n\tIndex\tAddress\n", unit->offset);
  for (uint64_t i = 0; cursor_remaining(&table) >= unit->encoding.address_size; i++) {
    WRITE_NUMBERS(out, "\t%u:\t%0*x\n", i, 2 * unit->encoding.address_size,
                  cursor_uint(&table, unit->encoding.address_size));
  }
  if (table.failed)
    report_damage(section, "the table at offset %#" PRIx64 " is damaged", unit->addresses_base);
}

/* Before DWARF 5 a table has no header, and ends where the next unit's starts. */
void dump_addresses(struct writer *out, const struct dump_section *section) {
  struct unit_list units = read_code_units(section->file, false);
  struct VECTOR(struct sort_key) bases = {0};
  for (size_t i = 0; i < units.count; i++)
    if (units.items[i].addresses_base || units.items[i].split_name.form)
      VECTOR_PUSH(&bases, (struct sort_key){units.items[i].addresses_base, i});
  sort_keys(bases.items, bases.count);
  write_heading(out, section);
  for (size_t i = 0; i < bases.count; i++)
    write_address_table(out, section, &units.items[bases.items[i].item],
                        i + 1 < bases.count ? bases.items[i + 1].key : section->bytes.size);
  write_char(out, '\n');
  VECTOR_RELEASE(&bases);
  VECTOR_RELEASE(&units);
}
