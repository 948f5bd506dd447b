/* The literals section of a zstd block, in both directions (RFC 8878, 3.1.1.3.1 and 4.2). */
#ifndef BINLITE_SUPPORT_COMPRESS_ZSTD_LITERALS_H
#define BINLITE_SUPPORT_COMPRESS_ZSTD_LITERALS_H

#include "support/buffer.h"
#include "support/cursor.h"

/* A section whose header has been read. */
struct literals_section {
  uint8_t type, format;
  size_t count; /* At most a block. */
  struct cursor body;
  struct cursor code; /* The body of the last section that has described a Huffman code. */
};

/* SECTION is that of the frame's previous block, or zeros. This moves it on to the one at IN. */
bool zstd_next_literals(struct cursor *in, struct literals_section *section);

bool zstd_decode_literals(const struct literals_section *section, uint8_t *out);

void zstd_write_literals(struct buffer *out, struct span literals);

#endif
