/* The parser of C++ names. Its functions are named after the rules of the Itanium C++ ABI,
   section 5.1. None returns null: a fault abandons the attempt. */
#ifndef BINLITE_BFDLITE_DEMANGLE_ITANIUM_PARSER_H
#define BINLITE_BFDLITE_DEMANGLE_ITANIUM_PARSER_H

#include "bfdlite/demangle/itanium/tree.h"

struct parser {
  struct attempt *attempt;
  const char *pos, *end; /* WORD_PADDING zero bytes follow the name. */
  struct node_pool pool;
  struct node **substitutions;
  size_t substitution_count, substitution_capacity;
  char *joined, *joined_end; /* Room for each NODE_JOINED_NAME's text. WORD_PADDING follows. */
  struct string class_name;  /* The latest identifier, which a constructor would repeat. */
  bool in_conversion;        /* Inside the type of a conversion operator. */
  bool in_expression;
  /* `sr1A1x` of older compilers and `sr1AE1x` of newer ones start alike. */
  bool old_scope_syntax, met_ambiguous_scope;
  /* A name from before C++20 has GNU's text, and GNU leaves it mangled if it mentions the parameter
     of an outer list, as `fL0p_` does. */
  bool met_outer_parameter, met_new_syntax;
};

struct node *itanium_mangled_name(struct parser *parser);
struct node *itanium_encoding(struct parser *parser);
struct node *itanium_requalify(struct parser *parser, struct node *qualified, struct node *node);

/* The text of the qualifier that marks a function whose first parameter is `this`. */
extern const char itanium_explicit_object[];

struct node *itanium_name(struct parser *parser, bool is_type);
struct node *itanium_prefix(struct parser *parser, bool substitutable);
struct node *itanium_local_name(struct parser *parser);

/* SCOPE and MODULE may be null. */
struct node *itanium_unqualified_name(struct parser *parser, struct node *scope,
                                      struct node *module);
struct node *itanium_source_name(struct parser *parser);
struct node *itanium_module_name(struct parser *parser, struct node *module);
struct node *itanium_abi_tags(struct parser *parser, struct node *name);
void itanium_discriminator(struct parser *parser);

struct node *itanium_type(struct parser *parser);
struct node *itanium_parameters(struct parser *parser);
struct node *itanium_bare_function_type(struct parser *parser, bool has_return_type);
struct node *itanium_ref_qualifier(struct parser *parser);
struct node *itanium_template_parameter(struct parser *parser);
struct node *itanium_template_argument(struct parser *parser);
struct node *itanium_argument_list(struct parser *parser); /* Up to and including its E. */

/* Chains any qualifiers from SLOT on, and returns the slot for what they qualify. */
struct node **itanium_qualifiers(struct parser *parser, struct node **slot, bool of_function);

/* Null if no builtin type is next. */
struct node *itanium_builtin_type(struct parser *parser);
struct node *itanium_literal(struct parser *parser);

struct node *itanium_expression(struct parser *parser);

/* Q <expression>, or null if none is next. */
struct node *itanium_constraint(struct parser *parser);
struct node *itanium_requires_expression(struct parser *parser, bool has_parameters);
struct node *itanium_parameter_declaration(struct parser *parser);

static inline char peek(const struct parser *parser) { return *parser->pos; }

static inline char take(struct parser *parser) {
  require(parser->attempt, parser->pos < parser->end);
  return *parser->pos++;
}

static inline bool accept(struct parser *parser, char code) {
  if (peek(parser) != code)
    return false;
  parser->pos++;
  return true;
}

static inline void expect(struct parser *parser, char code) {
  require(parser->attempt, accept(parser, code));
}

/* CODE has two letters. */
static inline bool next_is(const struct parser *parser, const char *code) {
  return parser->pos[0] == code[0] && parser->pos[1] == code[1];
}

static inline bool accept_pair(struct parser *parser, const char *code) {
  if (!next_is(parser, code))
    return false;
  parser->pos += 2;
  return true;
}

static inline bool at_parameter_declaration(const struct parser *parser) {
  return peek(parser) == 'T' && is_one_of(parser->pos[1], "ykntp");
}

/* No digits at all are zero. */
static inline uint32_t take_number(struct parser *parser) {
  uint64_t value = 0;
  while (is_digit(peek(parser))) {
    value = value * 10 + digit_value(*parser->pos++);
    require(parser->attempt, value < INT32_MAX);
  }
  return (uint32_t)value;
}

/* `_` is 0, `0_` is 1, and so on. */
static inline uint32_t take_index(struct parser *parser) {
  uint32_t index = peek(parser) == '_' ? 0 : take_number(parser) + 1;
  expect(parser, '_');
  return index;
}

static inline struct node *make(struct parser *parser, enum node_kind kind, const char *text,
                                struct node *left, struct node *right) {
  struct node *node = pool_take(parser->attempt, &parser->pool);
  *node = (struct node){.kind = kind, .text = text, .left = left, .right = right};
  return node;
}

static inline struct node *make_numbered(struct parser *parser, enum node_kind kind,
                                         const char *text, size_t number) {
  struct node *node = make(parser, kind, text, NULL, NULL);
  node->number = (uint32_t)number;
  return node;
}

static inline struct node *make_phrase(struct parser *parser, const char *pattern,
                                       struct node *left, struct node *right) {
  return make(parser, NODE_PHRASE, pattern, left, right);
}

/* The part of the name from START to here. */
static inline struct node *make_identifier(struct parser *parser, const char *start) {
  return make_numbered(parser, NODE_IDENTIFIER, start, (size_t)(parser->pos - start));
}

/* A list under construction. */
struct list_builder {
  struct node *first, *last;
};

static inline struct list_builder list_start(struct parser *parser) {
  struct node *empty = make(parser, NODE_LIST, NULL, NULL, NULL);
  return (struct list_builder){empty, empty};
}

static inline void list_add(struct parser *parser, struct list_builder *list, struct node *item) {
  if (list->last->left)
    list->last = list->last->right = make(parser, NODE_LIST, NULL, item, NULL);
  else
    list->last->left = item;
}

/* Parses items up to and including TERMINATOR. */
static inline struct node *take_list(struct parser *parser, struct node *(*item)(struct parser *),
                                     char terminator) {
  struct list_builder list = list_start(parser);
  while (!accept(parser, terminator))
    list_add(parser, &list, item(parser));
  return list.first;
}

static inline struct node *add_substitution(struct parser *parser, struct node *node) {
  require(parser->attempt, parser->substitution_count < parser->substitution_capacity);
  parser->substitutions[parser->substitution_count++] = node;
  return node;
}

/* NAME, with any template arguments that come next. */
static inline struct node *with_arguments(struct parser *parser, struct node *name) {
  if (!accept(parser, 'I'))
    return name;
  return make(parser, NODE_TEMPLATE, NULL, name, itanium_argument_list(parser));
}

#endif
