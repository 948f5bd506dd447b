/* Reading the headers and entries of units. */
#include "bfdlite/dwarf/unit.h"

#include <inttypes.h>

enum { FIRST_VERSION = 2, LAST_VERSION = 5 };

struct dwarf_tables dwarf_load_tables(struct dwarf_file *file, bool split) {
  return (struct dwarf_tables){
      .abbreviations = dwarf_load_kind(file, DWARF_ABBREV, split)->bytes,
      .strings = dwarf_load_kind(file, DWARF_STR, split)->bytes,
      .line_strings = dwarf_load_kind(file, DWARF_LINE_STR, false)->bytes,
      .string_offsets = dwarf_load_kind(file, DWARF_STR_OFFSETS, split)->bytes,
      .addresses = dwarf_load_kind(file, DWARF_ADDR, false)->bytes,
      .ranges = dwarf_load_kind(file, DWARF_RANGES, false)->bytes,
      .range_lists = dwarf_load_kind(file, DWARF_RNGLISTS, split)->bytes,
      .lines = dwarf_load_kind(file, DWARF_LINE, split)->bytes,
  };
}

static void read_header_fields(struct dwarf_unit *unit, struct cursor *header,
                               bool in_types_section) {
  struct dwarf_encoding *encoding = &unit->encoding;
  encoding->version = cursor_u16(header);
  if (encoding->version >= 5) {
    unit->type = cursor_u8(header);
    encoding->address_size = cursor_u8(header);
    unit->abbreviation_offset = cursor_uint(header, encoding->offset_size);
  } else {
    unit->type = in_types_section ? DW_UT_type : DW_UT_compile;
    unit->abbreviation_offset = cursor_uint(header, encoding->offset_size);
    encoding->address_size = cursor_u8(header);
  }
  if (unit->type == DW_UT_skeleton || unit->type == DW_UT_split_compile) {
    unit->signature = cursor_u64(header);
  } else if (unit->type == DW_UT_type || unit->type == DW_UT_split_type) {
    unit->signature = cursor_u64(header);
    unit->type_offset = cursor_uint(header, encoding->offset_size);
  }
}

bool dwarf_read_unit_header(struct dwarf_unit *unit, const struct dwarf_file *file,
                            struct span section, uint64_t offset, bool in_types_section,
                            struct error *error) {
  *unit = (struct dwarf_unit){.section = section, .offset = offset};
  struct cursor cursor = dwarf_cursor_at(file, section, offset);
  unit->length = dwarf_read_length(&cursor, &unit->encoding.offset_size);
  unit->entries = cursor_split(&cursor, unit->length);
  unit->end = dwarf_offset_in(section, &cursor);
  read_header_fields(unit, &unit->entries, in_types_section);
  if (unit->entries.failed)
    return FAIL(error, "the unit at offset %#" PRIx64 " is cut short", offset);
  if (unit->encoding.version < FIRST_VERSION || unit->encoding.version > LAST_VERSION)
    return FAIL(error, "the unit at offset %#" PRIx64 " has unknown version %u", offset,
                unit->encoding.version);
  if (!dwarf_is_address_size(unit->encoding.address_size))
    return FAIL(error, "the unit at offset %#" PRIx64 " has addresses of %u bytes", offset,
                unit->encoding.address_size);
  return true;
}

static const struct dwarf_section *find_code_units(struct dwarf_file *file, bool split) {
  for (uint32_t i = 0; i < file->object.section_count; i++) {
    const struct object_section *header = &file->object.sections[i];
    if (!dwarf_section_is(header, DWARF_INFO, split))
      continue;
    const struct dwarf_section *section = dwarf_load(file, header);
    struct dwarf_unit first;
    dwarf_read_unit_header(&first, file, section->bytes, 0, false, NULL);
    if ((first.type != DW_UT_type && first.type != DW_UT_split_type) ||
        first.end < section->bytes.size)
      return section;
  }
  return dwarf_load(file, NULL);
}

const struct dwarf_section *dwarf_load_code_units(struct dwarf_file *file, bool split) {
  if (!file->code_units[split])
    file->code_units[split] = find_code_units(file, split);
  return file->code_units[split];
}

/* A field is known by its end, which is never zero. */
#define FIELD_END(member) (offsetof(struct dwarf_entry, member) + sizeof(struct dwarf_value))

/* Where ENTRY keeps the attribute NAME, or null. */
static ALWAYS_INLINE struct dwarf_value *field_for(struct dwarf_entry *entry, unsigned name) {
  static const uint16_t ends[DW_AT_linkage_name + 1] = {
      [DW_AT_name] = FIELD_END(name),
      [DW_AT_linkage_name] = FIELD_END(linkage_name),
      [DW_AT_abstract_origin] = FIELD_END(origin),
      [DW_AT_specification] = FIELD_END(specification),
      [DW_AT_low_pc] = FIELD_END(low_pc),
      [DW_AT_high_pc] = FIELD_END(high_pc),
      [DW_AT_ranges] = FIELD_END(ranges),
      [DW_AT_location] = FIELD_END(location),
      [DW_AT_decl_file] = FIELD_END(decl_file),
      [DW_AT_decl_line] = FIELD_END(decl_line),
      [DW_AT_call_file] = FIELD_END(call_file),
      [DW_AT_call_line] = FIELD_END(call_line),
  };
  if (name < COUNT_OF(ends))
    return ends[name] ? (void *)((char *)entry + ends[name] - sizeof(struct dwarf_value)) : NULL;
  if (name == DW_AT_MIPS_linkage_name)
    return &entry->linkage_name;
  return name == DW_AT_GNU_discriminator ? &entry->discriminator : NULL;
}

