/* Opening the units of a section, finding one by an offset, and cutting large ones into pieces. */
#include "binutils/dwarf_dump/units.h"

#include "bfdlite/dwarf/split.h"
#include "support/diagnostics.h"
#include "support/memory.h"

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

void for_each_unit(const struct unit_list *units, parallel_task *run, void *context) {
  if (units->count && VECTOR_LAST(units).end >= LEAST_SHARED_INPUT)
    parallel_for(units->count, run, context);
  else
    for (size_t i = 0; i < units->count; i++)
      run(context, i);
}

struct cutter {
  const struct unit_list *units;
  uint64_t piece_size;
  struct unit_piece_list *pieces; /* For each unit. */
};

/* Steps over an entry, or the end of a list of children, and keeps count of the LEVEL. */
static void skip_entry(const struct dwarf_unit *unit, struct cursor *cursor, int64_t *level) {
  uint64_t code = cursor_uleb(cursor);
  const struct dwarf_abbreviation *entry =
      code ? dwarf_find_abbreviation(unit->abbreviations, code) : NULL;
  if (entry) {
    dwarf_skip_attributes(cursor, entry, unit->encoding);
    *level += entry->has_children;
  } else if (code) {
    cursor_fail(cursor);
  } else {
    --*level;
  }
}

/* Any damage is left in the last piece, for its writer to report. */
static void cut_unit(void *context, size_t index) {
  const struct cutter *cutter = context;
  const struct dwarf_unit *unit = &cutter->units->items[index];
  struct unit_piece_list pieces = {0};
  struct cursor rest = unit->entries;
  struct cursor cursor = rest;
  int64_t level = 0;
  while (cursor_remaining(&rest) / 2 >= cutter->piece_size && !cursor_at_end(&cursor)) {
    uint64_t size = (uint64_t)(cursor.pos - rest.pos);
    if (size >= cutter->piece_size && level == 1)
      VECTOR_PUSH(&pieces, (struct unit_piece){unit, cursor_split(&rest, size)});
    skip_entry(unit, &cursor, &level);
  }
  VECTOR_PUSH(&pieces, (struct unit_piece){unit, rest});
  cutter->pieces[index] = pieces;
}

struct unit_piece_list cut_units(const struct unit_list *units, uint64_t size) {
  struct cutter cutter = {units, size, allocate(units->count, sizeof *cutter.pieces)};
  for_each_unit(units, cut_unit, &cutter);
  struct unit_piece_list all = {0};
  for (size_t i = 0; i < units->count; i++) {
    for (size_t j = 0; j < cutter.pieces[i].count; j++)
      VECTOR_PUSH(&all, cutter.pieces[i].items[j]);
    VECTOR_RELEASE(&cutter.pieces[i]);
  }
  free(cutter.pieces);
  return all;
}
