/* Literal pools: the constants of `ldr x0, =VALUE`, which wait in each subsection for .ltorg or for
   the end of the source. */
#ifndef BINLITE_GAS_TARGET_AARCH64_LITERALS_H
#define BINLITE_GAS_TARGET_AARCH64_LITERALS_H

#include "gas/target/aarch64/aarch64.h"

/* The label that SIZE bytes with the value of EXPRESSION will have. SIZE is 4, 8 or 16. */
struct symbol *aarch64_pool_literal(struct assembler *as, const struct expression *expression,
                                    unsigned size);

void aarch64_directive_ltorg(struct assembler *as, int unused);
void aarch64_emit_all_literals(struct assembler *as);

#endif
