/* The fast path for the plain lines of a file from the command line. block.h says what those are.
 */
#ifndef BINLITE_GAS_PREPARSE_PREPARSE_H
#define BINLITE_GAS_PREPARSE_PREPARSE_H

#include "gas/assembler.h"

/* Around the reading of the file that has just been opened. */
void preparse_start(struct assembler *as);
void preparse_stop(struct assembler *as);

/* If the statement at TEXT starts a plain line, does what that and the plain lines after it say,
   and moves past them. There is no use in a call before the location `as->next_plain_line`. */
bool read_plain_lines(struct assembler *as, const char *text);

#endif
