/* The numbers of DWARF 2 to 5 and of .eh_frame, for those who read them and those who write them.
   The long lists are in .def files, from which the dumps also take their names. */
#ifndef BINLITE_BFDLITE_DWARF_CONSTANTS_H
#define BINLITE_BFDLITE_DWARF_CONSTANTS_H

/* In place of a 32-bit length, this announces a 64-bit length and 64-bit offsets. */
#define DWARF_64_BIT_ESCAPE 0xffffffffU

#define DWARF_CONSTANT(name, value) name = (value),
enum {
#include "bfdlite/dwarf/attributes.def"
#include "bfdlite/dwarf/forms.def"
#include "bfdlite/dwarf/operations.def"
#include "bfdlite/dwarf/tags.def"
};
#undef DWARF_CONSTANT

enum { DW_CHILDREN_no = 0, DW_CHILDREN_yes = 1 };

/* Unit types. */
enum {
  DW_UT_compile = 0x01,
  DW_UT_type = 0x02,
  DW_UT_partial = 0x03,
  DW_UT_skeleton = 0x04,
  DW_UT_split_compile = 0x05,
  DW_UT_split_type = 0x06,
};

/* Source languages, as far as binlite tells them apart. */
enum {
  DW_LANG_C89 = 0x01,
  DW_LANG_C = 0x02,
  DW_LANG_Ada83 = 0x03,
  DW_LANG_C_plus_plus = 0x04,
  DW_LANG_Cobol74 = 0x05,
  DW_LANG_Cobol85 = 0x06,
  DW_LANG_Fortran77 = 0x07,
  DW_LANG_Fortran90 = 0x08,
  DW_LANG_Pascal83 = 0x09,
  DW_LANG_C99 = 0x0c,
  DW_LANG_Ada95 = 0x0d,
  DW_LANG_PLI = 0x0f,
  DW_LANG_UPC = 0x12,
  DW_LANG_C11 = 0x1d,
  DW_LANG_C17 = 0x2c,
  DW_LANG_Assembly = 0x31,
  DW_LANG_C23 = 0x3e,
  DW_LANG_Mips_Assembler = 0x8001,
};

/* Encodings of base types. */
enum {
  DW_ATE_address = 0x01,
  DW_ATE_boolean = 0x02,
  DW_ATE_complex_float = 0x03,
  DW_ATE_float = 0x04,
  DW_ATE_signed = 0x05,
  DW_ATE_signed_char = 0x06,
  DW_ATE_unsigned = 0x07,
  DW_ATE_unsigned_char = 0x08,
};

/* Standard opcodes of a line program. */
enum {
  DW_LNS_extended_op = 0x00,
  DW_LNS_copy = 0x01,
  DW_LNS_advance_pc = 0x02,
  DW_LNS_advance_line = 0x03,
  DW_LNS_set_file = 0x04,
  DW_LNS_set_column = 0x05,
  DW_LNS_negate_stmt = 0x06,
  DW_LNS_set_basic_block = 0x07,
  DW_LNS_const_add_pc = 0x08,
  DW_LNS_fixed_advance_pc = 0x09,
  DW_LNS_set_prologue_end = 0x0a,
  DW_LNS_set_epilogue_begin = 0x0b,
  DW_LNS_set_isa = 0x0c,
};

/* Extended opcodes of a line program. */
enum {
  DW_LNE_end_sequence = 0x01,
  DW_LNE_set_address = 0x02,
  DW_LNE_define_file = 0x03,
  DW_LNE_set_discriminator = 0x04,
  DW_LNE_lo_user = 0x80,
};

/* The columns of a line program's tables of directories and files. */
enum {
  DW_LNCT_path = 0x01,
  DW_LNCT_directory_index = 0x02,
  DW_LNCT_timestamp = 0x03,
  DW_LNCT_size = 0x04,
  DW_LNCT_MD5 = 0x05,
};

/* Entries of .debug_rnglists. */
enum {
  DW_RLE_end_of_list = 0x00,
  DW_RLE_base_addressx = 0x01,
  DW_RLE_startx_endx = 0x02,
  DW_RLE_startx_length = 0x03,
  DW_RLE_offset_pair = 0x04,
  DW_RLE_base_address = 0x05,
  DW_RLE_start_end = 0x06,
  DW_RLE_start_length = 0x07,
};

