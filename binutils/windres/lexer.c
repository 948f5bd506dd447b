#include "binutils/windres/lexer.h"

#include "binutils/windres/code_page.h"
#include "binutils/windres/options.h"
#include "binutils/windres/source.h"
#include "support/diagnostics.h"
#include "support/writer.h"

#include <strings.h>

void fail_at(const struct token *token, const char *format, ...) {
  struct writer message = {0};
  va_list arguments;
  va_start(arguments, format);
  write_vformat(&message, format, arguments);
  va_end(arguments);
  fatal("%s:%zu: %s", token->file, token->line, writer_c_string(&message));
}

void fail_expecting(const struct token *token, const char *wanted) {
  enum { LONGEST_SHOWN = 60 };
  if (token->kind == TOKEN_END)
    fail_at(token, "syntax error: expected %s before the end", wanted);
  int length = token->text.length < LONGEST_SHOWN ? (int)token->text.length : LONGEST_SHOWN;
  fail_at(token, "syntax error: expected %s, not `%.*s'", wanted, length, token->text.data);
}

static bool is_digit(char character) { return (unsigned)(character - '0') < 10; }

static bool is_word_character(char character) {
  return (unsigned)((character | 0x20) - 'a') < 26 || is_digit(character) || character == '_' ||
         character == '.' || character == UNICODE_MARK || (uint8_t)character > INT8_MAX;
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

/* A C header is included for its macros, and its declarations are no part of the script. */
static bool is_c_file(const char *path) {
  static const char *const extensions[] = {".h", ".c", ".hh", ".hpp", ".hxx", ".inl"};
  const char *extension = strrchr(path, '.');
  for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
    if (strcasecmp(extension, extensions[i]) == 0)
      return true;
  return false;
}

/* NUMBER "FILE" */
static void read_line_marker(struct lexer *lexer, const char *text) {
  char *end;
  lexer->line = strtoul(text, &end, 10) - 1;
  text = skip_blanks(end);
  if (*text++ != '"')
    return;
  struct string quoted = {text, strcspn(text, "\n")};
  while (quoted.length && quoted.data[--quoted.length] != '"')
    continue;
  if (string_is(quoted, lexer->file))
    return;
  char *name = arena_copy_string(lexer->arena, quoted);
  lexer->file = name;
  for (text = name; *text; text++)
    *name++ = *text == '\\' && text[1] ? *++text : *text;
  *name = '\0';
  lexer->in_c_file = is_c_file(lexer->file);
}

/* (NUMBER) or (DEFAULT) */
static void read_code_page(struct lexer *lexer, const char *text) {
  text = skip_blanks(text + (*text == '('));
  unsigned long number = is_digit(*text) ? strtoul(text, NULL, 10) : options.code_page;
  if (number > UINT16_MAX || (!is_digit(*text) && strncasecmp(text, "DEFAULT", 7) != 0))
    fatal("%s:%zu: #pragma code_page needs a number or DEFAULT", lexer->file, lexer->line);
  lexer->code_page = (uint16_t)number;
}

/* TEXT follows a `#'. Other pragmas mean nothing here. */
static void read_directive(struct lexer *lexer, const char *text) {
  text = skip_blanks(text);
  if (starts_with(text, "line"))
    text = skip_blanks(text + strlen("line"));
  if (is_digit(*text))
    read_line_marker(lexer, text);
  else if (starts_with(text, "pragma") &&
           starts_with(text = skip_blanks(text + strlen("pragma")), "code_page"))
    read_code_page(lexer, skip_blanks(text + strlen("code_page")));
}

static const char *skip_block_comment(struct lexer *lexer, const char *text) {
  const char *close = strstr(text + 2, "*/");
  if (!close)
    fatal("%s:%zu: unterminated comment", lexer->file, lexer->line);
  for (; text < close; text++)
    lexer->line += *text == '\n';
  return close + 2;
}

static const char *skip_space(struct lexer *lexer, const char *text) {
  enum { DOS_END_OF_FILE = 0x1a };
  for (;;) {
    if (*text == ' ' || (*text >= '\t' && *text <= '\r') || *text == DOS_END_OF_FILE) {
      lexer->line += *text++ == '\n';
    } else if (*text == '#') {
      read_directive(lexer, text + 1);
      text = strchrnul(text, '\n');
    } else if ((lexer->in_c_file && *text) || (text[0] == '/' && text[1] == '/')) {
      text = strchrnul(text, '\n');
    } else if (text[0] == '/' && text[1] == '*') {
      text = skip_block_comment(lexer, text);
    } else {
      return text;
    }
  }
}

/* TEXT follows the opening quote. Two quotes in a row stand for one. */
static void read_string(struct lexer *lexer, const char *text) {
  const char *start = text;
  for (; *text != '"' || text[1] == '"'; text++) {
    if (*text == '\n' || *text == '\0')
      fail_at(&lexer->token, "missing closing quote");
    bool is_pair = *text == '"' || *text == '\\' ||
                   ((uint8_t)*text > INT8_MAX && is_lead_byte((uint8_t)*text, lexer->code_page));
    text += is_pair && text[1] != '\n' && text[1] != '\0';
  }
  lexer->token.kind = TOKEN_STRING;
  lexer->token.text = string_between(start, text);
  lexer->pos = text + 1;
}

/* As in C, but 08 and 09, which stand in version numbers, are decimal. */
static bool read_number(struct token *token) {
  const char *text = token->text.data;
  const char *end = text + token->text.length;
  unsigned base = 10;
  if (text[0] == '0' && (text[1] | 0x20) == 'x') {
    base = 16;
    text += 2;
  } else if (text[0] == '0' && !is_digit(text[strspn(text, "01234567")])) {
    base = 8;
  }
  for (; digit_value(*text) < base; text++)
    token->number = token->number * base + digit_value(*text);
  for (; text < end && ((*text | 0x20) == 'l' || (*text | 0x20) == 'u'); text++)
    token->is_long |= (*text | 0x20) == 'l';
  return text == end;
}

void advance(struct lexer *lexer) {
  const char *text = skip_space(lexer, lexer->pos);
  struct token *token = &lexer->token;
  *token = (struct token){(uint8_t)*text, .text = {text, 1}, .code_page = lexer->code_page,
                          .file = lexer->file, .line = lexer->line};
  lexer->pos = text + (*text != '\0');
  if (*text == '\0' && text != lexer->end) {
    fail_at(token, "a script cannot hold a null character");
  } else if (*text == '"' || ((*text | 0x20) == 'l' && text[1] == '"')) {
    token->is_long = *text != '"';
    read_string(lexer, text + 1 + token->is_long);
  } else if (is_word_character(*text)) {
    while (is_word_character(*lexer->pos))
      lexer->pos++;
    token->text = string_between(text, lexer->pos);
    token->kind = is_digit(*text) && read_number(token) ? TOKEN_NUMBER : TOKEN_WORD;
  }
}

void lexer_start(struct lexer *lexer, struct arena *arena, const char *file, struct string text) {
  *lexer = (struct lexer){.pos = text.data,
                          .end = text.data + text.length,
                          .file = file,
                          .line = 1,
                          .code_page = options.code_page,
                          .arena = arena};
  advance(lexer);
}

void extend_word(struct lexer *lexer) {
  struct token *token = &lexer->token;
  token->kind = TOKEN_WORD;
  token->text.length = strcspn(token->text.data, " \t\r\n,\"{}");
  lexer->pos = token->text.data + token->text.length;
}

bool take(struct lexer *lexer, int kind) {
  if (lexer->token.kind != kind)
    return false;
  advance(lexer);
  return true;
}

void expect(struct lexer *lexer, char character) {
  if (!take(lexer, character))
    fail_expecting(&lexer->token, (const char[]){'`', character, '\'', '\0'});
}

bool is_keyword(const struct token *token, const char *keyword) {
  return token->kind == TOKEN_WORD && (token->text.data[0] & ~0x20) == keyword[0] &&
         strncasecmp(token->text.data, keyword, token->text.length) == 0 &&
         !keyword[token->text.length];
}

bool take_keyword(struct lexer *lexer, const char *keyword) {
  return is_keyword(&lexer->token, keyword) && take(lexer, TOKEN_WORD);
}

const struct named_value *take_one_of(struct lexer *lexer, const struct named_value *table) {
  for (; table->name; table++)
    if (take_keyword(lexer, table->name))
      return table;
  return NULL;
}

bool take_begin(struct lexer *lexer) { return take(lexer, '{') || take_keyword(lexer, "BEGIN"); }

void expect_begin(struct lexer *lexer) {
  if (!take_begin(lexer))
    fail_expecting(&lexer->token, "BEGIN");
}

bool take_end(struct lexer *lexer) { return take(lexer, '}') || take_keyword(lexer, "END"); }
