/* A line program as it is stored: its header, its tables and each instruction. */
#include "binutils/dwarf_dump/attributes.h"
#include "binutils/dwarf_dump/lines.h"

enum { LINE_ROOM = 256 };

static void write_header(struct writer *out, uint64_t offset,
                         const struct dwarf_line_program *program) {
  WRITE_NUMBERS(out,
                "  Offset:                      %#x\n"
                "  Length:                      %u\n"
                "  DWARF Version:               %u\n",
                offset, program->length, program->encoding.version);
  if (program->encoding.version >= 5)
    WRITE_NUMBERS(out, "  Address size (bytes):        %u\n  Segment selector (bytes):    %u\n",
                  program->encoding.address_size, program->segment_size);
  WRITE_NUMBERS(out, "  Prologue Length:             %u\n  Minimum Instruction Length:  %u\n",
                program->header_length, program->instruction_size);
  if (program->encoding.version >= 4)
    WRITE_NUMBERS(out, "  Maximum Ops per Instruction: %u\n", program->operations_per_instruction);
  WRITE_NUMBERS(out,
                "  Initial value of 'is_stmt':  %u\n"
                "  Line Base:                   %d\n"
                "  Line Range:                  %u\n"
                "  Opcode Base:                 %u\n"
                "\n Opcodes:\n",
                program->starts_as_statement, program->line_base, program->line_range,
                program->opcode_base);
  for (unsigned opcode = 1; opcode < program->opcode_base; opcode++) {
    unsigned count = program->operand_counts[opcode - 1];
    WRITE_NUMBERS(out, count == 1 ? "  Opcode %u has %u arg\n" : "  Opcode %u has %u args\n",
                  opcode, count);
  }
}

static void write_column_titles(struct writer *out, const struct dwarf_line_table *table) {
  static const char *const titles[] = {
      [DW_LNCT_directory_index] = "\tDir",
      [DW_LNCT_timestamp] = "\tTime",
      [DW_LNCT_size] = "\tSize",
      [DW_LNCT_MD5] = "\tMD5\t\t\t",
  };
  struct cursor columns = table->columns;
  write_text(out, "  Entry");
  for (unsigned i = 0; i < table->column_count; i++, cursor_uleb(&columns)) {
    uint64_t content = cursor_uleb(&columns);
    if (content < COUNT_OF(titles) && titles[content])
      write_text(out, titles[content]);
    else if (content != DW_LNCT_path)
      WRITE_NUMBERS(out, "\t(Unknown format content type %u)", content);
  }
  write_text(out, "\tName\n");
}

static void write_cell(const struct line_printer *printer, struct dwarf_value value) {
  struct unit_printer values = {printer->out, printer->section, .unit = &printer->strings};
  if (printer->program.encoding.version >= 5)
    write_value_with_form(&values, &value, '\t');
  else
    write_value(&values, &value, '\t');
}

/* The path comes last, wherever it is stored. */
static void write_table_row(const struct line_printer *printer, struct dwarf_line_table *table) {
  struct cursor columns = table->columns;
  struct dwarf_value path = {0};
  for (unsigned i = 0; i < table->column_count; i++) {
    uint64_t content = cursor_uleb(&columns);
    struct dwarf_value value =
        dwarf_read_value(&table->rows, cursor_uleb(&columns), printer->program.encoding);
    if (content == DW_LNCT_path)
      path = value;
    else
      write_cell(printer, value);
  }
  if (path.form)
    write_cell(printer, path);
  write_char(printer->out, '\n');
}

static void write_table(const struct line_printer *printer, const char *title,
                        struct dwarf_line_table table) {
  struct writer *out = printer->out;
  bool is_described = printer->program.encoding.version >= 5;
  write_format(out, "\n The %s Table ", title);
  if (!table.count) {
    write_text(out, "is empty.\n");
    return;
  }
  WRITE_NUMBERS(out, is_described ? "(offset %#x, lines %u, columns %u):\n" : "(offset %#x):\n",
                section_offset(printer->section, &table.rows), table.count, table.column_count);
  if (is_described || table.column_count > 1)
    write_column_titles(out, &table);
  for (uint64_t i = 0; i < table.count; i++) {
    WRITE_NUMBERS(out, "  %u", is_described ? i : i + 1);
    write_table_row(printer, &table);
  }
}

static void write_view(const struct line_printer *printer) {
  if (printer->view)
    WRITE_NUMBERS(printer->out, " (view %u)\n", printer->view);
  else
    write_char(printer->out, '\n');
}

static void write_defined_file(struct line_printer *printer, struct cursor operands) {
  struct dwarf_line_file file = dwarf_read_defined_file(&printer->program, operands);
  const char *path = dwarf_string(&printer->strings, file.path);
  WRITE_NUMBERS(printer->out,
                "define new File Table entry\n"
                "  Entry\tDir\tTime\tSize\tName\n"
                "   %u\t%u\t%u\t%u\t",
                printer->program.files.count + ++printer->defined_file_count, file.folder,
                file.time, file.size);
  write_file_text(printer->out, path ? path : "<unknown>");
  write_text(printer->out, "\n\n");
}

