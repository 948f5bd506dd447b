/* Integers in every form. */
#include "gas/number.h"

#include "gas/lexer.h"
#include "gas/messages.h"

/* Multiplies the lowest COUNT words of NUMBER by BASE and adds DIGIT. Returns the new count. */
static size_t append_digit(struct wide_number *number, size_t count, unsigned base,
                           unsigned digit) {
  uint64_t carry = digit;
  for (size_t i = 0; i < count; i++) {
    uint64_t low = (number->words[i] & UINT32_MAX) * base + carry;
    uint64_t high = (number->words[i] >> 32) * base + (low >> 32);
    number->words[i] = high << 32 | (low & UINT32_MAX);
    carry = high >> 32;
  }
  number->words[count] = carry;
  return count + (carry != 0);
}

/* C's suffixes are allowed, since headers are shared between C and assembly. */
static const char *after_integer_suffix(const char *text) {
  bool is_unsigned = lower_case(*text) == 'u';
  text += is_unsigned;
  text += strspn(text, "lL");
  return text + (!is_unsigned && lower_case(*text) == 'u');
}

static void set_literal(struct assembler *as, const struct wide_number *number, bool is_wide,
                        struct expression *result) {
  *result = constant_expression((int64_t)number->words[0]);
  result->sign_differs = result->addend < 0;
  if (is_wide) {
    result->kind = EXPRESSION_WIDE;
    as->expressions.wide = *number;
  }
}

/* 0x1_2_3_4 is a number of 128 bits in four groups of 32. */
static bool parse_hex_groups(struct assembler *as, const char *text, struct expression *result) {
  enum { GROUPS = 4, GROUP_DIGITS = 8 };
  struct wide_number number = {0};
  for (unsigned group = GROUPS; group-- > 0; text += group > 0) {
    uint64_t bits = 0;
    const char *start = text;
    for (; digit_value(*text) < 16; text++)
      bits = bits << 4 | digit_value(*text);
    if (text - start > GROUP_DIGITS || (*text == '_') != (group > 0))
      return REJECT(as, "a number with underscores has four groups of up to eight digits");
    number.words[group / 2] |= bits << group % 2 * 32;
  }
  as->pos = text;
  set_literal(as, &number, number.words[1], result);
  return true;
}

static NEVER_INLINE bool parse_digits(struct assembler *as, const char *start, unsigned base,
                                      struct expression *result) {
  struct wide_number number = {0};
  size_t count = 1;
  const char *text = start;
  for (; digit_value(*text) < base; text++)
    if ((count = append_digit(&number, count, base, digit_value(*text))) == WIDE_WORDS)
      return REJECT(as, "the number is larger than the limit of %d bits", WIDE_BITS);
  if (base == 16 && *text == '_')
    return parse_hex_groups(as, start, result);
  as->pos = after_integer_suffix(text);
  set_literal(as, &number, count > 1, result);
  return true;
}

struct wide_number exact_number(const struct assembler *as, const struct expression *number) {
  if (number->kind == EXPRESSION_WIDE)
    return as->expressions.wide;
  struct wide_number exact;
  memset(&exact, is_negative_constant(number) ? UINT8_MAX : 0, sizeof exact);
  exact.words[0] = (uint64_t)number->addend;
  return exact;
}

static bool parse_label_reference(struct assembler *as, struct string digits,
                                  struct expression *result) {
  char suffix = digits.data[digits.length];
  struct symbol *label = suffix == '$'
                             ? dollar_label(as, (struct string){digits.data, digits.length + 1})
                             : numbered_label(as, digits, suffix == 'f');
  if (!label)
    return false;
  as->expressions.reference_count++;
  as->pos += digits.length + 1;
  *result = label->kind == SYMBOL_CONSTANT ? constant_expression(label->value)
                                           : symbol_expression(label, 0);
  return true;
}

bool parse_number_operand(struct assembler *as, struct expression *result) {
  const char *start = as->pos;
  uint32_t value;
  if (take_short_number(as, &value)) {
    set_expression(result, EXPRESSION_CONSTANT, NULL, value);
    return true;
  }
  char prefix = start[0] == '0' ? lower_case(start[1]) : '\0';
  *result = constant_expression(0);
  if (prefix == 'x')
    return parse_digits(as, start + 2, 16, result);
  if (prefix == 'b' && digit_value(start[2]) < 2)
    return parse_digits(as, start + 2, 2, result);
  const char *end = start + strspn(start, "0123456789");
  if (*end == 'b' || *end == 'f' || *end == '$')
    return parse_label_reference(as, string_between(start, end), result);
  return parse_digits(as, start, start[0] == '0' ? 8 : 10, result);
}
