/* The colours of -k and -q. */
#ifndef BINLITE_BINUTILS_GCOV_COLOUR_H
#define BINLITE_BINUTILS_GCOV_COLOUR_H

#include "support/writer.h"

#define NO_COLOUR ""
#define CYAN "36"
#define ON_RED "41"
#define ON_GREEN "42"
#define ON_YELLOW "43"
#define ON_MAGENTA "45"
#define ON_CYAN "46"
#define WHITE_ON_RED ON_RED ";37"
#define WHITE_ON_MAGENTA ON_MAGENTA ";37"
#define WHITE_ON_CYAN ON_CYAN ";37"

void write_colour(struct writer *out, const char *colour);

/* For text from a file, which must not set a terminal's colours as the listing may. */
void write_uncoloured(struct writer *out, struct string text);

#endif
