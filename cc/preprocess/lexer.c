/* The lexer. The text ends in NUL and its continued lines are joined, so scanning needs no
   other checks. */
#include "cc/preprocess/lexer.h"

#include "cc/preprocess/literal.h"
#include "cc/source/message.h"
#include "support/words.h"

enum { RAW_DELIMITER_LIMIT = 16 };

/* For each byte: 'a' continues a name, '0' is a digit, 'p' is a punctuator that may be the start
   of a longer one, and 's' is one that stands alone. */
static const char character_classes[256] = "................................"
                                           ".p.papp.ssppsppp0000000000psppps"
                                           ".aaaaaaaaaaaaaaaaaaaaaaaaaas.spa"
                                           ".aaaaaaaaaaaaaaaaaaaaaaaaaaspss."
                                           "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
                                           "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
                                           "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
                                           "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";

static char class_of(char character) { return character_classes[(unsigned char)character]; }

static bool continues_name(char character) {
  return class_of(character) == 'a' || class_of(character) == '0';
}

/* The punctuators of several characters, by their first character and longest first. */
static const struct punctuator {
  char rest[4];
  uint8_t kind;
} punctuators[128][5] = {
    ['-'] = {{">", TOKEN_ARROW}, {"-", TOKEN_DECREMENT}, {"=", TOKEN_SUBTRACT_ASSIGN}},
    ['+'] = {{"+", TOKEN_INCREMENT}, {"=", TOKEN_ADD_ASSIGN}},
    ['<'] = {{"<=", TOKEN_SHIFT_LEFT_ASSIGN},
             {"<", TOKEN_SHIFT_LEFT},
             {"=", TOKEN_LESS_EQUAL},
             {":", '['},
             {"%", '{'}},
    ['>'] = {{">=", TOKEN_SHIFT_RIGHT_ASSIGN},
             {">", TOKEN_SHIFT_RIGHT},
             {"=", TOKEN_GREATER_EQUAL}},
    ['='] = {{"=", TOKEN_EQUAL}},
    ['!'] = {{"=", TOKEN_NOT_EQUAL}},
    ['&'] = {{"&", TOKEN_LOGICAL_AND}, {"=", TOKEN_AND_ASSIGN}},
    ['|'] = {{"|", TOKEN_LOGICAL_OR}, {"=", TOKEN_OR_ASSIGN}},
    ['^'] = {{"=", TOKEN_XOR_ASSIGN}},
    ['*'] = {{"=", TOKEN_MULTIPLY_ASSIGN}},
    ['/'] = {{"=", TOKEN_DIVIDE_ASSIGN}},
    ['%'] = {{"=", TOKEN_REMAINDER_ASSIGN}, {":%:", TOKEN_PASTE}, {":", '#'}, {">", '}'}},
    ['.'] = {{"..", TOKEN_ELLIPSIS}},
    ['#'] = {{"#", TOKEN_PASTE}},
    [':'] = {{">", ']'}},
};

unsigned binary_precedence(unsigned kind) {
  static const uint8_t precedences[TOKEN_FIRST_KEYWORD] = {
      [TOKEN_LOGICAL_OR] = 1,
      [TOKEN_LOGICAL_AND] = 2,
      ['|'] = 3,
      ['^'] = 4,
      ['&'] = 5,
      [TOKEN_EQUAL] = 6,
      [TOKEN_NOT_EQUAL] = 6,
      ['<'] = 7,
      ['>'] = 7,
      [TOKEN_LESS_EQUAL] = 7,
      [TOKEN_GREATER_EQUAL] = 7,
      [TOKEN_SHIFT_LEFT] = 8,
      [TOKEN_SHIFT_RIGHT] = 8,
      ['+'] = 9,
      ['-'] = 9,
      ['*'] = 10,
      ['/'] = 10,
      ['%'] = 10,
  };
  return kind < TOKEN_FIRST_KEYWORD ? precedences[kind] : 0;
}

struct lexer lexer_over_text(struct unit *unit, struct string text) {
  return (struct lexer){unit, text.data, text.data, text.data + text.length, .base = 0};
}

struct lexer lexer_over_source(struct unit *unit, const struct source *source) {
  struct lexer lexer = lexer_over_text(unit, source->content->text);
  lexer.base = source->base;
  lexer.flags = TOKEN_STARTS_LINE;
  return lexer;
}

static struct location location_at(const struct lexer *lexer, const char *at) {
  return (struct location){lexer->base ? lexer->base + (uint32_t)(at - lexer->start) : 0, 0};
}

