/* Declaration specifiers (C11 6.7.1 to 6.7.5): the words before the first declarator. */
#include "cc/parse/internal.h"
#include "support/bits.h"

/* Each word of a basic type has two bits of a sum, since "long" may come twice. */
#define WORD(name) (1U << 2 * (KEYWORD_##name - KEYWORD_VOID))

static const struct {
  uint32_t words;
  uint8_t plain, with_signed, with_unsigned; /* TYPE_VOID where a sign is not allowed. */
} basic_types[] = {
    {WORD(INT), TYPE_INT, TYPE_INT, TYPE_UNSIGNED},
    {WORD(CHAR), TYPE_CHAR, TYPE_SIGNED_CHAR, TYPE_UNSIGNED_CHAR},
    {WORD(VOID), TYPE_VOID, TYPE_VOID, TYPE_VOID},
    {0, TYPE_INT, TYPE_INT, TYPE_UNSIGNED},
    {WORD(DOUBLE), TYPE_DOUBLE, TYPE_VOID, TYPE_VOID},
    {WORD(FLOAT), TYPE_FLOAT, TYPE_VOID, TYPE_VOID},
    {WORD(LONG) + WORD(DOUBLE), TYPE_LONG_DOUBLE, TYPE_VOID, TYPE_VOID},
    {WORD(LONG), TYPE_LONG, TYPE_LONG, TYPE_UNSIGNED_LONG},
    {WORD(LONG) + WORD(INT), TYPE_LONG, TYPE_LONG, TYPE_UNSIGNED_LONG},
    {2 * WORD(LONG), TYPE_LONG_LONG, TYPE_LONG_LONG, TYPE_UNSIGNED_LONG_LONG},
    {2 * WORD(LONG) + WORD(INT), TYPE_LONG_LONG, TYPE_LONG_LONG, TYPE_UNSIGNED_LONG_LONG},
    {WORD(SHORT), TYPE_SHORT, TYPE_SHORT, TYPE_UNSIGNED_SHORT},
    {WORD(SHORT) + WORD(INT), TYPE_SHORT, TYPE_SHORT, TYPE_UNSIGNED_SHORT},
    {WORD(BOOL), TYPE_BOOL, TYPE_VOID, TYPE_VOID},
    {WORD(INT128), TYPE_INT128, TYPE_INT128, TYPE_UNSIGNED_INT128},
};

struct specifier_reader {
  struct parser *parser;
  struct specifiers *result;
  uint32_t words;
  bool has_type, is_inferred, allows_storage;
};

bool starts_type_name(const struct token *token) {
  return (token->kind >= KEYWORD_VOID && token->kind < KEYWORD_TYPEDEF) || is_typedef_name(token);
}

bool starts_declaration(const struct token *token) {
  return (token->kind >= KEYWORD_VOID && token->kind <= KEYWORD_STATIC_ASSERT) ||
         is_typedef_name(token);
}

static void add_word(struct specifier_reader *reader) {
  struct parser *parser = reader->parser;
  uint32_t words = reader->words += 1U << 2 * (parser->token.kind - KEYWORD_VOID);
  uint32_t sign = words & (3 * WORD(SIGNED) | 3 * WORD(UNSIGNED));
  for (size_t i = 0; i < COUNT_OF(basic_types) && !reader->has_type; i++) {
    if (basic_types[i].words != words - sign)
      continue;
    enum type_kind kind = !sign                    ? basic_types[i].plain
                          : sign == WORD(SIGNED)   ? basic_types[i].with_signed
                          : sign == WORD(UNSIGNED) ? basic_types[i].with_unsigned
                                                   : TYPE_VOID;
    if (sign && kind == TYPE_VOID)
      break;
    reader->result->type = basic_type(&parser->builder, kind);
    advance(parser);
    return;
  }
  fail_here(parser, "'%s' does not fit the type before it", parser->token.name->text.data);
}

static void claim_type(struct specifier_reader *reader) {
  if (reader->has_type || reader->words)
    fail_here(reader->parser, "two or more data types in declaration specifiers");
  reader->has_type = true;
}

/* typeof: "typeof" "(" (type-name | expression) ")" */
static struct type *parse_typeof(struct parser *parser, struct node **sizes) {
  advance(parser);
  expect(parser, '(');
  struct type *type;
  if (starts_type_name(&parser->token)) {
    type = parse_type_name(parser, sizes);
  } else {
    struct node *node = parse_expression(parser);
    if (is_bit_field(node))
      fail_at(parser->unit, node->location, "'typeof' applied to a bit-field");
    type = node->type;
    *sizes = type->is_variably_modified ? value_of(&parser->builder, node) : NULL;
  }
  expect(parser, ')');
  return type;
}

