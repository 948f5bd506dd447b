/* What a string in a script stands for: its escapes, and its characters beyond ASCII. */
#include "binutils/windres/code_page.h"
#include "binutils/windres/lexer.h"
#include "binutils/windres/source.h"
#include "support/utf8.h"

enum { UNIT_SIZE = 2 };

/* A byte of the token's code page, or a UTF-16 unit. */
struct character {
  uint16_t value;
  bool is_unit;
};

static uint16_t take_digits(const char **text, const char *end, unsigned base, unsigned most) {
  unsigned value = 0;
  for (; most && *text < end && digit_value(**text) < base; most--)
    value = value * base + digit_value(*(*text)++);
  return (uint16_t)value;
}

/* TEXT follows a backslash, which stands for itself if no escape does. `\a' is a backspace, which
   sends what follows to the right of a menu. */
static struct character take_escape(const char **text, const char *end, bool is_wide) {
  static const char letters[] = "abfnrtTv\\\"'";
  static const char meanings[] = "\b\b\f\n\r\t\t\v\\\"'";
  if (digit_value(**text) < 8)
    return (struct character){take_digits(text, end, 8, 3), is_wide};
  if ((**text | 0x20) == 'x' && digit_value((*text)[1]) < 16) {
    ++*text;
    return (struct character){take_digits(text, end, 16, is_wide ? 4 : 2), is_wide};
  }
  const char *known = *text < end ? strchr(letters, **text) : NULL;
  *text += known != NULL;
  return (struct character){known ? (uint8_t)meanings[known - letters] : '\\', false};
}

static bool is_special(char character) {
  return character == '\\' || character == '"' || character == UNICODE_MARK;
}

/* The end of the characters at TEXT that stand for themselves. */
static const char *skip_plain(const char *text, const char *end, unsigned code_page) {
  while (text < end && !is_special(*text))
    text += 1 + ((uint8_t)*text > INT8_MAX && text + 1 < end &&
                 is_lead_byte((uint8_t)*text, code_page));
  return text;
}

static struct character take_special(const char **text, const char *end, bool is_wide) {
  char first = *(*text)++;
  if (first == UNICODE_MARK && strspn(*text, "0123456789abcdef") < UNICODE_MARK_LENGTH - 1)
    return (struct character){UNICODE_MARK, true};
  if (first == UNICODE_MARK)
    return (struct character){take_digits(text, end, 16, UNICODE_MARK_LENGTH - 1), true};
  if (first == '\\')
    return take_escape(text, end, is_wide);
  *text += *text < end; /* The second of two quotes. */
  return (struct character){'"', false};
}

/* Where none is stated, text that is valid UTF-8 beyond ASCII is that, as it can hardly be
   anything else. */
static unsigned code_page_of(const struct token *token) {
  if (token->code_page)
    return token->code_page;
  unsigned code_page = CODE_PAGE_WESTERN;
  const char *end = token->text.data + token->text.length;
  for (const char *text = token->text.data; text < end; text++) {
    if ((uint8_t)*text <= INT8_MAX)
      continue;
    uint32_t code;
    unsigned length = utf8_decode(string_between(text, end), &code);
    if (!length)
      return CODE_PAGE_WESTERN;
    code_page = CODE_PAGE_UTF8;
    text += length - 1;
  }
  return code_page;
}

static _Noreturn void fail_to_convert(const struct token *token, unsigned code_page) {
  fail_at(token, "the string is not text in code page %u, or the system lacks that code page",
          code_page);
}

static void flush_bytes(struct lexer *lexer, const struct token *token, unsigned code_page,
                        struct buffer *out) {
  struct string text = {(const char *)lexer->bytes.data, lexer->bytes.size};
  if (text.length && !append_from_code_page(out, text, code_page))
    fail_to_convert(token, code_page);
  lexer->bytes.size = 0;
}

void append_units(struct lexer *lexer, const struct token *token, struct buffer *out) {
  unsigned code_page = code_page_of(token);
  const char *end = token->text.data + token->text.length;
  for (const char *text = token->text.data; text < end;) {
    const char *plain = text;
    text = skip_plain(text, end, code_page);
    buffer_append(&lexer->bytes, plain, (size_t)(text - plain));
    if (text == end)
      break;
    struct character next = take_special(&text, end, token->is_long);
    if (next.is_unit)
      flush_bytes(lexer, token, code_page, out);
    buffer_append_uint(next.is_unit ? out : &lexer->bytes, next.value, next.is_unit ? UNIT_SIZE : 1,
                       false);
  }
  flush_bytes(lexer, token, code_page, out);
}

/* Converts all the marked units at TEXT together, since two may be one character. */
static const char *append_marked(struct lexer *lexer, const struct token *token, const char *text,
                                 unsigned code_page, struct buffer *out) {
  const char *end = token->text.data + token->text.length;
  while (text < end && *text == UNICODE_MARK)
    buffer_append_uint(&lexer->bytes, take_special(&text, end, true).value, UNIT_SIZE, false);
  if (!append_in_code_page(out, buffer_span(&lexer->bytes), code_page))
    fail_to_convert(token, code_page);
  lexer->bytes.size = 0;
  return text;
}

void append_bytes(struct lexer *lexer, const struct token *token, struct buffer *out) {
  unsigned code_page = token->code_page ? token->code_page : CODE_PAGE_UTF8;
  const char *end = token->text.data + token->text.length;
  for (const char *text = token->text.data; text < end;) {
    const char *plain = text;
    text = skip_plain(text, end, code_page);
    buffer_append(out, plain, (size_t)(text - plain));
    if (text < end && *text == UNICODE_MARK)
      text = append_marked(lexer, token, text, code_page, out);
    else if (text < end)
      buffer_append_byte(out, (uint8_t)take_special(&text, end, false).value);
  }
}

struct string file_name_of(struct lexer *lexer, const struct token *token) {
  struct buffer name = {0};
  const char *end = token->text.data + token->text.length;
  for (const char *text = token->text.data; text < end;) {
    if (*text == UNICODE_MARK) {
      text = append_marked(lexer, token, text, CODE_PAGE_UTF8, &name);
    } else {
      buffer_append_byte(&name, (uint8_t)*text);
      text += text[0] == '\\' && text[1] == '\\' ? 2 : 1;
    }
  }
  struct string text = {name.size ? (const char *)name.data : "", name.size};
  text.data = arena_copy_string(lexer->arena, text);
  buffer_release(&name);
  return text;
}