struct location lexer_location(const struct lexer *lexer) {
  return location_at(lexer, lexer->pos);
}

static const char *end_of_line(const struct lexer *lexer, const char *at) {
  const char *newline = memchr(at, '\n', (size_t)(lexer->end - at));
  return newline ? newline : lexer->end;
}

static bool starts_comment(const char *at) {
  return at[0] == '/' && (at[1] == '*' || at[1] == '/');
}

static const char *skip_comment(const struct lexer *lexer, const char *start) {
  if (start[1] == '/')
    return end_of_line(lexer, start);
  for (const char *at = start + 3; at < lexer->end; at++) {
    at = memchr(at, '/', (size_t)(lexer->end - at));
    if (!at)
      break;
    if (at[-1] == '*')
      return at + 1;
  }
  if (!lexer->base)
    return lexer->end;
  fail_at(lexer->unit, location_at(lexer, start), "unterminated comment");
}

static ALWAYS_INLINE const char *skip_space(struct lexer *lexer, const char *at) {
  for (;;) {
    if (LIKELY((unsigned char)*at > ' ')) {
      if (!starts_comment(at))
        return at;
      at = skip_comment(lexer, at);
      lexer->flags |= TOKEN_AFTER_SPACE;
    } else if (*at == ' ' || (*at >= '\t' && *at <= '\r' && *at != '\n') ||
               (!*at && at != lexer->end)) {
      at++;
      lexer->flags |= TOKEN_AFTER_SPACE;
    } else if (*at == '\n' && !lexer->in_directive) {
      at++;
      lexer->flags = TOKEN_STARTS_LINE;
    } else {
      return at;
    }
  }
}

/* Just past the quote that closes the one at START, or null if the line ends first. */
static const char *end_of_quoted(const struct lexer *lexer, const char *start) {
  for (const char *at = start + 1; *at != '\n' && at < lexer->end; at++) {
    if (*at == *start)
      return at + 1;
    at += *at == '\\' && at[1] != '\n';
  }
  return NULL;
}

static const char *scan_quoted(const struct lexer *lexer, struct token *token, const char *quote) {
  const char *end = end_of_quoted(lexer, quote);
  token->kind = !end ? TOKEN_OTHER : *quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
  return end ? end : quote + 1;
}

/* C++'s R"delimiter(...)delimiter". */
static const char *scan_raw_string(const struct lexer *lexer, struct token *token,
                                   const char *quote) {
  size_t length = strcspn(quote + 1, "(\n");
  token->kind = TOKEN_STRING;
  for (const char *at = quote; length <= RAW_DELIMITER_LIMIT && at < lexer->end; at++)
    if (*at == ')' && strncmp(at + 1, quote + 1, length) == 0 && at[length + 1] == '"')
      return at + length + 2;
  fail_at(lexer->unit, token->location, "unterminated raw string");
}

static bool is_literal_prefix(const struct lexer *lexer, struct string word, char quote) {
  const struct settings *settings = &lexer->unit->settings;
  if (settings->dialect == DIALECT_ASSEMBLY)
    return false;
  if (settings->dialect == DIALECT_CXX && quote == '"' && word.data[word.length - 1] == 'R')
    word.length--;
  return !word.length || string_is(word, "L") || string_is(word, "u") || string_is(word, "U") ||
         (string_is(word, "u8") && (quote == '"' || settings->standard >= STANDARD_C2X));
}

/* A name that holds \u escapes is the same name as its UTF-8 spelling. */
static const char *scan_escaped_name(const struct lexer *lexer, struct token *token) {
  struct buffer spelling = {0};
  const char *at = token->text;
  for (;;) {
    uint32_t code;
    const char *after = read_universal_character(at, &code);
    if (after)
      append_utf8(&spelling, code);
    else if (continues_name(*at))
      buffer_append_byte(&spelling, (uint8_t)*at);
    else
      break;
    at = after ? after : at + 1;
  }
  token->kind = spelling.size ? TOKEN_NAME : TOKEN_OTHER;
  if (!spelling.size)
    return at + 1;
  token->name = intern(lexer->unit, (struct string){(const char *)spelling.data, spelling.size});
  buffer_release(&spelling);
  return at;
}

