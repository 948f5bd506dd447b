/* The text that the dumps are made of: lines with numbers in them, and strings from the file. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_TEXT_H
#define BINLITE_BINUTILS_DWARF_DUMP_TEXT_H

#include "support/hex_word.h"
#include "support/span.h"
#include "support/writer.h"

/* Like write_format for numbers of any integer type, and several times faster. PATTERN is at most
   a few lines long, and has the conversions x, u and d, the flags # and 0, and a width or *. */
#define WRITE_NUMBERS(out, pattern, ...)                                                           \
  write_numbers(out, pattern, (const uint64_t[]){__VA_ARGS__})
void write_numbers(struct writer *out, const char *pattern, const uint64_t *numbers);

/* "%#x". */
static inline char *format_c_hex(char *to, uint64_t value) {
  format_text(to, "0x");
  return format_hex_word(value ? to + 2 : to, value, hex_digit_count(value));
}

/* Like format_decimal, and without a branch on the length of a number below 10,000. Its four digits
   are made side by side in a word, from which the leading zeros are shifted out. */
static ALWAYS_INLINE char *format_small_decimal(char *to, uint64_t value) {
  if (UNLIKELY(value >= 10000))
    return format_decimal(to, value);
  uint32_t pairs = (uint32_t)value / 100 | (uint32_t)value % 100 << 16;
  uint32_t tens = pairs * 103 >> 10 & 0x000f000f; /* 103 / 1024 is near enough to a tenth. */
  uint32_t digits = tens | (pairs - 10 * tens) << 8;
  unsigned zeros = lowest_set_bit(digits | 1U << 24) / 8;
  store_le32((uint8_t *)to, (digits | 0x30303030) >> 8 * zeros);
  return to + 4 - zeros;
}

/* An address of SIZE bytes, with all its digits and a space after it. */
static inline void write_address(struct writer *out, uint64_t address, unsigned size) {
  char *to = format_hex_digits(writer_reserve(out, FORMAT_NUMBER_ROOM), address, 2 * size);
  *to = ' ';
  writer_commit(out, to + 1);
}

/* Control characters are made visible on a terminal, and are kept for any other reader. */
void guard_terminal(void);
void write_file_string(struct writer *out, struct string text);

static inline void write_file_text(struct writer *out, const char *text) {
  write_file_string(out, string_of(text));
}

/* "3 byte block: 91 b0 7f ", after DELIMITER. */
void write_block(struct writer *out, struct span block, char delimiter);

#endif
