/* Numbers and padding written straight into memory, for loops where printf is too slow.
   Each function writes at TO, adds no NUL, and returns the new end. */
#ifndef BINLITE_SUPPORT_FORMAT_H
#define BINLITE_SUPPORT_FORMAT_H

#include "support/byte_order.h"

#include <string.h>

/* Any number fits in this many bytes. A function may scribble up to this far past TO, or past
   the padding that it was asked for, whatever the length of its result. */
enum { FORMAT_NUMBER_ROOM = 32 };

/* "000102...ff". */
extern const char hex_pairs[513];

static inline char *format_bytes(char *to, const void *data, size_t size) {
  memcpy(to, data, size);
  return to + size;
}

static inline char *format_text(char *to, const char *text) {
  return format_bytes(to, text, strlen(text));
}

static inline char *format_repeated(char *to, char character, size_t count) {
  memset(to, character, count);
  return to + count;
}

static inline char *format_hex_byte(char *to, uint8_t byte) {
  return format_bytes(to, &hex_pairs[(size_t)byte * 2], 2);
}

static inline unsigned hex_digit_count(uint64_t value) { return (bit_width(value | 1) + 3) / 4; }

/* Exactly the lowest DIGITS hex digits of VALUE, for 1 to 16 digits. */
static inline char *format_hex_digits(char *to, uint64_t value, unsigned digits) {
  value <<= 64 - 4 * digits;
  for (unsigned done = 0; done < digits; done += 8, value <<= 32) {
    format_hex_byte(to + done, (uint8_t)(value >> 56));
    format_hex_byte(to + done + 2, (uint8_t)(value >> 48));
    format_hex_byte(to + done + 4, (uint8_t)(value >> 40));
    format_hex_byte(to + done + 6, (uint8_t)(value >> 32));
  }
  return to + digits;
}

/* "%x". */
static inline char *format_hex(char *to, uint64_t value) {
  return format_hex_digits(to, value, hex_digit_count(value));
}

/* "%0*x", for a WIDTH up to 16. */
static inline char *format_hex_zeros(char *to, uint64_t value, unsigned width) {
  unsigned digits = hex_digit_count(value);
  return format_hex_digits(to, value, digits > width ? digits : width);
}

char *format_decimal(char *to, uint64_t value); /* "%u" */
char *format_signed(char *to, int64_t value);   /* "%d" */

/* VALUE in BASE 8, 10 or 16, right-aligned in at least WIDTH columns that are padded with FILL. */
char *format_padded(char *to, uint64_t value, unsigned base, unsigned width, char fill);

#endif
