/* The shapes of entries, and the encoding of their values. */
#include "cc/debug/entry.h"

#define SOURCE_PLACE DW_AT_decl_file, DW_FORM_udata, DW_AT_decl_line, DW_FORM_udata
#define CODE_RANGE DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_data4
#define LOCATION DW_AT_location, DW_FORM_exprloc
#define SIZE DW_AT_byte_size, DW_FORM_udata

static const struct shape {
  uint8_t tag;
  bool has_children;
  uint8_t attributes[16]; /* Each name is followed by its form. */
} shapes[ENTRY_KIND_COUNT] = {
    [ENTRY_UNIT] = {DW_TAG_compile_unit,
                    true,
                    {DW_AT_producer, DW_FORM_string, DW_AT_comp_dir, DW_FORM_string, DW_AT_language,
                     DW_FORM_udata, DW_AT_low_pc, DW_FORM_addr, DW_AT_ranges, DW_FORM_sec_offset,
                     DW_AT_stmt_list, DW_FORM_sec_offset}},
    [ENTRY_FUNCTION] = {DW_TAG_subprogram,
                        true,
                        {SOURCE_PLACE, DW_AT_external, DW_FORM_flag, DW_AT_prototyped, DW_FORM_flag,
                         CODE_RANGE, DW_AT_frame_base, DW_FORM_exprloc}},
    [ENTRY_BLOCK] = {DW_TAG_lexical_block, true, {CODE_RANGE}},
    [ENTRY_PARAMETER] = {DW_TAG_formal_parameter, false, {SOURCE_PLACE, LOCATION}},
    [ENTRY_VARIABLE] = {DW_TAG_variable, false, {SOURCE_PLACE, LOCATION}},
    [ENTRY_EXTERNAL_VARIABLE] = {DW_TAG_variable,
                                 false,
                                 {SOURCE_PLACE, DW_AT_external, DW_FORM_flag_present, LOCATION}},
    [ENTRY_BASE_TYPE] = {DW_TAG_base_type, false, {SIZE, DW_AT_encoding, DW_FORM_data1}},
    [ENTRY_TYPEDEF] = {DW_TAG_typedef, false, {0}},
    [ENTRY_CONST] = {DW_TAG_const_type, false, {0}},
    [ENTRY_VOLATILE] = {DW_TAG_volatile_type, false, {0}},
    [ENTRY_RESTRICT] = {DW_TAG_restrict_type, false, {0}},
    [ENTRY_ATOMIC] = {DW_TAG_atomic_type, false, {0}},
    [ENTRY_POINTER] = {DW_TAG_pointer_type, false, {SIZE}},
    [ENTRY_ARRAY] = {DW_TAG_array_type, true, {0}},
    [ENTRY_FIXED_LENGTH] = {DW_TAG_subrange_type, false, {DW_AT_count, DW_FORM_udata}},
    [ENTRY_VARIABLE_LENGTH] = {DW_TAG_subrange_type, false, {DW_AT_count, DW_FORM_exprloc}},
    [ENTRY_UNKNOWN_LENGTH] = {DW_TAG_subrange_type, false, {0}},
    [ENTRY_FUNCTION_TYPE] = {DW_TAG_subroutine_type, true, {DW_AT_prototyped, DW_FORM_flag}},
    [ENTRY_PARAMETER_TYPE] = {DW_TAG_formal_parameter, false, {0}},
    [ENTRY_MORE_PARAMETERS] = {DW_TAG_unspecified_parameters, false, {0}},
    [ENTRY_STRUCT] = {DW_TAG_structure_type, true, {SOURCE_PLACE, SIZE}},
    [ENTRY_UNION] = {DW_TAG_union_type, true, {SOURCE_PLACE, SIZE}},
    [ENTRY_ENUMERATION] = {DW_TAG_enumeration_type, true, {SOURCE_PLACE, SIZE}},
    [ENTRY_DECLARED_STRUCT] = {DW_TAG_structure_type,
                               false,
                               {DW_AT_declaration, DW_FORM_flag_present}},
    [ENTRY_DECLARED_UNION] = {DW_TAG_union_type, false, {DW_AT_declaration, DW_FORM_flag_present}},
    [ENTRY_MEMBER] = {DW_TAG_member, false, {DW_AT_data_member_location, DW_FORM_udata}},
    [ENTRY_BIT_FIELD] = {DW_TAG_member,
                         false,
                         {DW_AT_data_bit_offset, DW_FORM_udata, DW_AT_bit_size, DW_FORM_udata}},
    [ENTRY_ENUMERATOR] = {DW_TAG_enumerator, false, {DW_AT_const_value, DW_FORM_sdata}},
};

/* A shape has an abbreviation for each choice of these. */
enum { HAS_NAME = 1, HAS_TYPE = 2, VARIANTS = 4 };

static unsigned abbreviation_code(enum entry_kind kind, unsigned variant) {
  return (kind - ENTRY_UNIT) * VARIANTS + variant + 1;
}

void put_number(struct writer *out, uint64_t value) {
  write_text(out, value <= INT8_MAX ? "\t.byte " : "\t.uleb128 ");
  write_decimal(out, value);
  write_char(out, '\n');
}

void put_string(struct writer *out, const char *text) {
  write_text(out, "\t.string ");
  write_quoted(out, string_of(text));
  write_char(out, '\n');
}

void put_expression(struct writer *out, struct buffer *expression) {
  write_text(out, "\t.byte ");
  write_decimal(out, expression->size);
  for (size_t i = 0; i < expression->size; i++) {
    write_char(out, ',');
    write_decimal(out, expression->data[i]);
  }
  write_char(out, '\n');
  buffer_release(expression);
}

void begin_entry(struct writer *out, enum entry_kind kind, const char *name, uint32_t type) {
  put_number(out, abbreviation_code(kind, (name ? HAS_NAME : 0) | (type ? HAS_TYPE : 0)));
  if (name)
    put_string(out, name);
  if (type) {
    write_text(out, "\t.long .L");
    write_decimal(out, type);
    write_text(out, "-.Lunit\n");
  }
}

void end_children(struct writer *out) { put_number(out, END_OF_CHILDREN); }

static void write_abbreviation(struct writer *out, enum entry_kind kind, unsigned variant) {
  const struct shape *shape = &shapes[kind];
  write_format(out, "\t.uleb128 %u,%u,%u", abbreviation_code(kind, variant), shape->tag,
               shape->has_children);
  if (variant & HAS_NAME)
    write_format(out, ",%u,%u", DW_AT_name, DW_FORM_string);
  if (variant & HAS_TYPE)
    write_format(out, ",%u,%u", DW_AT_type, DW_FORM_ref4);
  for (const uint8_t *number = shape->attributes; *number; number++)
    write_format(out, ",%u", *number);
  write_text(out, ",0,0\n");
}

void write_abbreviations(struct writer *out) {
  for (enum entry_kind kind = ENTRY_UNIT; kind < ENTRY_KIND_COUNT; kind++)
    for (unsigned variant = 0; variant < VARIANTS; variant++)
      write_abbreviation(out, kind, variant);
  put_number(out, 0);
}
