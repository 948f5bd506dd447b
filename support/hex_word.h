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

/* The offsets in a listing rise slowly, so the text of all but their last two digits is kept from
   one line to the next. A zeroed counter is ready. */
struct hex_counter {
  uint64_t page; /* The value of the kept text with two zeros after it, or zero for none. */
  size_t length;
  char text[FORMAT_NUMBER_ROOM];
};

/* VALUE is below 256. An object file has many short sections, and so many such offsets. */
static inline char *format_short_hex(char *to, uint64_t value, unsigned width) {
  unsigned digits = value > 0xf ? 2 : 1;
  format_repeated(to, ' ', 16);
  to += width > digits ? width - digits : 0;
  format_bytes(to, &hex_pairs[2 * value + 2 - digits], 2);
  return to + digits;
}

/* "%*x", for a WIDTH up to 16 that is the same in every call. */
static ALWAYS_INLINE char *format_counted_hex(char *to, struct hex_counter *counter, uint64_t value,
                                              unsigned width) {
  uint64_t page = value & ~(uint64_t)UINT8_MAX;
  if (UNLIKELY(!page))
    return format_short_hex(to, value, width);
  if (UNLIKELY(page != counter->page)) {
    counter->page = page;
    counter->length =
        (size_t)(format_padded(counter->text, page, 16, width, ' ') - counter->text) - 2;
  }
  memcpy(to, counter->text, 16);
  return format_hex_byte(to + counter->length, (uint8_t)value);
}

#endif
