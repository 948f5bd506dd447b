/* The parser's view of the token stream: keywords, one token of lookahead, and expectations. */
#include "cc/parse/internal.h"
#include "cc/preprocess/literal.h"

static const struct {
  const char *spellings;
  enum keyword keyword;
} keywords[] = {
    {"void", KEYWORD_VOID},
    {"_Bool", KEYWORD_BOOL},
    {"char", KEYWORD_CHAR},
    {"short", KEYWORD_SHORT},
    {"int", KEYWORD_INT},
    {"long", KEYWORD_LONG},
    {"float", KEYWORD_FLOAT},
    {"double", KEYWORD_DOUBLE},
    {"signed __signed __signed__", KEYWORD_SIGNED},
    {"unsigned", KEYWORD_UNSIGNED},
    {"__int128", KEYWORD_INT128},
    {"const __const __const__", KEYWORD_CONST},
    {"volatile __volatile __volatile__", KEYWORD_VOLATILE},
    {"restrict __restrict __restrict__", KEYWORD_RESTRICT},
    {"_Atomic", KEYWORD_ATOMIC},
    {"struct", KEYWORD_STRUCT},
    {"union", KEYWORD_UNION},
    {"enum", KEYWORD_ENUM},
    {"typeof __typeof __typeof__", KEYWORD_TYPEOF},
    {"__auto_type", KEYWORD_AUTO_TYPE},
    {"_Complex _Imaginary __complex __complex__", KEYWORD_COMPLEX},
    {"__attribute __attribute__", KEYWORD_ATTRIBUTE},
    {"_Alignas", KEYWORD_ALIGNAS},
    {"typedef", KEYWORD_TYPEDEF},
    {"extern", KEYWORD_EXTERN},
    {"static", KEYWORD_STATIC},
    {"auto", KEYWORD_AUTO},
    {"register", KEYWORD_REGISTER},
    {"_Thread_local __thread", KEYWORD_THREAD_LOCAL},
    {"inline __inline __inline__", KEYWORD_INLINE},
    {"_Noreturn", KEYWORD_NORETURN},
    {"_Static_assert", KEYWORD_STATIC_ASSERT},
    {"if", KEYWORD_IF},
    {"else", KEYWORD_ELSE},
    {"while", KEYWORD_WHILE},
    {"do", KEYWORD_DO},
    {"for", KEYWORD_FOR},
    {"switch", KEYWORD_SWITCH},
    {"case", KEYWORD_CASE},
    {"default", KEYWORD_DEFAULT},
    {"break", KEYWORD_BREAK},
    {"continue", KEYWORD_CONTINUE},
    {"goto", KEYWORD_GOTO},
    {"return", KEYWORD_RETURN},
    {"asm __asm __asm__", KEYWORD_ASM},
    {"__label__", KEYWORD_LABEL},
    {"sizeof", KEYWORD_SIZEOF},
    {"_Alignof __alignof __alignof__", KEYWORD_ALIGNOF},
    {"_Generic", KEYWORD_GENERIC},
    {"__extension__", KEYWORD_EXTENSION},
    {"__func__ __FUNCTION__ __PRETTY_FUNCTION__", KEYWORD_FUNCTION_NAME},
};

void define_keywords(struct unit *unit) {
  const struct settings *settings = &unit->settings;
  for (size_t i = 0; i < COUNT_OF(keywords); i++) {
    struct string rest = string_of(keywords[i].spellings);
    for (struct string word; string_next_field(&rest, ' ', &word);)
      intern(unit, word)->keyword = (uint16_t)keywords[i].keyword;
  }
  if (settings->standard == STANDARD_C89)
    intern_text(unit, "restrict")->keyword = 0;
  if (settings->standard == STANDARD_C89 && settings->is_strict)
    intern_text(unit, "inline")->keyword = 0;
  if (settings->is_strict)
    intern_text(unit, "asm")->keyword = intern_text(unit, "typeof")->keyword = 0;
}

static void read_token(struct parser *parser, struct token *token) {
  preprocess(parser->preprocessor, token);
  while (UNLIKELY(token->kind == TOKEN_PRAGMA)) {
    obey_compiler_pragma(parser, token);
    preprocess(parser->preprocessor, token);
  }
  if (token->kind == TOKEN_NAME && token->name->keyword)
    token->kind = token->name->keyword;
}

void advance(struct parser *parser) {
  if (parser->has_ahead)
    parser->token = parser->ahead;
  else
    read_token(parser, &parser->token);
  parser->has_ahead = false;
}

const struct token *peek(struct parser *parser) {
  if (!parser->has_ahead)
    read_token(parser, &parser->ahead);
  parser->has_ahead = true;
  return &parser->ahead;
}

void fail_here(const struct parser *parser, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_with_arguments(parser->unit, parser->token.location, format, arguments);
}

void fail_expected(const struct parser *parser, const char *what) {
  enum { LONGEST_QUOTE = 40 };
  if (at(parser, TOKEN_END))
    fail_here(parser, "expected %s at the end of the input", what);
  struct string text = token_text(&parser->token);
  if (at(parser, TOKEN_OTHER) && strchr("\"'", text.data[text.length - 1]))
    fail_here(parser, "missing terminating %c character", text.data[text.length - 1]);
  if (at(parser, TOKEN_OTHER))
    fail_here(parser, "stray '%.*s' in the program", STRING_ARGUMENTS(text));
  text.length = text.length < LONGEST_QUOTE ? text.length : LONGEST_QUOTE;
  fail_here(parser, "expected %s before '%.*s'", what, STRING_ARGUMENTS(text));
}

void expect(struct parser *parser, char punctuator) {
  if (!take(parser, (unsigned)punctuator))
    fail_expected(parser, (char[]){'\'', punctuator, '\'', '\0'});
}

struct name *expect_name(struct parser *parser) {
  if (!at(parser, TOKEN_NAME))
    fail_expected(parser, "an identifier");
  struct name *name = parser->token.name;
  advance(parser);
  return name;
}

const char *expect_string(struct parser *parser) {
  if (!at(parser, TOKEN_STRING))
    fail_expected(parser, "a string");
  struct buffer bytes = {0};
  for (; at(parser, TOKEN_STRING); advance(parser))
    decode_literal(parser->unit, &parser->token, ENCODING_PLAIN, &bytes);
  const char *text =
      arena_copy_string(&parser->unit->arena, (struct string){(char *)bytes.data, bytes.size});
  buffer_release(&bytes);
  return text;
}

/* Skips to just after the ')' that matches one that has been taken. */
void skip_balanced(struct parser *parser) {
  for (size_t depth = 1; depth; advance(parser)) {
    if (at(parser, TOKEN_END))
      fail_expected(parser, "')'");
    depth += (size_t)(at(parser, '(') - at(parser, ')'));
  }
}

void nest(struct parser *parser) {
  if (++parser->nesting > NESTING_LIMIT)
    fail_here(parser, "nesting passes the limit of %d levels", NESTING_LIMIT);
}
