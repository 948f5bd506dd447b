/* The tokens of a preprocessed script. Keywords are in any case. A mistake ends the program. */
#ifndef BINLITE_BINUTILS_WINDRES_LEXER_H
#define BINLITE_BINUTILS_WINDRES_LEXER_H

#include "support/arena.h"
#include "support/buffer.h"
#include "support/named_value.h"

/* Any other token is one character, which is its kind. */
enum token_kind { TOKEN_END, TOKEN_WORD = 256, TOKEN_NUMBER, TOKEN_STRING };

struct token {
  int kind;
  struct string text; /* Of a string, what is between the quotes. */
  uint32_t number;
  bool is_long;       /* A number ends in L, or a string starts with it. */
  uint16_t code_page; /* Zero if none has been stated. */
  const char *file;
  size_t line;
};

struct lexer {
  struct token token; /* The next one. */
  const char *pos, *end;
  const char *file;
  size_t line;
  uint16_t code_page;
  bool in_c_file; /* Only its directives count. */
  struct arena *arena;
  struct buffer bytes; /* Part of a string, on its way to UTF-16. */
};

/* TEXT ends in NUL. */
void lexer_start(struct lexer *lexer, struct arena *arena, const char *file, struct string text);
void advance(struct lexer *lexer);

/* Both name the place of TOKEN. */
_Noreturn void fail_at(const struct token *token, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void fail_expecting(const struct token *token, const char *wanted);

bool take(struct lexer *lexer, int kind);
void expect(struct lexer *lexer, char character);

/* KEYWORD is in upper case. */
bool is_keyword(const struct token *token, const char *keyword);
bool take_keyword(struct lexer *lexer, const char *keyword);

/* The row of TABLE that the next word names, which is then taken, or null. */
const struct named_value *take_one_of(struct lexer *lexer, const struct named_value *table);

/* BEGIN or `{', and END or `}'. */
bool take_begin(struct lexer *lexer);
void expect_begin(struct lexer *lexer);
bool take_end(struct lexer *lexer);

/* Makes the next token a word that runs to a blank or a comma, as a bare file name does. */
void extend_word(struct lexer *lexer);

/* These append what a string or a word stands for: as UTF-16LE, or as bytes of its code page. */
void append_units(struct lexer *lexer, const struct token *token, struct buffer *out);
void append_bytes(struct lexer *lexer, const struct token *token, struct buffer *out);

/* A file's name in UTF-8. It has no escapes but a doubled backslash. */
struct string file_name_of(struct lexer *lexer, const struct token *token);

#endif