static void keep_root_value(struct dwarf_unit *unit, unsigned name, struct dwarf_value value) {
  switch (name) {
  case DW_AT_stmt_list:
    unit->line_offset = value;
    break;
  case DW_AT_comp_dir:
    unit->folder = value;
    break;
  case DW_AT_dwo_name:
  case DW_AT_GNU_dwo_name:
    unit->split_name = value;
    break;
  case DW_AT_GNU_dwo_id:
    unit->signature = value.number;
    break;
  case DW_AT_language:
    unit->language = value.number;
    break;
  case DW_AT_str_offsets_base:
    unit->string_offsets_base = value.number;
    break;
  case DW_AT_addr_base:
  case DW_AT_GNU_addr_base:
    unit->addresses_base = value.number;
    break;
  case DW_AT_rnglists_base:
    unit->range_lists_base = value.number;
    break;
  case DW_AT_GNU_ranges_base:
    unit->split_ranges_base = value.number;
    break;
  case DW_AT_loclists_base:
    unit->location_lists_base = value.number;
    break;
  default:
    if (field_for(&unit->root, name))
      *field_for(&unit->root, name) = value;
  }
}

void dwarf_open_unit(struct dwarf_unit *unit, const struct dwarf_tables *tables,
                     struct dwarf_abbreviation_cache *cache) {
  struct cursor cursor = unit->entries;
  struct cursor table =
      cursor_at(tables->abbreviations, unit->abbreviation_offset, cursor.big_endian);
  unit->tables = tables;
  unit->abbreviations = dwarf_abbreviations_at(cache, table, unit->encoding);
  const struct dwarf_abbreviation *root =
      dwarf_find_abbreviation(unit->abbreviations, cursor_uleb(&cursor));
  unit->root_tag = root ? root->tag : 0;
  for (uint32_t i = 0; root && i < root->attribute_count; i++)
    keep_root_value(unit, root->attributes[i].name,
                    dwarf_read_attribute(&cursor, &root->attributes[i], unit->encoding));
  unit->base_address = dwarf_address(unit, unit->root.low_pc);
}

void dwarf_read_entry(const struct dwarf_unit *unit, struct cursor *cursor,
                      const struct dwarf_abbreviation *abbreviation, struct dwarf_entry *entry) {
  *entry = (struct dwarf_entry){0};
  for (uint32_t i = 0; i < abbreviation->attribute_count; i++) {
    const struct dwarf_attribute *attribute = &abbreviation->attributes[i];
    struct dwarf_value *field = field_for(entry, attribute->name);
    if (!field) {
      dwarf_skip_attribute(cursor, attribute, unit->encoding);
      continue;
    }
    /* Copied by member: a wide load of what was just stored in parts defeats store forwarding. */
    struct dwarf_value value = dwarf_read_attribute(cursor, attribute, unit->encoding);
    field->form = value.form;
    field->number = value.number;
    field->data = value.data;
  }
}

bool dwarf_read_entry_at(const struct dwarf_unit *unit, uint64_t offset,
                         struct dwarf_entry *entry) {
  struct cursor cursor = unit->entries;
  cursor_take(&cursor, offset - dwarf_offset_in(unit->section, &cursor));
  const struct dwarf_abbreviation *abbreviation =
      dwarf_find_abbreviation(unit->abbreviations, cursor_uleb(&cursor));
  if (!abbreviation)
    return false;
  dwarf_read_entry(unit, &cursor, abbreviation, entry);
  return !cursor.failed;
}

bool dwarf_table_entry(const struct dwarf_unit *unit, struct span table, uint64_t base,
                       uint64_t index, unsigned size, uint64_t *number) {
  struct cursor cursor = cursor_at(table, base, unit->entries.big_endian);
  cursor_take(&cursor, index < table.size ? index * size : UINT64_MAX);
  *number = cursor_uint(&cursor, size);
  return !cursor.failed;
}

const char *dwarf_rare_string(const struct dwarf_unit *unit, struct dwarf_value value) {
  const struct dwarf_tables *tables = unit->tables;
  uint64_t offset;
  switch (value.form) {
  case DW_FORM_string:
    return (const char *)value.data;
  case DW_FORM_line_strp:
    return span_string(tables->line_strings, value.number);
  case DW_FORM_strp_sup:
  case DW_FORM_GNU_strp_alt:
    return span_string(tables->shared_strings, value.number);
  default:
    if (dwarf_form_is_string_index(value.form) &&
        dwarf_table_entry(unit, tables->string_offsets, unit->string_offsets_base, value.number,
                          unit->encoding.offset_size, &offset))
      return span_string(tables->strings, offset);
    return NULL;
  }
}

uint64_t dwarf_indexed_address(const struct dwarf_unit *unit, uint64_t index) {
  uint64_t address;
  dwarf_table_entry(unit, unit->tables->addresses, unit->addresses_base, index,
                    unit->encoding.address_size, &address);
  return address;
}

uint64_t dwarf_address(const struct dwarf_unit *unit, struct dwarf_value value) {
  return dwarf_form_is_address_index(value.form) ? dwarf_indexed_address(unit, value.number)
                                                 : value.number;
}
