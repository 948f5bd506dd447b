/* The line of one attribute in the dump of a unit: its value, and what that value means. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_ATTRIBUTES_H
#define BINLITE_BINUTILS_DWARF_DUMP_ATTRIBUTES_H

#include "binutils/dwarf_dump/expressions.h"
#include "binutils/dwarf_dump/units.h"

struct unit_printer {
  struct writer *out;
  const struct dump_section *section;
  const struct unit_list *units; /* All those of the section. */
  const struct dwarf_unit *unit;
  struct expression_context expressions;
  struct frame_scope frames;
  struct hex_counter offsets;
  struct dwarf_value latest_type; /* It tells whether a variant's discriminants are signed. */
};

/* Most values are plain numbers. For any other this gives null. */
static ALWAYS_INLINE char *format_number(char *to, uint32_t form, uint64_t number,
                                         uint64_t unit_offset) {
  switch (form) {
  case DW_FORM_data1:
  case DW_FORM_data2:
  case DW_FORM_flag:
  case DW_FORM_flag_present:
  case DW_FORM_udata:
    return format_small_decimal(to, number);
  case DW_FORM_implicit_const:
  case DW_FORM_sdata:
    return (int64_t)number < 0 ? format_signed(to, (int64_t)number)
                               : format_small_decimal(to, number);
  case DW_FORM_addr:
  case DW_FORM_data4:
  case DW_FORM_data8:
  case DW_FORM_sec_offset:
    return format_c_hex(to, number);
  case DW_FORM_ref1:
  case DW_FORM_ref2:
  case DW_FORM_ref4:
  case DW_FORM_ref_udata:
    return format_text(format_c_hex(format_text(to, "<"), unit_offset + number), ">");
  default:
    return NULL;
  }
}

/* Writes VALUE as its form has it, after DELIMITER. Line programs have such values too. */
void write_value(const struct unit_printer *printer, const struct dwarf_value *value,
                 char delimiter);

/* The same, after the name of the form if the dump is wide. */
void write_value_with_form(const struct unit_printer *printer, const struct dwarf_value *value,
                           char delimiter);

/* Whether write_remark can have anything to say about the attribute. */
bool has_remark(unsigned attribute);
void write_remark(struct unit_printer *printer, unsigned attribute,
                  const struct dwarf_value *value);

/* An expression that starts with an indexed address is shown only decoded, without its bytes. */
bool remark_replaces_value(unsigned attribute, const struct dwarf_value *value);

#endif
