/* What options ask to be done to instructions, for the sake of a processor's speed. */
#ifndef BINLITE_GAS_TARGET_X86_TUNING_H
#define BINLITE_GAS_TARGET_X86_TUNING_H

#include "gas/target/x86/operands.h"

/* For -msse2avx. Changes an SSE instruction into the AVX one that does the same, and leaves any
   other as it is. */
void x86_turn_sse_into_avx(struct assembler *as, struct x86_statement *statement);

/* For -malign-branch-boundary. These go around the adding of every instruction. */
void x86_pad_before(struct assembler *as, const struct x86_statement *statement,
                    const struct x86_encoding *encoding);
void x86_note_end(struct assembler *as, const struct x86_statement *statement);

#endif
