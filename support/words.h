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

enum { WORD_PADDING = 16, LINE_STEP = 32 };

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

/* Skips the characters of symbols, but dots only if TAKES_DOTS. */
static ALWAYS_INLINE const char *skip_name_characters(const char *text, bool takes_dots) {
  for (;; text += sizeof(__m128i)) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)text);
    __m128i letters = bytes_in_range(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 26);
    __m128i signs =
        _mm_or_si128(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('_')),
                                  _mm_cmpeq_epi8(bytes, _mm_set1_epi8(takes_dots ? '.' : '_'))),
                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('$')));
    __m128i all = _mm_or_si128(_mm_or_si128(letters, bytes_in_range(bytes, '0', 10)),
                               _mm_or_si128(signs, bytes));
    unsigned others = (unsigned)_mm_movemask_epi8(all) ^ UINT16_MAX;
    if (LIKELY(others))
      return text + lowest_set_bit(others);
  }
}

static ALWAYS_INLINE unsigned line_end_marks(const char *text) {
  __m128i bytes = _mm_loadu_si128((const __m128i *)text);
  return (unsigned)_mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')),
                                                  _mm_cmpeq_epi8(bytes, _mm_setzero_si128())));
}

/* How many characters come before a line break or a NUL, or LINE_STEP if that is no more. That many
   bytes must be readable. */
static ALWAYS_INLINE unsigned count_before_line_end(const char *text) {
  uint64_t marks = line_end_marks(text) | line_end_marks(text + sizeof(__m128i)) << 16;
  return lowest_set_bit(marks | UINT64_C(1) << LINE_STEP);
}
#else
static inline unsigned count_before_line_end(const char *text) {
  unsigned count = 0;
  while (count < LINE_STEP && text[count] && text[count] != '\n')
    count++;
  return count;
}

static inline const char *skip_name_characters(const char *text, bool takes_dots) {
  while (is_symbol_character((unsigned char)*text) && (takes_dots || *text != '.'))
    text++;
  return text;
}
#endif

static ALWAYS_INLINE const char *skip_symbol_characters(const char *text) {
  return skip_name_characters(text, true);
}

/* The next line break or NUL, in a text that has LINE_STEP bytes of padding. */
static ALWAYS_INLINE const char *find_line_end(const char *text) {
  unsigned count = count_before_line_end(text);
  return LIKELY(count < LINE_STEP) ? text + count : strchrnul(text + count, '\n');
}

/* WORDS get the LENGTH characters at TEXT, which is at most WORD_PADDING, and then zeros. */
static ALWAYS_INLINE void load_short_text(const char *text, size_t length, uint64_t words[2]) {
  static const uint64_t ones_then_zeros[] = {UINT64_MAX, UINT64_MAX, 0, 0};
  const uint8_t *mask = (const uint8_t *)ones_then_zeros + WORD_PADDING - length;
  words[0] = load_le64((const uint8_t *)text) & load_le64(mask);
  words[1] = load_le64((const uint8_t *)text + 8) & load_le64(mask + 8);
}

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
