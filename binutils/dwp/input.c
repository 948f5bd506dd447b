/* Finds the sections and the units of an input. */
#include "binutils/dwp/package.h"

#include "support/bits.h"
#include "support/format.h"
#include "support/sort.h"

#include <inttypes.h>

const struct column_facts columns[COLUMN_COUNT] = {
    [COLUMN_INFO] = {".debug_info.dwo", 1, 1, true},
    [COLUMN_TYPES] = {".debug_types.dwo", 2, 0, true},
    [COLUMN_ABBREV] = {".debug_abbrev.dwo", 3, 3, true},
    [COLUMN_LINE] = {".debug_line.dwo", 4, 4, true},
    [COLUMN_LOC] = {".debug_loc.dwo", 5, 0, false},
    [COLUMN_LOCLISTS] = {".debug_loclists.dwo", 0, 5, false},
    [COLUMN_STR_OFFSETS] = {".debug_str_offsets.dwo", 6, 6, true},
    [COLUMN_MACINFO] = {".debug_macinfo.dwo", 7, 0, false},
    [COLUMN_MACRO] = {".debug_macro.dwo", 8, 7, false},
    [COLUMN_RNGLISTS] = {".debug_rnglists.dwo", 0, 8, false},
};

/* COLUMN_COUNT for any other section. */
static enum column column_of_section(const struct object_section *section) {
  const char *suffix = dwarf_section_suffix(section->name);
  enum column column = 0;
  while (column < COLUMN_COUNT &&
         !(suffix && same_text(suffix, dwarf_section_suffix(columns[column].section))))
    column++;
  return column;
}

/* All the sections of one name, end to end. */
static struct span join_sections(struct dwarf_file *file, const struct piece_list *sections) {
  if (sections->count == 1)
    return sections->items[0];
  size_t size = 0;
  for (size_t i = 0; i < sections->count; i++)
    size += sections->items[i].size;
  char *joined = arena_allocate(&file->arena, size);
  char *end = joined;
  for (size_t i = 0; i < sections->count; i++)
    end = format_bytes(end, sections->items[i].data, sections->items[i].size);
  return (struct span){(const uint8_t *)joined, size};
}

/* In a .dwo file each type unit may have a section of its own, so those are left apart. */
static bool load_sections(struct input *input, struct piece_list *found) {
  struct dwarf_file *file = input->file;
  for (uint32_t i = 0; i < file->object.section_count; i++) {
    enum column column = column_of_section(&file->object.sections[i]);
    if (column != COLUMN_COUNT)
      VECTOR_PUSH(&found[column], dwarf_load(file, &file->object.sections[i])->bytes);
  }
  input->strings = dwarf_load_kind(file, DWARF_STR, true)->bytes;
  bool fits = input->strings.size <= UINT32_MAX;
  for (enum column column = input->is_package ? 0 : FIRST_SHARED_COLUMN; column < COLUMN_COUNT;
       column++) {
    input->sections[column] = join_sections(file, &found[column]);
    fits = fits && input->sections[column].size <= UINT32_MAX;
  }
  if (file->problem.message[0])
    return FAIL(&input->error, "%s", file->problem.message);
  return fits ||
         FAIL(&input->error, "a section passes the limit of 4 GiB that a package's index sets");
}

static struct unit *add_unit(struct input *input, uint64_t id, bool is_type) {
  struct unit *unit = ARENA_NEW(&input->file->arena, struct unit);
  unit->id = id;
  unit->input = input;
  unit->is_type = is_type;
  unit->column = is_type && input->version == GNU_INDEX ? COLUMN_TYPES : COLUMN_INFO;
  VECTOR_PUSH(&input->units, unit);
  return unit;
}

static bool agree_on_version(struct input *input, unsigned version) {
  if (input->version && input->version != version)
    return FAIL(&input->error, "it has units of both DWARF 4 and DWARF 5");
  input->version = version;
  return true;
}

/* Before DWARF 5, the id of a unit of code is an attribute of its first entry. */
static void find_id(struct dwarf_unit *header, const struct input *input) {
  struct dwarf_tables tables = {.abbreviations = input->sections[COLUMN_ABBREV]};
  struct dwarf_abbreviation_cache cache = {0};
  dwarf_open_unit(header, &tables, &cache);
  dwarf_abbreviation_cache_release(&cache);
}

static bool list_units(struct input *input, enum column column, struct span section) {
  struct dwarf_unit header;
  for (uint64_t offset = 0; offset < section.size; offset = header.end) {
    if (!dwarf_read_unit_header(&header, input->file, section, offset, column == COLUMN_TYPES,
                                &input->error) ||
        !agree_on_version(input, header.encoding.version >= 5 ? STANDARD_INDEX : GNU_INDEX))
      return false;
    if (header.type == DW_UT_compile)
      find_id(&header, input);
    if (!header.signature)
      return FAIL(&input->error, "the unit at offset %#" PRIx64 " has no id", offset);
    input->offset_size = header.encoding.offset_size;
    struct unit *unit = add_unit(input, header.signature,
                                 header.type == DW_UT_type || header.type == DW_UT_split_type);
    unit->bytes = (struct span){section.data + offset, header.end - offset};
    for (enum column shared = FIRST_SHARED_COLUMN; shared < COLUMN_COUNT; shared++)
      if (!unit->is_type || columns[shared].serves_types)
        unit->parts[shared].size = (uint32_t)input->sections[shared].size;
  }
  return true;
}

