/* Building and searching the index of units. */
#include "bfdlite/dwarf/unit_index.h"

#include "bfdlite/dwarf/lists.h"
#include "support/memory.h"

void unit_index_start(struct unit_index *index, struct source_units *units) {
  index->is_listed = allocate_zeroed(units->count + 1, sizeof *index->is_listed);
  struct span bytes = dwarf_load_kind(units->file, DWARF_ARANGES, false)->bytes;
  struct cursor section = dwarf_cursor_at(units->file, bytes, 0);
  struct dwarf_address_set set;
  while (!cursor_at_end(&section) && dwarf_read_address_set(&section, &set)) {
    const struct source_unit *unit = source_unit_at(units, set.unit_offset);
    if (!unit || unit->offset != set.unit_offset)
      continue;
    size_t number = (size_t)(unit - units->items);
    index->is_listed[number] = true;
    while (!cursor_at_end(&set.pairs)) {
      uint64_t low = cursor_uint(&set.pairs, set.encoding.address_size);
      uint64_t size = cursor_uint(&set.pairs, set.encoding.address_size);
      if (size)
        range_index_add(&index->listed, low, low + size, number);
    }
  }
  range_index_finish(&index->listed);
}

void unit_index_release(struct unit_index *index) {
  VECTOR_RELEASE(&index->listed);
  VECTOR_RELEASE(&index->unlisted);
  free(index->is_listed);
}

/* A unit that does not say what it covers is judged by its line program. */
static void add_unlisted(struct range_index *index, struct source_unit *unit, size_t number) {
  const struct dwarf_unit *dwarf = source_unit_open(unit);
  struct dwarf_ranges ranges = {0};
  dwarf_entry_ranges(dwarf, &dwarf->root, &ranges);
  for (size_t i = 0; i < ranges.count; i++)
    range_index_add(index, ranges.items[i].low, ranges.items[i].high, number);
  if (!ranges.count && dwarf->root_tag == DW_TAG_compile_unit) {
    const struct range_index *sequences = &source_unit_lines(unit)->sequences;
    for (size_t i = 0; i < sequences->count; i++)
      range_index_add(index, sequences->items[i].low, sequences->items[i].high, number);
  }
  VECTOR_RELEASE(&ranges);
}

static const struct range_index *unlisted_ranges(struct unit_index *index,
                                                 struct source_units *units) {
  if (once_begin(&index->searching)) {
    for (size_t i = 0; i < units->count; i++)
      if (!index->is_listed[i])
        add_unlisted(&index->unlisted, &units->items[i], i);
    range_index_finish(&index->unlisted);
    once_end(&index->searching);
  }
  return &index->unlisted;
}

/* The lowest item from FIRST up that holds ADDRESS, or SIZE_MAX. */
static size_t lowest_item(const struct range_index *ranges, uint64_t address, size_t first) {
  size_t lowest = SIZE_MAX;
  for (const struct indexed_range *range = range_index_first(ranges, address); range;
       range = range_index_next(ranges, range, address))
    if (range->item >= first && range->item < lowest)
      lowest = range->item;
  return lowest;
}

struct source_unit *unit_index_next(struct unit_index *index, struct source_units *units,
                                    uint64_t address, const struct source_unit *after) {
  size_t first = after ? (size_t)(after - units->items) + 1 : 0;
  size_t number = lowest_item(&index->listed, address, first);
  if (number == SIZE_MAX)
    number = lowest_item(unlisted_ranges(index, units), address, first);
  return number == SIZE_MAX ? NULL : &units->items[number];
}
