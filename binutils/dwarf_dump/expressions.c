/* Each operation is its name and a pattern that both reads and shows its operands. */
#include "binutils/dwarf_dump/expressions.h"

#include "bfdlite/dwarf/frames.h"
#include "binutils/dwarf_dump/names.h"
#include "support/bits.h"

enum { FIRST_USER_OPERATION = 0xe0, NESTING_LIMIT = 16 };

/* After "%":  1 2 4 8  an unsigned number of that size, or with "-" before it a signed one
               u s x    a LEB128 number: unsigned, signed, or in hex
               a p      an address: plain, or with its encoding before it
               r        a register
               h w t    an entry of this unit, in 2 bytes, 4 bytes or LEB128
               z        the same as t, where zero is no entry
               o        an entry of any unit
               b B      a block that has its length in a byte, or in LEB128
               e        an expression */
static const char *const operand_patterns[UINT8_MAX + 1] = {
    [DW_OP_addr] = ": %a",
    [DW_OP_const1u] = ": %1",
    [DW_OP_const1s] = ": %-1",
    [DW_OP_const2u] = ": %2",
    [DW_OP_const2s] = ": %-2",
    [DW_OP_const4u] = ": %4",
    [DW_OP_const4s] = ": %-4",
    [DW_OP_const8u] = ": %8",
    [DW_OP_const8s] = ": %-8",
    [DW_OP_constu] = ": %u",
    [DW_OP_consts] = ": %s",
    [DW_OP_pick] = ": %1",
    [DW_OP_plus_uconst] = ": %u",
    [DW_OP_bra] = ": %-2",
    [DW_OP_skip] = ": %-2",
    [DW_OP_regx] = ": %r",
    [DW_OP_fbreg] = ": %s",
    [DW_OP_bregx] = ": %r %s",
    [DW_OP_piece] = ": %u",
    [DW_OP_deref_size] = ": %1",
    [DW_OP_xderef_size] = ": %1",
    [DW_OP_call2] = ": <%h>",
    [DW_OP_call4] = ": <%w>",
    [DW_OP_call_ref] = ": <%o>",
    [DW_OP_bit_piece] = ": size: %u offset: %u ",
    [DW_OP_implicit_value] = "%B",
    [DW_OP_implicit_pointer] = ": <%o> %s",
    [DW_OP_addrx] = " <%x>",
    [DW_OP_constx] = " <%x>",
    [DW_OP_entry_value] = ": (%e)",
    [DW_OP_const_type] = ": <%t> %b",
    [DW_OP_regval_type] = ": %r <%t>",
    [DW_OP_deref_type] = ": %1 <%t>",
    [DW_OP_xderef_type] = ": %1 <%t>",
    [DW_OP_convert] = " <%z>",
    [DW_OP_reinterpret] = " <%z>",
    [DW_OP_GNU_push_tls_address] = " or DW_OP_HP_unknown",
    [DW_OP_GNU_encoded_addr] = ": %p",
    [DW_OP_GNU_implicit_pointer] = ": <%o> %s",
    [DW_OP_GNU_entry_value] = ": (%e)",
    [DW_OP_GNU_const_type] = ": <%t> %b",
    [DW_OP_GNU_regval_type] = ": %r <%t>",
    [DW_OP_GNU_deref_type] = ": %1 <%t>",
    [DW_OP_GNU_convert] = " <%z>",
    [DW_OP_GNU_reinterpret] = " <%z>",
    [DW_OP_GNU_parameter_ref] = ": <%w>",
    [DW_OP_GNU_addr_index] = " <%x>",
    [DW_OP_GNU_const_index] = " <%x>",
    [DW_OP_GNU_variable_value] = ": <%o>",
};

struct printer {
  struct writer *out;
  const struct expression_context *context;
  unsigned depth;
  bool uses_frame_base;
};

static void write_sequence(struct printer *printer, struct cursor code);

static void write_register_in_parentheses(const struct printer *printer, uint64_t number) {
  char *to = format_text(writer_reserve(printer->out, REGISTER_ROOM), " (");
  to = format_register_name(to, &printer->context->file->registers, number);
  writer_commit(printer->out, format_text(to, ")"));
}

static void write_encoded_address(const struct printer *printer, struct cursor *code) {
  unsigned size = printer->context->encoding.address_size;
  uint8_t encoding = cursor_u8(code);
  WRITE_NUMBERS(printer->out, "fmt:%02x addr:%0*x", encoding, 2 * size,
                dwarf_read_pointer(code, encoding, size, 0));
}

