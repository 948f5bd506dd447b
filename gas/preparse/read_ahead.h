/* A second thread that fills the blocks of a large source file before the parser comes to them. The
   parser never waits for it: a block that is not ready is one for the parser to fill itself. */
#ifndef BINLITE_GAS_PREPARSE_READ_AHEAD_H
#define BINLITE_GAS_PREPARSE_READ_AHEAD_H

#include "gas/preparse/block.h"

/* Null if there is no thread or memory to spare. TEXT and AS must last for the whole run. */
struct read_ahead *read_ahead_start(struct assembler *as, struct string text);

/* The block that covers OFFSET, which is good until the next call. Offsets must rise. If it gives
   null, the parser is to fill a block from OFFSET up to *END itself. */
const struct block *read_ahead_take(struct read_ahead *ahead, size_t offset, size_t *end);

/* No more blocks will be taken. */
void read_ahead_stop(struct read_ahead *ahead);

#endif
