/* Reading the index of a package, and tying split units to their tables and their skeletons. */
#include "bfdlite/dwarf/split.h"

#include "support/bits.h"
#include "support/sort.h"

enum { CELL_SIZE = 4, ID_SIZE = 8, COLUMN_LIMIT = 16, GNU_INDEX_VERSION = 2 };

/* What the columns' numbers stand for, in GNU's index and in that of DWARF 5. */
static const struct {
  uint8_t gnu_number, standard_number;
  enum dwarf_section_kind kind;
} column_kinds[] = {
    {1, 1, DWARF_INFO}, {2, 0, DWARF_INFO},     {3, 3, DWARF_ABBREV},      {4, 4, DWARF_LINE},
    {5, 5, DWARF_LOC},  {0, 8, DWARF_RNGLISTS}, {6, 6, DWARF_STR_OFFSETS},
};

bool dwarf_read_package_index(struct dwarf_package_index *index, struct cursor section) {
  /* GNU's version takes four bytes. The standard's takes two, and two of padding. */
  uint32_t version = cursor_u32(&section);
  index->version = version > UINT16_MAX ? version >> 16 : version;
  index->column_count = cursor_u32(&section);
  index->row_count = cursor_u32(&section);
  index->slot_count = cursor_u32(&section);
  index->big_endian = section.big_endian;
  if (index->column_count > COLUMN_LIMIT)
    return false;
  uint64_t row_size = (uint64_t)index->column_count * CELL_SIZE;
  index->ids = cursor_span(&section, (uint64_t)index->slot_count * ID_SIZE);
  index->rows = cursor_span(&section, (uint64_t)index->slot_count * CELL_SIZE);
  index->columns = cursor_span(&section, row_size);
  index->offsets = cursor_span(&section, index->row_count * row_size);
  index->sizes = cursor_span(&section, index->row_count * row_size);
  return !section.failed && index->row_count <= index->slot_count;
}

static uint32_t cell(const struct dwarf_package_index *index, struct span table, size_t number) {
  return (uint32_t)load_uint(table.data + number * CELL_SIZE, CELL_SIZE, index->big_endian);
}

uint64_t dwarf_package_id(const struct dwarf_package_index *index, uint32_t slot) {
  return load_uint(index->ids.data + (size_t)slot * ID_SIZE, ID_SIZE, index->big_endian);
}

uint32_t dwarf_package_row(const struct dwarf_package_index *index, uint32_t slot) {
  uint32_t row = cell(index, index->rows, slot);
  return row <= index->row_count ? row : 0;
}

uint32_t dwarf_package_column(const struct dwarf_package_index *index, uint32_t column) {
  return cell(index, index->columns, column);
}

struct dwarf_contribution dwarf_package_cell(const struct dwarf_package_index *index, uint32_t row,
                                             uint32_t column) {
  size_t number = (size_t)(row - 1) * index->column_count + column;
  return (struct dwarf_contribution){cell(index, index->offsets, number),
                                     cell(index, index->sizes, number)};
}

/* PARTS are by kind of section. The unit itself is under DWARF_INFO, wherever it is. */
static void read_row(const struct dwarf_package_index *index, uint32_t row,
                     struct dwarf_contribution *parts) {
  for (uint32_t column = 0; column < index->column_count; column++) {
    uint32_t number = dwarf_package_column(index, column);
    for (size_t i = 0; number && i < COUNT_OF(column_kinds); i++)
      if (number == (index->version == GNU_INDEX_VERSION ? column_kinds[i].gnu_number
                                                         : column_kinds[i].standard_number))
        parts[column_kinds[i].kind] = dwarf_package_cell(index, row, column);
  }
}

static uint32_t row_with_id(const struct dwarf_package_index *index, uint64_t id) {
  uint32_t mask = index->slot_count - 1;
  uint32_t step = ((uint32_t)(id >> 32) & mask) | 1;
  uint32_t slot = (uint32_t)id & mask;
  for (uint32_t i = 0; i < index->slot_count && dwarf_package_row(index, slot); i++) {
    if (dwarf_package_id(index, slot) == id)
      return dwarf_package_row(index, slot);
    slot = (slot + step) & mask;
  }
  return 0;
}

static struct sort_key *sort_rows(const struct dwarf_package_index *index, struct arena *arena) {
  struct sort_key *rows = ARENA_ARRAY(arena, struct sort_key, index->row_count);
  for (uint32_t row = 1; row <= index->row_count; row++) {
    struct dwarf_contribution parts[DWARF_SECTION_KIND_COUNT] = {0};
    read_row(index, row, parts);
    rows[row - 1] = (struct sort_key){parts[DWARF_INFO].offset, row};
  }
  sort_keys(rows, index->row_count);
  return rows;
}

