/* Floating-point constants. The C library reads the digits, and the bits are packed here, so that
   every format works on every host. */
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/number.h"
#include "support/bits.h"

#include <float.h>

static const struct float_layout {
  uint8_t size, exponent_bits, fraction_bits;
  bool stores_leading_one;
} layouts[] = {
    [FLOAT_HALF] = {2, 5, 10, false},      [FLOAT_BRAIN] = {2, 8, 7, false},
    [FLOAT_SINGLE] = {4, 8, 23, false},    [FLOAT_DOUBLE] = {8, 11, 52, false},
    [FLOAT_EXTENDED] = {10, 15, 63, true}, [FLOAT_FINITE_HALF] = {2, 5, 10, false},
};

struct float_parts {
  bool is_negative;
  unsigned exponent;    /* With its bias. */
  uint64_t significand; /* With its leading one. */
};

unsigned float_size(enum float_format format) { return layouts[format].size; }

/* Scaling by two is exact, so the one rounding is the last step's: to nearest, ties to even. */
static struct float_parts split(long double magnitude, const struct float_layout *layout) {
  if (magnitude == 0)
    return (struct float_parts){0};
  int exponent = (1 << (layout->exponent_bits - 1)) - 1;
  for (; magnitude >= 2; exponent++)
    magnitude /= 2;
  for (; magnitude < 1 && exponent > 1; exponent--)
    magnitude *= 2;
  const uint64_t one = UINT64_C(1) << layout->fraction_bits;
  magnitude *= (long double)one;
  uint64_t significand = (uint64_t)magnitude;
  long double rest = magnitude - (long double)significand;
  if (rest > 0.5 || (rest == 0.5 && significand % 2)) {
    if (significand++ == one + (one - 1)) {
      significand = one;
      exponent++;
    }
  }
  return (struct float_parts){false, significand < one ? 0 : (unsigned)exponent, significand};
}

static bool parse_special(struct assembler *as, const struct float_layout *layout,
                          struct float_parts *parts) {
  const uint64_t one = UINT64_C(1) << layout->fraction_bits;
  parts->exponent = (unsigned)low_bits(layout->exponent_bits);
  if (take_keyword(as, "inf") || take_keyword(as, "infinity"))
    parts->significand = one;
  else if (take_keyword(as, "nan") || take_keyword(as, "qnan"))
    parts->significand = one | (one - 1);
  else if (take_keyword(as, "snan"))
    parts->significand = one | (one / 2 - 1);
  else
    return REJECT(as, "bad floating-point constant");
  return true;
}

static bool parse_magnitude(struct assembler *as, enum float_format format,
                            struct float_parts *parts) {
  const struct float_layout *layout = &layouts[format];
  char first = peek(as);
  bool has_specials = format != FLOAT_FINITE_HALF;
  if (!is_digit(first) && first != '.')
    return has_specials ? parse_special(as, layout, parts) : REJECT(as, "expected a finite number");
  char *end;
  long double magnitude = format == FLOAT_SINGLE   ? strtof(as->pos, &end)
                          : format == FLOAT_DOUBLE ? strtod(as->pos, &end)
                                                   : strtold(as->pos, &end);
  if (end == as->pos)
    return REJECT(as, "bad floating-point constant");
  if (magnitude <= LDBL_MAX)
    *parts = split(magnitude, layout);
  if (magnitude > LDBL_MAX || parts->exponent + has_specials > low_bits(layout->exponent_bits))
    return REJECT(as, "the floating-point constant is too large");
  as->pos = end;
  return true;
}

/* Writes the most significant byte first. */
static void pack(const struct float_parts *parts, const struct float_layout *layout,
                 uint8_t *bytes) {
  uint64_t top = (uint64_t)parts->is_negative << layout->exponent_bits | parts->exponent;
  if (layout->stores_leading_one) {
    store_uint(bytes, top, 2, true);
    store_uint(bytes + 2, parts->significand, 8, true);
    return;
  }
  uint64_t fraction = parts->significand & low_bits(layout->fraction_bits);
  store_uint(bytes, top << layout->fraction_bits | fraction, layout->size, true);
}

/* `:3f80` gives the leading bytes as they are. */
static bool parse_raw_bytes(struct assembler *as, unsigned size, uint8_t *bytes) {
  memset(bytes, 0, size);
  for (unsigned digits = 0; digit_value(*as->pos) < 16 || *as->pos == '_'; as->pos++) {
    if (*as->pos == '_')
      continue;
    if (digits == size * 2)
      return REJECT(as, "the floating-point constant is too large");
    bytes[digits / 2] |= digit_value(*as->pos) << (digits % 2 ? 0 : 4);
    digits++;
  }
  return true;
}

static bool parse_big_endian(struct assembler *as, enum float_format format, uint8_t *bytes) {
  /* A prefix such as 0f or 0d only says that a floating-point number follows. */
  if (peek(as) == '0' && has_class(as, as->pos[1], CLASS_NAME_START) && as->pos[1] != '.')
    as->pos += 2;
  if (take(as, ':'))
    return parse_raw_bytes(as, layouts[format].size, bytes);
  bool is_negative = !take(as, '+') && take(as, '-');
  struct float_parts parts = {0};
  if (!parse_magnitude(as, format, &parts))
    return false;
  parts.is_negative = is_negative;
  pack(&parts, &layouts[format], bytes);
  return true;
}

bool parse_float(struct assembler *as, enum float_format format, uint8_t bytes[FLOAT_MAX_SIZE]) {
  uint8_t big_endian[FLOAT_MAX_SIZE];
  if (!parse_big_endian(as, format, big_endian))
    return false;
  unsigned size = layouts[format].size;
  for (unsigned i = 0; i < size; i++)
    bytes[i] = big_endian[as->machine->encoding.big_endian ? i : size - 1 - i];
  return true;
}
