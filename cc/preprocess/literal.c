/* Literals (C11 6.4.4, 6.4.5). Source and execution text are both UTF-8. */
#include "cc/preprocess/literal.h"

#include "cc/source/message.h"
#include "support/bits.h"
#include "support/utf8.h"

enum {
  LAST_CODE_POINT = 0x10ffff,
  FIRST_PAIRED_CODE_POINT = 0x10000,
  HIGH_SURROGATES = 0xd800,
  LOW_SURROGATES = 0xdc00,
  LAST_SURROGATE = 0xdfff,
};

static char lower(char letter) { return (char)(letter | 0x20); }

static unsigned base_of(struct string text) {
  if (text.data[0] != '0' || text.length == 1)
    return 10;
  return lower(text.data[1]) == 'x' ? 16 : lower(text.data[1]) == 'b' ? 2 : 8;
}

bool is_floating_literal(const struct token *token) {
  char exponent = base_of(token_text(token)) == 16 ? 'p' : 'e';
  for (uint32_t i = 0; i < token->length; i++)
    if (token->text[i] == '.' || lower(token->text[i]) == exponent)
      return true;
  return false;
}

static bool read_integer_suffix(const char *at, const char *end, struct integer_literal *literal) {
  while (at < end) {
    if (lower(*at) == 'u' && !literal->is_unsigned) {
      literal->is_unsigned = true;
      at++;
    } else if (lower(*at) == 'l' && !literal->long_count) {
      literal->long_count = at + 1 < end && at[1] == at[0] ? 2 : 1;
      at += literal->long_count;
    } else {
      return false;
    }
  }
  return true;
}

struct integer_literal read_integer_literal(struct unit *unit, const struct token *token) {
  struct string text = token_text(token);
  unsigned base = base_of(text);
  const char *digits = text.data + (base == 16 || base == 2 ? 2 : 0);
  const char *end = text.data + text.length;
  struct integer_literal literal = {.is_decimal = base == 10};
  const char *at = digits;
  for (; at < end && (digit_value(*at) < base || *at == '\''); at++) {
    if (*at == '\'')
      continue;
    if (literal.value > UINT32_MAX && literal.value > (UINT64_MAX - digit_value(*at)) / base)
      fail_at(unit, token->location, "integer constant is too large for any type");
    literal.value = literal.value * base + digit_value(*at);
  }
  if (at == digits || !read_integer_suffix(at, end, &literal))
    fail_at(unit, token->location, "invalid integer constant '%.*s'", STRING_ARGUMENTS(text));
  return literal;
}

enum encoding literal_encoding(const struct token *token) {
  switch (token->text[0]) {
  case 'L':
    return ENCODING_WIDE;
  case 'U':
    return ENCODING_UTF32;
  case 'u':
    return token->text[1] == '8' ? ENCODING_UTF8 : ENCODING_UTF16;
  default:
    return ENCODING_PLAIN;
  }
}

static unsigned encoding_unit_size(enum encoding encoding) {
  return encoding <= ENCODING_UTF8 ? 1 : encoding == ENCODING_UTF16 ? 2 : 4;
}

const char *read_universal_character(const char *at, uint32_t *code) {
  if (at[0] != '\\' || lower(at[1]) != 'u')
    return NULL;
  unsigned digits = at[1] == 'u' ? 4 : 8;
  *code = 0;
  for (at += 2; digits; digits--, at++) {
    if (digit_value(*at) >= 16)
      return NULL;
    *code = *code << 4 | digit_value(*at);
  }
  bool is_surrogate = *code >= HIGH_SURROGATES && *code <= LAST_SURROGATE;
  bool is_basic = *code < 0xa0 && *code != '$' && *code != '@' && *code != '`';
  return *code > LAST_CODE_POINT || is_surrogate || is_basic ? NULL : at;
}

void append_utf8(struct buffer *buffer, uint32_t code) {
  static const uint8_t leaders[] = {0, 0xc0, 0xe0, 0xf0};
  unsigned extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < FIRST_PAIRED_CODE_POINT ? 2 : 3;
  buffer_append_byte(buffer, (uint8_t)(leaders[extra] | code >> 6 * extra));
  while (extra--)
    buffer_append_byte(buffer, (uint8_t)(0x80 | (code >> 6 * extra & 0x3f)));
}

