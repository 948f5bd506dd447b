/* The ways to show a profile. */
#ifndef BINLITE_BINUTILS_GPROF_REPORTS_H
#define BINLITE_BINUTILS_GPROF_REPORTS_H

#include "binutils/gprof/profile.h"

struct report_style {
  bool is_brief; /* No explanation of the columns. */
  bool shows_unused;
  uint64_t width; /* Of the index. */
};

/* order.c */

/* The functions of the flat profile, the costliest first. */
struct function_list flat_order(const struct profile *profile, const struct report_style *style);

/* Numbers every function and cycle by its total time, sorts its arcs and members as they are
   shown, and returns those that have an entry in the call graph. */
struct function_list graph_order(struct profile *profile, const struct report_style *style);

/* columns.c */

/* "%*.*f", for one or two DECIMALS. */
void write_fixed(struct writer *out, double value, unsigned width, unsigned decimals);

void write_time(struct writer *out, double time, unsigned width);          /* " %*.2f" */
void write_count(struct writer *out, uint64_t count, unsigned width);      /* " %*ju" */
void write_count_left(struct writer *out, uint64_t count, unsigned width); /* "%-*ju" */

/* Each of these has a file of its own. */

void write_flat_profile(struct writer *out, const struct profile *profile,
                        const struct report_style *style);
void write_call_graph(struct writer *out, struct profile *profile,
                      const struct report_style *style);
void write_folded_stacks(struct writer *out, const struct profile *profile);
void write_json_profile(struct writer *out, const char *file, struct profile *profile,
                        const struct report_style *style);

#endif
