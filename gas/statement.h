/* The loop over statements: labels, assignments, directives, macro calls and instructions. */
#ifndef BINLITE_GAS_STATEMENT_H
#define BINLITE_GAS_STATEMENT_H

#include "gas/assembler.h"

/* Reads the source that has just been opened, with all that it includes and expands. */
void read_statements(struct assembler *as);

/* Has the target assemble TEXT as if it were the current statement. It is padded as a source is. */
void assemble_instruction(struct assembler *as, const char *text);

#endif
