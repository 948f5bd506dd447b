/* The dumps of .debug_loc and .debug_loclists. */
#include "bfdlite/dwarf/split.h"
#include "binutils/dwarf_dump/expressions.h"
#include "binutils/dwarf_dump/lists.h"

#include <inttypes.h>

/* The entries of GNU's split lists, from before DWARF 5. */
enum { SPLIT_END, SPLIT_BASE_ADDRESS, SPLIT_START_END, SPLIT_START_LENGTH };

struct list_printer {
  struct writer *out;
  const struct dump_section *section;
  const struct dwarf_unit *unit;
  struct expression_context expressions;
  struct cursor list;
  struct cursor views; /* At its end, if the list has none. */
};

static struct dwarf_range write_view_pair(const struct list_printer *printer,
                                          struct cursor *views) {
  unsigned digits = 2 * printer->unit->encoding.address_size - 1;
  uint64_t first = cursor_uleb(views);
  struct dwarf_range pair = {first, cursor_uleb(views)};
  char *to = format_text(writer_reserve(printer->out, (size_t)3 * FORMAT_NUMBER_ROOM), "v");
  to = format_text(format_hex_zeros(to, pair.low, digits), " v");
  writer_commit(printer->out, format_text(format_hex_zeros(to, pair.high, digits), " "));
  return pair;
}

static void write_view_list(const struct list_printer *printer, struct cursor views) {
  write_char(printer->out, '\n');
  while (!cursor_at_end(&views)) {
    write_list_place(printer->out, section_offset(printer->section, &views));
    write_view_pair(printer, &views);
    write_text(printer->out, "location view pair\n");
  }
  write_char(printer->out, '\n');
}

static struct dwarf_range write_views_of_entry(struct list_printer *printer) {
  if (cursor_at_end(&printer->views))
    return (struct dwarf_range){0};
  uint64_t offset = section_offset(printer->section, &printer->views);
  struct dwarf_range pair = write_view_pair(printer, &printer->views);
  write_text(printer->out, "views at ");
  write_hex_zeros(printer->out, offset, 8);
  write_text(printer->out, " for:\n             ");
  return pair;
}

static struct span read_expression(struct list_printer *printer) {
  struct cursor *list = &printer->list;
  return cursor_span(list,
                     printer->unit->encoding.version < 5 ? cursor_u16(list) : cursor_uleb(list));
}

static void write_base_address(const struct list_printer *printer, struct dwarf_list_entry entry,
                               uint64_t base) {
  unsigned size = printer->unit->encoding.address_size;
  if (printer->unit->encoding.version < 5)
    write_address(printer->out, UINT64_MAX, size);
  if (entry.kind == DW_LLE_base_addressx) {
    write_address(printer->out, entry.first, size);
    write_text(printer->out, "(index into .debug_addr) ");
    /* GNU's dump takes the index for an offset in bytes. */
    dwarf_table_entry(printer->unit, printer->unit->tables->addresses, entry.first, 0, size, &base);
  }
  write_address(printer->out, base, size);
  write_text(printer->out, "(base address)\n");
}

/* A list that is reached through a table of offsets, and not from an entry, shows offsets in place
   of addresses, and has no parentheses round its expressions. */
static void write_list(struct list_printer *printer, bool is_referenced) {
  struct writer *out = printer->out;
  unsigned size = printer->unit->encoding.address_size;
  uint64_t base = printer->unit->base_address;
  for (;;) {
    uint64_t offset = section_offset(printer->section, &printer->list);
    struct dwarf_list_entry entry =
        printer->unit->encoding.version < 5
            ? read_address_pair(printer->section->loaded, &printer->list, size)
            : dwarf_read_location_entry(&printer->list, size);
    struct dwarf_range range;
    if (printer->list.failed)
      return;
    write_list_place(out, offset);
    if (entry.kind == DW_LLE_end_of_list)
      break;
    if (entry.kind == DW_LLE_GNU_view_pair) {
      WRITE_NUMBERS(out, "v%0*x v%0*x views for:\n", 2 * size - 1, entry.first, 2 * size - 1,
                    entry.second);
    } else if (dwarf_list_entry_range(printer->unit, entry, &base, &range)) {
      struct dwarf_range views = write_views_of_entry(printer);
      write_range(out, range, size);
      if (is_referenced)
        write_expression(out, &printer->expressions, read_expression(printer));
      else
        write_operations(out, &printer->expressions, read_expression(printer));
      finish_range_line(out, range.low == range.high ? views : range);
    } else {
      write_base_address(printer, entry, base);
      base = is_referenced ? base : 0;
    }
  }
  write_text(out, "<End of list>\n");
}

static void write_address_index(struct writer *out, uint64_t index) {
  enum { INDEX_WIDTH = 9 };
  char text[2 * FORMAT_NUMBER_ROOM] = "[";
  memcpy(format_decimal(text + 1, index), "] ", sizeof "] ");
  write_right(out, text, INDEX_WIDTH);
}

