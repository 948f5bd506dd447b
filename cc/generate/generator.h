/* Compiles a unit to assembly text for x86-64, in AT&T syntax. */
#ifndef BINLITE_CC_GENERATE_GENERATOR_H
#define BINLITE_CC_GENERATE_GENERATOR_H

#include "cc/tree/program.h"
#include "support/writer.h"

struct generator *start_generating(struct program *program, struct writer *out);
void generate_function(struct generator *generator, struct function *function);

/* Writes the variables, and the inline functions that turned out to be needed. */
void finish_generating(struct generator *generator);

#endif
