/* Counts, percentages and names, as every report writes them. */
#ifndef BINLITE_BINUTILS_GCOV_TEXT_H
#define BINLITE_BINUTILS_GCOV_TEXT_H

#include "support/writer.h"

/* "1234", or "1.2k" under -H. It needs FORMAT_NUMBER_ROOM bytes, and returns the new end. */
char *format_count(char *to, uint64_t count);
void write_count(struct writer *out, uint64_t count);

/* "67%". A PART above zero is never "0%". */
void write_whole_percentage(struct writer *out, uint64_t part, uint64_t whole);

/* "66.67%". */
void write_exact_percentage(struct writer *out, uint64_t part, uint64_t whole);

void write_function_name(struct writer *out, struct string name, bool demangles);

#endif
