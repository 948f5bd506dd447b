/* The two searches for repeated bytes, and the state that they keep from block to block. */
#ifndef BINLITE_SUPPORT_COMPRESS_MATCH_SEARCH_H
#define BINLITE_SUPPORT_COMPRESS_MATCH_SEARCH_H

#include "support/compress/matcher.h"

enum { MAX_HASH_BITS = 16, TRIPLE_HASH_BITS = 13 };

/* Positions count from the start of the history. */
struct matcher {
  const struct match_format *format;
  const uint8_t *bytes;
  uint32_t position, size;
  uint32_t indexed; /* The positions before this one are in the tables. */
  uint32_t last_distance;
  uint32_t *newest;   /* By hash. */
  uint32_t *previous; /* By position within the window. Only the thorough search has it. */
  uint16_t triples[1 << TRIPLE_HASH_BITS]; /* For it too: positions by a hash of three bytes. */
  unsigned hash_bits;
  bool ends_input, finished;
};

/* These fill SEQUENCES, which is empty, for the bytes from the matcher's position to END. */
void search_thoroughly(struct matcher *matcher, uint32_t end, struct sequence_list *sequences);
void search_quickly(struct matcher *matcher, uint32_t end, struct sequence_list *sequences);

static ALWAYS_INLINE uint32_t common_length(const uint8_t *a, const uint8_t *b, uint32_t limit) {
  uint32_t length = 0;
  for (; length + 8 <= limit; length += 8) {
    uint64_t difference = load_le64(a + length) ^ load_le64(b + length);
    if (difference)
      return length + lowest_set_bit(difference) / 8;
  }
  while (length < limit && a[length] == b[length])
    length++;
  return length;
}

#endif
