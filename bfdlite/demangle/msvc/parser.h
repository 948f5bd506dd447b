/* The decoder of Visual C++ names. Each rule returns its source text, which its caller joins into
   longer text. None returns null: a fault abandons the attempt. Spelling and spacing are those of
   llvm-undname. */
#ifndef BINLITE_BFDLITE_DEMANGLE_MSVC_PARSER_H
#define BINLITE_BFDLITE_DEMANGLE_MSVC_PARSER_H

#include "bfdlite/demangle/attempt.h"

enum { MSVC_BACK_REFERENCES = 10 };

/* The texts that a single digit can repeat. */
struct msvc_history {
  const char *items[MSVC_BACK_REFERENCES];
  unsigned count;
};

struct msvc_parser {
  struct attempt *attempt;
  struct string rest;
  struct msvc_history names, parameters; /* Each template starts its own. */
};

enum msvc_name_kind { MSVC_NAME_PLAIN, MSVC_NAME_STRUCTOR, MSVC_NAME_CONVERSION };

/* A conversion operator lacks its type, which comes only with the signature. */
struct msvc_name {
  enum msvc_name_kind kind;
  const char *scope; /* Empty, or ending in "::". */
  const char *last;
};

enum msvc_type_kind { MSVC_TYPE_SIMPLE, MSVC_TYPE_POINTER, MSVC_TYPE_ARRAY, MSVC_TYPE_FUNCTION };

/* A declaration is `before`, the name, and `after`. */
struct msvc_type {
  enum msvc_type_kind kind;
  const char *before, *after;
  const char *convention, *result; /* Of a function. The convention is not part of `before`. */
};

enum msvc_qualifier { MSVC_CONST = 1, MSVC_VOLATILE = 2, MSVC_RESTRICT = 4, MSVC_UNALIGNED = 8 };

/* A whole name, from its question mark on. Stores its last component in IDENTIFIER, if not null. */
const char *msvc_symbol(struct msvc_parser *parser, const char **identifier);
const char *msvc_string_literal(struct msvc_parser *parser);

struct msvc_name msvc_symbol_name(struct msvc_parser *parser);
const char *msvc_type_name(struct msvc_parser *parser);
const char *msvc_scope(struct msvc_parser *parser);
void msvc_remember_name(struct msvc_parser *parser, const char *name);
const char *msvc_template_arguments(struct msvc_parser *parser);

struct msvc_type msvc_type(struct msvc_parser *parser, unsigned qualifiers);
struct msvc_type msvc_result_type(struct msvc_parser *parser);
struct msvc_type msvc_function_type(struct msvc_parser *parser, bool has_this);
struct msvc_type msvc_variable_type(struct msvc_parser *parser);
unsigned msvc_qualifiers(struct msvc_parser *parser);
const char *msvc_convention(struct msvc_parser *parser);

/* Declares NAME, which may be empty, to have TYPE. */
const char *msvc_declare(struct msvc_parser *parser, struct msvc_type type, const char *name);

/* Texts live in the attempt's buffer. One is made by emitting it after a mark. */
const char *msvc_text_since(struct msvc_parser *parser, size_t mark);
const char *msvc_join(struct msvc_parser *parser, const char *const *parts);

#define JOIN(parser, ...) msvc_join(parser, (const char *const[]){__VA_ARGS__, NULL})

uint64_t msvc_unsigned(struct msvc_parser *parser);

/* These take a number, and give it in decimal. An offset has 32 bits, of which one is its sign. */
const char *msvc_number(struct msvc_parser *parser);
const char *msvc_offset(struct msvc_parser *parser);

/* FIRST, which may be null, and then COUNT numbers that NUMBER takes, with commas between. */
const char *msvc_number_list(struct msvc_parser *parser, const char *first, unsigned count,
                             const char *(*number)(struct msvc_parser *));

static inline char next_code(const struct msvc_parser *parser) {
  return parser->rest.length ? parser->rest.data[0] : '\0';
}

static inline char take_code(struct msvc_parser *parser) {
  require(parser->attempt, next_code(parser));
  parser->rest.length--;
  return *parser->rest.data++;
}

/* Takes a code from FIRST to LAST, and returns its distance from FIRST. */
static inline unsigned take_between(struct msvc_parser *parser, char first, char last) {
  char code = take_code(parser);
  require(parser->attempt, code >= first && code <= last);
  return (unsigned)(code - first);
}

static inline bool accept_code(struct msvc_parser *parser, const char *code) {
  if (next_code(parser) != *code || !string_starts_with(parser->rest, code))
    return false;
  parser->rest.data += strlen(code);
  parser->rest.length -= strlen(code);
  return true;
}

static inline void expect_code(struct msvc_parser *parser, const char *code) {
  require(parser->attempt, accept_code(parser, code));
}

/* A table of these ends with a zeroed row. */
struct msvc_spelling {
  const char *code, *text;
};

/* Takes the code of a row of TABLE and returns its text, or null if none is next. */
const char *msvc_look_up(struct msvc_parser *parser, const struct msvc_spelling *table);

/* Takes a digit, and returns the text that it repeats. */
const char *msvc_recall(struct msvc_parser *parser, const struct msvc_history *history);

#endif
