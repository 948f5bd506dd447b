/* Opening units, and searching their entries for references to lists. */
#include "binutils/dwarf_dump/units.h"

#include "bfdlite/dwarf/split.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/sort.h"

const struct dwarf_tables *tables_of(struct dump_file *file, bool split) {
  struct dwarf_tables *tables = ARENA_NEW(&file->dwarf->arena, struct dwarf_tables);
  *tables = dwarf_load_tables(file->dwarf, split);
  if (dump_options.kinds & DUMP_INFO)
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

bool is_location_attribute(unsigned attribute) {
  switch (attribute) {
  case DW_AT_call_data_value:
  case DW_AT_call_target:
  case DW_AT_call_target_clobbered:
  case DW_AT_call_value:
  case DW_AT_data_member_location:
  case DW_AT_frame_base:
  case DW_AT_GNU_call_site_data_value:
  case DW_AT_GNU_call_site_target:
  case DW_AT_GNU_call_site_target_clobbered:
  case DW_AT_GNU_call_site_value:
  case DW_AT_location:
  case DW_AT_return_addr:
  case DW_AT_segment:
  case DW_AT_static_link:
  case DW_AT_string_length:
  case DW_AT_use_location:
  case DW_AT_vtable_elem_location:
    return true;
  default:
    return false;
  }
}

bool is_list_form(const struct dwarf_unit *unit, uint32_t form) {
  return form == DW_FORM_sec_offset || form == DW_FORM_loclistx ||
         (unit->encoding.version < 4 && (form == DW_FORM_data4 || form == DW_FORM_data8));
}

void find_lists(const struct dwarf_unit *unit, enum list_kind kind, struct list_references *found) {
  bool has_frame_base = false;
  for (struct cursor cursor = unit->entries; !cursor_at_end(&cursor);) {
    uint64_t code = cursor_uleb(&cursor);
    if (!code)
      continue;
    const struct dwarf_abbreviation *entry = dwarf_find_abbreviation(unit->abbreviations, code);
    if (!entry)
      return;
    has_frame_base &= !starts_frame(entry->tag);
    size_t count_before = found->count;
    for (uint32_t i = 0; i < entry->attribute_count; i++) {
      unsigned name = entry->attributes[i].name;
      struct dwarf_value value =
          dwarf_read_attribute(&cursor, &entry->attributes[i], unit->encoding);
      has_frame_base |= name == DW_AT_frame_base;
      if (!is_list_form(unit, value.form))
        continue;
      if (kind == RANGE_LISTS ? name == DW_AT_ranges : is_location_attribute(name))
        VECTOR_PUSH(found, (struct list_reference){value.number, NO_VIEWS, unit, has_frame_base});
      else if (name == DW_AT_GNU_locviews && found->count > count_before)
        VECTOR_LAST(found).views = value.number;
    }
  }
}

static int compare_offsets(const void *a, const void *b, void *context) {
  (void)context;
  const struct list_reference *first = a;
  const struct list_reference *second = b;
  return compare_u64(first->offset, second->offset);
}

void sort_lists(struct list_references *lists) {
  sort_stable(lists->items, lists->count, sizeof *lists->items, compare_offsets, NULL);
  size_t kept = 0;
  for (size_t i = 0; i < lists->count; i++)
    if (!kept || lists->items[kept - 1].offset != lists->items[i].offset)
      lists->items[kept++] = lists->items[i];
  lists->count = kept;
}
