/* Integers. The short forms that compilers write are read first, with no test for overflow. */
#include "gas/number.h"

#include "gas/lexer.h"
#include "gas/messages.h"

enum { SAFE_DECIMAL_DIGITS = 19, SAFE_HEX_DIGITS = 16 };

/* Multiplies a 128-bit number by BASE and adds DIGIT. Returns whether it still fits. */
static bool append_digit(uint64_t *high, uint64_t *low, unsigned base, unsigned digit) {
  uint64_t bottom = (*low & UINT32_MAX) * base + digit;
  uint64_t middle = (*low >> 32) * base + (bottom >> 32);
  bool fits = *high <= (UINT64_MAX - (middle >> 32)) / base;
  *low = middle << 32 | (bottom & UINT32_MAX);
  *high = *high * base + (middle >> 32);
  return fits;
}

/* C's suffixes are allowed, since headers are shared between C and assembly. */
static const char *after_integer_suffix(const char *text) {
  text += lower_case(*text) == 'u';
  while (lower_case(*text) == 'l')
    text++;
  return text;
}

static bool parse_digits(struct assembler *as, const char *text, unsigned base,
                         struct expression *result) {
  uint64_t high = 0;
  uint64_t low = 0;
  for (; digit_value(*text) < base; text++)
    if (!append_digit(&high, &low, base, digit_value(*text)))
      return REJECT(as, "the number is larger than the limit of 128 bits");
  as->pos = after_integer_suffix(text);
  *result = constant_expression((int64_t)low);
  if (high) {
    result->kind = EXPRESSION_WIDE;
    as->expressions.wide_high = high;
  }
  return true;
}

static bool parse_label_reference(struct assembler *as, struct string digits,
                                  struct expression *result) {
  bool is_forward = digits.data[digits.length] == 'f';
  struct symbol *label = numbered_label(as, digits, is_forward);
  if (!label)
    return false;
  as->expressions.reference_count++;
  as->pos += digits.length + 1;
  *result = label->kind == SYMBOL_CONSTANT ? constant_expression(label->value)
                                           : symbol_expression(label, 0);
  return true;
}

static NEVER_INLINE bool parse_any_number(struct assembler *as, struct expression *result) {
  const char *start = as->pos;
  char prefix = start[0] == '0' ? lower_case(start[1]) : '\0';
  *result = constant_expression(0);
  if (prefix == 'x')
    return parse_digits(as, start + 2, 16, result);
  if (prefix == 'b' && digit_value(start[2]) < 2)
    return parse_digits(as, start + 2, 2, result);
  const char *end = start + strspn(start, "0123456789");
  if (*end == 'b' || *end == 'f')
    return parse_label_reference(as, string_between(start, end), result);
  return parse_digits(as, start, start[0] == '0' ? 8 : 10, result);
}

bool parse_number_operand(struct assembler *as, struct expression *result) {
  const char *start = as->pos;
  const char *text = start;
  uint64_t value = 0;
  bool is_short;
  if (text[0] == '0' && text[1] == 'x') {
    unsigned digit;
    for (text += 2; (digit = digit_value(*text)) < 16; text++)
      value = value << 4 | digit;
    is_short = text - start <= 2 + SAFE_HEX_DIGITS;
  } else {
    for (; is_digit(*text); text++)
      value = value * 10 + (unsigned)(*text - '0');
    is_short = text - start <= (start[0] == '0' ? 1 : SAFE_DECIMAL_DIGITS);
  }
  if (UNLIKELY(!is_short || has_class(as, *text, CLASS_NAME)))
    return parse_any_number(as, result);
  as->pos = text;
  set_expression(result, EXPRESSION_CONSTANT, NULL, (int64_t)value);
  return true;
}
