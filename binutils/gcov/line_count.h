/* How often a line was executed: the times that control entered its blocks from elsewhere, plus
   the turns of any loops that lie wholly on the line. */
#ifndef BINLITE_BINUTILS_GCOV_LINE_COUNT_H
#define BINLITE_BINUTILS_GCOV_LINE_COUNT_H

#include "binutils/gcov/unit.h"

/* BLOCKS are as in struct line. SCRATCH is reset. */
uint64_t count_line(struct block *const *blocks, size_t count, struct arena *scratch);

#endif
