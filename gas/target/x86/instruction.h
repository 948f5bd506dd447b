/* The steps from a statement to its bytes, which instructions and .insn share. */
#ifndef BINLITE_GAS_TARGET_X86_INSTRUCTION_H
#define BINLITE_GAS_TARGET_X86_INSTRUCTION_H

#include "gas/target/x86/operands.h"

void x86_assemble(struct assembler *as, struct string word);
void x86_directive_insn(struct assembler *as, int unused);

/* A plain word, or a pseudo-prefix with its braces. */
struct string x86_take_leading_word(struct assembler *as);

bool x86_add_prefix(struct assembler *as, struct x86_instruction *instruction, uint8_t prefix);

/* Adds the bytes, and a fixup for each field. */
void x86_emit_encoding(struct assembler *as, const struct x86_statement *statement,
                       const struct x86_encoding *encoding);

#endif
