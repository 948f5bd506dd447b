/* x86's side of opcodes/disassembler.h. */
#ifndef BINLITE_OPCODES_X86_DISASSEMBLY_H
#define BINLITE_OPCODES_X86_DISASSEMBLY_H

#include "opcodes/disassembler.h"

extern const struct instruction_set x86_instruction_set;

void x86_decode(const struct disassembler *disassembler, struct span code, uint64_t address,
                struct decoded_instruction *decoded);
char *x86_print(const struct disassembler *disassembler, const struct decoded_instruction *decoded,
                char *to);
void x86_find_styles(const struct disassembler *disassembler, struct string text, uint8_t *styles);

#endif
