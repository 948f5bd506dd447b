/* The dump of a package's .debug_cu_index and .debug_tu_index. */
#include "bfdlite/dwarf/split.h"
#include "binutils/dwarf_dump/dump.h"

static const char *column_name(const struct dwarf_package_index *index, uint32_t column) {
  static const char *const gnu[] = {
      "?", "info", "types", "abbrev", "line", "loc", "str_off", "macinfo", "macro",
  };
  static const char *const standard[COUNT_OF(gnu)] = {
      "?", "info", "?", "abbrev", "line", "loclists", "str_off", "macro", "rnglists",
  };
  uint32_t number = dwarf_package_column(index, column);
  return (index->version >= 5 ? standard : gnu)[number < COUNT_OF(gnu) ? number : 0];
}

static void write_index_table(struct writer *out, const struct dwarf_package_index *index,
                              bool of_types, bool of_sizes) {
  write_format(out, "  %s table\n  slot  %-16s  ", of_sizes ? "Size" : "Offset",
               of_types ? "signature" : "dwo_id");
  for (uint32_t column = 0; column < index->column_count; column++)
    write_format(out, " %8s", column_name(index, column));
  write_char(out, '\n');
  for (uint32_t slot = 0; slot < index->slot_count; slot++) {
    uint32_t row = dwarf_package_row(index, slot);
    if (!row)
      continue;
    WRITE_NUMBERS(out, "  [%3u] %#x", slot, dwarf_package_id(index, slot));
    for (uint32_t column = 0; column < index->column_count; column++) {
      struct dwarf_contribution cell = dwarf_package_cell(index, row, column);
      WRITE_NUMBERS(out, " %8u", of_sizes ? cell.size : cell.offset);
    }
    write_char(out, '\n');
  }
  write_char(out, '\n');
}

void dump_package_index(struct writer *out, const struct dump_section *section) {
  struct dwarf_package_index index;
  if (!dwarf_read_package_index(&index, section_cursor(section, 0))) {
    report_damage(section, "the index is damaged");
    return;
  }
  if (!index.slot_count)
    return;
  write_heading(out, section);
  WRITE_NUMBERS(out,
                "  Version:                 %u\n"
                "  Number of columns:       %u\n"
                "  Number of used entries:  %u\n"
                "  Number of slots:         %u\n\n",
                index.version, index.column_count, index.row_count, index.slot_count);
  bool of_types = dwarf_section_is(section->loaded->header, DWARF_TU_INDEX, false);
  write_index_table(out, &index, of_types, false);
  write_index_table(out, &index, of_types, true);
}