static void write_extended(struct line_printer *printer, struct dwarf_line_step *step) {
  struct writer *out = printer->out;
  WRITE_NUMBERS(out, "Extended opcode %u: ", step->extended_opcode);
  switch (step->extended_opcode) {
  case DW_LNE_end_sequence:
    write_text(out, "End of Sequence\n\n");
    break;
  case DW_LNE_set_address:
    WRITE_NUMBERS(out, "set Address to %#x\n", printer->state.address);
    break;
  case DW_LNE_define_file:
    write_defined_file(printer, step->operands);
    break;
  case DW_LNE_set_discriminator:
    WRITE_NUMBERS(out, "set Discriminator to %u\n", printer->state.discriminator);
    break;
  default:
    write_text(out, step->extended_opcode >= DW_LNE_lo_user ? "user defined" : "UNKNOWN");
    WRITE_NUMBERS(out, ": length %u [", cursor_remaining(&step->operands));
    while (!cursor_at_end(&step->operands))
      WRITE_NUMBERS(out, " %02x", cursor_u8(&step->operands));
    write_text(out, "]\n");
  }
}

static void write_unknown(const struct line_printer *printer, struct dwarf_line_step *step) {
  WRITE_NUMBERS(printer->out, "Unknown opcode %u with operands: ", step->opcode);
  for (unsigned left = printer->program.operand_counts[step->opcode - 1]; left; left--)
    WRITE_NUMBERS(printer->out, left == 1 ? "%#x" : "%#x, ", cursor_uleb(&step->operands));
  write_char(printer->out, '\n');
}

static void write_standard(struct line_printer *printer, struct dwarf_line_step *step) {
  /* Each is given the operand and what it has changed. */
  static const char *const patterns[] = {
      [DW_LNS_advance_pc] = "Advance PC by %u to %#x\n",
      [DW_LNS_advance_line] = "Advance Line by %d to %d\n",
      [DW_LNS_set_file] = "Set File Name to entry %u in the File Name Table\n",
      [DW_LNS_set_basic_block] = "Set basic block\n",
      [DW_LNS_const_add_pc] = "Advance PC by constant %u to %#x\n",
      [DW_LNS_fixed_advance_pc] = "Advance PC by fixed size amount %u to %#x\n",
      [DW_LNS_set_prologue_end] = "Set prologue_end to true\n",
      [DW_LNS_set_epilogue_begin] = "Set epilogue_begin to true\n",
      [DW_LNS_set_isa] = "Set ISA to %u\n",
  };
  if (step->opcode == DW_LNS_set_column) {
    char *to = format_text(writer_reserve(printer->out, LINE_ROOM), "Set column to ");
    writer_commit(printer->out, format_text(format_small_decimal(to, step->operand), "\n"));
  } else if (step->opcode == DW_LNS_extended_op) {
    write_extended(printer, step);
  } else if (step->opcode == DW_LNS_copy) {
    write_text(printer->out, "Copy");
    write_view(printer);
  } else if (step->opcode == DW_LNS_negate_stmt) {
    write_text(printer->out, printer->is_statement ? "Set is_stmt to 1\n" : "Set is_stmt to 0\n");
  } else if (step->opcode < COUNT_OF(patterns)) {
    uint64_t line = (uint64_t)(int32_t)printer->state.line;
    WRITE_NUMBERS(printer->out, patterns[step->opcode], step->operand,
                  step->opcode == DW_LNS_advance_line ? line : printer->state.address);
  } else {
    write_unknown(printer, step);
  }
}

static void write_special(const struct line_printer *printer, const struct dwarf_line_step *step) {
  const struct dwarf_line_program *program = &printer->program;
  int special = step->opcode - program->opcode_base;
  char *to = format_text(writer_reserve(printer->out, LINE_ROOM), "Special opcode ");
  to = format_text(format_signed(to, special), ": advance Address by ");
  to = format_text(format_decimal(to, step->operand), " to ");
  to = format_text(format_c_hex(to, printer->state.address), " and Line by ");
  to = format_text(format_signed(to, program->line_base + special % program->line_range), " to ");
  writer_commit(printer->out, format_signed(to, (int32_t)printer->state.line));
  write_view(printer);
}

void write_raw_lines(struct line_printer *printer) {
  struct writer *out = printer->out;
  write_header(out, printer->offset, &printer->program);
  write_table(printer, "Directory", printer->program.folders);
  write_table(printer, "File Name", printer->program.files);
  if (cursor_at_end(&printer->code)) {
    write_text(out, "\n No Line Number Statements.\n");
    return;
  }
  write_text(out, "\n Line Number Statements:\n");
  struct dwarf_line_step step = {0};
  while (!cursor_at_end(&printer->code)) {
    char *to = format_text(writer_reserve(out, LINE_ROOM), "  [0x");
    to = format_hex_zeros(to, section_offset(printer->section, &printer->code), 8);
    writer_commit(out, format_text(to, "]  "));
    run_line_step(printer, &step);
    if (step.opcode >= printer->program.opcode_base)
      write_special(printer, &step);
    else
      write_standard(printer, &step);
    finish_line_step(printer, &step);
  }
  write_char(out, '\n');
}
