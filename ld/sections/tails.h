/* Tail merging: a string that is the end of a longer one needs no room of its own. */
#ifndef BINLITE_LD_SECTIONS_TAILS_H
#define BINLITE_LD_SECTIONS_TAILS_H

#include "ld/sections/merge.h"

struct tail {
  struct string text; /* With its terminator. */
  struct piece *piece;
  const struct piece *host; /* The piece that ends with this one, or null. */
  uint64_t alignment;
};

/* Sets the host of each string that has one. No two of the COUNT TAILS are equal, and all come from
   sections like MODEL in their alignment and the size of their characters. */
void choose_hosts(const struct input_section *model, struct tail *tails, size_t count);

#endif
