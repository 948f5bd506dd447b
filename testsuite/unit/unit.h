/* What the C test programs share: a way to report to unit.exp, and seeded random numbers. */
#ifndef BINLITE_TESTSUITE_UNIT_UNIT_H
#define BINLITE_TESTSUITE_UNIT_UNIT_H

#include "support/hash.h"

#include <stdio.h>

static inline void check(const char *fact, bool holds) {
  printf("%s: %s\n", holds ? "PASS" : "FAIL", fact);
}

/* STATE starts as any seed. */
static inline uint64_t next_random(uint64_t *state) {
  *state += HASH_GOLDEN;
  return hash_combine(*state, *state);
}

#endif
