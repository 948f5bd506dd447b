/* --visualize-jumps: arrows in the margin, for the jumps that stay within a block. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_JUMPS_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_JUMPS_H

#include "binutils/objdump/disassembly/disassembly.h"

/* BLOCK is a whole block. Null if it has no such jumps or, as in GNU objdump, no label. */
struct jumps *find_jumps(const struct stretch *block);

/* Writes the margin of the line at ADDRESS. Lines come in rising order. */
void write_jumps(struct writer *out, struct jumps *jumps, uint64_t address);

void release_jumps(struct jumps *jumps);

#endif