static int compare_offset(const void *offset, const void *row) {
  return compare_u64(*(const uint64_t *)offset, ((const struct sort_key *)row)->key);
}

/* Before DWARF 5 a unit's id is in its first entry, which cannot be read without its row. */
static uint32_t row_at_offset(const struct dwarf_package_index *index, struct dwarf_file *file,
                              uint64_t offset) {
  if (!index->row_count)
    return 0;
  if (!file->package_rows)
    file->package_rows = sort_rows(index, &file->arena);
  const struct sort_key *found =
      bsearch(&offset, file->package_rows, index->row_count, sizeof *found, compare_offset);
  return found ? (uint32_t)found->item : 0;
}

static bool load_index(struct dwarf_package_index *index, struct dwarf_file *file, bool of_types) {
  struct span bytes =
      dwarf_load_kind(file, of_types ? DWARF_TU_INDEX : DWARF_CU_INDEX, false)->bytes;
  return dwarf_read_package_index(index, dwarf_cursor_at(file, bytes, 0));
}

/* Null if FILE is no package. */
static const struct dwarf_contribution *contributions_of(const struct dwarf_unit *unit,
                                                         struct dwarf_file *file) {
  struct dwarf_package_index index;
  bool is_type = unit->type == DW_UT_type || unit->type == DW_UT_split_type;
  if (!load_index(&index, file, is_type))
    return NULL;
  uint32_t row = is_type || unit->signature ? row_with_id(&index, unit->signature)
                                            : row_at_offset(&index, file, unit->offset);
  if (!row)
    return NULL;
  struct dwarf_contribution *parts =
      ARENA_ARRAY(&file->arena, struct dwarf_contribution, DWARF_SECTION_KIND_COUNT);
  read_row(&index, row, parts);
  return parts;
}

/* A split unit names no bases: its indexes count from just after each table's header. */
static void set_implied_bases(struct dwarf_unit *unit) {
  enum { STRINGS_HEADER_SIZE = 4, LISTS_HEADER_SIZE = 8 };
  if (unit->encoding.version < 5)
    return;
  unsigned length_size = unit->encoding.offset_size == 8 ? 12 : 4;
  unit->string_offsets_base = length_size + STRINGS_HEADER_SIZE;
  unit->range_lists_base = unit->location_lists_base = length_size + LISTS_HEADER_SIZE;
}

void dwarf_open_split_unit(struct dwarf_unit *unit, struct dwarf_file *file,
                           const struct dwarf_unit *skeleton,
                           struct dwarf_abbreviation_cache *cache) {
  struct dwarf_tables *tables = ARENA_NEW(&file->arena, struct dwarf_tables);
  *tables = dwarf_load_tables(file, true);
  tables->location_lists = dwarf_load_kind(file, DWARF_LOCLISTS, true)->bytes;
  const struct dwarf_contribution *parts = contributions_of(unit, file);
  if (parts) {
    tables->abbreviations = span_from(tables->abbreviations, parts[DWARF_ABBREV].offset);
    tables->string_offsets = span_from(tables->string_offsets, parts[DWARF_STR_OFFSETS].offset);
    tables->location_lists = span_from(tables->location_lists, parts[DWARF_LOC].offset);
    tables->range_lists = span_from(tables->range_lists, parts[DWARF_RNGLISTS].offset);
  }
  unit->contributions = parts;
  if (skeleton) {
    tables->addresses = skeleton->tables->addresses;
    tables->ranges = span_from(skeleton->tables->ranges, skeleton->split_ranges_base);
    tables->ranges_start = skeleton->split_ranges_base;
    unit->addresses_base = skeleton->addresses_base;
  }
  set_implied_bases(unit);
  dwarf_open_unit(unit, tables, cache);
  if (skeleton)
    unit->base_address = skeleton->base_address;
}

bool dwarf_find_split_unit(struct dwarf_unit *unit, struct dwarf_file *file,
                           const struct dwarf_unit *skeleton,
                           struct dwarf_abbreviation_cache *cache) {
  struct span section = dwarf_load_code_units(file, true)->bytes;
  struct dwarf_contribution parts[DWARF_SECTION_KIND_COUNT] = {0};
  struct dwarf_package_index index;
  if (load_index(&index, file, false)) {
    uint32_t row = row_with_id(&index, skeleton->signature);
    if (!row)
      return false;
    read_row(&index, row, parts);
  }
  for (uint64_t offset = parts[DWARF_INFO].offset;
       dwarf_read_unit_header(unit, file, section, offset, false, NULL); offset = unit->end) {
    if (unit->type == DW_UT_split_type)
      continue;
    dwarf_open_split_unit(unit, file, skeleton, cache);
    if (unit->signature == skeleton->signature)
      return true;
  }
  return false;
}
