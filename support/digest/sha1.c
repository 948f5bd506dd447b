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

#if HAVE_BUILTINS && defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#include <stdatomic.h>

#define WITH_SHA __attribute__((target("sha,sse4.1")))

/* The instruction wants the round as a constant. */
WITH_SHA static ALWAYS_INLINE __m128i run_four_steps(__m128i abcd, __m128i words, unsigned round) {
  switch (round) {
  case 0:
    return _mm_sha1rnds4_epu32(abcd, words, 0);
  case 1:
    return _mm_sha1rnds4_epu32(abcd, words, 1);
  case 2:
    return _mm_sha1rnds4_epu32(abcd, words, 2);
  default:
    return _mm_sha1rnds4_epu32(abcd, words, 3);
  }
}

/* x86's instructions take four steps at a time, and keep the first word in the highest lane. */
WITH_SHA static void take_block_with_sha(uint32_t *state, const uint8_t *block) {
  const __m128i reversal = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  __m128i first_abcd = _mm_shuffle_epi32(_mm_loadu_si128((const __m128i *)state), 0x1b);
  __m128i first_e = _mm_set_epi32((int)state[4], 0, 0, 0);
  __m128i abcd = first_abcd;
  __m128i earlier = abcd;
  __m128i words[4];
  UNROLLED
  for (unsigned i = 0; i < ROUNDS * STEPS_PER_ROUND / 4; i++) {
    __m128i *next = &words[i % 4];
    if (i < 4)
      *next = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)block + i), reversal);
    else
      *next = _mm_sha1msg2_epu32(
          _mm_xor_si128(_mm_sha1msg1_epu32(*next, words[(i + 1) % 4]), words[(i + 2) % 4]),
          words[(i + 3) % 4]);
    __m128i with_e = i ? _mm_sha1nexte_epu32(earlier, *next) : _mm_add_epi32(first_e, *next);
    earlier = abcd;
    abcd = run_four_steps(abcd, with_e, 4 * i / STEPS_PER_ROUND);
  }
  _mm_storeu_si128((__m128i *)state, _mm_shuffle_epi32(_mm_add_epi32(abcd, first_abcd), 0x1b));
  state[4] = (uint32_t)_mm_extract_epi32(_mm_sha1nexte_epu32(earlier, first_e), 3);
}

/* In a virtual machine, asking the processor takes as long as digesting many blocks. */
static block_function *choose_block_function(size_t size) {
  enum { SMALLEST_WORTH_ASKING = 64 << 10, FEATURE_LEAF = 7 };
  static _Atomic(block_function *) fastest;
  if (size < SMALLEST_WORTH_ASKING)
    return take_block;
  if (!atomic_load(&fastest)) {
    unsigned eax, ebx, ecx, edx;
    bool has_sha = __get_cpuid_count(FEATURE_LEAF, 0, &eax, &ebx, &ecx, &edx) && ebx & bit_SHA;
    atomic_store(&fastest, has_sha ? take_block_with_sha : take_block);
  }
  return atomic_load(&fastest);
}
#else
static block_function *choose_block_function(size_t size) {
  (void)size;
  return take_block;
}
#endif

void sha1(struct span bytes, uint8_t *digest) {
  uint32_t state[STATE_WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  digest_blocks(bytes, state, choose_block_function(bytes.size), true);
  for (size_t i = 0; i < STATE_WORDS; i++)
    store_uint(digest + i * sizeof *state, state[i], sizeof *state, true);
}