static const char *scan_name(const struct lexer *lexer, struct token *token, const char *start) {
  /* A source file is padded, so it can be read a word at a time. Other text, with no base, is not.
   */
  const char *at = LIKELY(lexer->base) ? skip_name_characters(start, false) : start;
  while (continues_name(*at))
    at++;
  struct string word = string_between(start, at);
  if (UNLIKELY(lexer->unit->settings.dialect == DIALECT_ASSEMBLY)) {
    /* In assembly $ marks an immediate, and is no part of a name. */
    const char *dollar = memchr(start, '$', word.length);
    token->kind = TOKEN_OTHER;
    if (dollar == start)
      return start + 1;
    word = dollar ? string_between(start, dollar) : word;
  } else if (UNLIKELY(*at == '\\')) {
    return scan_escaped_name(lexer, token);
  } else if (UNLIKELY(*at == '"' || *at == '\'') && is_literal_prefix(lexer, word, *at)) {
    return at[-1] == 'R' ? scan_raw_string(lexer, token, at) : scan_quoted(lexer, token, at);
  }
  token->kind = TOKEN_NAME;
  token->name = intern(lexer->unit, word);
  return start + word.length;
}

static const char *scan_number(const struct lexer *lexer, struct token *token, const char *at) {
  bool has_separators = lexer->unit->settings.dialect == DIALECT_CXX;
  token->kind = TOKEN_NUMBER;
  for (at++;; at++) {
    char previous = (char)(at[-1] | 0x20);
    bool is_exponent_sign = (*at == '+' || *at == '-') && (previous == 'e' || previous == 'p');
    bool is_separator = has_separators && *at == '\'' && continues_name(at[1]);
    if (!continues_name(*at) && *at != '.' && !is_exponent_sign && !is_separator)
      return at;
  }
}

static const char *scan_punctuator(struct token *token, const char *at) {
  const struct punctuator *rows = punctuators[(unsigned char)*at];
  token->kind = (uint16_t)*at++;
  for (size_t row = 0; row < COUNT_OF(punctuators[0]) && rows[row].kind; row++) {
    size_t length = 0;
    while (rows[row].rest[length] && rows[row].rest[length] == at[length])
      length++;
    if (!rows[row].rest[length]) {
      token->kind = rows[row].kind;
      return at + length;
    }
  }
  return at;
}

static const char *scan_token(const struct lexer *lexer, struct token *token, const char *at) {
  switch (class_of(*at)) {
  case 'a':
    return scan_name(lexer, token, at);
  case 's':
    token->kind = (uint16_t)*at;
    return at + 1;
  case '0':
    return scan_number(lexer, token, at);
  case 'p':
    if (*at == '.' && class_of(at[1]) == '0')
      return scan_number(lexer, token, at);
    return scan_punctuator(token, at);
  default:
    if (*at == '"' || *at == '\'')
      return scan_quoted(lexer, token, at);
    if (*at == '\\')
      return scan_escaped_name(lexer, token);
    token->kind = *at == '\n' || at == lexer->end ? TOKEN_END : TOKEN_OTHER;
    return at + (token->kind != TOKEN_END);
  }
}

void lex(struct lexer *lexer, struct token *token) {
  const char *start = skip_space(lexer, lexer->pos);
  token->flags = lexer->flags;
  token->location = location_at(lexer, start);
  token->text = start;
  lexer->flags = 0;
  lexer->pos = scan_token(lexer, token, start);
  token->length = (uint32_t)(lexer->pos - start);
}

bool lex_header_name(struct lexer *lexer, struct string *name) {
  const char *start = skip_space(lexer, lexer->pos);
  size_t length = *start == '<' ? strcspn(start, ">\n") : 0;
  if (!length || start[length] != '>')
    return false;
  *name = string_between(start + 1, start + length);
  lexer->pos = start + length + 1;
  return true;
}

void lexer_finish_line(struct lexer *lexer) {
  const char *at = lexer->pos;
  while (*at != '\n' && at != lexer->end) {
    const char *closed = *at == '"' || *at == '\'' ? end_of_quoted(lexer, at) : NULL;
    at = closed ? closed : starts_comment(at) ? skip_comment(lexer, at) : at + 1;
    if (*at != '\n')
      at += strcspn(at, "\n\"'/");
  }
  lexer->pos = at + (at != lexer->end);
  lexer->flags = TOKEN_STARTS_LINE;
  lexer->in_directive = false;
}

bool lexer_skip_to_directive(struct lexer *lexer) {
  for (;;) {
    const char *at = lexer->pos = skip_space(lexer, lexer->pos);
    if (at == lexer->end)
      return false;
    if (*at == '#' || (at[0] == '%' && at[1] == ':')) {
      lexer->pos += *at == '#' ? 1 : 2;
      lexer->in_directive = true;
      return true;
    }
    lexer_finish_line(lexer);
  }
}
