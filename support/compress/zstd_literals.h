/* The literals section of a zstd block, in both directions (RFC 8878, 3.1.1.3.1 and 4.2). */
#ifndef BINLITE_SUPPORT_COMPRESS_ZSTD_LITERALS_H
#define BINLITE_SUPPORT_COMPRESS_ZSTD_LITERALS_H

#include "support/buffer.h"
#include "support/cursor.h"

enum { LITERAL_MAX_CODE_LENGTH = 11 };

/* Indexed by the next bits of a stream. A later block of the frame may use it again. */
struct literal_table {
  bool defined;
  struct literal_entry {
    uint8_t byte, length;
  } entries[1 << LITERAL_MAX_CODE_LENGTH];
};

/* Decodes the section into OUT, which has room for a whole block, and sets COUNT. */
bool zstd_read_literals(struct cursor *in, struct literal_table *table, uint8_t *out,
                        size_t *count);

void zstd_write_literals(struct buffer *out, struct span literals);

#endif
