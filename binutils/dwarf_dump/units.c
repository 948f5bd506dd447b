/* Opening the units of a section, and finding one by an offset. */
#include "binutils/dwarf_dump/units.h"

#include "bfdlite/dwarf/split.h"
#include "support/diagnostics.h"

const struct dwarf_tables *tables_of(struct dump_file *file, bool split) {
  struct dwarf_tables *tables = ARENA_NEW(&file->dwarf->arena, struct dwarf_tables);
  *tables = dwarf_load_tables(file->dwarf, split);
  if (dump_options.kinds & (DUMP_INFO | DUMP_LOCATIONS))
    tables->location_lists = dwarf_load_kind(file->dwarf, DWARF_LOCLISTS, split)->bytes;
  if (file->shared)
    tables->shared_strings = dwarf_load_kind(file->shared->dwarf, DWARF_STR, false)->bytes;
  return tables;
}

struct unit_list read_units(struct dump_file *file, const struct dwarf_section *section) {
  struct unit_list units = {0};
  if (!section->bytes.size)
    return units;
  bool is_split = ends_with(section->header->name, ".dwo");
  bool holds_types = dwarf_section_is(section->header, DWARF_TYPES, is_split);
  const struct dwarf_tables *tables = tables_of(file, is_split);
  struct dwarf_unit unit;
  struct error error;
  for (uint64_t offset = 0; offset < section->bytes.size; offset = unit.end) {
    if (!dwarf_read_unit_header(&unit, file->dwarf, section->bytes, offset, holds_types, &error)) {
      report_error("%s: section %s: %s", file->dwarf->path, section->header->name, error.message);
      break;
    }
    if (is_split)
      dwarf_open_split_unit(&unit, file->dwarf, file->skeleton.tables ? &file->skeleton : NULL,
                            &file->abbreviations);
    else
      dwarf_open_unit(&unit, tables, &file->abbreviations);
    VECTOR_PUSH(&units, unit);
  }
  return units;
}

struct unit_list read_code_units(struct dump_file *file, bool split) {
  return read_units(file, dwarf_load_code_units(file->dwarf, split));
}

const struct dwarf_unit *unit_holding(const struct unit_list *units, uint64_t offset) {
  size_t low = 0;
  size_t high = units->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (units->items[middle].end <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low < units->count ? &units->items[low] : NULL;
}
