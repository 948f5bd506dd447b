/* The compilation unit of a source that has line numbers and no other debugging information:
   its address ranges, and an entry for each function. */
#include "bfdlite/dwarf/constants.h"
#include "gas/debug/line_table.h"
#include "gas/emit.h"
#include "gas/fixup.h"
#include "support/program.h"

enum { UNIT_CODE = 1, FUNCTION_CODE, UNKNOWN_TYPE_CODE };

struct unit {
  int version;
  bool has_ranges, has_functions;
  struct section *info, *abbreviations, *strings, *ranges;
  uint64_t ranges_offset;
};

static struct section *debug_section(struct assembler *as, const char *name) {
  return section_named(as, name, SHT_PROGBITS, 0);
}

static void emit_label(struct assembler *as, struct symbol *label, int64_t offset) {
  emit_field(as, (struct value){.plus = label, .addend = offset}, address_size(as));
}

static struct symbol *start_of_section(struct assembler *as, const struct section *section) {
  return symbol_at(as, section->subsections->first, 0);
}

static uint64_t size_of_section(struct assembler *as, struct section *section) {
  return label_address(end_of_section(as, section));
}

static void emit_range_end(struct assembler *as) {
  emit_uint(as, 0, address_size(as));
  emit_uint(as, 0, address_size(as));
}

static void enter_aligned(struct assembler *as, struct section *section) {
  section_raise_alignment(section, 2 * address_size(as));
  section_append_to(as, section);
}

static void write_address_table(struct assembler *as, const struct unit *unit) {
  const struct line_table *table = as->lines;
  enter_aligned(as, debug_section(as, ".debug_aranges"));
  size_t start = begin_length(as);
  emit_uint(as, 2, 2); /* The version. */
  emit_section_offset(as, unit->info, 0, 4);
  emit_byte(as, (uint8_t)address_size(as));
  emit_byte(as, 0);
  emit_zeros_to_align(as, 2 * address_size(as));
  for (size_t i = 0; i < table->sections.count; i++) {
    struct symbol *first = start_of_section(as, table->sections.items[i]);
    emit_label(as, first, 0);
    emit_distance(as, first, end_of_section(as, table->sections.items[i]), address_size(as));
  }
  emit_range_end(as);
  end_length(as, start);
}

static void write_old_ranges(struct assembler *as, struct unit *unit) {
  const struct line_table *table = as->lines;
  enter_aligned(as, unit->ranges = debug_section(as, ".debug_ranges"));
  unit->ranges_offset = current_address(as);
  emit_uint(as, UINT64_MAX, address_size(as)); /* The base address is zero. */
  emit_uint(as, 0, address_size(as));
  for (size_t i = 0; i < table->sections.count; i++) {
    emit_label(as, start_of_section(as, table->sections.items[i]), 0);
    emit_label(as, end_of_section(as, table->sections.items[i]), 0);
  }
  emit_range_end(as);
}

static void write_range_lists(struct assembler *as, struct unit *unit) {
  const struct line_table *table = as->lines;
  section_append_to(as, unit->ranges = debug_section(as, ".debug_rnglists"));
  size_t start = begin_length(as);
  emit_uint(as, (uint64_t)unit->version, 2);
  emit_byte(as, (uint8_t)address_size(as));
  emit_uint(as, 0, 1 + 4); /* No segments, and no table of offsets. */
  unit->ranges_offset = current_address(as);
  for (size_t i = 0; i < table->sections.count; i++) {
    struct section *section = table->sections.items[i];
    emit_byte(as, section->is_relaxable ? DW_RLE_start_end : DW_RLE_start_length);
    emit_label(as, start_of_section(as, section), 0);
    if (section->is_relaxable)
      emit_label(as, end_of_section(as, section), 0);
    else
      emit_uleb(as, size_of_section(as, section));
  }
  emit_byte(as, DW_RLE_end_of_list);
  end_length(as, start);
}

/* A length is shorter than an address, but only an address can follow the linker's changes. */
static bool ends_are_lengths(const struct assembler *as, const struct unit *unit) {
  return unit->version >= 4 && !as->lines->sections.items[0]->is_relaxable;
}

static void emit_pair(struct assembler *as, uint8_t attribute, uint8_t form) {
  emit_byte(as, attribute);
  emit_byte(as, form);
}

static void emit_extent_forms(struct assembler *as, const struct unit *unit) {
  emit_pair(as, DW_AT_low_pc, DW_FORM_addr);
  emit_pair(as, DW_AT_high_pc, ends_are_lengths(as, unit) ? DW_FORM_udata : DW_FORM_addr);
}

