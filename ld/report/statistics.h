/* --stats: the time and memory that a link took, and the time of each pass. */
#ifndef BINLITE_LD_REPORT_STATISTICS_H
#define BINLITE_LD_REPORT_STATISTICS_H

#include "ld/link.h"

struct statistics *start_timing(struct link *link);

/* The pass called NAME has just ended. */
void record_pass(struct statistics *statistics, const char *name);

/* Prints the times and the memory, to standard error or to the file that --stats names. */
void print_statistics(struct link *link);

#endif
