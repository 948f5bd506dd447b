/* Hex numbers for the columns of addresses that fill most of a listing. */
#ifndef BINLITE_SUPPORT_HEX_WORD_H
#define BINLITE_SUPPORT_HEX_WORD_H

#include "support/format.h"

#if HAVE_BUILTINS && defined(__SSE2__) && defined(__x86_64__)
#include <emmintrin.h>

/* format_hex_digits for any count of DIGITS, at the cost of four. It always stores 16 bytes. */
static inline char *format_hex_word(char *to, uint64_t value, unsigned digits) {
  __m128i bytes = _mm_cvtsi64_si128((long long)__builtin_bswap64(value << (64 - 4 * digits)));
  __m128i nibbles =
      _mm_and_si128(_mm_unpacklo_epi8(_mm_srli_epi64(bytes, 4), bytes), _mm_set1_epi8(0xf));
  __m128i letters =
      _mm_and_si128(_mm_cmpgt_epi8(nibbles, _mm_set1_epi8(9)), _mm_set1_epi8('a' - '0' - 10));
  _mm_storeu_si128((void *)to, _mm_add_epi8(_mm_add_epi8(nibbles, _mm_set1_epi8('0')), letters));
  return to + digits;
}
#else
#define format_hex_word format_hex_digits
#endif

/* format_hex_zeros by the same means. */
static inline char *format_hex_column(char *to, uint64_t value, unsigned width) {
  unsigned digits = hex_digit_count(value);
  return format_hex_word(to, value, digits > width ? digits : width);
}

#endif
