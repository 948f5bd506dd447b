/* Deflate's alphabets and canonical codes (RFC 1951, section 3.2). */
#include "support/compress/deflate_format.h"

#include <string.h>

const uint8_t deflate_header_order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                      11, 4,  12, 3, 13, 2, 14, 1, 15};

/* Lengths and distances are coded like floating-point numbers, with two bits and one bit of
   mantissa in the symbol. */
static struct symbol_range floating_range(unsigned index, unsigned mantissa_bits, unsigned least) {
  unsigned steps = 1U << mantissa_bits;
  if (index < steps)
    return (struct symbol_range){(uint16_t)(least + index), 0};
  unsigned extra_bits = index / steps - 1;
  return (struct symbol_range){(uint16_t)(least + ((steps + index % steps) << extra_bits)),
                               (uint8_t)extra_bits};
}

struct symbol_range deflate_length_range(unsigned symbol) {
  if (symbol == LONGEST_MATCH_SYMBOL)
    return (struct symbol_range){DEFLATE_MAX_MATCH, 0};
  return floating_range(symbol - FIRST_LENGTH_SYMBOL, 2, DEFLATE_MIN_MATCH);
}

struct symbol_range deflate_distance_range(unsigned symbol) {
  return floating_range(symbol, 1, 1);
}

struct symbol_range deflate_run_range(unsigned symbol) {
  static const struct symbol_range runs[] = {{3, 2}, {3, 3}, {11, 7}};
  return runs[symbol - REPEAT_LENGTH];
}

void deflate_fixed_lengths(struct deflate_lengths *lengths) {
  memset(lengths->main, 8, MAIN_SYMBOLS);
  memset(lengths->main + 144, 9, 256 - 144);
  memset(lengths->main + 256, 7, 280 - 256);
  memset(lengths->distance, 5, DISTANCE_SYMBOLS);
}

static uint16_t reverse_bits(uint32_t code, unsigned length) {
  code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
  code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
  code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
  code = (code & 0x00ff) << 8 | code >> 8;
  return (uint16_t)(code >> (16 - length));
}

bool deflate_assign_codes(const uint8_t *lengths, unsigned symbols, uint16_t *codes) {
  uint32_t counts[DEFLATE_MAX_CODE_LENGTH + 1] = {0};
  uint32_t next[DEFLATE_MAX_CODE_LENGTH + 1];
  for (unsigned symbol = 0; symbol < symbols; symbol++)
    counts[lengths[symbol]]++;
  uint32_t used = 0;
  for (unsigned length = 1; length <= DEFLATE_MAX_CODE_LENGTH; length++) {
    next[length] = used * 2;
    used = next[length] + counts[length];
  }
  if (used > 1U << DEFLATE_MAX_CODE_LENGTH)
    return false;
  for (unsigned symbol = 0; symbol < symbols; symbol++)
    codes[symbol] = lengths[symbol] ? reverse_bits(next[lengths[symbol]]++, lengths[symbol]) : 0;
  return true;
}
