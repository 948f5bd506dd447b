/* Comparing 16 bytes at once. The result has a bit for each, with the first byte's the lowest. */
#ifndef BINLITE_SUPPORT_BYTE_MATCH_H
#define BINLITE_SUPPORT_BYTE_MATCH_H

#include "support/compiler.h"

enum { BYTES_PER_MATCH = 16 };

#if HAVE_BUILTINS && defined(__SSE2__)
#include <emmintrin.h>

static ALWAYS_INLINE uint32_t equal_bytes(const uint8_t *a, const uint8_t *b) {
  return (uint32_t)_mm_movemask_epi8(
      _mm_cmpeq_epi8(_mm_loadu_si128((const void *)a), _mm_loadu_si128((const void *)b)));
}
#else
#include "support/byte_order.h"

/* The top bit of each zero byte is found without carries, and a product gathers the eight. */
static ALWAYS_INLINE uint32_t zero_bytes_of(uint64_t word) {
  const uint64_t lows = UINT64_C(0x7f7f7f7f7f7f7f7f);
  return (uint32_t)(~(((word & lows) + lows) | word | lows) * UINT64_C(0x2040810204081) >> 56);
}

static ALWAYS_INLINE uint32_t equal_bytes(const uint8_t *a, const uint8_t *b) {
  return zero_bytes_of(load_le64(a) ^ load_le64(b)) |
         zero_bytes_of(load_le64(a + 8) ^ load_le64(b + 8)) << 8;
}
#endif

#endif
