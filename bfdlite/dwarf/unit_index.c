/* Building and searching the index of units. */
#include "bfdlite/dwarf/unit_index.h"

#include "bfdlite/dwarf/lists.h"
#include "support/sort.h"

static void add_set(struct range_index *index, struct cursor section, size_t number,
                    uint64_t code_start) {
  struct dwarf_address_set set;
  dwarf_read_address_set(&section, &set);
  while (!cursor_at_end(&set.pairs)) {
    uint64_t low = cursor_uint(&set.pairs, set.encoding.address_size);
    uint64_t size = cursor_uint(&set.pairs, set.encoding.address_size);
    if (size && low >= code_start)
      range_index_add(index, low, low + size, number);
  }
}

void unit_index_start(struct unit_index *index, struct source_units *units) {
  struct span bytes = dwarf_load_kind(units->file, DWARF_ARANGES, false)->bytes;
  struct VECTOR(struct sort_key) sets = {0}; /* From the offset of a unit to that of its set. */
  struct cursor section = dwarf_cursor_at(units->file, bytes, 0);
  struct dwarf_address_set set;
  for (uint64_t offset = 0; dwarf_read_address_set(&section, &set);
       offset = dwarf_offset_in(bytes, &section))
    if (set.unit_offset < units->section.size)
      VECTOR_PUSH(&sets, (struct sort_key){set.unit_offset, offset});
  sort_keys(sets.items, sets.count);
  for (size_t i = 0; i < sets.count; i++) {
    if (!i || sets.items[i].key != sets.items[i - 1].key)
      source_units_add_listed(units, sets.items[i].key);
    add_set(&index->listed, dwarf_cursor_at(units->file, bytes, sets.items[i].item),
            units->listed.count - 1, units->file->code_start);
  }
  range_index_finish(&index->listed);
  VECTOR_RELEASE(&sets);
}

void unit_index_release(struct unit_index *index) {
  VECTOR_RELEASE(&index->listed);
  VECTOR_RELEASE(&index->unlisted);
}

/* A unit that does not say what it covers is judged by its line program. */
static void add_unlisted(struct range_index *index, struct source_unit *unit, size_t number) {
  const struct dwarf_unit *dwarf = source_unit_open(unit);
  struct dwarf_ranges ranges = {0};
  dwarf_entry_ranges(dwarf, &dwarf->root, &ranges);
  for (size_t i = 0; i < ranges.count; i++)
    if (ranges.items[i].low >= unit->owner->file->code_start)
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
    const struct source_unit_list *all = source_units_all(units);
    for (size_t i = 0; i < all->count; i++)
      if (!all->items[i]->is_listed)
        add_unlisted(&index->unlisted, all->items[i], i);
    range_index_finish(&index->unlisted);
    once_end(&index->searching);
  }
  return &index->unlisted;
}

/* The items of RANGES index the listed units, or else all. */
static struct source_unit *next_unit(const struct range_index *ranges, struct source_units *units,
                                     bool are_listed, uint64_t address,
                                     const struct source_unit *after) {
  struct source_unit *first = NULL;
  for (const struct indexed_range *range = range_index_first(ranges, address); range;
       range = range_index_next(ranges, range, address)) {
    struct source_unit *unit =
        are_listed ? source_units_listed_at(units, range->item) : units->all.items[range->item];
    if ((!after || unit->offset > after->offset) && (!first || unit->offset < first->offset))
      first = unit;
  }
  return first;
}

struct source_unit *unit_index_next(struct unit_index *index, struct source_units *units,
                                    uint64_t address, const struct source_unit *after) {
  struct source_unit *unit = next_unit(&index->listed, units, true, address, after);
  return unit ? unit : next_unit(unlisted_ranges(index, units), units, false, address, after);
}
