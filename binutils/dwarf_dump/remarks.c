/* What follows an attribute's value: its expression, its meaning, or what it refers to. */
#include "bfdlite/dwarf/lists.h"
#include "binutils/dwarf_dump/attributes.h"

#include "binutils/dwarf_dump/meanings.h"
#include "binutils/dwarf_dump/names.h"

enum { TYPE_CHAIN_LIMIT = 21, DISCRIMINANT_LABEL = 0, DISCRIMINANT_RANGE = 1 };

/* For these attributes, a block of any form is an expression. */
static bool takes_expression(unsigned attribute) {
  switch (attribute) {
  case DW_AT_allocated:
  case DW_AT_associated:
  case DW_AT_byte_stride:
  case DW_AT_data_location:
  case DW_AT_lower_bound:
  case DW_AT_rank:
  case DW_AT_upper_bound:
    return true;
  default:
    return dwarf_is_location_attribute(attribute);
  }
}

/* For these, a block is an expression only in DW_FORM_exprloc. */
static bool may_take_expression(unsigned attribute) {
  return attribute == DW_AT_byte_size || attribute == DW_AT_bit_size ||
         attribute == DW_AT_bit_stride || attribute == DW_AT_data_bit_offset ||
         attribute == DW_AT_string_length_bit_size || attribute == DW_AT_string_length_byte_size;
}

static bool is_expression(unsigned attribute, const struct dwarf_value *value) {
  return dwarf_form_is_block(value->form) &&
         (takes_expression(attribute) ||
          (value->form == DW_FORM_exprloc && may_take_expression(attribute)));
}

bool remark_replaces_value(unsigned attribute, const struct dwarf_value *value) {
  return is_expression(attribute, value) && value->number && value->data[0] == DW_OP_addrx;
}

bool has_remark(unsigned attribute) {
  return takes_expression(attribute) || may_take_expression(attribute) ||
         enumeration_of(attribute) || attribute == DW_AT_type || attribute == DW_AT_import ||
         attribute == DW_AT_discr_list || attribute == DW_AT_loclists_base;
}

/* An entry whose code has been read. */
struct found_entry {
  const struct dwarf_unit *unit;
  const struct dwarf_abbreviation *abbreviation; /* Null if there is no such entry. */
  struct cursor values;
};

static struct found_entry follow(const struct unit_printer *printer, const struct dwarf_unit *unit,
                                 struct dwarf_value reference) {
  struct found_entry entry = {0};
  if (reference.form == DW_FORM_ref_addr)
    entry.unit = unit_holding(printer->units, reference.number);
  else if (dwarf_form_is_local_reference(reference.form))
    entry.unit = unit;
  if (!entry.unit)
    return entry;
  uint64_t offset = reference.number + (reference.form == DW_FORM_ref_addr ? 0 : unit->offset);
  entry.values = entry.unit->entries;
  cursor_take(&entry.values, offset - dwarf_offset_in(entry.unit->section, &entry.values));
  entry.abbreviation =
      dwarf_find_abbreviation(entry.unit->abbreviations, cursor_uleb(&entry.values));
  return entry;
}

static void write_imported_entry(const struct unit_printer *printer, struct dwarf_value reference) {
  struct found_entry entry = follow(printer, printer->unit, reference);
  if (!entry.abbreviation)
    return;
  WRITE_NUMBERS(printer->out, "\t[Abbrev Number: %u (", entry.abbreviation->code);
  write_tag_name(printer->out, entry.abbreviation->tag, 0);
  write_text(printer->out, ")]");
}

/* Writes to NAMES, unless it is null, the name of a type and of those that it is made from.
   Returns whether the last of them is signed. */
