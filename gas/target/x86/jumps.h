/* Jumps that take two bytes if their target is in reach, and up to six if not. */
#ifndef BINLITE_GAS_TARGET_X86_JUMPS_H
#define BINLITE_GAS_TARGET_X86_JUMPS_H

#include "gas/target/x86/operands.h"

/* ENCODING is the short form. */
void x86_emit_jump(struct assembler *as, const struct x86_encoding *encoding,
                   const struct x86_reference *target);

unsigned x86_start_jump(struct assembler *as, struct fragment *fragment, bool is_near);
unsigned x86_relax_jump(struct assembler *as, struct fragment *fragment, int64_t distance);
void x86_write_jump(struct assembler *as, struct fragment *fragment, uint8_t *at);

#endif
