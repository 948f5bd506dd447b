/* Decoding lists of address ranges. */
#include "bfdlite/dwarf/lists.h"

#include "support/bits.h"

/* Entries may share a list, so without a limit a small file could take very long to read. */
enum { RANGE_LIST_LIMIT = 1 << 20 };

static struct dwarf_list_entry read_operands(struct cursor *list, unsigned kind,
                                             unsigned address_size) {
  struct dwarf_list_entry entry = {.kind = kind};
  switch (kind) {
  case DW_LLE_end_of_list:
  case DW_LLE_default_location:
    break;
  case DW_LLE_base_addressx:
    entry.first = cursor_uleb(list);
    break;
  case DW_LLE_startx_endx:
  case DW_LLE_startx_length:
  case DW_LLE_offset_pair:
  case DW_LLE_GNU_view_pair:
    entry.first = cursor_uleb(list);
    entry.second = cursor_uleb(list);
    break;
  case DW_LLE_base_address:
    entry.first = cursor_uint(list, address_size);
    break;
  case DW_LLE_start_end:
  case DW_LLE_start_length:
    entry.first = cursor_uint(list, address_size);
    entry.second = kind == DW_LLE_start_end ? cursor_uint(list, address_size) : cursor_uleb(list);
    break;
  default:
    cursor_fail(list);
  }
  return entry;
}

struct dwarf_list_entry dwarf_read_location_entry(struct cursor *list, unsigned address_size) {
  return read_operands(list, cursor_u8(list), address_size);
}

struct dwarf_list_entry dwarf_read_range_entry(struct cursor *list, unsigned address_size) {
  /* The codes are those of locations, less the one for a default. */
  unsigned kind = cursor_u8(list);
  if (kind > DW_RLE_start_length)
    cursor_fail(list);
  return read_operands(list, kind < DW_RLE_base_address ? kind : kind + 1, address_size);
}

bool dwarf_list_entry_range(const struct dwarf_unit *unit, struct dwarf_list_entry entry,
                            uint64_t *base, struct dwarf_range *range) {
  if (entry.kind >= DW_LLE_base_addressx && entry.kind <= DW_LLE_startx_length)
    entry.first = dwarf_indexed_address(unit, entry.first);
  switch (entry.kind) {
  case DW_LLE_base_address:
  case DW_LLE_base_addressx:
    *base = entry.first;
    return false;
  case DW_LLE_offset_pair:
    *range = (struct dwarf_range){*base + entry.first, *base + entry.second};
    return true;
  case DW_LLE_start_length:
  case DW_LLE_startx_length:
    *range = (struct dwarf_range){entry.first, entry.first + entry.second};
    return true;
  case DW_LLE_startx_endx:
    *range = (struct dwarf_range){entry.first, dwarf_indexed_address(unit, entry.second)};
    return true;
  default:
    *range = (struct dwarf_range){entry.first, entry.second};
    return true;
  }
}

static void add_range(struct dwarf_ranges *ranges, struct dwarf_range range) {
  if (range.low >= range.high)
    return;
  if (ranges->count && VECTOR_LAST(ranges).high == range.low)
    VECTOR_LAST(ranges).high = range.high;
  else
    VECTOR_PUSH(ranges, range);
}

/* Before DWARF 5 a list is pairs of offsets, and a first offset of all ones sets the base. */
static void add_pair_list(const struct dwarf_unit *unit, uint64_t offset,
                          struct dwarf_ranges *ranges) {
  struct cursor list = cursor_at(unit->tables->ranges, offset, unit->entries.big_endian);
  unsigned size = unit->encoding.address_size;
  uint64_t base = unit->base_address;
  for (size_t i = 0; i < RANGE_LIST_LIMIT; i++) {
    uint64_t low = cursor_uint(&list, size);
    uint64_t high = cursor_uint(&list, size);
    if (list.failed || (!low && !high))
      return;
    if (low == low_bits(8 * size))
      base = high;
    else
      add_range(ranges, (struct dwarf_range){base + low, base + high});
  }
}

bool dwarf_is_location_attribute(unsigned attribute) {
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

bool dwarf_is_list_form(const struct dwarf_unit *unit, uint32_t form) {
  return form == DW_FORM_sec_offset || form == DW_FORM_loclistx || form == DW_FORM_rnglistx ||
         (unit->encoding.version < 4 && (form == DW_FORM_data4 || form == DW_FORM_data8));
}

bool dwarf_list_offset(const struct dwarf_unit *unit, struct dwarf_value value, uint64_t *offset) {
  bool is_ranges = value.form == DW_FORM_rnglistx;
  *offset = value.number;
  if (!is_ranges && value.form != DW_FORM_loclistx)
    return true;
  uint64_t base = is_ranges ? unit->range_lists_base : unit->location_lists_base;
  struct span table = is_ranges ? unit->tables->range_lists : unit->tables->location_lists;
  bool is_found =
      dwarf_table_entry(unit, table, base, value.number, unit->encoding.offset_size, offset);
  *offset += base;
  return is_found;
}

static void add_range_list(const struct dwarf_unit *unit, struct dwarf_value value,
                           struct dwarf_ranges *ranges) {
  uint64_t offset;
  if (!dwarf_list_offset(unit, value, &offset))
    return;
  struct cursor list = cursor_at(unit->tables->range_lists, offset, unit->entries.big_endian);
  uint64_t base = unit->base_address;
  for (size_t i = 0; i < RANGE_LIST_LIMIT; i++) {
    struct dwarf_list_entry entry = dwarf_read_range_entry(&list, unit->encoding.address_size);
    struct dwarf_range range;
    if (list.failed || entry.kind == DW_LLE_end_of_list)
      return;
    if (dwarf_list_entry_range(unit, entry, &base, &range))
      add_range(ranges, range);
  }
}

void dwarf_entry_ranges(const struct dwarf_unit *unit, const struct dwarf_entry *entry,
                        struct dwarf_ranges *ranges) {
  ranges->count = 0;
  if (entry->ranges.form && unit->encoding.version >= 5)
    add_range_list(unit, entry->ranges, ranges);
  else if (entry->ranges.form)
    add_pair_list(unit, entry->ranges.number, ranges);
  if (entry->high_pc.form) {
    uint64_t low = dwarf_address(unit, entry->low_pc);
    uint32_t form = entry->high_pc.form;
    bool is_size = form != DW_FORM_addr && !dwarf_form_is_address_index(form);
    uint64_t high = is_size ? low + entry->high_pc.number : dwarf_address(unit, entry->high_pc);
    add_range(ranges, (struct dwarf_range){low, high});
  }
}

bool dwarf_read_address_set(struct cursor *section, struct dwarf_address_set *set) {
  const uint8_t *start = section->pos;
  set->length = dwarf_read_length(section, &set->encoding.offset_size);
  set->pairs = cursor_split(section, set->length);
  set->encoding.version = cursor_u16(&set->pairs);
  set->unit_offset = cursor_uint(&set->pairs, set->encoding.offset_size);
  set->encoding.address_size = cursor_u8(&set->pairs);
  set->segment_size = cursor_u8(&set->pairs);
  unsigned size = set->encoding.address_size;
  if (!dwarf_is_address_size(size) || !is_power_of_two(size) || set->segment_size)
    return false;
  uint64_t header_size = (uint64_t)(set->pairs.pos - start);
  cursor_take(&set->pairs, align_up(header_size, 2 * size) - header_size);
  return !set->pairs.failed;
}
