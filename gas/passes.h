/* One run of the assembler, from text to an image of the object file. */
#ifndef BINLITE_GAS_PASSES_H
#define BINLITE_GAS_PASSES_H

#include "gas/assembler.h"

typedef void input_reader(struct assembler *as);

/* AS starts zeroed. READ_INPUTS calls read_file or read_text for each source. Mistakes are reported
   and the run goes on; it returns false only if it had to stop at a limit. */
bool assemble(struct assembler *as, const struct target *machine, input_reader *read_inputs);

/* A null PATH is standard input. */
void read_file(struct assembler *as, const char *path);

/* TEXT is copied. NAME is for messages. */
void read_text(struct assembler *as, const char *name, struct string text);

/* Only for a caller that assembles many times. */
void assembler_release(struct assembler *as);

#endif
