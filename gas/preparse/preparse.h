/* The fast path for plain lines, which block.h describes. */
#ifndef BINLITE_GAS_PREPARSE_PREPARSE_H
#define BINLITE_GAS_PREPARSE_PREPARSE_H

#include "gas/assembler.h"

/* Call these before and after reading each file from the command line. */
void preparse_start(struct assembler *as);
void preparse_stop(struct assembler *as);

/* The two cases of read_plain_lines. */
bool read_lines_from_block(struct assembler *as, const char *text);
bool read_literal_lines(struct assembler *as, const char *text);

/* If the statement at TEXT starts a plain line, assembles that and perhaps those after it, and
   moves past them. Only a file from the command line has blocks. In macros, repetitions and
   included files, only short lines of literal data are taken. */
static inline bool read_plain_lines(struct assembler *as, const char *text) {
  if (as->input.outer_frames.count)
    return as->input.frame.has_literal_data && *text == '.' && read_literal_lines(as, text);
  return location_of(as, text) >= as->next_plain_line && !as->skipping &&
         read_lines_from_block(as, text);
}

#endif
