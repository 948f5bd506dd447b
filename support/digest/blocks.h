/* MD5 and SHA-1 cut and pad their input in the same way. */
#ifndef BINLITE_SUPPORT_DIGEST_BLOCKS_H
#define BINLITE_SUPPORT_DIGEST_BLOCKS_H

#include "support/byte_order.h"
#include "support/span.h"

enum { DIGEST_BLOCK_SIZE = 64 };

typedef void block_function(uint32_t *state, const uint8_t *block);

static inline uint32_t rotate_left(uint32_t value, unsigned count) {
  return value << count | value >> (32 - count);
}

/* The padding is one set bit, zeros, and the length in bits. */
static inline void digest_blocks(struct span bytes, uint32_t *state, block_function *take,
                                 bool big_endian) {
  size_t rest = bytes.size % DIGEST_BLOCK_SIZE;
  for (size_t at = 0; at < bytes.size - rest; at += DIGEST_BLOCK_SIZE)
    take(state, bytes.data + at);
  uint8_t tail[2 * DIGEST_BLOCK_SIZE] = {0};
  if (rest)
    memcpy(tail, bytes.data + bytes.size - rest, rest);
  tail[rest] = 0x80;
  size_t size = rest + sizeof(uint64_t) < DIGEST_BLOCK_SIZE ? DIGEST_BLOCK_SIZE : sizeof tail;
  store_uint(tail + size - sizeof(uint64_t), (uint64_t)bytes.size * 8, sizeof(uint64_t),
             big_endian);
  for (size_t at = 0; at < size; at += DIGEST_BLOCK_SIZE)
    take(state, tail + at);
}

#endif
