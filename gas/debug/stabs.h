/* STABS: the directives that fill .stab and .stabstr, and the entries that --gstabs adds. */
#ifndef BINLITE_GAS_DEBUG_STABS_H
#define BINLITE_GAS_DEBUG_STABS_H

#include "gas/assembler.h"

extern const struct directive stabs_directives[];

/* With --gstabs, before each instruction. */
void stabs_mark_instruction(struct assembler *as);

/* Once all is read, completes each table's first entry, which counts the others. */
void finish_stabs(struct assembler *as);

#endif
