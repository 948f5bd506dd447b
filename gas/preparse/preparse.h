/* The fast path for the plain lines of a file from the command line. block.h says what those are.
 */
#ifndef BINLITE_GAS_PREPARSE_PREPARSE_H
#define BINLITE_GAS_PREPARSE_PREPARSE_H

#include "gas/assembler.h"

/* Around the reading of the file that has just been opened. */
void preparse_start(struct assembler *as);
void preparse_stop(struct assembler *as);

/* If the statement at TEXT starts a plain line, does what that and the plain lines after it say,
   and moves past them. */
bool read_plain_lines(struct assembler *as, const char *text);

/* Whether read_plain_lines may be called, and has a chance. */
static inline bool may_be_plain(const struct assembler *as, const char *text) {
  return location_of(as, text) >= as->next_plain_line && !as->input.outer_frames.count &&
         !as->skipping;
}

#endif
