/* A walk over all of a unit's entries, for the values that point into other sections. */
#include "bfdlite/dwarf/unit_uses.h"

#include "bfdlite/dwarf/line_program.h"
#include "bfdlite/dwarf/lists.h"
#include "bfdlite/dwarf/macros.h"
#include "support/bits.h"

static void note_start(struct dwarf_unit_uses *uses, enum dwarf_section_kind kind,
                       uint64_t offset) {
  uses->starts[kind] = min_u64(uses->starts[kind], offset);
}

static bool is_table_string(uint32_t form) {
  return form == DW_FORM_strp || form == DW_FORM_line_strp || dwarf_form_is_string_index(form);
}

static void note_string(const struct dwarf_unit *unit, struct dwarf_value value,
                        struct string_list *strings) {
  const char *text = is_table_string(value.form) ? dwarf_string(unit, value) : NULL;
  if (text)
    VECTOR_PUSH(strings, text);
}

/* A list that is named by an index lies after the unit's base, which is itself an offset. */
static void note_offset(const struct dwarf_unit *unit, unsigned attribute, uint64_t offset,
                        struct dwarf_unit_uses *uses) {
  bool is_version_5 = unit->encoding.version >= 5;
  if (dwarf_is_location_attribute(attribute) || attribute == DW_AT_GNU_locviews ||
      attribute == DW_AT_loclists_base)
    note_start(uses, is_version_5 ? DWARF_LOCLISTS : DWARF_LOC, offset);
  else if (attribute == DW_AT_ranges || attribute == DW_AT_rnglists_base ||
           attribute == DW_AT_GNU_ranges_base)
    note_start(uses, is_version_5 ? DWARF_RNGLISTS : DWARF_RANGES, offset);
  else if (attribute == DW_AT_addr_base || attribute == DW_AT_GNU_addr_base)
    note_start(uses, DWARF_ADDR, offset);
  else if (attribute == DW_AT_str_offsets_base)
    note_start(uses, DWARF_STR_OFFSETS, offset);
  else if (attribute == DW_AT_macros || attribute == DW_AT_GNU_macros)
    uses->macros = offset;
}

/* Most values have one of these forms, and need not be read. */
static bool points_nowhere(uint32_t form) {
  const uint64_t forms = 1ULL << DW_FORM_ref4 | 1ULL << DW_FORM_data1 | 1ULL << DW_FORM_data2 |
                         1ULL << DW_FORM_addr | 1ULL << DW_FORM_exprloc | 1ULL << DW_FORM_string |
                         1ULL << DW_FORM_flag_present | 1ULL << DW_FORM_implicit_const;
  return form < 64 && forms >> form & 1;
}

static void search_entries(const struct dwarf_unit *unit, struct dwarf_unit_uses *uses) {
  for (struct cursor cursor = unit->entries; !cursor_at_end(&cursor);) {
    uint64_t code = cursor_uleb(&cursor);
    const struct dwarf_abbreviation *entry =
        code ? dwarf_find_abbreviation(unit->abbreviations, code) : NULL;
    if (code && !entry)
      return;
    for (uint32_t i = 0; entry && i < entry->attribute_count; i++) {
      const struct dwarf_attribute *attribute = &entry->attributes[i];
      if (points_nowhere(attribute->form)) {
        dwarf_skip_attribute(&cursor, attribute, unit->encoding);
        continue;
      }
      struct dwarf_value value = dwarf_read_attribute(&cursor, attribute, unit->encoding);
      if (value.form == DW_FORM_sec_offset ||
          (unit->encoding.version < 4 && dwarf_is_list_form(unit, value.form)))
        note_offset(unit, attribute->name, value.number, uses);
      else
        note_string(unit, value, &uses->strings);
    }
  }
}

static void search_line_table(const struct dwarf_unit *unit,
                              const struct dwarf_line_program *program,
                              struct dwarf_line_table table, struct dwarf_unit_uses *uses) {
  for (uint64_t i = 0; i < table.count && !cursor_at_end(&table.rows); i++)
    note_string(unit, dwarf_next_line_file(program, &table).path, &uses->strings);
}

struct dwarf_unit_uses dwarf_find_unit_uses(const struct dwarf_unit *unit) {
  struct dwarf_unit_uses uses = {.macros = DWARF_NOT_USED};
  for (size_t kind = 0; kind < DWARF_SECTION_KIND_COUNT; kind++)
    uses.starts[kind] = DWARF_NOT_USED;
  note_start(&uses, DWARF_ABBREV, unit->abbreviation_offset);
  search_entries(unit, &uses);
  struct cursor lines =
      cursor_at(unit->tables->lines, unit->line_offset.number, unit->entries.big_endian);
  struct dwarf_line_program program;
  bool has_own_lines = unit->line_offset.form && unit->type != DW_UT_type;
  if (has_own_lines && dwarf_read_line_program(&program, &lines, NULL)) {
    search_line_table(unit, &program, program.folders, &uses);
    search_line_table(unit, &program, program.files, &uses);
  }
  return uses;
}

void dwarf_find_macro_uses(const struct dwarf_unit *unit, struct cursor *list,
                           struct string_list *strings, struct offset_list *imports) {
  /* The forms of each opcode's operands. */
  static const uint16_t forms[][2] = {
      [DW_MACRO_define] = {DW_FORM_udata, DW_FORM_string},
      [DW_MACRO_undef] = {DW_FORM_udata, DW_FORM_string},
      [DW_MACRO_start_file] = {DW_FORM_udata, DW_FORM_udata},
      [DW_MACRO_define_strp] = {DW_FORM_udata, DW_FORM_strp},
      [DW_MACRO_undef_strp] = {DW_FORM_udata, DW_FORM_strp},
      [DW_MACRO_import] = {DW_FORM_sec_offset},
      [DW_MACRO_define_sup] = {DW_FORM_udata, DW_FORM_sec_offset},
      [DW_MACRO_undef_sup] = {DW_FORM_udata, DW_FORM_sec_offset},
      [DW_MACRO_import_sup] = {DW_FORM_sec_offset},
      [DW_MACRO_define_strx] = {DW_FORM_udata, DW_FORM_strx},
      [DW_MACRO_undef_strx] = {DW_FORM_udata, DW_FORM_strx},
  };
  struct dwarf_macro_header header = dwarf_read_macro_header(list);
  struct dwarf_encoding encoding = {header.version, unit->encoding.address_size,
                                    header.offset_size};
  for (uint8_t opcode; (opcode = cursor_u8(list)) && opcode < COUNT_OF(forms);) {
    for (size_t i = 0; i < COUNT_OF(forms[opcode]) && forms[opcode][i]; i++) {
      struct dwarf_value value = dwarf_read_value(list, forms[opcode][i], encoding);
      if (opcode == DW_MACRO_import)
        VECTOR_PUSH(imports, value.number);
      note_string(unit, value, strings);
    }
  }
}
