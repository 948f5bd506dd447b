/* A RISC-V instruction as a plain record, and how it is to be shown. */
#ifndef BINLITE_OPCODES_RISCV_INSTRUCTION_H
#define BINLITE_OPCODES_RISCV_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

enum { RISCV_MAX_OPERANDS = 5, RISCV_LONGEST_INSTRUCTION = 22 };

enum riscv_register { RISCV_ZERO, RISCV_RA, RISCV_SP, RISCV_GP, RISCV_TP, RISCV_REGISTERS = 32 };

struct riscv_dialect {
  uint64_t features;
  uint64_t global_pointer;
  const char *last_mapping; /* The name of a symbol whose features have been added. */
  uint8_t privileges;       /* The version whose names the control registers have. */
  bool has_global_pointer, avoids_aliases, is_numeric;
};

struct riscv_instruction {
  const struct riscv_form *form; /* Null for bytes that are no instruction. */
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
