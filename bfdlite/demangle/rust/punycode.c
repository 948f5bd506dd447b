#include "bfdlite/demangle/rust/punycode.h"

/* The RFC's parameters. */
enum {
  BASE = 36,
  T_MIN = 1,
  T_MAX = 26,
  SKEW = 38,
  DAMP = 700,
  INITIAL_BIAS = 72,
  INITIAL_N = 128
};

enum { MAX_CHARACTERS = 1024, LAST_CODE_POINT = 0x10ffff };

static uint64_t adapt_bias(uint64_t delta, uint64_t count, bool first) {
  delta /= first ? DAMP : 2;
  delta += delta / count;
  uint64_t bias = 0;
  for (; delta > (BASE - T_MIN) * T_MAX / 2; bias += BASE)
    delta /= BASE - T_MIN;
  return bias + (BASE - T_MIN + 1) * delta / (delta + SKEW);
}

static uint64_t take_delta(struct attempt *attempt, const char **pos, const char *end,
                           uint64_t bias) {
  uint64_t delta = 0;
  uint64_t weight = 1;
  for (uint64_t k = BASE;; k += BASE) {
    require(attempt, *pos < end && (is_lower(**pos) || is_digit(**pos)) && weight <= UINT32_MAX);
    /* Here the letters come before the digits. */
    uint64_t digit = (digit_value(*(*pos)++) + BASE - 10) % BASE;
    uint64_t threshold = k <= bias ? T_MIN : k >= bias + T_MAX ? T_MAX : k - bias;
    delta += digit * weight;
    if (digit < threshold)
      return delta;
    weight *= BASE - threshold;
  }
}

static void emit_utf8(struct attempt *attempt, uint32_t code) {
  static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
  unsigned trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  emit_char(attempt, (char)(leads[trailing] | code >> 6 * trailing));
  while (trailing--)
    emit_char(attempt, (char)(0x80 | (code >> 6 * trailing & 0x3f)));
}

void emit_punycode(struct attempt *attempt, struct string encoded) {
  uint32_t characters[MAX_CHARACTERS];
  const char *end = encoded.data + encoded.length;
  const char *pos = end;
  while (pos > encoded.data && pos[-1] != '_')
    pos--;
  require(attempt, pos < end && encoded.length <= MAX_CHARACTERS);
  size_t count = 0;
  for (; encoded.data + count + 1 < pos; count++)
    characters[count] = (uint8_t)encoded.data[count];

  uint64_t code = INITIAL_N;
  uint64_t bias = INITIAL_BIAS;
  for (uint64_t place = 0; pos < end; place++) {
    uint64_t delta = take_delta(attempt, &pos, end, bias);
    bias = adapt_bias(delta, ++count, place == 0);
    code += (place + delta) / count;
    place = (place + delta) % count;
    require(attempt, code <= LAST_CODE_POINT);
    memmove(characters + place + 1, characters + place, (count - 1 - place) * sizeof *characters);
    characters[place] = (uint32_t)code;
  }
  for (size_t i = 0; i < count; i++)
    emit_utf8(attempt, characters[i]);
}
