/* The table of a call frame record: a row for each address, and a column for each saved register.
 */
#include "bfdlite/dwarf/frame_table.h"
#include "binutils/dwarf_dump/frames.h"

enum { FRAME_WIDTH = 8, RULE_WIDTH = 5 };

/* Commits the text from START to END, padded to WIDTH and followed by a space. */
static void commit_cell(struct writer *out, const char *start, char *end, ptrdiff_t width) {
  memset(end, ' ', FRAME_WIDTH + 1);
  writer_commit(out, end + (end - start < width ? width - (end - start) : 0) + 1);
}

static void write_table_heading(const struct frame_printer *printer,
                                const struct dwarf_frame_table *table) {
  write_left(printer->out, "   LOC", printer->section->address_size * (size_t)2);
  write_text(printer->out, " CFA      ");
  for (size_t i = 0; i < table->column_count; i++) {
    char *start = writer_reserve(printer->out, REGISTER_ROOM);
    char *end = table->registers[i] == printer->record.cie.return_column
                    ? format_text(start, "ra")
                    : format_register_name(start, &printer->file->registers, table->registers[i]);
    commit_cell(printer->out, start, end, RULE_WIDTH);
  }
  write_char(printer->out, '\n');
}

static char *format_rule(char *to, const struct register_names *names,
                         struct dwarf_frame_rule rule) {
  switch (rule.kind) {
  case DWARF_RULE_SAME_VALUE:
    return format_text(to, "s");
  case DWARF_RULE_AT_OFFSET:
    return format_frame_offset(format_text(to, "c"), rule.operand);
  case DWARF_RULE_IS_OFFSET:
    return format_frame_offset(format_text(to, "v"), rule.operand);
  case DWARF_RULE_IN_REGISTER:
    return format_register(to, names, (uint64_t)rule.operand);
  case DWARF_RULE_AT_EXPRESSION:
    return format_text(to, "exp");
  case DWARF_RULE_IS_EXPRESSION:
    return format_text(to, "vexp");
  default:
    return format_text(to, "u");
  }
}

static void write_row(const struct frame_printer *printer, const struct dwarf_frame_table *table) {
  struct writer *out = printer->out;
  const struct register_names *names = &printer->file->registers;
  const struct dwarf_frame_row *row = &table->row;
  write_address(out, table->address, printer->section->address_size);
  char *start = writer_reserve(out, REGISTER_ROOM);
  char *end = row->cfa_expression.kind
                  ? format_text(start, "exp")
                  : format_frame_offset(format_register_name(start, names, row->cfa_register),
                                        row->cfa_offset);
  commit_cell(out, start, end, FRAME_WIDTH);
  for (size_t i = 0; i < table->column_count; i++) {
    start = writer_reserve(out, REGISTER_ROOM);
    commit_cell(out, start, format_rule(start, names, row->rules[i]), RULE_WIDTH);
  }
  write_char(out, '\n');
}

bool write_frame_table(const struct frame_printer *printer) {
  struct dwarf_frame_table table;
  dwarf_start_frame_table(&table, printer->section, &printer->record);
  for (bool is_first = true; dwarf_next_frame_row(&table); is_first = false) {
    if (is_first)
      write_table_heading(printer, &table);
    write_row(printer, &table);
  }
  return dwarf_finish_frame_table(&table);
}
