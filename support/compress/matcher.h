/* The search for repeated bytes that both encoders share, and their division into parallel parts.
 */
#ifndef BINLITE_SUPPORT_COMPRESS_MATCHER_H
#define BINLITE_SUPPORT_COMPRESS_MATCHER_H

#include "support/buffer.h"
#include "support/vector.h"

/* LITERALS bytes as they are, then LENGTH bytes copied from DISTANCE back. */
struct sequence {
  uint32_t literals, length, distance;
};

struct sequence_list VECTOR(struct sequence);

/* A stretch of input as sequences. Any bytes after the last match are literals. */
struct block {
  struct span bytes;
  struct sequence_list sequences;
  bool ends_input;
};

/* One part of the input, which is encoded on its own but may match the bytes before it. */
struct matcher;

/* Sets BLOCK to the part's next block. Returns false at the end. Empty input is one empty block. */
bool next_block(struct matcher *matcher, struct block *block);

/* No part is larger than this. */
enum { MATCHER_PART_SIZE = 1 << 19 };

struct match_format {
  uint32_t window; /* A power of two. Distances are smaller. */
  uint32_t max_length, block_size;
  unsigned attempts;        /* How many earlier places the thorough search tries. */
  unsigned hashed_bytes;    /* The length from which the quick search finds new matches. */
  bool repeats_are_cheaper; /* Whether the last distance has a short code. */
  void (*encode_part)(struct matcher *matcher, struct buffer *out);
};

enum compression_effort { COMPRESS_QUICKLY, COMPRESS_THOROUGHLY };

/* Appends the encodings of all the parts of DATA. */
void encode_parts(const struct match_format *format, enum compression_effort effort,
                  struct span data, struct buffer *out);

#endif
