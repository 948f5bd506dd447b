/* For the targets that read back what they have written. */
#ifndef BINLITE_TESTSUITE_FUZZ_JOINED_H
#define BINLITE_TESTSUITE_FUZZ_JOINED_H

#include "bfdlite/image/pieces.h"
#include "support/arena.h"

#include <stdlib.h>

enum { LARGEST_JOINED_FILE = 1 << 20 };

/* Fails for a file that is too large to be worth the time. */
static inline bool join_pieces(const struct piece_list *pieces, struct arena *arena,
                               struct span *whole) {
  if (pieces->size > LARGEST_JOINED_FILE)
    return false;
  *whole = pieces_join(pieces, arena);
  return true;
}

#endif
