/* Decoding and printing AArch64 instructions. */
#ifndef BINLITE_OPCODES_AARCH64_DISASSEMBLY_H
#define BINLITE_OPCODES_AARCH64_DISASSEMBLY_H

#include "opcodes/aarch64/form.h"
#include "opcodes/disassembler.h"

extern const struct instruction_set aarch64_instruction_set;

/* The instruction's form is null if WORD is no instruction. */
void aarch64_decode(uint32_t word, struct aarch64_dialect dialect,
                    struct aarch64_instruction *instruction);

/* Reads WORD, which has the fixed bits of FORM. Fails if an operand rejects its field. */
bool aarch64_decode_as(const struct aarch64_form *form, uint32_t word,
                       struct aarch64_instruction *instruction);

/* Writes the text at TO and returns its end. A label, which always comes last, is left out. */
char *aarch64_print(const struct aarch64_instruction *instruction, char *to);

/* The comment that follows the label of a conditional branch, or null. */
const char *aarch64_branch_comment(uint32_t word);

#endif
