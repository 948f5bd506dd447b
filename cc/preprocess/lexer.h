/* Cuts one source text into preprocessing tokens. */
#ifndef BINLITE_CC_PREPROCESS_LEXER_H
#define BINLITE_CC_PREPROCESS_LEXER_H

#include "cc/preprocess/token.h"

struct lexer {
  struct unit *unit;
  const char *start, *pos, *end;
  uint32_t base;
  uint16_t flags;    /* What is known so far about the next token. */
  bool in_directive; /* The end of the line reads as TOKEN_END. */
};

struct lexer lexer_over_source(struct unit *unit, const struct source *source);

/* For a scrap of made-up TEXT that ends in NUL. Its tokens have no location. */
struct lexer lexer_over_text(struct unit *unit, struct string text);

void lex(struct lexer *lexer, struct token *token);

/* Where the lexer stands. */
struct location lexer_location(const struct lexer *lexer);

/* Takes <NAME> if that comes next on the line. */
bool lex_header_name(struct lexer *lexer, struct string *name);

/* Ends a directive: steps over the rest of its line and the line break. */
void lexer_finish_line(struct lexer *lexer);

/* From the start of a line, skips to just after the next # that begins one. False at the end. */
bool lexer_skip_to_directive(struct lexer *lexer);

#endif
