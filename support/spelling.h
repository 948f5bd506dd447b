/* Finding the name that someone most likely meant. */
#ifndef BINLITE_SUPPORT_SPELLING_H
#define BINLITE_SUPPORT_SPELLING_H

#include "support/string.h"

/* Start with `{.typed = ...}` and offer every candidate. `best` stays empty if none is near. */
struct spelling_search {
  struct string typed, best;
  unsigned best_distance;
};

void spelling_consider(struct spelling_search *search, struct string candidate);

#endif
