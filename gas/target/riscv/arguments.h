/* The operands of a RISC-V instruction, as they are written. */
#ifndef BINLITE_GAS_TARGET_RISCV_ARGUMENTS_H
#define BINLITE_GAS_TARGET_RISCV_ARGUMENTS_H

#include "gas/assembler.h"
#include "opcodes/riscv/encoder.h"

enum { RISCV_MAX_ARGUMENTS = 8 }; /* Of .insn. */

/* An operator such as %lo, and its relocation for each role that it may stand in. */
struct riscv_operator {
  const char *name;
  uint8_t types[RISCV_ROLE_TLS_MARKER + 1];
};

/* `8(sp)` is two arguments. At most one is not a plain number or a register: the reference. */
struct riscv_arguments {
  struct riscv_argument items[RISCV_MAX_ARGUMENTS];
  const char *texts[RISCV_MAX_ARGUMENTS];
  unsigned count;
  bool has_reference;
  const struct riscv_operator *prefix; /* Of the reference, or null. */
  struct expression reference;
};

/* Reads the rest of the statement. */
bool riscv_parse_arguments(struct assembler *as, struct riscv_arguments *arguments);

/* The same for fli, which takes a register and one of riscv_float_constants. */
bool riscv_parse_float_arguments(struct assembler *as, struct riscv_arguments *arguments);

/* A symbol may have the name of a register. This reads the word at POSITION as a symbol. */
bool riscv_reread_as_symbol(struct assembler *as, struct riscv_arguments *arguments,
                            unsigned position);

/* The value of the argument at POSITION, whether or not it is the reference. */
struct value riscv_value_at(struct assembler *as, const struct riscv_arguments *arguments,
                            unsigned position);

#endif
