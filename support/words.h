/* Reading names and numbers several characters at a time. A loop over characters ends at a place
   that the processor cannot predict, and that costs more than the work itself. The text must be
   followed by WORD_PADDING bytes that can be read. */
#ifndef BINLITE_SUPPORT_WORDS_H
#define BINLITE_SUPPORT_WORDS_H

#include "support/byte_order.h"

#include <string.h>

#if HAVE_BUILTINS && defined(__SSE2__)
#include <emmintrin.h>
#endif

enum { WORD_PADDING = 16 };

#define EACH_BYTE(byte) (UINT64_MAX / UINT8_MAX * (byte))

/* Letters, digits, "_", "." and "$", and all beyond ASCII. */
static inline bool is_symbol_character(unsigned char code) {
  return (unsigned)((code | 0x20) - 'a') < 26 || (unsigned)(code - '0') < 10 || code == '_' ||
         code == '.' || code == '$' || code > INT8_MAX;
}

#if HAVE_BUILTINS && defined(__SSE2__)
static ALWAYS_INLINE __m128i bytes_in_range(__m128i bytes, char first, char count) {
  return _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8((char)(0x80 - first))),
                        _mm_set1_epi8((char)(INT8_MIN + count)));
}

static ALWAYS_INLINE const char *skip_symbol_characters(const char *text) {
  for (;; text += sizeof(__m128i)) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)text);
    __m128i letters = bytes_in_range(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 26);
    __m128i signs = _mm_or_si128(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('_')),
                                              _mm_cmpeq_epi8(bytes, _mm_set1_epi8('.'))),
                                 _mm_cmpeq_epi8(bytes, _mm_set1_epi8('$')));
    __m128i all = _mm_or_si128(_mm_or_si128(letters, bytes_in_range(bytes, '0', 10)),
                               _mm_or_si128(signs, bytes));
    unsigned others = (unsigned)_mm_movemask_epi8(all) ^ UINT16_MAX;
    if (LIKELY(others))
      return text + lowest_set_bit(others);
  }
}

/* How many characters come before a line break, or WORD_PADDING if that is no more. */
static ALWAYS_INLINE unsigned short_line_length(const char *text) {
  __m128i breaks = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)text), _mm_set1_epi8('\n'));
  return lowest_set_bit((unsigned)_mm_movemask_epi8(breaks) | 1U << WORD_PADDING);
}
#else
static inline unsigned short_line_length(const char *text) {
  const char *end = memchr(text, '\n', WORD_PADDING);
  return end ? (unsigned)(end - text) : WORD_PADDING;
}

static inline const char *skip_symbol_characters(const char *text) {
  while (is_symbol_character((unsigned char)*text))
    text++;
  return text;
}
#endif

/* The top bit of each byte of WORD that is LIMIT or more. LIMIT is ASCII. */
static ALWAYS_INLINE uint64_t bytes_from(uint64_t word, uint8_t limit) {
  return (((word & EACH_BYTE(0x7f)) + EACH_BYTE(0x80 - limit)) | word) & EACH_BYTE(0x80);
}

/* DIGITS has the value of a digit in each byte, with the most significant in the lowest. */
static ALWAYS_INLINE uint32_t join_digits(uint64_t digits, uint64_t base) {
  digits = (digits * base + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
  digits = (digits * (base * base) + (digits >> 16)) & UINT64_C(0x0000ffff0000ffff);
  return (uint32_t)(digits * (base * base * base * base) + (digits >> 32));
}

/* How many bytes come before the first that has its top bit in MARKS, or 7 if that is less. */
static ALWAYS_INLINE unsigned count_before_mark(uint64_t marks) {
  return lowest_set_bit(marks | UINT64_C(1) << 63) / 8;
}

/* These read up to seven digits, and return how many. With none, VALUE means nothing. */
static ALWAYS_INLINE unsigned read_decimal_digits(const char *text, uint32_t *value) {
  uint64_t digits = load_le64((const uint8_t *)text) ^ EACH_BYTE('0');
  unsigned count = count_before_mark(bytes_from(digits, 10));
  *value = join_digits(digits << (64 - 8 * count) % 64, 10);
  return count;
}

static ALWAYS_INLINE unsigned read_hex_digits(const char *text, uint32_t *value) {
  uint64_t word = load_le64((const uint8_t *)text);
  uint64_t not_digits = bytes_from(word ^ EACH_BYTE('0'), 10);
  uint64_t letters = (word | EACH_BYTE(0x20)) ^ EACH_BYTE(0x60);
  unsigned count =
      count_before_mark(not_digits & (bytes_from(letters, 7) | ~bytes_from(letters, 1)));
  uint64_t digits = (word & EACH_BYTE(0xf)) + (not_digits >> 7) * 9;
  *value = join_digits(digits << (64 - 8 * count) % 64, 16);
  return count;
}

#endif
