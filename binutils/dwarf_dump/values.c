/* How the value of each form is shown. */
#include "binutils/dwarf_dump/attributes.h"

#include "bfdlite/dwarf/lists.h"
#include "binutils/dwarf_dump/names.h"

enum { VALUE_ROOM = 128 };

static ALWAYS_INLINE void write_table_string(const struct unit_printer *printer,
                                             struct dwarf_value value, const char *narrow_label,
                                             const char *if_missing) {
  char *to = writer_reserve(printer->out, VALUE_ROOM);
  to = printer->section->is_wide ? format_text(to, "(offset: ") : format_text(to, narrow_label);
  to = format_c_hex(to, value.number);
  writer_commit(printer->out, format_text(to, value.form == DW_FORM_GNU_strp_alt ? ") " : "): "));
  const char *text = dwarf_string(printer->unit, value);
  write_file_text(printer->out, text ? text : if_missing);
}

static void write_indexed_string(const struct unit_printer *printer, struct dwarf_value value) {
  bool has_table = printer->unit->tables->string_offsets.size;
  write_table_string(printer, value, "(indexed string: ",
                     has_table ? "<string index too big>" : "<no .debug_str_offsets section>");
}

static void write_list_index(const struct unit_printer *printer, struct dwarf_value value) {
  uint64_t offset;
  dwarf_list_offset(printer->unit, value, &offset);
  WRITE_NUMBERS(printer->out, "(index: %#x): %#x", value.number, offset);
}

static void write_data16(const struct unit_printer *printer, struct dwarf_value value) {
  bool big_endian = printer->unit->entries.big_endian;
  struct cursor halves = cursor_over((struct span){value.data, value.number}, big_endian);
  uint64_t first = cursor_u64(&halves);
  uint64_t second = cursor_u64(&halves);
  uint64_t high = big_endian ? first : second;
  uint64_t low = big_endian ? second : first;
  if (high)
    WRITE_NUMBERS(printer->out, "0x%x%016x", high, low);
  else
    WRITE_NUMBERS(printer->out, "%#x", low);
}

static void write_rare_value(const struct unit_printer *printer, struct dwarf_value value) {
  struct writer *out = printer->out;
  bool is_wide = printer->section->is_wide;
  if (dwarf_form_is_string_index(value.form))
    write_indexed_string(printer, value);
  else if (dwarf_form_is_address_index(value.form))
    WRITE_NUMBERS(out, "(index: %#x): %#x", value.number, dwarf_address(printer->unit, value));
  else if (value.form == DW_FORM_loclistx || value.form == DW_FORM_rnglistx)
    write_list_index(printer, value);
  else if (value.form == DW_FORM_line_strp)
    write_table_string(printer, value, "(indirect line string, offset: ", "<offset is too big>");
  else if (value.form == DW_FORM_GNU_strp_alt)
    write_table_string(printer, value, "(alt indirect string, offset: ", "");
  else if (value.form == DW_FORM_GNU_ref_alt)
    WRITE_NUMBERS(out, is_wide ? "<%#x>" : "<alt %#x>", value.number);
  else if (value.form == DW_FORM_ref_sig8)
    WRITE_NUMBERS(out, is_wide ? ": %#x" : "signature: %#x", value.number);
  else if (value.form == DW_FORM_ref8)
    WRITE_NUMBERS(out, "%#x", printer->unit->offset + value.number);
  else if (value.form == DW_FORM_ref_sup8)
    WRITE_NUMBERS(out, "%#x", value.number);
  else if (value.form == DW_FORM_data16)
    write_data16(printer, value);
  else
    WRITE_NUMBERS(out, "<%#x>", value.number);
}

void write_value(const struct unit_printer *printer, const struct dwarf_value *value,
                 char delimiter) {
  struct writer *out = printer->out;
  if (dwarf_form_is_block(value->form)) {
    write_block(out, (struct span){value->data, value->number}, delimiter);
    return;
  }
  write_char(out, delimiter);
  if (value->form == DW_FORM_strp) {
    write_table_string(printer, *value, "(indirect string, offset: ", "<offset is too big>");
  } else if (value->form == DW_FORM_string) {
    write_file_text(out, (const char *)value->data);
  } else {
    char *end = format_number(writer_reserve(out, VALUE_ROOM), value->form, value->number,
                              printer->unit->offset);
    if (end)
      writer_commit(out, end);
    else
      write_rare_value(printer, *value);
  }
}

void write_value_with_form(const struct unit_printer *printer, const struct dwarf_value *value,
                           char delimiter) {
  if (printer->section->is_wide)
    write_short_form_name(printer->out, value->form, delimiter);
  write_value(printer, value, value->form == DW_FORM_data16 ? ' ' : delimiter);
}