static bool describe_type(const struct unit_printer *printer, struct found_entry type,
                          struct writer *names, unsigned *steps_left) {
  bool is_signed = false;
  if (!type.abbreviation || !*steps_left)
    return false;
  --*steps_left;
  for (uint32_t i = 0; i < type.abbreviation->attribute_count; i++) {
    const struct dwarf_attribute *attribute = &type.abbreviation->attributes[i];
    struct dwarf_value value = dwarf_read_attribute(&type.values, attribute, type.unit->encoding);
    /* GNU readelf stops naming a type at its first implicit constant. */
    if (names && value.form == DW_FORM_implicit_const)
      break;
    bool is_name = attribute->name == DW_AT_name || attribute->name == DW_AT_linkage_name;
    if (is_name && names && (value.form == DW_FORM_string || value.form == DW_FORM_strp)) {
      const char *name = dwarf_string(type.unit, value);
      write_text(names, ", ");
      write_file_text(names, name ? name : "<offset is too big>");
    } else if (attribute->name == DW_AT_type) {
      is_signed = describe_type(printer, follow(printer, type.unit, value), names, steps_left);
    } else if (attribute->name == DW_AT_encoding) {
      is_signed = value.number != DW_ATE_address && value.number != DW_ATE_boolean &&
                  value.number != DW_ATE_unsigned && value.number != DW_ATE_unsigned_char;
    }
  }
  return is_signed;
}

static bool describe_latest_type(const struct unit_printer *printer, struct writer *names) {
  unsigned steps_left = TYPE_CHAIN_LIMIT;
  return describe_type(printer, follow(printer, printer->unit, printer->latest_type), names,
                       &steps_left);
}

static void write_discriminant(struct writer *out, struct cursor *list, bool is_signed) {
  if (is_signed)
    write_signed(out, cursor_sleb(list));
  else
    write_decimal(out, cursor_uleb(list));
}

static void write_discriminants(const struct unit_printer *printer, struct span block) {
  struct writer *out = printer->out;
  if (!block.size) {
    write_text(out, "\t[default]");
    return;
  }
  bool is_signed = describe_latest_type(printer, NULL);
  write_text(out, "\t(");
  for (struct cursor list = cursor_over(block, false); !cursor_at_end(&list);) {
    uint8_t kind = cursor_u8(&list);
    if (kind != DISCRIMINANT_LABEL && kind != DISCRIMINANT_RANGE) {
      write_text(out, "<corrupt>)");
      return;
    }
    write_text(out, kind == DISCRIMINANT_RANGE ? "range " : "label ");
    write_discriminant(out, &list, is_signed);
    if (kind == DISCRIMINANT_RANGE) {
      write_text(out, "..");
      write_discriminant(out, &list, is_signed);
    }
    if (!cursor_at_end(&list))
      write_text(out, ", ");
  }
  write_text(out, is_signed ? ")(signed)" : ")(unsigned)");
}

static void write_block_remark(const struct unit_printer *printer, unsigned attribute,
                               const struct dwarf_value *value) {
  struct span block = {value->data, value->number};
  if (attribute == DW_AT_discr_list) {
    write_discriminants(printer, block);
  } else if (is_expression(attribute, value)) {
    write_char(printer->out, '\t');
    write_expression(printer->out, &printer->expressions, block);
  }
}

void write_remark(struct unit_printer *printer, unsigned attribute,
                  const struct dwarf_value *value) {
  if (attribute == DW_AT_frame_base)
    frame_scope_open(&printer->frames);
  printer->expressions.has_frame_base = printer->frames.is_open;
  if (attribute == DW_AT_type) {
    printer->latest_type = *value;
    if (printer->section->is_wide)
      describe_latest_type(printer, printer->out);
  } else if (dwarf_form_is_block(value->form)) {
    write_block_remark(printer, attribute, value);
  } else if (dwarf_is_location_attribute(attribute) || attribute == DW_AT_loclists_base) {
    if (dwarf_is_list_form(printer->unit, value->form))
      write_text(printer->out, " (location list)");
  } else if (attribute == DW_AT_import) {
    write_imported_entry(printer, *value);
  } else {
    const struct enumeration *enumeration = enumeration_of(attribute);
    if (enumeration)
      write_meaning(printer->out, enumeration, value->number);
  }
}
