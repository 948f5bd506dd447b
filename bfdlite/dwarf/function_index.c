/* One walk over a unit's entries, which steps over all but functions and variables. */
#include "bfdlite/dwarf/function_index.h"

#include "bfdlite/dwarf/lists.h"
#include "bfdlite/dwarf/source_units.h"

struct open_function {
  size_t depth;
  uint32_t index;
  bool is_discarded;
};

struct walk {
  struct function_index *index;
  struct source_unit *owner;
  const struct dwarf_unit *unit;
  struct cursor cursor;
  size_t depth;
  struct open_functions VECTOR(struct open_function) open; /* Those around the current entry. */
  struct dwarf_ranges ranges;
};

/* The calls inside a function that the linker dropped keep their distances from address zero, which
   can reach into live code. */
static bool is_discarded(const struct walk *walk, bool is_inlined) {
  if (is_inlined)
    return walk->open.count && VECTOR_LAST(&walk->open).is_discarded;
  return walk->ranges.count && walk->ranges.items[0].low < walk->owner->owner->file->code_start;
}

static void add_function(struct walk *walk, const struct dwarf_abbreviation *abbreviation,
                         uint64_t offset) {
  struct dwarf_entry entry;
  dwarf_read_entry(walk->unit, &walk->cursor, abbreviation, &entry);
  dwarf_entry_ranges(walk->unit, &entry, &walk->ranges);
  bool is_inlined = abbreviation->tag == DW_TAG_inlined_subroutine;
  bool discarded = is_discarded(walk, is_inlined);
  if (discarded)
    walk->ranges.count = 0;
  else if (!walk->ranges.count && !is_inlined)
    return;

  uint32_t number = (uint32_t)walk->index->functions.count;
  struct source_function function = {
      .unit = walk->owner,
      .entry_offset = offset,
      .caller_distance =
          is_inlined && walk->open.count ? number - VECTOR_LAST(&walk->open).index : 0,
      .call_file = (uint32_t)entry.call_file.number,
      .call_line = (uint32_t)entry.call_line.number,
      .call_discriminator = (uint32_t)entry.discriminator.number,
  };
  VECTOR_PUSH(&walk->index->functions, function);
  for (size_t i = 0; i < walk->ranges.count; i++)
    range_index_add(&walk->index->ranges, walk->ranges.items[i].low, walk->ranges.items[i].high,
                    number);
  if (abbreviation->has_children)
    VECTOR_PUSH(&walk->open, (struct open_function){walk->depth, number, discarded});
}

static void add_variable(struct walk *walk, const struct dwarf_abbreviation *abbreviation,
                         uint64_t offset) {
  struct dwarf_entry entry;
  dwarf_read_entry(walk->unit, &walk->cursor, abbreviation, &entry);
  if (!dwarf_form_is_block(entry.location.form))
    return;
  struct span bytes = {entry.location.data, entry.location.number};
  struct cursor expression = cursor_over(bytes, walk->cursor.big_endian);
  uint8_t operation = cursor_u8(&expression);
  uint64_t address;
  if (operation == DW_OP_addr)
    address = cursor_uint(&expression, walk->unit->encoding.address_size);
  else if (operation == DW_OP_addrx || operation == DW_OP_GNU_addr_index)
    address = dwarf_indexed_address(walk->unit, cursor_uleb(&expression));
  else
    return;
  if (cursor_at_end(&expression))
    VECTOR_PUSH(&walk->index->variables, (struct source_variable){address, offset});
}

static void leave_children(struct walk *walk) {
  walk->depth--;
  if (walk->open.count && VECTOR_LAST(&walk->open).depth == walk->depth)
    walk->open.count--;
}

static bool is_function_tag(uint32_t tag) {
  return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_entry_point;
}

static bool walk_entries(struct walk *walk) {
  const struct dwarf_unit *unit = walk->unit;
  while (!cursor_at_end(&walk->cursor)) {
    uint64_t offset = dwarf_offset_in(unit->section, &walk->cursor);
    uint64_t code = cursor_uleb(&walk->cursor);
    if (!code) {
      leave_children(walk);
      continue;
    }
    const struct dwarf_abbreviation *abbreviation =
        dwarf_find_abbreviation(unit->abbreviations, code);
    if (!abbreviation)
      return false;
    if (abbreviation->has_code && is_function_tag(abbreviation->tag))
      add_function(walk, abbreviation, offset);
    else if (abbreviation->has_expression && abbreviation->tag == DW_TAG_variable)
      add_variable(walk, abbreviation, offset);
    else
      dwarf_skip_attributes(&walk->cursor, abbreviation, unit->encoding);
    walk->depth += abbreviation->has_children;
  }
  return !walk->cursor.failed;
}

bool function_index_build(struct function_index *index, struct source_unit *owner,
                          const struct dwarf_unit *unit) {
  struct walk walk = {.index = index, .owner = owner, .unit = unit, .cursor = unit->entries};
  bool sound = walk_entries(&walk);
  range_index_finish(&index->ranges);
  VECTOR_RELEASE(&walk.open);
  VECTOR_RELEASE(&walk.ranges);
  return sound;
}

void function_index_release(struct function_index *index) {
  VECTOR_RELEASE(&index->functions);
  VECTOR_RELEASE(&index->ranges);
  VECTOR_RELEASE(&index->variables);
}

/* The shortest range is the innermost. Of equal ones, the later entry is nested in the earlier. */
struct source_function *function_index_find(const struct function_index *index, uint64_t address) {
  const struct indexed_range *best = range_index_first(&index->ranges, address);
  for (const struct indexed_range *range = best; range;
       range = range_index_next(&index->ranges, range, address)) {
    uint64_t size = range->high - range->low;
    uint64_t best_size = best->high - best->low;
    if (size < best_size || (size == best_size && range->item > best->item))
      best = range;
  }
  return best ? &index->functions.items[best->item] : NULL;
}
