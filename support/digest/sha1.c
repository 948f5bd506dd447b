/* SHA-1, as FIPS 180-4 defines it. */
#include "support/digest/blocks.h"
#include "support/digest/digest.h"

enum { STATE_WORDS = 5, BLOCK_WORDS = 16, STEPS_PER_ROUND = 20, ROUNDS = 4 };

static ALWAYS_INLINE uint32_t mix(unsigned round, uint32_t b, uint32_t c, uint32_t d) {
  if (round == 0)
    return d ^ (b & (c ^ d));
  return round == 2 ? (b & c) | (d & (b | c)) : b ^ c ^ d;
}

/* Only the last 16 words of the schedule are ever needed. */
static ALWAYS_INLINE uint32_t scheduled(uint32_t *words, unsigned step) {
  uint32_t *word = &words[step % BLOCK_WORDS];
  if (step >= BLOCK_WORDS)
    *word = rotate_left(words[(step - 3) % BLOCK_WORDS] ^ words[(step - 8) % BLOCK_WORDS] ^
                            words[(step - 14) % BLOCK_WORDS] ^ *word,
                        1);
  return *word;
}

static ALWAYS_INLINE void run_round(uint32_t *v, uint32_t *words, unsigned round) {
  static const uint32_t constants[ROUNDS] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
  UNROLLED
  for (unsigned step = round * STEPS_PER_ROUND; step < (round + 1) * STEPS_PER_ROUND; step++) {
    uint32_t next = rotate_left(v[0], 5) + mix(round, v[1], v[2], v[3]) + v[4] + constants[round] +
                    scheduled(words, step);
    v[4] = v[3];
    v[3] = v[2];
    v[2] = rotate_left(v[1], 30);
    v[1] = v[0];
    v[0] = next;
  }
}

static void take_block(uint32_t *state, const uint8_t *block) {
  uint32_t words[BLOCK_WORDS];
  for (size_t i = 0; i < BLOCK_WORDS; i++)
    words[i] = load_be32(block + i * sizeof *words);
  uint32_t v[STATE_WORDS] = {state[0], state[1], state[2], state[3], state[4]};
  run_round(v, words, 0);
  run_round(v, words, 1);
  run_round(v, words, 2);
  run_round(v, words, 3);
  UNROLLED
  for (size_t i = 0; i < STATE_WORDS; i++)
    state[i] += v[i];
}

void sha1(struct span bytes, uint8_t *digest) {
  uint32_t state[STATE_WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  digest_blocks(bytes, state, take_block, true);
  for (size_t i = 0; i < STATE_WORDS; i++)
    store_uint(digest + i * sizeof *state, state[i], sizeof *state, true);
}
