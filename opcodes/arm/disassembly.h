/* A32 and T32 behind the interface that all instruction sets share. */
#ifndef BINLITE_OPCODES_ARM_DISASSEMBLY_H
#define BINLITE_OPCODES_ARM_DISASSEMBLY_H

#include "opcodes/disassembler.h"

/* That of A32. A disassembler that enters Thumb code changes to another. */
extern const struct instruction_set arm_instruction_set;

#endif
