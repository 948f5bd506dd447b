/* Primary expressions (C11 6.5.1): names, constants, strings and generic selections. */
#include "cc/parse/internal.h"
#include "cc/preprocess/literal.h"
#include "support/bits.h"
#include "support/spelling.h"

/* Each type of a generic selection is compared with all the others. */
enum { ASSOCIATION_LIMIT = 2000 };

/* The first type in the list of C11 6.4.4.1 that holds the value. */
static struct node *integer_constant(struct builder *builder, const struct token *token) {
  struct integer_literal literal = read_integer_literal(builder->unit, token);
  enum type_kind kind = TYPE_INT + 2 * literal.long_count;
  for (; kind < TYPE_UNSIGNED_LONG_LONG; kind++) {
    const struct type *type = basic_type(builder, kind);
    bool is_allowed =
        type->is_unsigned ? literal.is_unsigned || !literal.is_decimal : !literal.is_unsigned;
    if (is_allowed && fits_unsigned(literal.value, (unsigned)type->size * 8 - !type->is_unsigned))
      break;
  }
  return integer_node(builder, basic_type(builder, kind), (int64_t)literal.value);
}

static struct node *floating_constant(struct builder *builder, const struct token *token) {
  const char *text = arena_copy_string(builder->arena, token_text(token));
  const char *last = text + token->length - 1;
  enum type_kind kind = strchr("fF", *last)   ? TYPE_FLOAT
                        : strchr("lL", *last) ? TYPE_LONG_DOUBLE
                                              : TYPE_DOUBLE;
  char *end;
  long double value = kind == TYPE_FLOAT    ? strtof(text, &end)
                      : kind == TYPE_DOUBLE ? strtod(text, &end)
                                            : strtold(text, &end);
  if (strchr("iIjJ", *end) && *end)
    refuse(builder, "imaginary constants are not supported");
  if (end != last + (kind == TYPE_DOUBLE) || (strpbrk(text, "xX") && !strpbrk(text, "pP")))
    refuse(builder, "invalid floating constant '%s'", text);
  return real_node(builder, basic_type(builder, kind), value);
}

static struct type *unit_type(const struct builder *builder, enum encoding encoding) {
  static const uint8_t kinds[] = {TYPE_CHAR, TYPE_CHAR, TYPE_UNSIGNED_SHORT, TYPE_UNSIGNED,
                                  TYPE_INT};
  return basic_type(builder, kinds[encoding]);
}

static struct node *character_constant(struct builder *builder, const struct token *token) {
  enum encoding encoding = literal_encoding(token);
  return integer_node(builder, unit_type(builder, encoding ? encoding : ENCODING_WIDE),
                      character_value(builder->unit, token));
}

/* Adjacent strings are joined, and a prefix on any of them holds for all. */
static struct node *parse_strings(struct parser *parser) {
  struct token_list parts = {0};
  enum encoding encoding = ENCODING_PLAIN;
  for (; at(parser, TOKEN_STRING); advance(parser)) {
    enum encoding own = literal_encoding(&parser->token);
    if (own && encoding && own != encoding)
      fail_here(parser, "strings with different prefixes cannot be joined");
    encoding = own ? own : encoding;
    VECTOR_PUSH(&parts, parser->token);
  }
  struct buffer units = {0};
  for (size_t i = 0; i < parts.count; i++)
    decode_literal(parser->unit, &parts.items[i], encoding, &units);
  struct builder *builder = &parser->builder;
  struct node *node = string_node(builder, unit_type(builder, encoding), buffer_span(&units));
  buffer_release(&units);
  VECTOR_RELEASE(&parts);
  return node;
}

static struct node *function_name(struct parser *parser) {
  struct builder *builder = &parser->builder;
  if (builder->function && parser->function_name)
    return symbol_node(builder, parser->function_name);
  struct string name = builder->function ? builder->function->symbol->name->text : string_of("");
  struct node *node = string_node(builder, signature_type(builder, 'S')->base,
                                  (struct span){(const uint8_t *)name.data, name.length});
  parser->function_name = node->symbol;
  return node;
}

static _Noreturn void refuse_undeclared(const struct parser *parser, const struct token *token) {
  struct spelling_search search = {.typed = token->name->text};
  for (const struct scope *scope = parser->scope; scope; scope = scope->outer)
    for (const struct binding *at = scope->bindings; at; at = at->next_in_scope)
      if (at->kind != BINDING_TAG)
        spelling_consider(&search, at->name->text);
  if (search.best.length)
    fail_at(parser->unit, token->location, "'%s' undeclared; did you mean '%s'?",
            token->name->text.data, search.best.data);
  fail_at(parser->unit, token->location, "'%s' undeclared", token->name->text.data);
}

/* These are built in even where a header declares them. alloca has no function behind it, and
   programs count on fabs without -lm. */
