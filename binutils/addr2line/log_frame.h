/* Recognising a frame of a backtrace at the end of a log's line. The forms are a sanitizer's:
     #1 0x55d0c0de1234  (/bin/app+0x1234) (BuildId: 5f3a...)
   and those of glibc's backtrace_symbols, perhaps with a space before the bracket:
     ./app(+0x1234)[0x55d0c0de1234]   ./app(main+0x1a)[0x55d0c0de1234]   ./app[0x401234] */
#ifndef BINLITE_BINUTILS_ADDR2LINE_LOG_FRAME_H
#define BINLITE_BINUTILS_ADDR2LINE_LOG_FRAME_H

#include "support/string.h"

struct log_frame {
  /* The line up to the end of the module's path. Nothing marks where that path starts. */
  struct string before;
  struct string symbol;   /* What the offset counts from. Empty for the module itself. */
  struct string build_id; /* In hex. May be empty. */
  bool has_offset;
  bool is_from_glibc; /* Then it has an address too, which is most often a return address. */
  uint64_t offset, address;
};

bool parse_log_frame(struct string line, struct log_frame *frame);

#endif
