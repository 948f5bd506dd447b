/* Decoding and printing RISC-V. */
#ifndef BINLITE_OPCODES_RISCV_DISASSEMBLY_H
#define BINLITE_OPCODES_RISCV_DISASSEMBLY_H

#include "opcodes/disassembler.h"
#include "opcodes/riscv/form.h"

extern const struct instruction_set riscv_instruction_set;

/* WORD has 16 or 32 bits. The form is null if no instruction of the dialect has them. */
void riscv_decode(uint32_t word, const struct riscv_dialect *dialect,
                  struct riscv_instruction *instruction);

/* Fails if the operands of FORM cannot have the values in WORD. */
bool riscv_decode_as(const struct riscv_form *form, uint32_t word,
                     const struct riscv_processor *processor,
                     struct riscv_instruction *instruction);

/* Writes the text, up to a branch's target, and returns its end. There must be a form. */
char *riscv_print(const struct riscv_instruction *instruction, const struct riscv_dialect *dialect,
                  char *to);

#endif
