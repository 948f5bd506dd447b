#include "support/format.h"

const char hex_pairs[513] = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
                            "202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f"
                            "404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f"
                            "606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f"
                            "808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9f"
                            "a0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebf"
                            "c0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedf"
                            "e0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff";

static const char decimal_pairs[201] = "00010203040506070809101112131415161718192021222324"
                                       "25262728293031323334353637383940414243444546474849"
                                       "50515253545556575859606162636465666768697071727374"
                                       "75767778798081828384858687888990919293949596979899";

static inline unsigned decimal_digit_count(uint64_t value) {
  unsigned digits = 1;
  for (; value >= 10000; value /= 10000)
    digits += 4;
  return digits + (value >= 10) + (value >= 100) + (value >= 1000);
}

char *format_decimal(char *to, uint64_t value) {
  char *end = to + decimal_digit_count(value);
  char *at = end;
  for (; value >= 10; value /= 100) {
    at -= 2;
    memcpy(at, &decimal_pairs[value % 100 * 2], 2);
  }
  if (at > to)
    *to = (char)('0' + value);
  return end;
}

char *format_signed(char *to, int64_t value) {
  if (value >= 0)
    return format_decimal(to, (uint64_t)value);
  *to = '-';
  return format_decimal(to + 1, 0 - (uint64_t)value);
}

static char *format_octal_digits(char *to, uint64_t value, unsigned digits) {
  for (unsigned i = digits; i > 0; i--, value >>= 3)
    to[i - 1] = (char)('0' + (value & 7));
  return to + digits;
}

/* Short padding is stored at a fixed width, which is much faster than a call to memset. */
static inline char *pad(char *to, unsigned digits, unsigned width, char fill) {
  if (width <= 16)
    memset(to, fill, 16);
  else
    memset(to, fill, width);
  return width > digits ? to + (width - digits) : to;
}

char *format_padded(char *to, uint64_t value, unsigned base, unsigned width, char fill) {
  if (base == 10)
    return format_decimal(pad(to, decimal_digit_count(value), width, fill), value);
  if (base == 16)
    return format_hex(pad(to, hex_digit_count(value), width, fill), value);
  unsigned digits = (bit_width(value | 1) + 2) / 3;
  return format_octal_digits(pad(to, digits, width, fill), value, digits);
}
