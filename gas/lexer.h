/* Reading the text of a statement, straight from the source at `as->pos`. There is no token list:
   a parser peeks at the next character and takes what it expects. Each function skips the blanks
   and comments before what it reads. The `expect` functions report a failure. Whatever text
   `as->pos` points into is padded, as a source is. */
#ifndef BINLITE_GAS_LEXER_H
#define BINLITE_GAS_LEXER_H

#include "gas/assembler.h"
#include "support/words.h"

enum character_class {
  CLASS_BLANK = 1 << 0,
  CLASS_NAME_START = 1 << 1,
  CLASS_NAME = 1 << 2,
  CLASS_SEPARATOR = 1 << 3,     /* Comes between statements. */
  CLASS_STATEMENT_END = 1 << 4, /* A separator, a comment, or the end of the text. */
  CLASS_LINE_COMMENT = 1 << 5,  /* Starts a comment in place of a statement. */
  CLASS_OPERATOR = 1 << 6,      /* May continue an expression. */
  CLASS_SPECIAL = 1 << 7,       /* May hide or be the end of a statement. */
};

void lexer_init(struct assembler *as);

static inline bool has_class(const struct assembler *as, char character, unsigned classes) {
  return as->character_classes[(unsigned char)character] & classes;
}

static inline bool is_digit(char character) { return (unsigned)(character - '0') < 10; }

static inline char lower_case(char character) {
  return (unsigned)(character - 'A') < 26 ? (char)(character | 0x20) : character;
}

/* Whether TEXT is WORD, which is in lower case, in any mix of cases. */
bool is_word(struct string text, const char *word);

char peek_past_comments(struct assembler *as);

/* The next character, which is not taken. */
static ALWAYS_INLINE char peek(struct assembler *as) {
  const char *text = as->pos;
  while (has_class(as, *text, CLASS_BLANK))
    text++;
  as->pos = text;
  return UNLIKELY(*text == '/') ? peek_past_comments(as) : *text;
}

static ALWAYS_INLINE bool take(struct assembler *as, char character) {
  if (peek(as) != character)
    return false;
  as->pos++;
  return true;
}

bool expect(struct assembler *as, char character);

static ALWAYS_INLINE bool at_statement_end(struct assembler *as) {
  return has_class(as, peek(as), CLASS_STATEMENT_END);
}

/* Unlike skip_symbol_characters, this also serves text that is not padded. */
static ALWAYS_INLINE const char *end_of_name(const struct assembler *as, const char *text) {
  while (has_class(as, *text, CLASS_NAME))
    text++;
  return text;
}

/* A run of the characters that names are made of. It may be empty, or start with a digit. */
static ALWAYS_INLINE struct string take_word(struct assembler *as) {
  peek(as);
  const char *start = as->pos;
  as->pos = skip_symbol_characters(start);
  return string_between(start, as->pos);
}

const char *skip_at_signs(struct assembler *as, const char *text);

/* The end of the symbol's name at TEXT. Only in some formats can a name hold `@'. */
static ALWAYS_INLINE const char *skip_symbol_name(struct assembler *as, const char *text) {
  text = skip_symbol_characters(text);
  return UNLIKELY(*text == '@') ? skip_at_signs(as, text) : text;
}

/* Takes the next word if it is WORD. */
bool take_keyword(struct assembler *as, const char *word);

/* A symbol's name, plain or in quotes. It is padded, and lasts for the whole run. */
bool expect_name(struct assembler *as, struct string *name);

/* A string in quotes, or else all up to a blank or a comma: the name of a section or a version. */
bool expect_loose_name(struct assembler *as, struct string *name);

/* Appends the bytes that a string in quotes stands for. */
bool expect_string_bytes(struct assembler *as, struct buffer *out);

/* The same as a lasting copy that ends in NUL. */
bool expect_string(struct assembler *as, struct string *text);

/* The value of the character constant whose opening quote is next. */
uint8_t take_character_constant(struct assembler *as);

/* TEXT is at a string's opening quote. Gives what follows the string, or the end of the line. */
const char *end_of_string(const char *text);

/* These move to the end of the statement, the line, or the comment that is next. */
void skip_statement(struct assembler *as);
void skip_line(struct assembler *as);
void skip_block_comment(struct assembler *as);

/* Takes the rest of the statement as plain text, the way that macros see it: with no comments,
   with character constants as numbers, and with a blank only where it separates two words. The
   text ends in NUL, and is in the scratch text. */
const char *take_tidied_text(struct assembler *as);

/* Complains of anything that is left in the statement, and skips it. */
void finish_statement(struct assembler *as);

#endif
