/* Narrowing a report to the functions that the user names. */
#ifndef BINLITE_BINUTILS_GPROF_SELECTION_H
#define BINLITE_BINUTILS_GPROF_SELECTION_H

#include "binutils/gprof/profile.h"

/* With no names to include, all but the excluded are shown. */
struct selection {
  struct string_list included, excluded;
};

void select_flat_profile(struct profile *profile, const struct selection *selection);

/* To include a function is to include what it calls. Call this after find_cycles. */
void select_call_graph(struct profile *profile, const struct selection *selection);

/* Sets each function's weight: whose time the call graph counts. A function that is not named has
   the mean weight of the calls to it. Call this after find_cycles. */
void select_counted_time(struct profile *profile, const struct selection *selection);

#endif
