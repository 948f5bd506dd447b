/* The STABS directives, which fill .stab and .stabstr. */
#ifndef BINLITE_GAS_DEBUG_STABS_H
#define BINLITE_GAS_DEBUG_STABS_H

#include "gas/assembler.h"

extern const struct directive stabs_directives[];

/* Once all is read, completes the first entry, which counts the others. */
void finish_stabs(struct assembler *as);

#endif
