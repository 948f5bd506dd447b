/* Searching the entries of all units, on all cores, for their references to lists. */
#include "binutils/dwarf_dump/list_references.h"

#include "bfdlite/dwarf/lists.h"
#include "bfdlite/dwarf/split.h"
#include "support/bits.h"
#include "support/memory.h"
#include "support/sort.h"

struct list_search {
  const struct unit_list *units;
  enum list_kind kind;
  bool is_version_5;
  struct list_references *by_unit;
};

struct unit_search {
  const struct dwarf_unit *unit;
  enum list_kind kind;
  uint64_t start; /* Of the unit's part of the section of lists. */
  struct frame_scope frames;
  struct list_references found;
};

/* A split unit shares its section with the others of a package, or with other skeletons. */
static uint64_t start_of_lists(const struct dwarf_unit *unit, enum list_kind kind) {
  if (kind == RANGE_LISTS && unit->encoding.version < 5)
    return unit->tables->ranges_start;
  enum dwarf_section_kind section = kind == RANGE_LISTS ? DWARF_RNGLISTS : DWARF_LOC;
  return unit->contributions ? unit->contributions[section].offset : 0;
}

static bool names_list(enum list_kind kind, unsigned attribute) {
  return kind == RANGE_LISTS ? attribute == DW_AT_ranges : dwarf_is_location_attribute(attribute);
}

static void search_entry(struct unit_search *search, struct cursor *cursor,
                         const struct dwarf_abbreviation *entry) {
  const struct dwarf_unit *unit = search->unit;
  size_t count_before = search->found.count;
  for (uint32_t i = 0; i < entry->attribute_count; i++) {
    unsigned name = entry->attributes[i].name;
    if (name == DW_AT_frame_base)
      frame_scope_open(&search->frames);
    if (name != DW_AT_GNU_locviews && !names_list(search->kind, name)) {
      dwarf_skip_attribute(cursor, &entry->attributes[i], unit->encoding);
      continue;
    }
    struct dwarf_value value = dwarf_read_attribute(cursor, &entry->attributes[i], unit->encoding);
    uint64_t offset;
    if (!dwarf_is_list_form(unit, value.form) || !dwarf_list_offset(unit, value, &offset))
      continue;
    offset += search->start;
    if (name != DW_AT_GNU_locviews)
      VECTOR_PUSH(&search->found, (struct list_reference){offset, unit, 0, search->frames.is_open});
    else if (search->kind == LOCATION_LISTS && search->found.count > count_before &&
             offset < VECTOR_LAST(&search->found).offset)
      VECTOR_LAST(&search->found).views_size =
          (uint32_t)(VECTOR_LAST(&search->found).offset - offset);
  }
}

static void search_unit(void *context, size_t index) {
  const struct list_search *all = context;
  const struct dwarf_unit *unit = &all->units->items[index];
  if ((unit->encoding.version >= 5) != all->is_version_5)
    return;
  struct unit_search search = {unit, all->kind, .start = start_of_lists(unit, all->kind)};
  int64_t level = 0;
  for (struct cursor cursor = unit->entries; !cursor_at_end(&cursor);) {
    uint64_t code = cursor_uleb(&cursor);
    if (!code) {
      level--;
      continue;
    }
    const struct dwarf_abbreviation *entry = dwarf_find_abbreviation(unit->abbreviations, code);
    if (!entry)
      break;
    frame_scope_enter(&search.frames, level);
    search_entry(&search, &cursor, entry);
    level += entry->has_children;
  }
  all->by_unit[index] = search.found;
}

static int compare_offsets(const void *a, const void *b, void *context) {
  (void)context;
  const struct list_reference *first = a;
  const struct list_reference *second = b;
  return compare_u64(first->offset, second->offset);
}

static void drop_repeats(struct list_references *lists) {
  size_t kept = 0;
  for (size_t i = 0; i < lists->count; i++)
    if (!kept || lists->items[kept - 1].offset != lists->items[i].offset)
      lists->items[kept++] = lists->items[i];
  lists->count = kept;
}

struct list_references find_lists(const struct unit_list *units, enum list_kind kind,
                                  bool is_version_5) {
  struct list_search search = {units, kind, is_version_5,
                               allocate_zeroed(units->count, sizeof *search.by_unit)};
  for_each_unit(units, search_unit, &search);
  struct list_references lists = {0};
  for (size_t i = 0; i < units->count; i++) {
    for (size_t j = 0; j < search.by_unit[i].count; j++)
      VECTOR_PUSH(&lists, search.by_unit[i].items[j]);
    VECTOR_RELEASE(&search.by_unit[i]);
  }
  free(search.by_unit);
  sort_stable(lists.items, lists.count, sizeof *lists.items, compare_offsets, NULL);
  drop_repeats(&lists);
  return lists;
}
