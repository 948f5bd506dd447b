/* What the command lines of nm, size and objdump have in common. */
#ifndef BINLITE_BINUTILS_INSPECT_CHOICES_H
#define BINLITE_BINUTILS_INSPECT_CHOICES_H

#include "support/options.h"

/* Like option_keyword, but only the first letter counts, in either case: --format=P is posix. */
int keyword_by_initial(const struct option_row *row, const char *argument,
                       const struct option_keyword *keywords);

/* Writes the line of --help that lists the file formats. */
void write_supported_formats(struct writer *out);

#endif
