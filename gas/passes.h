/* One run of the assembler, from text to an image of the object file. */
#ifndef BINLITE_GAS_PASSES_H
#define BINLITE_GAS_PASSES_H

#include "gas/assembler.h"

/* Assembles the inputs that the options name. AS starts zeroed. Mistakes are reported and the run
   goes on; it returns false only if it had to stop at a limit. */
bool assemble(struct assembler *as, const struct target *machine);

#endif