static void write_abbreviations(struct assembler *as, const struct unit *unit) {
  uint8_t offset_form = unit->version >= 4 ? DW_FORM_sec_offset : DW_FORM_data4;
  emit_byte(as, UNIT_CODE);
  emit_pair(as, DW_TAG_compile_unit, unit->has_functions);
  emit_pair(as, DW_AT_stmt_list, offset_form);
  if (unit->has_ranges)
    emit_pair(as, DW_AT_ranges, offset_form);
  else
    emit_extent_forms(as, unit);
  emit_pair(as, DW_AT_name, DW_FORM_strp);
  emit_pair(as, DW_AT_comp_dir, DW_FORM_strp);
  emit_pair(as, DW_AT_producer, DW_FORM_strp);
  emit_pair(as, DW_AT_language, DW_FORM_data2);
  emit_pair(as, 0, 0);
  if (unit->has_functions) {
    emit_byte(as, FUNCTION_CODE);
    emit_pair(as, DW_TAG_subprogram, DW_CHILDREN_no);
    emit_pair(as, DW_AT_name, DW_FORM_strp);
    emit_pair(as, DW_AT_external, DW_FORM_flag);
    if (unit->version >= 3)
      emit_pair(as, DW_AT_type, DW_FORM_ref_udata);
    emit_extent_forms(as, unit);
    emit_pair(as, 0, 0);
  }
  if (unit->has_functions && unit->version >= 3) {
    emit_byte(as, UNKNOWN_TYPE_CODE);
    emit_pair(as, DW_TAG_unspecified_type, DW_CHILDREN_no);
    emit_pair(as, 0, 0);
  }
  emit_byte(as, 0);
}

static void emit_name(struct assembler *as, const struct unit *unit, struct string name) {
  emit_section_offset(as, unit->strings, add_debug_string(as, unit->strings, name), 4);
}

static void emit_extent(struct assembler *as, const struct unit *unit, const struct symbol *label,
                        uint64_t size) {
  struct symbol *start = symbol_at(as, label->fragment, (uint64_t)label->value);
  emit_label(as, start, 0);
  if (ends_are_lengths(as, unit))
    emit_uleb(as, size);
  else
    emit_label(as, symbol_at(as, label->fragment, (uint64_t)label->value + size), 0);
}

/* Zero for a symbol that is no function. */
static uint64_t function_size(struct assembler *as, const struct symbol *symbol) {
  int64_t size;
  if (symbol->kind != SYMBOL_LABEL || symbol->type != STT_FUNC || !symbol->size)
    return 0;
  const struct expression expression = symbol_expression(symbol->size, 0);
  return evaluate_constant(as, &expression, &size) ? (uint64_t)size : 0;
}

/* A debugger should not take a function for one that returns nothing, so each gets a type. */
static void emit_functions(struct assembler *as, const struct unit *unit) {
  uint64_t type_offset = current_address(as);
  if (unit->version >= 3)
    emit_byte(as, UNKNOWN_TYPE_CODE);
  for (size_t i = 0; i < as->symbols.listed.count; i++) {
    const struct symbol *symbol = as->symbols.listed.items[i];
    uint64_t size = function_size(as, symbol);
    if (size == 0)
      continue;
    emit_byte(as, FUNCTION_CODE);
    emit_name(as, unit, symbol->name);
    emit_byte(as, symbol->binding == STB_GLOBAL);
    if (unit->version >= 3)
      emit_uleb(as, type_offset);
    emit_extent(as, unit, symbol, size);
  }
  emit_byte(as, 0);
}

static const char *main_file_path(struct assembler *as) {
  const struct line_table *table = as->lines;
  const struct line_file *file = &table->files.items[table->version < 5 && table->files.count > 1];
  if (file->folder == 0)
    return file->name;
  return arena_printf(&as->arena, "%s/%s",
                      with_prefix_mapped(as, table->folders.items[file->folder]), file->name);
}

static void write_info(struct assembler *as, const struct unit *unit, const struct section *lines,
                       uint64_t abbreviation_offset) {
  struct section *code = as->lines->sections.items[0];
  size_t start = begin_length(as);
  emit_uint(as, (uint64_t)unit->version, 2);
  if (unit->version >= 5)
    emit_pair(as, DW_UT_compile, (uint8_t)address_size(as));
  emit_section_offset(as, unit->abbreviations, abbreviation_offset, 4);
  if (unit->version < 5)
    emit_byte(as, (uint8_t)address_size(as));
  emit_byte(as, UNIT_CODE);
  emit_section_offset(as, lines, 0, 4);
  if (unit->has_ranges)
    emit_section_offset(as, unit->ranges, unit->ranges_offset, 4);
  else
    emit_extent(as, unit, code->symbol, size_of_section(as, code));
  emit_name(as, unit, string_of(main_file_path(as)));
  emit_name(as, unit, string_of(with_prefix_mapped(as, compilation_folder(as))));
  emit_name(as, unit, string_of(arena_printf(&as->arena, "binlite as %s", binlite_version())));
  emit_uint(as, DW_LANG_Mips_Assembler, 2);
  if (unit->has_functions)
    emit_functions(as, unit);
  end_length(as, start);
}

void write_compilation_unit(struct assembler *as, const struct section *lines) {
  struct unit unit = {.version = as->lines->version, .has_ranges = as->lines->sections.count > 1};
  unit.info = debug_section(as, ".debug_info");
  unit.abbreviations = debug_section(as, ".debug_abbrev");
  for (size_t i = 0; i < as->symbols.listed.count && !unit.has_functions; i++)
    unit.has_functions = function_size(as, as->symbols.listed.items[i]);
  write_address_table(as, &unit);
  unit.strings = debug_string_section(as, ".debug_str");
  if (unit.has_ranges)
    (unit.version >= 5 ? write_range_lists : write_old_ranges)(as, &unit);
  section_append_to(as, unit.abbreviations);
  uint64_t abbreviation_offset = current_address(as);
  write_abbreviations(as, &unit);
  section_append_to(as, unit.info);
  write_info(as, &unit, lines, abbreviation_offset);
}
