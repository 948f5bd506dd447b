/* The percentages that go to standard output, for a function, a file and the whole run. */
#ifndef BINLITE_BINUTILS_GCOV_SUMMARY_H
#define BINLITE_BINUTILS_GCOV_SUMMARY_H

#include "binutils/gcov/source.h"
#include "support/writer.h"

struct summary summarize_source(const struct source *source, bool counts_groups_apart);

/* Of the two outcomes of each term. */
struct ratio condition_outcomes(const struct condition *condition);

void write_function_summaries(struct writer *out, const struct coverage *coverage);
void write_source_summary(struct writer *out, const struct source *source);
void write_line_summary(struct writer *out, struct ratio lines);

#endif
