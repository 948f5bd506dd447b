/* The two ways to show a line program. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_LINES_H
#define BINLITE_BINUTILS_DWARF_DUMP_LINES_H

#include "bfdlite/dwarf/line_program.h"
#include "binutils/dwarf_dump/dump.h"

struct line_printer {
  struct writer *out;
  const struct dump_section *section;
  uint64_t offset;
  struct dwarf_line_program program;
  struct dwarf_unit strings; /* A stand-in for the program's unit, to look its strings up. */

  struct cursor code;
  struct dwarf_line_state state;
  uint32_t view; /* How many rows before the next one have its address. */
  bool is_statement;
  uint64_t defined_file_count; /* Of the files that the code has added to the table so far. */
};

/* Runs one instruction. After a row has been written, call finish_line_step. */
static ALWAYS_INLINE void run_line_step(struct line_printer *printer,
                                        struct dwarf_line_step *step) {
  uint64_t address = printer->state.address;
  dwarf_run_line_instruction(&printer->program, &printer->code, &printer->state, step);
  bool is_standard = step->opcode < printer->program.opcode_base;
  if (is_standard && step->opcode == DW_LNS_negate_stmt)
    printer->is_statement = !printer->is_statement;
  if (step->opcode == DW_LNS_extended_op
          ? step->extended_opcode == DW_LNE_set_address
          : printer->state.address != address &&
                !(is_standard && step->opcode == DW_LNS_fixed_advance_pc))
    printer->view = 0;
}

static inline void start_line_sequence(struct line_printer *printer) {
  printer->state = dwarf_initial_line_state();
  printer->view = 0;
  printer->is_statement = printer->program.starts_as_statement;
}

static inline void finish_line_step(struct line_printer *printer,
                                    const struct dwarf_line_step *step) {
  printer->view += step->makes_row;
  if (step->ends_sequence)
    start_line_sequence(printer);
}

void write_raw_lines(struct line_printer *printer);
void write_decoded_lines(struct line_printer *printer);

#endif
