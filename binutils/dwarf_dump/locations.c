/* The dumps of .debug_loc and .debug_loclists. */
#include "binutils/dwarf_dump/expressions.h"
#include "binutils/dwarf_dump/lists.h"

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
  }
  write_address(printer->out, base, size);
  write_text(printer->out, "(base address)\n");
}

static void write_list(struct list_printer *printer) {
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
    } else if (entry.kind == DW_LLE_default_location) {
      write_text(out, "<default location> ");
      write_expression(out, &printer->expressions, read_expression(printer));
      write_char(out, '\n');
    } else if (dwarf_list_entry_range(printer->unit, entry, &base, &range)) {
      struct dwarf_range views = write_views_of_entry(printer);
      write_range(out, range, size);
      write_expression(out, &printer->expressions, read_expression(printer));
      finish_range_line(out, range.low == range.high ? views : range);
    } else {
      write_base_address(printer, entry, base);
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

static bool write_location_list(struct writer *out, const struct dump_section *section,
                                const struct list_reference *reference) {
  const struct dwarf_unit *unit = reference->unit;
  struct list_printer printer = {
      .out = out,
      .section = section,
      .unit = unit,
      .expressions = {section->file, unit->encoding, unit->offset, reference->has_frame_base},
      .list = section_cursor(section, reference->offset),
  };
  if (reference->views_size) {
    struct cursor rest = section_cursor(section, reference->offset - reference->views_size);
    printer.views = cursor_split(&rest, reference->views_size);
    write_view_list(&printer, printer.views);
  }
  if (section->is_split && unit->encoding.version < 5)
    write_split_list(&printer);
  else
    write_list(&printer);
  return !printer.list.failed;
}

static void write_column_titles(struct writer *out) {
  write_text(out, "    Offset   Begin            End              Expression\n");
}

static void write_location_header(struct writer *out, struct dump_table *table) {
  WRITE_NUMBERS(out, "Table at Offset %#x\n", table->offset);
  write_list_header(out, table, "Offset Entries");
  write_char(out, '\n');
  write_column_titles(out);
}

static void dump_lists(struct writer *out, const struct dump_section *section, bool is_version_5) {
  struct unit_list units = read_code_units(section->file, section->is_split);
  struct list_references lists = find_lists(&units, LOCATION_LISTS, is_version_5);
  write_heading(out, section);
  if (!is_version_5)
    write_column_titles(out);
  write_lists(out, section, &lists, is_version_5 ? write_location_header : NULL,
              write_location_list);
  VECTOR_RELEASE(&lists);
  VECTOR_RELEASE(&units);
}

void dump_locations(struct writer *out, const struct dump_section *section) {
  dump_lists(out, section, false);
}

void dump_location_lists(struct writer *out, const struct dump_section *section) {
  dump_lists(out, section, true);
}
