/* Adding encoded RISC-V instructions to a section. */
#ifndef BINLITE_GAS_TARGET_RISCV_INSTRUCTION_H
#define BINLITE_GAS_TARGET_RISCV_INSTRUCTION_H

#include "gas/target/riscv/arguments.h"
#include "gas/target/riscv/riscv.h"

static inline void riscv_begin_code(struct assembler *as) {
  struct riscv_state *state = riscv_state(as);
  const struct section *section = current_section(as);
  state->has_instructions = true;
  if (UNLIKELY(section->mapping != MAPPING_CODE ||
               section->target_state != state->mode.architecture->number))
    riscv_map_code(as);
}

static inline void riscv_emit_word(struct assembler *as, uint32_t word) {
  riscv_emit_code(as, word, (word & 3) == 3 ? RISCV_LONG_SIZE : RISCV_SHORT_SIZE);
  /* GNU as leaves the linker any distance across a lui or an auipc, even one of a constant. */
  enum { UPPER_MASK = 0x5f, UPPER = 0x17 };
  if (UNLIKELY((word & UPPER_MASK) == UPPER))
    continue_run(as, emit_tail(as, TAIL_NONE, (struct value){0}), 0);
}

/* WORD, whose field for ROLE waits for the argument at POSITION. */
void riscv_emit_reference(struct assembler *as, uint32_t word, enum riscv_role role,
                          const struct riscv_arguments *arguments, unsigned position);

/* pseudo.c: the instructions that ENCODING stands for. */
void riscv_expand(struct assembler *as, const struct riscv_encoding *encoding,
                  const struct riscv_arguments *arguments);

#endif
