/* The instructions of a call frame record, one to a line. */
#include "binutils/dwarf_dump/expressions.h"
#include "binutils/dwarf_dump/frames.h"

enum { LINE_ROOM = 256 };

/* After "%":  r  the register           d  the operand        R  the operand as a register
               +  the same with a sign   a  the new address    e  the expression, last in a line */
static const char *const patterns[DW_CFA_restore + 1] = {
    [DW_CFA_nop] = "nop",
    [DW_CFA_set_loc] = "set_loc: %a",
    [DW_CFA_advance_loc1] = "advance_loc1: %d to %a",
    [DW_CFA_advance_loc2] = "advance_loc2: %d to %a",
    [DW_CFA_advance_loc4] = "advance_loc4: %d to %a",
    [DW_CFA_offset_extended] = "offset_extended: %r at cfa%+",
    [DW_CFA_restore_extended] = "restore_extended: %r",
    [DW_CFA_undefined] = "undefined: %r",
    [DW_CFA_same_value] = "same_value: %r",
    [DW_CFA_register] = "register: %r in %R",
    [DW_CFA_remember_state] = "remember_state",
    [DW_CFA_restore_state] = "restore_state",
    [DW_CFA_def_cfa] = "def_cfa: %r ofs %d",
    [DW_CFA_def_cfa_register] = "def_cfa_register: %r",
    [DW_CFA_def_cfa_offset] = "def_cfa_offset: %d",
    [DW_CFA_def_cfa_expression] = "def_cfa_expression %e",
    [DW_CFA_expression] = "expression: %r %e",
    [DW_CFA_offset_extended_sf] = "offset_extended_sf: %r at cfa%+",
    [DW_CFA_def_cfa_sf] = "def_cfa_sf: %r ofs %d",
    [DW_CFA_def_cfa_offset_sf] = "def_cfa_offset_sf: %d",
    [DW_CFA_val_offset] = "val_offset: %r is cfa%+",
    [DW_CFA_val_offset_sf] = "val_offset_sf: %r is cfa%+",
    [DW_CFA_val_expression] = "val_expression: %r %e",
    [DW_CFA_MIPS_advance_loc8] = "MIPS_advance_loc8: %d to %a",
    [DW_CFA_AARCH64_negate_ra_state_with_pc] = "AARCH64_negate_ra_state_with_pc",
    [DW_CFA_GNU_window_save] = "GNU_window_save",
    [DW_CFA_GNU_args_size] = "GNU_args_size: %d",
    [DW_CFA_GNU_negative_offset_extended] = "GNU_negative_offset_extended: %r at cfa%+",
    [DW_CFA_advance_loc] = "advance_loc: %d to %a",
    [DW_CFA_offset] = "offset: %r at cfa%+",
    [DW_CFA_restore] = "restore: %r",
};

static const char *pattern_for(const struct frame_printer *printer, uint8_t opcode) {
  if (opcode == DW_CFA_AARCH64_negate_ra_state && printer->file->registers.signs_return_address)
    return "AARCH64_negate_ra_state";
  return patterns[opcode];
}

static char *format_operand(char *to, const struct frame_printer *printer, char letter,
                            const struct dwarf_frame_instruction *instruction, uint64_t address) {
  switch (letter) {
  case 'r':
    return format_register(to, &printer->file->registers, instruction->column);
  case 'R':
    return format_register(to, &printer->file->registers, (uint64_t)instruction->operand);
  case 'd':
    return format_signed(to, instruction->operand);
  case '+':
    return format_frame_offset(to, instruction->operand);
  case 'a':
    return format_hex_digits(to, address, 2 * printer->record.cie.address_size);
  default:
    return to;
  }
}

static void write_instruction(const struct frame_printer *printer, const char *pattern,
                              const struct dwarf_frame_instruction *instruction, uint64_t address) {
  struct writer *out = printer->out;
  char *to = format_text(writer_reserve(out, LINE_ROOM), "  DW_CFA_");
  for (; *pattern; pattern++) {
    if (*pattern == '%')
      to = format_operand(to, printer, *++pattern, instruction, address);
    else
      *to++ = *pattern;
  }
  writer_commit(out, to);
  if (instruction->expression.data) {
    struct dwarf_encoding encoding = {5, printer->record.cie.address_size, sizeof(uint32_t)};
    struct expression_context context = {printer->file, encoding, .has_frame_base = true};
    write_expression(out, &context, instruction->expression);
  }
  write_char(out, '\n');
}

bool write_frame_instructions(const struct frame_printer *printer) {
  struct cursor code = printer->record.instructions;
  uint64_t address = printer->record.start;
  while (!cursor_at_end(&code)) {
    struct dwarf_frame_instruction instruction =
        dwarf_read_frame_instruction(&code, printer->section, &printer->record.cie);
    const char *pattern = pattern_for(printer, instruction.opcode);
    if (!pattern && instruction.opcode >= DW_CFA_lo_user) {
      WRITE_NUMBERS(printer->out, "  DW_CFA_??? (User defined call frame op: %#x)\n",
                    instruction.opcode);
      return true;
    }
    if (code.failed)
      return false;
    if (instruction.opcode == DW_CFA_set_loc)
      address = (uint64_t)instruction.operand;
    else if (dwarf_frame_instruction_advances(instruction.opcode))
      address += (uint64_t)instruction.operand;
    write_instruction(printer, pattern, &instruction, address);
  }
  return true;
}
