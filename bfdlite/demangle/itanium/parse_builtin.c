/* Builtin types, and the literals whose spelling depends on them. */
#include "bfdlite/demangle/itanium/parser.h"

enum { LONGEST_BUILTIN = 18, LONGEST_LITERAL_PATTERN = 8 };

/* A literal's pattern has the type as $1 and the value as $2. Without one, it is a cast. */
struct builtin {
  char spelling[LONGEST_BUILTIN + WORD_PADDING];
  uint8_t length;
  char literal[LONGEST_LITERAL_PATTERN + 1];
};

#define BUILTIN(spelling, literal)                                                                 \
  { spelling, sizeof(spelling) - 1, literal }

/* A floating-point value is the hex digits of its representation. */
#define FLOAT_LITERAL "($1)[$2]"

static const struct builtin plain_builtins['z' - 'a' + 1] = {
    ['a' - 'a'] = BUILTIN("signed char", ""),
    ['b' - 'a'] = BUILTIN("bool", ""),
    ['c' - 'a'] = BUILTIN("char", ""),
    ['d' - 'a'] = BUILTIN("double", FLOAT_LITERAL),
    ['e' - 'a'] = BUILTIN("long double", FLOAT_LITERAL),
    ['f' - 'a'] = BUILTIN("float", FLOAT_LITERAL),
    ['g' - 'a'] = BUILTIN("__float128", FLOAT_LITERAL),
    ['h' - 'a'] = BUILTIN("unsigned char", ""),
    ['i' - 'a'] = BUILTIN("int", "$2"),
    ['j' - 'a'] = BUILTIN("unsigned int", "$2u"),
    ['l' - 'a'] = BUILTIN("long", "$2l"),
    ['m' - 'a'] = BUILTIN("unsigned long", "$2ul"),
    ['n' - 'a'] = BUILTIN("__int128", ""),
    ['o' - 'a'] = BUILTIN("unsigned __int128", ""),
    ['s' - 'a'] = BUILTIN("short", ""),
    ['t' - 'a'] = BUILTIN("unsigned short", ""),
    ['v' - 'a'] = BUILTIN("void", ""),
    ['w' - 'a'] = BUILTIN("wchar_t", ""),
    ['x' - 'a'] = BUILTIN("long long", "$2ll"),
    ['y' - 'a'] = BUILTIN("unsigned long long", "$2ull"),
    ['z' - 'a'] = BUILTIN("...", ""),
};

/* Those whose letter follows a D. */
static const struct builtin prefixed_builtins['z' - 'a' + 1] = {
    ['a' - 'a'] = BUILTIN("auto", ""),      ['c' - 'a'] = BUILTIN("decltype(auto)", ""),
    ['d' - 'a'] = BUILTIN("decimal64", ""), ['e' - 'a'] = BUILTIN("decimal128", ""),
    ['f' - 'a'] = BUILTIN("decimal32", ""), ['h' - 'a'] = BUILTIN("half", FLOAT_LITERAL),
    ['i' - 'a'] = BUILTIN("char32_t", ""),  ['n' - 'a'] = BUILTIN("decltype(nullptr)", ""),
    ['s' - 'a'] = BUILTIN("char16_t", ""),  ['u' - 'a'] = BUILTIN("char8_t", ""),
};

static const struct builtin *builtin_at(const char *code) {
  const struct builtin *table = *code == 'D' ? prefixed_builtins : plain_builtins;
  char letter = code[*code == 'D'];
  return is_lower(letter) && *table[letter - 'a'].spelling ? &table[letter - 'a'] : NULL;
}

/* DF <bits> _ | DF <bits> x | DF16b */
static struct node *sized_float(struct parser *parser) {
  uint32_t bits = take_number(parser);
  if (bits == 16 && accept(parser, 'b'))
    return make_phrase(parser, "std::bfloat16_t", NULL, NULL);
  if (accept(parser, 'x'))
    return make_numbered(parser, NODE_PHRASE, "_Float$nx", bits);
  expect(parser, '_');
  return make_numbered(parser, NODE_PHRASE, "_Float$n", bits);
}

struct node *itanium_builtin_type(struct parser *parser) {
  const struct builtin *builtin = builtin_at(parser->pos);
  if (!builtin)
    return accept_pair(parser, "DF") ? sized_float(parser) : NULL;
  /* The placeholders count as names, so they need no parentheses as operands. */
  bool is_placeholder = next_is(parser, "Da") || next_is(parser, "Dc");
  parser->pos += peek(parser) == 'D' ? 2 : 1;
  return make_numbered(parser, is_placeholder ? NODE_IDENTIFIER : NODE_BUILTIN, builtin->spelling,
                       builtin->length);
}

static struct node *literal_value(struct parser *parser) {
  bool negative = accept(parser, 'n');
  const char *start = parser->pos;
  while (peek(parser) != 'E')
    take(parser);
  require(parser->attempt, parser->pos > start);
  struct node *digits = make_identifier(parser, start);
  return negative ? make_phrase(parser, "-$1", digits, NULL) : digits;
}

static struct node *typed_literal(struct parser *parser) {
  if (starts_with(parser->pos, "DnE"))
    return itanium_type(parser);
  if (starts_with(parser->pos, "b0E") || starts_with(parser->pos, "b1E")) {
    parser->pos += 2;
    return make_phrase(parser, parser->pos[-1] == '1' ? "true" : "false", NULL, NULL);
  }
  const struct builtin *builtin = builtin_at(parser->pos);
  const char *pattern = builtin && *builtin->literal ? builtin->literal : "($1)$2";
  if (starts_with(parser->pos, "DF16b"))
    pattern = FLOAT_LITERAL;
  struct node *type = itanium_type(parser);
  /* The text of a string and the body of a lambda are not mangled. */
  if (!builtin && peek(parser) == 'E')
    return make_phrase(parser, "($1){...}", type, NULL);
  return make_phrase(parser, pattern, type, literal_value(parser));
}

/* <expr-primary> ::= L <type> <value> E | L <mangled-name> E */
struct node *itanium_literal(struct parser *parser) {
  expect(parser, 'L');
  /* Old releases of GCC left out the underscore. */
  bool is_entity = accept_pair(parser, "_Z") || accept(parser, 'Z');
  struct node *literal = is_entity ? itanium_encoding(parser) : typed_literal(parser);
  expect(parser, 'E');
  return literal;
}
