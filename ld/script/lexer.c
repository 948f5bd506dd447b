/* Characters, words and files, for the script parser. */
#include "ld/input/search.h"
#include "ld/script/parser.h"
#include "support/input_file.h"

#include <ctype.h>

void script_error(struct location location, const char *format, ...) {
  struct writer message = {0};
  va_list arguments;
  va_start(arguments, format);
  write_vformat(&message, format, arguments);
  va_end(arguments);
  fatal("%s:%u: %s", location.file, location.line, writer_c_string(&message));
}

void syntax_error(struct parser *parser, const char *what) {
  enum { SHOWN_LENGTH = 40 };
  if (!peek(parser))
    script_error(parser->location, "syntax error: expected %s, but the script ends", what);
  int length = (int)min_u64(strcspn(parser->pos, "\r\n"), SHOWN_LENGTH);
  script_error(parser->location, "syntax error: expected %s before `%.*s'", what, length,
               parser->pos);
}

static void skip_to(struct parser *parser, const char *end) {
  for (; parser->pos < end; parser->pos++)
    parser->location.line += *parser->pos == '\n';
}

char skip_blanks(struct parser *parser) {
  for (;;) {
    const char *at = parser->pos;
    if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
      skip_to(parser, at + 1);
    } else if (*at == '#') {
      parser->pos += strcspn(at, "\n");
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      if (!end)
        script_error(parser->location, "syntax error: this comment never ends");
      skip_to(parser, end + 2);
    } else {
      return *at;
    }
  }
}

void take(struct parser *parser, size_t length) { skip_to(parser, parser->pos + length); }

bool accept(struct parser *parser, const char *punctuation) {
  if (peek(parser) != *punctuation || !starts_with(parser->pos, punctuation))
    return false;
  take(parser, strlen(punctuation));
  return true;
}

void expect(struct parser *parser, const char *punctuation) {
  if (!accept(parser, punctuation))
    syntax_error(parser, arena_printf(parser->arena, "`%s'", punctuation));
}

static bool is_symbol_character(char character) {
  unsigned char code = (unsigned char)character;
  return isalnum(code) || code == '_' || code == '.' || code == '$' || code > 0x7f;
}

static size_t version_word_length(const char *word) {
  size_t length = 0;
  for (;; length += 2) {
    length += strcspn(word + length, " \t\r\n\f\v{};:\"#/,");
    if (!starts_with(word + length, "::"))
      return length;
  }
}

struct string peek_word(struct parser *parser, enum word_class class) {
  peek(parser);
  struct string word = {parser->pos, 0};
  if (class == WORD_SECTION)
    word.length = strcspn(word.data, " \t\r\n\f\v(){};:,=<>\"");
  else if (class == WORD_FILE)
    word.length = strcspn(word.data, " \t\r\n\f\v(){};,\"");
  else if (class == WORD_VERSION)
    word.length = version_word_length(word.data);
  else
    while (is_symbol_character(word.data[word.length]))
      word.length++;
  /* A comment may follow a name directly, but in a file's name the same characters are a folder
     and a wildcard. */
  const char *comment = class == WORD_SECTION ? memmem(word.data, word.length, "/*", 2) : NULL;
  return comment ? string_between(word.data, comment) : word;
}

bool accept_keyword(struct parser *parser, const char *keyword) {
  if (peek(parser) != *keyword || !string_is(peek_word(parser, WORD_SYMBOL), keyword))
    return false;
  take(parser, strlen(keyword));
  return true;
}

bool accept_call(struct parser *parser, const char *keyword) {
  if (peek(parser) != *keyword)
    return false;
  struct parser before = *parser;
  if (accept_keyword(parser, keyword) && accept(parser, "("))
    return true;
  *parser = before;
  return false;
}

const char *expect_name(struct parser *parser, enum word_class class) {
  if (peek(parser) == '"') {
    const char *end = strchr(parser->pos + 1, '"');
    if (!end)
      script_error(parser->location, "syntax error: this string never ends");
    struct string text = string_between(parser->pos + 1, end);
    take(parser, text.length + 2);
    return arena_copy_string(parser->arena, text);
  }
  struct string word = peek_word(parser, class);
  if (!word.length)
    syntax_error(parser, "a name");
  take(parser, word.length);
  return arena_copy_string(parser->arena, word);
}

bool list_goes_on(struct parser *parser, const char *closer) {
  accept(parser, ",");
  return !accept(parser, closer);
}

struct parser open_script(struct link *link, const char *path) {
  struct input_file file;
  struct string text;
  struct error error;
  if (!text_input_open(&file, path, &text, &error))
    fatal("cannot open linker script file %s: %s", path, error.message);
  if (strlen(text.data) != text.length)
    fatal("%s: file format not recognized: a linker script is text", path);
  VECTOR_PUSH(&link->script.files, path);
  return (struct parser){
      .link = link, .arena = link_arena(link), .pos = text.data, .location = {path, 1}};
}

static void parse_include(struct parser *parser, item_parser *parse_item, void *context) {
  const char *name = expect_name(parser, WORD_FILE);
  if (parser->include_depth == SCRIPT_NESTING_LIMIT)
    script_error(parser->location, "INCLUDE is nested deeper than the limit of %d",
                 SCRIPT_NESTING_LIMIT);
  struct parser inner = open_script(parser->link, find_script(parser->link, name));
  inner.include_depth = parser->include_depth + 1;
  inner.requests = parser->requests;
  inner.mode = parser->mode;
  inner.statements = parser->statements;
  parse_items(&inner, NULL, parse_item, context);
}

void parse_items(struct parser *parser, const char *closer, item_parser *parse_item,
                 void *context) {
  while (closer ? !accept(parser, closer) : peek(parser) != '\0') {
    if (!peek(parser))
      expect(parser, closer);
    if (accept(parser, ";") || accept(parser, ","))
      continue;
    if (accept_keyword(parser, "INCLUDE"))
      parse_include(parser, parse_item, context);
    else
      parse_item(parser, context);
  }
}

bool looks_like_script(struct span bytes) {
  for (size_t i = 0; i < bytes.size; i++)
    if (bytes.data[i] < '\t' || bytes.data[i] == 0x7f)
      return false;
  return true;
}
