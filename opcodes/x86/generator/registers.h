/* The names of the registers, in both directions. */
#ifndef BINLITE_OPCODES_X86_GENERATOR_REGISTERS_H
#define BINLITE_OPCODES_X86_GENERATOR_REGISTERS_H

#include "opcodes/x86/instruction.h"
#include "support/string.h"

/* Call this first. */
void registers_define(void);

/* Fails if there is none. */
struct x86_register register_named(struct string name);

void registers_print(void);

#endif
