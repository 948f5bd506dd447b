/* The dumps of .debug_line: each program in turn, raw or decoded. */
#include "binutils/dwarf_dump/lines.h"

#include "binutils/dwarf_dump/units.h"

#include <inttypes.h>

struct line_dump {
  const struct dwarf_tables *tables;
  void (*write)(struct line_printer *printer);
};

static void write_program(struct writer *out, struct dump_table *table) {
  const struct line_dump *dump = table->context;
  struct line_printer printer = {out, table->section, .offset = table->offset};
  struct cursor cursor = section_cursor(table->section, table->offset);
  struct error error;
  if (!dwarf_read_line_program(&printer.program, &cursor, &error)) {
    report_damage(table->section, "at offset %#" PRIx64 ": %s", table->offset, error.message);
    return;
  }
  printer.code = printer.program.code;
  printer.strings = (struct dwarf_unit){
      .encoding = printer.program.encoding, .entries = printer.code, .tables = dump->tables};
  start_line_sequence(&printer);
  dump->write(&printer);
  table->contents = printer.code;
}

void dump_lines(struct writer *out, const struct dump_section *section) {
  const struct dwarf_tables *tables = tables_of(section->file, section->is_split);
  if (dump_options.kinds & DUMP_RAW_LINES) {
    write_raw_heading(out, section);
    write_tables(out, section, write_program, &(struct line_dump){tables, write_raw_lines});
  }
  if (dump_options.kinds & DUMP_DECODED_LINES) {
    write_heading(out, section);
    write_tables(out, section, write_program, &(struct line_dump){tables, write_decoded_lines});
  }
}