/* Returns the end of the character at AT, or null if it is not UTF-8. */
static const char *read_utf8(const char *at, const char *end, uint32_t *code) {
  unsigned length = utf8_decode(string_between(at, end), code);
  return length ? at + length : NULL;
}

static void append_code_point(struct buffer *units, uint32_t code, unsigned unit_size) {
  if (unit_size == 1) {
    append_utf8(units, code);
  } else if (unit_size == 2 && code >= FIRST_PAIRED_CODE_POINT) {
    code -= FIRST_PAIRED_CODE_POINT;
    buffer_append_uint(units, HIGH_SURROGATES + (code >> 10), 2, false);
    buffer_append_uint(units, LOW_SURROGATES + (code & 0x3ff), 2, false);
  } else {
    buffer_append_uint(units, code, unit_size, false);
  }
}

/* Reads the escape after the backslash at AT, which stands for one unit. */
static const char *read_escape(struct unit *unit, const struct token *token, const char *at,
                               uint64_t *value) {
  static const char letters[] = "abfnrtveE\\'\"?";
  static const char meanings[] = "\a\b\f\n\r\t\v\033\033\\'\"?";
  const char *first = ++at;
  *value = 0;
  if (*at == 'x') {
    for (at++; digit_value(*at) < 16; at++)
      *value = *value << 4 | digit_value(*at);
    if (at == first + 1)
      fail_at(unit, token->location, "\\x used with no following hex digits");
    return at;
  }
  for (; at < first + 3 && digit_value(*at) < 8; at++)
    *value = *value << 3 | digit_value(*at);
  if (at > first)
    return at;
  const char *letter = *at ? strchr(letters, *at) : NULL;
  if (!letter)
    warn_at(unit, token->location, "unknown-escape-sequence", "unknown escape '\\%c'", *at);
  *value = (uint8_t)(letter ? meanings[letter - letters] : *at);
  return at + 1;
}

void decode_literal(struct unit *unit, const struct token *token, enum encoding encoding,
                    struct buffer *units) {
  unsigned size = encoding_unit_size(encoding);
  const char *end = token->text + token->length - 1;
  for (const char *at = strchr(token->text, *end) + 1; at < end;) {
    if (*at == '\\' && lower(at[1]) != 'u') {
      uint64_t value;
      at = read_escape(unit, token, at, &value);
      if (!fits_unsigned(value, size * 8))
        warn_at(unit, token->location, "overflow", "escape sequence out of range");
      buffer_append_uint(units, value, size, false);
    } else if (*at != '\\' && size == 1) {
      buffer_append_byte(units, (uint8_t)*at++);
    } else {
      uint32_t code;
      at = *at == '\\' ? read_universal_character(at, &code) : read_utf8(at, end, &code);
      if (!at)
        fail_at(unit, token->location, "the literal holds an invalid Unicode character");
      append_code_point(units, code, size);
    }
  }
}

int64_t character_value(struct unit *unit, const struct token *token) {
  enum encoding encoding = literal_encoding(token);
  unsigned size = encoding_unit_size(encoding);
  struct buffer units = {0};
  decode_literal(unit, token, encoding, &units);
  if (!units.size)
    fail_at(unit, token->location, "empty character constant");
  if (units.size > size)
    warn_at(unit, token->location, "multichar", "multi-character character constant");
  uint64_t value = size > 1 ? load_uint(units.data + units.size - size, size, false) : 0;
  for (size_t i = 0; size == 1 && i < units.size; i++)
    value = value << 8 | units.data[i];
  bool is_signed_byte = units.size == 1 && !unit->settings.char_is_unsigned;
  buffer_release(&units);
  if (encoding == ENCODING_PLAIN || encoding == ENCODING_WIDE)
    return sign_extend(value, is_signed_byte ? 8 : 32);
  return (int64_t)value;
}

const char *string_literal_text(struct unit *unit, const struct token *token) {
  struct buffer bytes = {0};
  decode_literal(unit, token, ENCODING_PLAIN, &bytes);
  buffer_append_byte(&bytes, 0);
  const char *text = arena_copy(&unit->arena, bytes.data, bytes.size);
  buffer_release(&bytes);
  return text;
}