/* Entries of .debug_loclists. */
enum {
  DW_LLE_end_of_list = 0x00,
  DW_LLE_base_addressx = 0x01,
  DW_LLE_startx_endx = 0x02,
  DW_LLE_startx_length = 0x03,
  DW_LLE_offset_pair = 0x04,
  DW_LLE_default_location = 0x05,
  DW_LLE_base_address = 0x06,
  DW_LLE_start_end = 0x07,
  DW_LLE_start_length = 0x08,
  DW_LLE_GNU_view_pair = 0x09,
};

/* Entries of .debug_macro. Those of .debug_macinfo are the first four, and the last. */
enum {
  DW_MACRO_define = 0x01,
  DW_MACRO_undef = 0x02,
  DW_MACRO_start_file = 0x03,
  DW_MACRO_end_file = 0x04,
  DW_MACRO_define_strp = 0x05,
  DW_MACRO_undef_strp = 0x06,
  DW_MACRO_import = 0x07,
  DW_MACRO_define_sup = 0x08,
  DW_MACRO_undef_sup = 0x09,
  DW_MACRO_import_sup = 0x0a,
  DW_MACRO_define_strx = 0x0b,
  DW_MACRO_undef_strx = 0x0c,
  DW_MACRO_vendor_ext = 0xff,
};

/* Call frame instructions. The last three hold an operand in their low six bits. */
enum {
  DW_CFA_nop = 0x00,
  DW_CFA_set_loc = 0x01,
  DW_CFA_advance_loc1 = 0x02,
  DW_CFA_advance_loc2 = 0x03,
  DW_CFA_advance_loc4 = 0x04,
  DW_CFA_offset_extended = 0x05,
  DW_CFA_restore_extended = 0x06,
  DW_CFA_undefined = 0x07,
  DW_CFA_same_value = 0x08,
  DW_CFA_register = 0x09,
  DW_CFA_remember_state = 0x0a,
  DW_CFA_restore_state = 0x0b,
  DW_CFA_def_cfa = 0x0c,
  DW_CFA_def_cfa_register = 0x0d,
  DW_CFA_def_cfa_offset = 0x0e,
  DW_CFA_def_cfa_expression = 0x0f,
  DW_CFA_expression = 0x10,
  DW_CFA_offset_extended_sf = 0x11,
  DW_CFA_def_cfa_sf = 0x12,
  DW_CFA_def_cfa_offset_sf = 0x13,
  DW_CFA_val_offset = 0x14,
  DW_CFA_val_offset_sf = 0x15,
  DW_CFA_val_expression = 0x16,
  DW_CFA_lo_user = 0x1c,
  DW_CFA_MIPS_advance_loc8 = 0x1d,
  DW_CFA_AARCH64_negate_ra_state_with_pc = 0x2c,
  DW_CFA_GNU_window_save = 0x2d,
  DW_CFA_AARCH64_negate_ra_state = 0x2d,
  DW_CFA_GNU_args_size = 0x2e,
  DW_CFA_GNU_negative_offset_extended = 0x2f,
  DW_CFA_advance_loc = 0x40,
  DW_CFA_offset = 0x80,
  DW_CFA_restore = 0xc0,
};

enum { DW_CFA_OPERAND_MASK = 0x3f };

/* How .eh_frame stores a pointer: a format, plus a base, plus perhaps DW_EH_PE_indirect. */
enum {
  DW_EH_PE_absptr = 0x00,
  DW_EH_PE_uleb128 = 0x01,
  DW_EH_PE_udata2 = 0x02,
  DW_EH_PE_udata4 = 0x03,
  DW_EH_PE_udata8 = 0x04,
  DW_EH_PE_signed = 0x08,
  DW_EH_PE_sleb128 = 0x09,
  DW_EH_PE_sdata2 = 0x0a,
  DW_EH_PE_sdata4 = 0x0b,
  DW_EH_PE_sdata8 = 0x0c,
  DW_EH_PE_pcrel = 0x10,
  DW_EH_PE_textrel = 0x20,
  DW_EH_PE_datarel = 0x30,
  DW_EH_PE_funcrel = 0x40,
  DW_EH_PE_aligned = 0x50,
  DW_EH_PE_indirect = 0x80,
  DW_EH_PE_omit = 0xff,
};

enum { DW_EH_PE_FORMAT_MASK = 0x0f, DW_EH_PE_BASE_MASK = 0x70 };

#endif
