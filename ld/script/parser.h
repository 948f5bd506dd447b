/* The script parser's state and its pieces. There is no separate token stream, since what makes a
   word depends on where it stands: `*.o` is one word in a rule, but not in an expression. */
#ifndef BINLITE_LD_SCRIPT_PARSER_H
#define BINLITE_LD_SCRIPT_PARSER_H

#include "ld/link.h"

/* For INCLUDE and for scripts given as inputs, and for expressions. */
enum { SCRIPT_NESTING_LIMIT = 32, EXPRESSION_DEPTH_LIMIT = 2000 };

struct parser {
  struct link *link;
  struct arena *arena;
  const char *pos; /* The text ends in NUL. */
  struct location location;
  unsigned include_depth, expression_depth;

  struct request_list *requests;
  struct input_mode mode;
  struct statement_list *statements;
};

enum word_class {
  WORD_SYMBOL,  /* In an expression. */
  WORD_SECTION, /* A section, region or segment. */
  WORD_FILE,    /* A file, or a pattern. */
  WORD_VERSION, /* In a version script, where "::" is part of a name and ":" is not. */
};

/* Reports that WHAT was expected, and shows what came instead. */
_Noreturn void syntax_error(struct parser *parser, const char *what);

char skip_blanks(struct parser *parser);

/* Skips white space and comments, and returns the next character. */
static inline char peek(struct parser *parser) {
  char next = *parser->pos;
  return next > '#' && next != '/' ? next : skip_blanks(parser);
}

/* Each takes the next token if it is the given one. */
bool accept(struct parser *parser, const char *punctuation);
bool accept_keyword(struct parser *parser, const char *keyword);
void expect(struct parser *parser, const char *punctuation);

/* The same for a keyword and the opening parenthesis after it. */
bool accept_call(struct parser *parser, const char *keyword);

/* The next word, without taking it. Empty if none comes next. */
struct string peek_word(struct parser *parser, enum word_class class);
void take(struct parser *parser, size_t length);

/* Takes a word or a quoted string. */
const char *expect_name(struct parser *parser, enum word_class class);

/* Whether a list goes on, having skipped any comma. Takes the CLOSER if not. */
bool list_goes_on(struct parser *parser, const char *closer);

/* A parser at the start of the file at PATH. */
struct parser open_script(struct link *link, const char *path);

typedef void item_parser(struct parser *parser, void *context);

/* Parses items up to CLOSER, or to the end of the text if that is null, and follows INCLUDE. */
void parse_items(struct parser *parser, const char *closer, item_parser *parse_item, void *context);

extern const struct named_value sort_keywords[], data_sizes[];

/* Of an operator or a function. */
const char *operation_spelling(enum operation operation);

struct expression *parse_expression(struct parser *parser);
struct expression *parse_parenthesized(struct parser *parser);
struct expression *new_expression(struct parser *parser, enum operation operation,
                                  struct expression *left, struct expression *right);

/* Takes an assignment, PROVIDE, HIDDEN, ASSERT or ENTRY, which may stand anywhere. */
bool accept_simple_statement(struct parser *parser, struct statement_list *list);

/* Each starts after its keyword. */
void parse_sections(struct parser *parser);
void parse_output_body(struct parser *parser, struct output_section *output);
void parse_version_command(struct parser *parser);

struct fill *parse_fill(struct parser *parser);

#endif
