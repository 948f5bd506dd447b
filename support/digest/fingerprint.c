/* Four lanes of the table hash, which run side by side, and are then mixed by SHA-1. */
#include "support/digest/blocks.h"
#include "support/digest/digest.h"
#include "support/hash.h"

enum { LANES = 4, LANE_STEP = DIGEST_BLOCK_SIZE / LANES };

/* A product is zero if either factor is, so the old state and the words are also added in. */
static ALWAYS_INLINE void take_block(uint64_t *lanes, const uint8_t *block) {
  UNROLLED
  for (size_t i = 0; i < LANES; i++) {
    uint64_t first = lanes[i] ^ load_le64(block + i * LANE_STEP);
    uint64_t second = load_le64(block + i * LANE_STEP + sizeof first);
    lanes[i] = hash_combine(first, second) + (first << 1 | first >> 63) + second;
  }
}

void fingerprint(struct span bytes, uint8_t *digest) {
  uint64_t lanes[LANES] = {0};
  size_t rest = bytes.size % DIGEST_BLOCK_SIZE;
  for (size_t at = 0; at < bytes.size - rest; at += DIGEST_BLOCK_SIZE)
    take_block(lanes, bytes.data + at);
  struct {
    uint8_t lanes[LANES][sizeof(uint64_t)], size[sizeof(uint64_t)], tail[DIGEST_BLOCK_SIZE];
  } summary = {0};
  for (size_t i = 0; i < LANES; i++)
    store_le64(summary.lanes[i], lanes[i]);
  store_le64(summary.size, bytes.size);
  if (rest)
    memcpy(summary.tail, bytes.data + bytes.size - rest, rest);
  sha1((struct span){(const uint8_t *)&summary, sizeof summary}, digest);
}