static uint64_t read_hex_operand(const struct expression_context *context, struct cursor *code,
                                 char letter) {
  if (letter == 'o')
    return dwarf_read_value(code, DW_FORM_ref_addr, context->encoding).number;
  if (letter == 'h' || letter == 'w')
    return context->unit_offset + cursor_uint(code, letter == 'h' ? 2 : 4);
  uint64_t number = cursor_uleb(code);
  return letter == 'x' || (letter == 'z' && !number) ? number : context->unit_offset + number;
}

static void write_operand(struct printer *printer, struct cursor *code, char letter) {
  struct writer *out = printer->out;
  uint64_t number;
  switch (letter) {
  case '1':
  case '2':
  case '4':
  case '8':
    write_decimal(out, cursor_uint(code, digit_value(letter)));
    break;
  case 'u':
    write_decimal(out, cursor_uleb(code));
    break;
  case 's':
    write_signed(out, cursor_sleb(code));
    break;
  case 'a':
    write_hex(out, cursor_uint(code, printer->context->encoding.address_size));
    break;
  case 'p':
    write_encoded_address(printer, code);
    break;
  case 'r':
    number = cursor_uleb(code);
    write_decimal(out, number);
    write_register_in_parentheses(printer, number);
    break;
  case 'b':
  case 'B':
    write_block(out, cursor_span(code, letter == 'b' ? cursor_u8(code) : cursor_uleb(code)), ' ');
    break;
  case 'e':
    write_sequence(printer, cursor_split(code, cursor_uleb(code)));
    break;
  default:
    WRITE_NUMBERS(out, "%#x", read_hex_operand(printer->context, code, letter));
  }
}

static void write_operands(struct printer *printer, struct cursor *code, const char *pattern) {
  for (; pattern && *pattern; pattern++) {
    if (*pattern != '%') {
      write_char(printer->out, *pattern);
    } else if (*++pattern == '-') {
      unsigned size = digit_value(*++pattern);
      write_signed(printer->out, sign_extend(cursor_uint(code, size), 8 * size));
    } else {
      write_operand(printer, code, *pattern);
    }
  }
}

/* The operations that hold a small number or a register in their code. */
static void write_numbered_operation(struct printer *printer, struct cursor *code,
                                     uint8_t operation) {
  if (operation <= DW_OP_lit31) {
    WRITE_NUMBERS(printer->out, "DW_OP_lit%u", operation - DW_OP_lit0);
    return;
  }
  bool has_offset = operation >= DW_OP_breg0;
  unsigned number = operation - (has_offset ? DW_OP_breg0 : DW_OP_reg0);
  write_text(printer->out, has_offset ? "DW_OP_breg" : "DW_OP_reg");
  write_decimal(printer->out, number);
  write_register_in_parentheses(printer, number);
  if (has_offset)
    write_operands(printer, code, ": %s");
}

static void write_operation(struct printer *printer, struct cursor *code) {
  uint8_t operation = cursor_u8(code);
  if (operation >= DW_OP_lit0 && operation <= DW_OP_breg31) {
    write_numbered_operation(printer, code, operation);
    return;
  }
  const char *name = operation_name(operation);
  if (!name) {
    write_text(printer->out, operation >= FIRST_USER_OPERATION ? "(User defined" : "(Unknown");
    WRITE_NUMBERS(printer->out, " location op %#x)", operation);
    cursor_fail(code); /* There is no telling where its operands end. */
    return;
  }
  printer->uses_frame_base |= operation == DW_OP_fbreg;
  write_text(printer->out, name);
  write_operands(printer, code, operand_patterns[operation]);
}

static void write_sequence(struct printer *printer, struct cursor code) {
  if (printer->depth == NESTING_LIMIT) {
    write_text(printer->out, "...");
    return;
  }
  printer->depth++;
  while (!cursor_at_end(&code)) {
    write_operation(printer, &code);
    if (!cursor_at_end(&code))
      write_text(printer->out, "; ");
  }
  printer->depth--;
}

void write_expression(struct writer *out, const struct expression_context *context,
                      struct span bytes) {
  struct printer printer = {.out = out, .context = context};
  write_char(out, '(');
  write_sequence(&printer, dwarf_cursor_at(context->file->dwarf, bytes, 0));
  write_char(out, ')');
  if (printer.uses_frame_base && !context->has_frame_base)
    write_text(out, " [without DW_AT_frame_base]");
}