static void parse_alignas(struct parser *parser, struct specifiers *specifiers) {
  advance(parser);
  expect(parser, '(');
  uint32_t alignment = starts_type_name(&parser->token)
                           ? parse_type_name(parser, &(struct node *){NULL})->alignment
                           : parse_alignment(parser);
  expect(parser, ')');
  specifiers->attributes.alignment = (uint32_t)max_u64(specifiers->attributes.alignment, alignment);
  specifiers->has_alignas = true;
}

static void add_storage_word(struct specifier_reader *reader) {
  struct parser *parser = reader->parser;
  struct specifiers *result = reader->result;
  if (!reader->allows_storage || (parser->token.kind <= KEYWORD_REGISTER && result->storage))
    fail_here(parser, "'%s' is not allowed here", parser->token.name->text.data);
  if (parser->token.kind <= KEYWORD_REGISTER)
    result->storage = parser->token.kind;
  result->is_thread_local |= at(parser, KEYWORD_THREAD_LOCAL);
  result->is_inline |= at(parser, KEYWORD_INLINE);
  advance(parser);
}

/* Those that have parts of their own. */
static void parse_compound_specifier(struct specifier_reader *reader) {
  struct parser *parser = reader->parser;
  struct specifiers *result = reader->result;
  claim_type(reader);
  nest(parser);
  if (at(parser, KEYWORD_ATOMIC)) {
    result->qualifiers |= QUALIFIER_ATOMIC;
    result->type = parse_typeof(parser, &result->sizes);
  } else if (at(parser, KEYWORD_TYPEOF)) {
    result->type = parse_typeof(parser, &result->sizes);
  } else if (take(parser, KEYWORD_AUTO_TYPE)) {
    reader->is_inferred = true;
  } else {
    result->type = at(parser, KEYWORD_ENUM) ? parse_enumeration(parser) : parse_record(parser);
  }
  unnest(parser);
}

static bool parse_specifier(struct specifier_reader *reader) {
  struct parser *parser = reader->parser;
  unsigned kind = parser->token.kind;
  if (kind == TOKEN_NAME && !reader->has_type && !reader->words &&
      is_typedef_name(&parser->token)) {
    reader->has_type = true;
    reader->result->type = parser->token.name->ordinary->type;
    advance(parser);
  } else if (kind < KEYWORD_VOID || kind >= KEYWORD_STATIC_ASSERT) {
    return take(parser, KEYWORD_EXTENSION);
  } else if (kind < KEYWORD_CONST) {
    add_word(reader);
  } else if (kind < KEYWORD_ATOMIC || (kind == KEYWORD_ATOMIC && peek(parser)->kind != '(')) {
    reader->result->qualifiers |= 1U << (kind - KEYWORD_CONST);
    advance(parser);
  } else if (kind <= KEYWORD_AUTO_TYPE) {
    parse_compound_specifier(reader);
  } else if (kind == KEYWORD_COMPLEX) {
    fail_here(parser, "'%s' is not supported", parser->token.name->text.data);
  } else if (kind == KEYWORD_ATTRIBUTE) {
    parse_attributes(parser, &reader->result->attributes);
  } else if (kind == KEYWORD_ALIGNAS) {
    nest(parser);
    parse_alignas(parser, reader->result);
    unnest(parser);
  } else {
    add_storage_word(reader);
  }
  return true;
}

static struct type *assume_int(struct parser *parser) {
  if (at(parser, TOKEN_NAME) && (peek(parser)->kind == TOKEN_NAME || peek(parser)->kind == '*'))
    fail_here(parser, "unknown type name '%s'", parser->token.name->text.data);
  if (parser->unit->settings.standard > STANDARD_C89 && at(parser, TOKEN_NAME))
    warn_at(parser->unit, parser->token.location, "implicit-int", "type defaults to 'int'");
  return basic_type(&parser->builder, TYPE_INT);
}

void parse_specifiers(struct parser *parser, struct specifiers *specifiers, bool allows_storage) {
  struct specifier_reader reader = {parser, specifiers, .allows_storage = allows_storage};
  *specifiers = (struct specifiers){0};
  while (parse_specifier(&reader))
    continue;
  if (reader.is_inferred && allows_storage)
    return;
  struct type *type = specifiers->type ? specifiers->type : assume_int(parser);
  if (specifiers->qualifiers & QUALIFIER_ATOMIC &&
      (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION))
    fail_here(parser, "an array or a function cannot be _Atomic");
  if (specifiers->qualifiers & QUALIFIER_RESTRICT && !type->base)
    fail_here(parser, "only a pointer can be 'restrict'");
  specifiers->type = qualified(&parser->unit->arena, type, specifiers->qualifiers);
}