static bool list_all_units(struct input *input, const struct piece_list *found) {
  for (enum column column = 0; column < FIRST_SHARED_COLUMN; column++)
    for (size_t i = 0; i < found[column].count; i++)
      if (!list_units(input, column, found[column].items[i]))
        return false;
  return input->units.count ||
         FAIL(&input->error, "it has no split DWARF; to pack a program's, use -e");
}

static bool read_row(struct input *input, const struct dwarf_package_index *index, uint32_t row,
                     struct unit *unit) {
  for (uint32_t i = 0; i < index->column_count; i++)
    for (enum column column = 0; column < COLUMN_COUNT; column++)
      if (column_number(column, index->version) == dwarf_package_column(index, i))
        unit->parts[column] = dwarf_package_cell(index, row, i);
  for (enum column column = 0; column < COLUMN_COUNT; column++)
    if (!span_holds(input->sections[column], unit->parts[column].offset, unit->parts[column].size))
      return FAIL(&input->error, "its index points outside %s", columns[column].section);
  struct dwarf_contribution own = unit->parts[unit->column];
  span_slice(input->sections[unit->column], own.offset, own.size, &unit->bytes);
  struct dwarf_unit header;
  if (!dwarf_read_unit_header(&header, input->file, unit->bytes, 0, unit->column == COLUMN_TYPES,
                              &input->error))
    return false;
  input->offset_size = header.encoding.offset_size;
  return true;
}

static int compare_places(const void *a, const void *b, void *context) {
  (void)context;
  const struct unit *first = *(struct unit *const *)a;
  const struct unit *second = *(struct unit *const *)b;
  return first->column != second->column
             ? compare_u64(first->column, second->column)
             : compare_u64(first->parts[first->column].offset, second->parts[first->column].offset);
}

static bool read_index(struct input *input, enum dwarf_section_kind kind) {
  struct span bytes = dwarf_load_kind(input->file, kind, false)->bytes;
  struct dwarf_package_index index;
  if (bytes.size == 0)
    return true;
  if (!dwarf_read_package_index(&index, dwarf_cursor_at(input->file, bytes, 0)))
    return FAIL(&input->error, "its index is damaged");
  if (index.row_count == 0)
    return true;
  if (index.version != GNU_INDEX && index.version != STANDARD_INDEX)
    return FAIL(&input->error, "its index has unknown version %u", index.version);
  if (!agree_on_version(input, index.version))
    return false;
  for (uint32_t slot = 0; slot < index.slot_count; slot++) {
    uint32_t row = dwarf_package_row(&index, slot);
    if (row && !read_row(input, &index, row,
                         add_unit(input, dwarf_package_id(&index, slot), kind == DWARF_TU_INDEX)))
      return false;
  }
  return true;
}

/* The units keep their order, and no bytes are copied twice. */
static bool read_indexes(struct input *input) {
  if (!read_index(input, DWARF_CU_INDEX) || !read_index(input, DWARF_TU_INDEX))
    return false;
  struct unit **units = input->units.items;
  sort_stable((void *)units, input->units.count, sizeof *units, compare_places, NULL);
  for (size_t i = 1; i < input->units.count; i++)
    if (units[i]->column == units[i - 1]->column &&
        units[i]->bytes.data < units[i - 1]->bytes.data + units[i - 1]->bytes.size)
      return FAIL(&input->error, "its index has units that overlap");
  return true;
}

struct dwarf_file *open_elf_file(const char *path, struct error *error) {
  struct input_file contents;
  struct elf_file elf;
  if (!input_open_regular(&contents, path, error) || !elf_open(&elf, contents.bytes, error))
    return NULL;
  struct dwarf_file *file = dwarf_file_open(contents.bytes, path);
  if (file)
    file->input = contents;
  else
    error_set(error, "file format not recognized");
  return file;
}

bool read_input(struct input *input) {
  input->file = open_elf_file(input->path, &input->error);
  if (!input->file)
    return false;
  input_prefault(&input->file->input);
  input->is_package = dwarf_find_section(input->file, DWARF_CU_INDEX, false);
  struct piece_list found[COLUMN_COUNT] = {0};
  bool is_read = load_sections(input, found) &&
                 (input->is_package ? read_indexes(input) : list_all_units(input, found));
  for (enum column column = 0; column < COLUMN_COUNT; column++)
    VECTOR_RELEASE(&found[column]);
  return is_read;
}
