/* Literal pools: the constants of `ldr r0, =VALUE`, which wait in each subsection for .ltorg or for
   the end of the source. */
#ifndef BINLITE_GAS_LITERAL_POOL_H
#define BINLITE_GAS_LITERAL_POOL_H

#include "gas/assembler.h"

/* The label that SIZE bytes with the value of EXPRESSION will have. SIZE is 4, 8 or 16. */
struct symbol *pool_literal(struct assembler *as, const struct expression *expression,
                            unsigned size);

/* Whether the current subsection has literals that wait. */
bool has_pooled_literals(const struct assembler *as);

/* .ltorg, which stores them. */
void directive_ltorg(struct assembler *as, int unused);

/* Calls LTORG at the end of each subsection whose literals still wait. */
void emit_remaining_literals(struct assembler *as, void (*ltorg)(struct assembler *as, int unused));

#endif
