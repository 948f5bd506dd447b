/* For -malign-branch-boundary: keeps branches from crossing or ending at a boundary. */
#ifndef BINLITE_GAS_TARGET_X86_BRANCH_PADDING_H
#define BINLITE_GAS_TARGET_X86_BRANCH_PADDING_H

#include "gas/target/x86/operands.h"

/* These go around the adding of every instruction. */
void x86_pad_before(struct assembler *as, const struct x86_statement *statement,
                    const struct x86_encoding *encoding);
void x86_pad_after(struct assembler *as);

#endif
