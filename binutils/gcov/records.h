/* What notes and counts have in common: a header, then records of a tag, a length and a body. */
#ifndef BINLITE_BINUTILS_GCOV_RECORDS_H
#define BINLITE_BINUTILS_GCOV_RECORDS_H

#include "support/cursor.h"
#include "support/error.h"

enum record_tag {
  TAG_END = 0,
  TAG_FUNCTION = 0x01000000,
  TAG_BLOCKS = 0x01410000,
  TAG_ARCS = 0x01430000,
  TAG_LINES = 0x01450000,
  TAG_CONDITIONS = 0x01470000,
  TAG_PATHS = 0x01490000,
  TAG_ARC_COUNTERS = 0x01a10000,
  TAG_CONDITION_COUNTERS = 0x01b10000,
  TAG_PATH_COUNTERS = 0x01b30000,
};

/* Too large for an int, so it cannot join the others. */
#define TAG_SUMMARY UINT32_C(0xa1000000)

struct file_header {
  unsigned release, minor_release;
  uint32_t stamp; /* Ties counts to the notes of the same compilation. */
};

/* Sets CURSOR to what follows the header, in the file's byte order. MAGIC is "gcno" or "gcda", and
   KIND names such a file in a message. */
bool read_file_header(struct span bytes, const char *magic, const char *kind,
                      struct file_header *header, struct cursor *cursor, struct error *error);

#endif
