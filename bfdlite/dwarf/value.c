/* Decoding the values of attributes. */
#include "bfdlite/dwarf/value.h"

unsigned dwarf_form_size(uint64_t form, struct dwarf_encoding encoding) {
  switch (form) {
  case DW_FORM_flag_present:
  case DW_FORM_implicit_const:
    return 0;
  case DW_FORM_data1:
  case DW_FORM_flag:
  case DW_FORM_ref1:
  case DW_FORM_strx1:
  case DW_FORM_addrx1:
    return 1;
  case DW_FORM_data2:
  case DW_FORM_ref2:
  case DW_FORM_strx2:
  case DW_FORM_addrx2:
    return 2;
  case DW_FORM_strx3:
  case DW_FORM_addrx3:
    return 3;
  case DW_FORM_data4:
  case DW_FORM_ref4:
  case DW_FORM_ref_sup4:
  case DW_FORM_strx4:
  case DW_FORM_addrx4:
    return 4;
  case DW_FORM_data8:
  case DW_FORM_ref8:
  case DW_FORM_ref_sig8:
  case DW_FORM_ref_sup8:
    return 8;
  case DW_FORM_addr:
    return encoding.address_size;
  case DW_FORM_ref_addr:
    return encoding.version == 2 ? encoding.address_size : encoding.offset_size;
  case DW_FORM_strp:
  case DW_FORM_line_strp:
  case DW_FORM_sec_offset:
  case DW_FORM_strp_sup:
  case DW_FORM_GNU_ref_alt:
  case DW_FORM_GNU_strp_alt:
    return encoding.offset_size;
  default:
    return DWARF_VARIABLE_SIZE;
  }
}

static struct dwarf_value read_block(struct cursor *cursor, uint32_t form, uint64_t size) {
  struct span block = cursor_span(cursor, size);
  return (struct dwarf_value){form, block.size, block.data};
}

static struct dwarf_value read_variable_value(struct cursor *cursor, uint64_t form) {
  switch (form) {
  case DW_FORM_string: {
    const char *text = cursor_string(cursor);
    return (struct dwarf_value){form, strlen(text), (const uint8_t *)text};
  }
  case DW_FORM_block1:
    return read_block(cursor, form, cursor_u8(cursor));
  case DW_FORM_block2:
    return read_block(cursor, form, cursor_u16(cursor));
  case DW_FORM_block4:
    return read_block(cursor, form, cursor_u32(cursor));
  case DW_FORM_block:
  case DW_FORM_exprloc:
    return read_block(cursor, form, cursor_uleb(cursor));
  case DW_FORM_data16:
    return read_block(cursor, form, DWARF_DATA16_SIZE);
  case DW_FORM_sdata:
    return (struct dwarf_value){form, (uint64_t)cursor_sleb(cursor), NULL};
  case DW_FORM_udata:
  case DW_FORM_ref_udata:
  case DW_FORM_strx:
  case DW_FORM_addrx:
  case DW_FORM_loclistx:
  case DW_FORM_rnglistx:
  case DW_FORM_GNU_addr_index:
  case DW_FORM_GNU_str_index:
    return (struct dwarf_value){form, cursor_uleb(cursor), NULL};
  default:
    cursor_fail(cursor);
    return (struct dwarf_value){0};
  }
}

struct dwarf_value dwarf_read_value(struct cursor *cursor, uint64_t form,
                                    struct dwarf_encoding encoding) {
  while (form == DW_FORM_indirect)
    form = cursor_uleb(cursor);
  unsigned size = dwarf_form_size(form, encoding);
  if (size == DWARF_VARIABLE_SIZE)
    return read_variable_value(cursor, form);
  uint64_t number = form == DW_FORM_flag_present ? 1 : cursor_uint(cursor, size);
  return (struct dwarf_value){form, number, NULL};
}

bool dwarf_form_is_string_index(uint32_t form) {
  return form == DW_FORM_strx || form == DW_FORM_GNU_str_index ||
         (form >= DW_FORM_strx1 && form <= DW_FORM_strx4);
}

bool dwarf_form_is_address_index(uint32_t form) {
  return form == DW_FORM_addrx || form == DW_FORM_GNU_addr_index ||
         (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
}

bool dwarf_form_is_block(uint32_t form) {
  return form == DW_FORM_exprloc || form == DW_FORM_block || form == DW_FORM_block1 ||
         form == DW_FORM_block2 || form == DW_FORM_block4;
}
