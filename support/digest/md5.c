/* MD5, as RFC 1321 defines it. */
#include "support/digest/blocks.h"
#include "support/digest/digest.h"

enum { STATE_WORDS = 4, BLOCK_WORDS = 16, STEPS = 64 };

/* The first 32 bits of the fractions of |sin 1| to |sin 64|. */
static const uint32_t sines[STEPS] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};

/* Step N of a round takes the word with index (first + N * stride) % 16. */
static const struct {
  uint8_t first, stride, rotations[4];
} rounds[] = {
    {0, 1, {7, 12, 17, 22}},
    {1, 5, {5, 9, 14, 20}},
    {5, 3, {4, 11, 16, 23}},
    {0, 7, {6, 10, 15, 21}},
};

static ALWAYS_INLINE uint32_t mix(unsigned round, uint32_t b, uint32_t c, uint32_t d) {
  const uint32_t results[] = {d ^ (b & (c ^ d)), c ^ (d & (b ^ c)), b ^ c ^ d, c ^ (b | ~d)};
  return results[round];
}

static void take_block(uint32_t *state, const uint8_t *block) {
  uint32_t v[STATE_WORDS] = {state[0], state[1], state[2], state[3]};
  UNROLLED
  for (unsigned step = 0; step < STEPS; step++) {
    unsigned round = step / BLOCK_WORDS;
    size_t word = (rounds[round].first + step * rounds[round].stride) % BLOCK_WORDS;
    uint32_t sum =
        v[0] + mix(round, v[1], v[2], v[3]) + sines[step] + load_le32(block + word * sizeof *v);
    v[0] = v[3];
    v[3] = v[2];
    v[2] = v[1];
    v[1] += rotate_left(sum, rounds[round].rotations[step % 4]);
  }
  for (size_t i = 0; i < STATE_WORDS; i++)
    state[i] += v[i];
}

void md5(struct span bytes, uint8_t *digest) {
  uint32_t state[STATE_WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  digest_blocks(bytes, state, take_block, false);
  for (size_t i = 0; i < STATE_WORDS; i++)
    store_le32(digest + i * sizeof *state, state[i]);
}
