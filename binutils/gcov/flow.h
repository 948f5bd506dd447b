/* Completes a function's flow graph from the few arcs that have counters. */
#ifndef BINLITE_BINUTILS_GCOV_FLOW_H
#define BINLITE_BINUTILS_GCOV_FLOW_H

#include "binutils/gcov/unit.h"

/* Finds the count and the kind of every arc and block. Fails if the counters leave some arcs open,
   which then count zero. SCRATCH may be reset afterwards. */
bool solve_flow(struct function *function, struct arena *scratch);

#endif
