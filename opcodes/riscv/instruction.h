/* A RISC-V instruction as a plain record, and how it is to be shown. */
#ifndef BINLITE_OPCODES_RISCV_INSTRUCTION_H
#define BINLITE_OPCODES_RISCV_INSTRUCTION_H

#include "opcodes/feature_set.h"

enum { RISCV_MAX_OPERANDS = 6, RISCV_MAX_REQUIREMENTS = 256 };

enum riscv_register { RISCV_ZERO, RISCV_RA, RISCV_SP, RISCV_GP, RISCV_TP, RISCV_REGISTERS = 32 };

/* A set of features, with what the encoder and the decoder ask of it worked out beforehand. */
struct riscv_processor {
  struct feature_set features;
  bool is_32;
  bool is_embedded; /* RV32E or RV64E, with 16 integer registers. */
  bool floats_in_x; /* With Zfinx, floating point is done in the integer registers. */
  bool meets[RISCV_MAX_REQUIREMENTS]; /* By the index of a requirement. */
};

struct riscv_dialect {
  struct riscv_processor processor;
  uint64_t global_pointer;
  uint8_t priv_spec; /* The privileged specification that names the CSRs: 12 for 1.12. */
  bool has_global_pointer, avoids_aliases, is_numeric;
  bool ignores_mapping; /* An option has chosen the processor. */
};

struct riscv_instruction {
  const struct riscv_form *form; /* Null for bytes that are no instruction. */
  const struct riscv_processor *processor;
  const uint8_t *bytes;
  uint32_t word;
  int32_t values[RISCV_MAX_OPERANDS];
};

/* The size of the instruction whose first 16 bits are START. */
static inline unsigned riscv_instruction_size(uint32_t start) {
  if ((start & 0x1f) != 0x1f)
    return (start & 3) == 3 ? 4 : 2;
  if ((start & 0x7f) != 0x7f)
    return start & 0x20 ? 8 : 6;
  return (start >> 12 & 7) == 7 ? 2 : 10 + 2 * (start >> 12 & 7);
}

#endif