static bool outranks_declaration(struct string name) {
  return string_is(name, "alloca") || string_is(name, "fabs") || string_is(name, "fabsf") ||
         string_is(name, "fabsl");
}

static bool is_turned_off(const struct settings *settings, struct string name) {
  for (size_t i = 0; i < settings->unknown_functions.count; i++)
    if (string_is(name, settings->unknown_functions.items[i]))
      return true;
  return settings->knows_no_functions || settings->is_freestanding;
}

static bool may_be_builtin(const struct parser *parser, const struct name *name) {
  const struct binding *binding = name->ordinary;
  return !binding ||
         (binding->kind == BINDING_SYMBOL && binding->symbol == name->global &&
          !binding->symbol->is_defined && binding->symbol->storage == STORAGE_EXTERNAL &&
          outranks_declaration(name->text) && !is_turned_off(&parser->unit->settings, name->text));
}

static struct node *parse_identifier(struct parser *parser) {
  if (is_typedef_name(&parser->token))
    fail_expected(parser, "an expression");
  struct token token = parser->token;
  advance(parser);
  const struct binding *binding = token.name->ordinary;
  struct node *builtin =
      at(parser, '(') && may_be_builtin(parser, token.name) ? parse_builtin(parser, &token) : NULL;
  if (builtin)
    return builtin;
  struct builder *builder = builder_at(parser, token.location);
  if (!binding && at(parser, '('))
    return symbol_node(builder, declare_implicitly(parser, &token));
  if (!binding || (binding->kind == BINDING_SYMBOL && !binding->symbol->type))
    refuse_undeclared(parser, &token);
  return binding->kind == BINDING_CONSTANT ? integer_node(builder, binding->type, binding->value)
                                           : symbol_node(builder, binding->symbol);
}

static void check_association(struct parser *parser, size_t first, struct type *type) {
  if (!type->is_complete || type->is_variably_modified)
    fail_here(parser, "'_Generic' cannot select type '%s'", spell(&parser->builder, type));
  if (parser->nodes.count - first == ASSOCIATION_LIMIT)
    fail_here(parser, "'_Generic' passes the limit of %d types", ASSOCIATION_LIMIT);
  for (size_t i = first; i < parser->nodes.count; i++)
    if (are_compatible(parser->nodes.items[i]->type, type))
      fail_here(parser, "'_Generic' names type '%s' twice", spell(&parser->builder, type));
  struct node *marker = new_node(&parser->builder, NODE_INTEGER, type, NULL, NULL);
  VECTOR_PUSH(&parser->nodes, marker);
}

/* "_Generic" "(" assignment ("," (type-name | "default") ":" assignment)+ ")" */
static struct node *parse_generic_selection(struct parser *parser) {
  struct location location = parser->token.location;
  advance(parser);
  expect(parser, '(');
  bool read_constants = parser->builder.reads_constants;
  parser->builder.reads_constants = false;
  const struct type *selector = value_of(&parser->builder, parse_assignment(parser))->type;
  parser->builder.reads_constants = read_constants;
  size_t first = parser->nodes.count;
  struct node *chosen = NULL;
  struct node *fallback = NULL;
  while (take(parser, ',')) {
    struct type *type = NULL;
    if (fallback || !take(parser, KEYWORD_DEFAULT)) {
      type = parse_type_name(parser, &(struct node *){NULL});
      check_association(parser, first, type);
    }
    expect(parser, ':');
    struct node *value = parse_assignment(parser);
    if (!type)
      fallback = value;
    else if (are_compatible(type, selector))
      chosen = value;
  }
  expect(parser, ')');
  parser->nodes.count = first;
  if (!chosen && !fallback)
    fail_at(parser->unit, location, "'_Generic' has no association for type '%s'",
            spell(&parser->builder, selector));
  return chosen ? chosen : fallback;
}

struct node *parse_primary(struct parser *parser) {
  const struct token *token = &parser->token;
  struct builder *builder = builder_at(parser, token->location);
  struct node *node;
  switch (token->kind) {
  case TOKEN_NAME:
    return parse_identifier(parser);
  case TOKEN_STRING:
    return parse_strings(parser);
  case KEYWORD_GENERIC:
    return parse_generic_selection(parser);
  case '(':
    advance(parser);
    node = at(parser, '{') ? parse_statement_expression(parser) : parse_expression(parser);
    expect(parser, ')');
    return node;
  case TOKEN_NUMBER:
    node = (is_floating_literal(token) ? floating_constant : integer_constant)(builder, token);
    break;
  case TOKEN_CHARACTER:
    node = character_constant(builder, token);
    break;
  case KEYWORD_FUNCTION_NAME:
    node = function_name(parser);
    break;
  default:
    fail_expected(parser, "an expression");
  }
  advance(parser);
  return node;
}
