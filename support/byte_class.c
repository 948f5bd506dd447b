#include "support/byte_class.h"

#include "support/bits.h"
#include "support/compiler.h"

void byte_class_add(struct byte_class *set, uint8_t first, uint8_t last) {
  for (unsigned byte = first; byte <= last; byte++) {
    set->holds[byte] = true;
    set->columns[byte >> 7][byte & 15] |= (uint8_t)(1U << (byte >> 4 & 7));
  }
}

void byte_class_masks_plain(const struct byte_class *set, struct span bytes, uint64_t *masks) {
  for (size_t start = 0; start < bytes.size; start += BYTES_PER_MASK) {
    uint64_t mask = 0;
    for (size_t i = min_u64(bytes.size, start + BYTES_PER_MASK); i > start; i--)
      mask = mask << 1 | set->holds[bytes.data[i - 1]];
    *masks++ = mask;
  }
}

#if HAVE_BUILTINS && defined(__x86_64__)
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2")))

/* A shuffle looks up 16 entries by a byte's low four bits, and gives zero if its top bit is set. */
WITH_AVX2 static inline __m256i look_up(const uint8_t table[16], __m256i indexes) {
  return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                             indexes);
}

WITH_AVX2 static inline uint64_t half_mask(const struct byte_class *set, const uint8_t *at) {
  static const uint8_t row_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  __m256i bytes = _mm256_loadu_si256((const void *)at);
  __m256i flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(INT8_MIN));
  __m256i column =
      _mm256_or_si256(look_up(set->columns[0], bytes), look_up(set->columns[1], flipped));
  __m256i row =
      look_up(row_bits, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(7)));
  return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(column, row), row));
}

WITH_AVX2 static void fill_with_avx2(const struct byte_class *set, const uint8_t *at, size_t count,
                                     uint64_t *restrict masks) {
  for (size_t i = 0; i < count; i++, at += BYTES_PER_MASK)
    masks[i] = half_mask(set, at) | half_mask(set, at + BYTES_PER_MASK / 2) << 32;
}

/* Returns how many masks it has filled. */
static size_t fill_with_vectors(const struct byte_class *set, struct span bytes, uint64_t *masks) {
  if (!__builtin_cpu_supports("avx2"))
    return 0;
  fill_with_avx2(set, bytes.data, bytes.size / BYTES_PER_MASK, masks);
  return bytes.size / BYTES_PER_MASK;
}
#else
#define fill_with_vectors(set, bytes, masks) 0
#endif

void byte_class_masks(const struct byte_class *set, struct span bytes, uint64_t *masks) {
  size_t filled = fill_with_vectors(set, bytes, masks);
  byte_class_masks_plain(set, span_from(bytes, filled * BYTES_PER_MASK), masks + filled);
}
