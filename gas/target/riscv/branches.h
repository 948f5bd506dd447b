/* Branches and jumps, which take the shortest form that reaches. A conditional one that reaches in
   no form becomes the opposite branch over a jump. */
#ifndef BINLITE_GAS_TARGET_RISCV_BRANCHES_H
#define BINLITE_GAS_TARGET_RISCV_BRANCHES_H

#include "gas/assembler.h"
#include "opcodes/riscv/form.h"

/* WORD has a field for ROLE, which is still zero. */
void riscv_emit_branch(struct assembler *as, uint32_t word, enum riscv_role role,
                       struct value goal);

/* The hooks of struct assembler_target. */
unsigned riscv_start_branch(struct assembler *as, struct fragment *fragment, bool is_near);
unsigned riscv_relax_branch(struct assembler *as, struct fragment *fragment, int64_t distance);
void riscv_write_branch(struct assembler *as, struct fragment *fragment, uint8_t *at);

#endif
