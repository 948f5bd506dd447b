/* Tokens, which are small and passed by value from the lexer to the parser. */
#ifndef BINLITE_CC_PREPROCESS_TOKEN_H
#define BINLITE_CC_PREPROCESS_TOKEN_H

#include "cc/source/unit.h"

/* A punctuator of one character is that character. */
enum token_kind {
  TOKEN_END, /* Of the input, of a directive's line or of a macro's argument. */
  TOKEN_NAME,
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING,
  TOKEN_OTHER,       /* A stray character, or a quote that is not closed. */
  TOKEN_PRAGMA,      /* Its text is the rest of the line. */
  TOKEN_PARAMETER,   /* In a macro's body. Its length is the parameter's index. */
  TOKEN_PLACEMARKER, /* An empty operand of ##. */

  TOKEN_ARROW = 128,
  TOKEN_INCREMENT,
  TOKEN_DECREMENT,
  TOKEN_SHIFT_LEFT,
  TOKEN_SHIFT_RIGHT,
  TOKEN_LESS_EQUAL,
  TOKEN_GREATER_EQUAL,
  TOKEN_EQUAL,
  TOKEN_NOT_EQUAL,
  TOKEN_LOGICAL_AND,
  TOKEN_LOGICAL_OR,
  TOKEN_ELLIPSIS,
  TOKEN_PASTE,
  TOKEN_ADD_ASSIGN,
  TOKEN_SUBTRACT_ASSIGN,
  TOKEN_MULTIPLY_ASSIGN,
  TOKEN_DIVIDE_ASSIGN,
  TOKEN_REMAINDER_ASSIGN,
  TOKEN_AND_ASSIGN,
  TOKEN_OR_ASSIGN,
  TOKEN_XOR_ASSIGN,
  TOKEN_SHIFT_LEFT_ASSIGN,
  TOKEN_SHIFT_RIGHT_ASSIGN,

  TOKEN_FIRST_KEYWORD, /* The parser numbers its keywords from here. */
};

enum token_flag {
  TOKEN_AFTER_SPACE = 1,
  TOKEN_STARTS_LINE = 2,
  TOKEN_NEVER_EXPANDS = 4, /* It named a macro while that macro was being expanded. */
  TOKEN_STRINGIFIED = 8,   /* In a macro's body, it follows #. */
  TOKEN_PASTES_NEXT = 16,  /* In a macro's body, it precedes ##. */
  TOKEN_SPACING = TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE,
};

struct token {
  uint16_t kind, flags;
  uint32_t length;
  struct location location;
  union {
    struct name *name; /* For names, keywords and parameters. */
    const char *text;
  };
};

struct token_list VECTOR(struct token);

static inline bool token_has_name(const struct token *token) {
  return token->kind == TOKEN_NAME || token->kind == TOKEN_PARAMETER ||
         token->kind >= TOKEN_FIRST_KEYWORD;
}

static inline struct string token_text(const struct token *token) {
  return token_has_name(token) ? token->name->text : (struct string){token->text, token->length};
}

static inline bool token_is_word(const struct token *token, const char *word) {
  return token_has_name(token) && same_text(token->name->text.data, word);
}

/* How tightly a binary operator binds, from 1 for || up. Zero for any other token. */
unsigned binary_precedence(unsigned kind);

#endif
