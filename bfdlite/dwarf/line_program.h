/* Line programs: the header with its folders and files, and the machine that makes the rows. */
#ifndef BINLITE_BFDLITE_DWARF_LINE_PROGRAM_H
#define BINLITE_BFDLITE_DWARF_LINE_PROGRAM_H

#include "bfdlite/dwarf/unit.h"
#include "support/bits.h"

/* A table of folders or of files, as it is stored. */
struct dwarf_line_table {
  struct cursor columns; /* Pairs of a DW_LNCT code and a form. Before DWARF 5 they are implied. */
  uint8_t column_count;
  uint64_t count;
  struct cursor rows;
};

struct dwarf_line_program {
  uint64_t length, header_length;
  struct dwarf_encoding encoding;
  uint8_t segment_size, instruction_size, operations_per_instruction, starts_as_statement;
  int8_t line_base;
  uint8_t line_range, opcode_base;
  uint32_t line_range_inverse;   /* Times 65,536 and rounded up, since to divide is slow. */
  const uint8_t *operand_counts; /* Of the standard opcodes, from opcode 1. */
  struct dwarf_line_table folders, files;
  struct cursor code;
};

/* Reads the program at the cursor SECTION, and steps over it. */
bool dwarf_read_line_program(struct dwarf_line_program *program, struct cursor *section,
                             struct error *error);

struct dwarf_line_file {
  struct dwarf_value path;
  uint64_t folder, time, size;
};

/* Takes the next row from a table of folders or files. */
struct dwarf_line_file dwarf_next_line_file(const struct dwarf_line_program *program,
                                            struct dwarf_line_table *table);

/* The operands of DW_LNE_define_file, which before DWARF 5 adds a file to the table. */
struct dwarf_line_file dwarf_read_defined_file(const struct dwarf_line_program *program,
                                               struct cursor operands);

struct dwarf_line_files VECTOR(struct dwarf_line_file);

/* The files of the header, and then those that the code defines. The caller releases the list. */
struct dwarf_line_files dwarf_line_files(const struct dwarf_line_program *program);

struct dwarf_line_state {
  uint64_t address;
  uint32_t file, line, discriminator;
};

static inline struct dwarf_line_state dwarf_initial_line_state(void) {
  return (struct dwarf_line_state){.file = 1, .line = 1};
}

/* What one instruction did. */
struct dwarf_line_step {
  uint8_t opcode, extended_opcode;
  bool makes_row, ends_sequence;
  uint64_t operand;       /* For an instruction that moves the address, how far. */
  struct cursor operands; /* Of an instruction that is extended or not known. */
};

/* How many instructions of the machine a special OPCODE moves on. */
static ALWAYS_INLINE unsigned dwarf_special_advance(const struct dwarf_line_program *program,
                                                    unsigned opcode) {
  return (opcode - program->opcode_base) * program->line_range_inverse >> 16;
}

/* The whole machine is inlined, so that a loop over it can keep its state in registers. */
static ALWAYS_INLINE void dwarf_run_extended_instruction(struct cursor *code,
                                                         struct dwarf_line_state *state,
                                                         struct dwarf_line_step *step) {
  struct cursor operands = cursor_split(code, cursor_uleb(code));
  step->extended_opcode = cursor_u8(&operands);
  step->operands = operands;
  if (step->extended_opcode == DW_LNE_end_sequence)
    step->makes_row = step->ends_sequence = true;
  else if (step->extended_opcode == DW_LNE_set_address)
    state->address = cursor_uint(&operands, min_u64(cursor_remaining(&operands), sizeof(uint64_t)));
  else if (step->extended_opcode == DW_LNE_set_discriminator)
    state->discriminator = (uint32_t)cursor_uleb(&operands);
}

static ALWAYS_INLINE void dwarf_run_rare_line_instruction(const struct dwarf_line_program *program,
                                                          struct cursor *code,
                                                          struct dwarf_line_state *state,
                                                          struct dwarf_line_step *step) {
  switch (step->opcode) {
  case DW_LNS_extended_op:
    dwarf_run_extended_instruction(code, state, step);
    break;
  case DW_LNS_advance_pc:
    step->operand = cursor_uleb(code) * program->instruction_size;
    state->address += step->operand;
    break;
  case DW_LNS_const_add_pc:
    step->operand = (uint64_t)dwarf_special_advance(program, UINT8_MAX) * program->instruction_size;
    state->address += step->operand;
    break;
  case DW_LNS_fixed_advance_pc:
    step->operand = cursor_u16(code);
    state->address += step->operand;
    break;
  case DW_LNS_advance_line:
    step->operand = (uint64_t)cursor_sleb(code);
    state->line += (uint32_t)step->operand;
    break;
  case DW_LNS_set_file:
    step->operand = cursor_uleb(code);
    state->file = (uint32_t)step->operand;
    break;
  case DW_LNS_set_isa:
    step->operand = cursor_uleb(code);
    break;
  case DW_LNS_set_basic_block:
  case DW_LNS_set_prologue_end:
  case DW_LNS_set_epilogue_begin:
    break;
  default:
    step->operands = *code;
    for (unsigned i = 0; i < program->operand_counts[step->opcode - 1]; i++)
      cursor_uleb(code);
  }
}

/* Runs one instruction. After a row the caller clears the discriminator, and after the end of a
   sequence the whole state. */
static ALWAYS_INLINE void dwarf_run_line_instruction(const struct dwarf_line_program *program,
                                                     struct cursor *code,
                                                     struct dwarf_line_state *state,
                                                     struct dwarf_line_step *step) {
  step->opcode = cursor_u8(code);
  step->makes_row = step->ends_sequence = false;
  if (step->opcode >= program->opcode_base) {
    unsigned special = step->opcode - program->opcode_base;
    unsigned advance = dwarf_special_advance(program, step->opcode);
    step->operand = (uint64_t)advance * program->instruction_size;
    state->address += step->operand;
    state->line += (uint32_t)program->line_base + special - advance * program->line_range;
    step->makes_row = true;
  } else if (step->opcode == DW_LNS_set_column) {
    step->operand = cursor_uleb(code);
  } else if (step->opcode == DW_LNS_copy) {
    step->makes_row = true;
  } else if (step->opcode != DW_LNS_negate_stmt) {
    dwarf_run_rare_line_instruction(program, code, state, step);
  }
}

#endif
