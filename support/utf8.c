#include "support/utf8.h"

#include "support/compiler.h"

enum { LAST_CODE_POINT = 0x10ffff, FIRST_SURROGATE = 0xd800, LAST_SURROGATE = 0xdfff };

unsigned utf8_decode(struct string text, uint32_t *code_point) {
  static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  if (text.length == 0)
    return 0;
  const uint8_t *bytes = (const uint8_t *)text.data;
  unsigned leading_ones = 8 - bit_width((uint8_t)~bytes[0]);
  unsigned length = leading_ones ? leading_ones : 1;
  if (leading_ones == 1 || length >= COUNT_OF(smallest_of_length) || length > text.length)
    return 0;

  uint32_t value = bytes[0] & (0x7fU >> leading_ones);
  for (unsigned i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    value = value << 6 | (bytes[i] & 0x3fU);
  }
  if (value < smallest_of_length[length] || value > LAST_CODE_POINT ||
      (value >= FIRST_SURROGATE && value <= LAST_SURROGATE))
    return 0;
  *code_point = value;
  return length;
}