static void write_split_list(struct list_printer *printer) {
  struct writer *out = printer->out;
  struct cursor *list = &printer->list;
  for (;;) {
    write_list_place(out, section_offset(printer->section, list));
    uint8_t kind = cursor_u8(list);
    if (kind > SPLIT_START_LENGTH)
      cursor_fail(list);
    if (kind == SPLIT_END || list->failed)
      break;
    if (kind != SPLIT_BASE_ADDRESS)
      write_views_of_entry(printer);
    write_address_index(out, cursor_uleb(list));
    if (kind == SPLIT_BASE_ADDRESS) {
      write_text(out, "         (base address selection entry)\n");
      continue;
    }
    if (kind == SPLIT_START_END)
      write_address_index(out, cursor_uleb(list));
    else
      WRITE_NUMBERS(out, "%08x ", cursor_u32(list));
    write_expression(out, &printer->expressions, read_expression(printer));
    write_char(out, '\n');
  }
  write_text(out, "<End of list>\n");
}

struct location_dump {
  const struct dump_section *section;
  struct unit_list units;
  bool is_version_5;
};

static void write_referenced_list(struct writer *out, const struct location_dump *dump,
                                  const struct list_reference *reference) {
  const struct dump_section *section = dump->section;
  const struct dwarf_unit *unit = reference->unit;
  uint64_t start = unit->contributions ? unit->contributions[DWARF_LOC].offset : 0;
  struct list_printer printer = {
      .out = out,
      .section = section,
      .unit = unit,
      .expressions = {section->file, unit->encoding, unit->offset, reference->has_frame_base},
      .list = section_cursor(section, start + reference->offset),
  };
  if (reference->views < reference->offset) {
    struct cursor rest = section_cursor(section, start + reference->views);
    printer.views = cursor_split(&rest, reference->offset - reference->views);
    write_view_list(&printer, printer.views);
  }
  if (section->is_split && !dump->is_version_5)
    write_split_list(&printer);
  else
    write_list(&printer, true);
  if (printer.list.failed)
    report_damage(section, "the list at offset %#" PRIx64 " is damaged", reference->offset);
}

static void write_lists_of_unit(void *context, size_t index, struct writer *out) {
  const struct location_dump *dump = context;
  const struct dwarf_unit *unit = &dump->units.items[index];
  struct list_references lists = {0};
  if ((unit->encoding.version >= 5) == dump->is_version_5)
    find_lists(unit, LOCATION_LISTS, &lists);
  sort_lists(&lists);
  for (size_t i = 0; i < lists.count; i++)
    write_referenced_list(out, dump, &lists.items[i]);
  VECTOR_RELEASE(&lists);
}

/* Only the entries that refer to a list can tell where it starts and what its base address is. */
static void dump_referenced_lists(struct writer *out, const struct dump_section *section,
                                  bool is_version_5) {
  struct location_dump dump = {section, read_code_units(section->file, section->is_split),
                               is_version_5};
  write_heading(out, section);
  write_text(out, "    Offset   Begin            End              Expression\n");
  write_pieces(out, dump.units.count, section->bytes.size, write_lists_of_unit, &dump);
  write_char(out, '\n');
  VECTOR_RELEASE(&dump.units);
}

void dump_locations(struct writer *out, const struct dump_section *section) {
  dump_referenced_lists(out, section, false);
}

/* As in GNU's dump, no unit is consulted: indexes count from the very start of .debug_addr. */
static void write_location_table(struct writer *out, struct dump_table *table) {
  const struct dump_section *section = table->section;
  struct dwarf_unit unit = {.tables = table->context};
  WRITE_NUMBERS(out, "Table at Offset %#x\n", table->offset);
  struct cursor offsets = write_list_header(out, table, &unit);
  if (cursor_at_end(&offsets))
    return;
  WRITE_NUMBERS(out, "\n   Offset Entries starting at %#x:\n", section_offset(section, &offsets));
  write_list_offsets(out, offsets, table->offset_size);
  struct list_printer printer = {
      out, section, &unit, {section->file, unit.encoding, 0, true}, .list = offsets};
  for (uint64_t i = 0; !cursor_at_end(&offsets) && !printer.list.failed; i++) {
    uint64_t start = section_offset(section, &offsets) - i * table->offset_size;
    printer.list = section_cursor(section, start + cursor_uint(&offsets, table->offset_size));
    WRITE_NUMBERS(out, "\n   Offset Entry %u\n", i);
    write_list(&printer, false);
  }
  write_text(out, "\n\n");
  table->contents = printer.list;
}

static bool has_offset_table(const struct dump_section *section) {
  struct cursor header = section_cursor(section, 0);
  uint8_t offset_size;
  dwarf_read_length(&header, &offset_size);
  cursor_u32(&header); /* The version, and the sizes of addresses and segments. */
  return cursor_u32(&header) != 0;
}

void dump_location_lists(struct writer *out, const struct dump_section *section) {
  if (!has_offset_table(section)) {
    dump_referenced_lists(out, section, true);
    return;
  }
  write_heading(out, section);
  write_tables(out, section, write_location_table, tables_of(section->file, section->is_split));
}
