/* The text that the dumps are made of: lines with numbers in them, and strings from the file. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_TEXT_H
#define BINLITE_BINUTILS_DWARF_DUMP_TEXT_H

#include "support/span.h"
#include "support/writer.h"

/* Like write_format for numbers of any integer type, and several times faster. PATTERN is at most
   a few lines long, and has the conversions x, u and d, the flags # and 0, and a width or *. */
#define WRITE_NUMBERS(out, pattern, ...)                                                           \
  write_numbers(out, pattern, (const uint64_t[]){__VA_ARGS__})
void write_numbers(struct writer *out, const char *pattern, const uint64_t *numbers);

/* "%#x". */
static inline char *format_c_hex(char *to, uint64_t value) {
  return format_hex(value ? format_bytes(to, "0x", 2) : to, value);
}

/* Like format_decimal, and without a branch on the length of a number below 100. */
static ALWAYS_INLINE char *format_small_decimal(char *to, uint64_t value) {
  if (value >= 100)
    return format_decimal(to, value);
  unsigned tens = (unsigned)value / 10;
  *to = (char)('0' + tens);
  to += tens != 0;
  *to = (char)('0' + value - 10 * tens);
  return to + 1;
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
