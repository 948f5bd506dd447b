/* Names with their scopes, and the substitutions that abbreviate them. */
#include "bfdlite/demangle/itanium/parser.h"

enum { LONGEST_ABBREVIATION = 70, LONGEST_CLASS_NAME = 14 };

static const struct abbreviation {
  char code;
  char class_name[LONGEST_CLASS_NAME + WORD_PADDING];
  char brief[LONGEST_ABBREVIATION + WORD_PADDING], full[LONGEST_ABBREVIATION + WORD_PADDING];
} abbreviations[] = {
    {'t', "", "std", "std"},
    {'a', "allocator", "std::allocator", "std::allocator"},
    {'b', "basic_string", "std::basic_string", "std::basic_string"},
    {'s', "basic_string", "std::string",
     "std::basic_string<char, std::char_traits<char>, std::allocator<char> >"},
    {'i', "basic_istream", "std::istream", "std::basic_istream<char, std::char_traits<char> >"},
    {'o', "basic_ostream", "std::ostream", "std::basic_ostream<char, std::char_traits<char> >"},
    {'d', "basic_iostream", "std::iostream", "std::basic_iostream<char, std::char_traits<char> >"},
};

static ALWAYS_INLINE struct node *make_word(struct parser *parser, const char *padded_text) {
  return make_numbered(parser, NODE_BUILTIN, padded_text, strlen(padded_text));
}

static struct node *abbreviation(struct parser *parser, bool in_prefix) {
  char code = take(parser);
  const struct abbreviation *row = abbreviations;
  while (row->code != code)
    require(parser->attempt, ++row < abbreviations + COUNT_OF(abbreviations));
  if (*row->class_name)
    parser->class_name = string_of(row->class_name);
  /* `std::string::basic_string()` would not read as a constructor. */
  bool has_structor = in_prefix && (peek(parser) == 'C' || peek(parser) == 'D');
  bool in_full = has_structor || parser->attempt->options->verbose;
  struct node *name = make_word(parser, in_full ? row->full : row->brief);
  return peek(parser) == 'B' ? add_substitution(parser, itanium_abi_tags(parser, name)) : name;
}

static ALWAYS_INLINE unsigned sequence_digit(char code) {
  return (unsigned)code - (code > '9' ? 'A' - 10 : '0');
}

/* [<seq-id>] _, where `_` is 0, `0_` is 1, and so on in base 36. Most have no digit or one, and
   those two are told apart without a branch. */
static ALWAYS_INLINE size_t sequence_number(struct parser *parser) {
  size_t has_digit = (size_t)is_digit(peek(parser)) + is_upper(peek(parser));
  size_t value = sequence_digit(peek(parser)) * has_digit;
  for (parser->pos += has_digit; UNLIKELY(peek(parser) != '_'); parser->pos++) {
    require(parser->attempt, (is_digit(peek(parser)) || is_upper(peek(parser))) &&
                                 value < parser->substitution_count);
    value = value * 36 + sequence_digit(peek(parser));
  }
  parser->pos++;
  return value + has_digit;
}

/* <substitution> ::= S [<seq-id>] _ | St | Sa | Sb | Ss | Si | So | Sd */
static struct node *itanium_substitution(struct parser *parser, bool in_prefix) {
  expect(parser, 'S');
  if (is_lower(peek(parser)))
    return abbreviation(parser, in_prefix);
  size_t index = sequence_number(parser);
  require(parser->attempt, index < parser->substitution_count);
  return parser->substitutions[index];
}

/* PREFIX, which is null at the start, with one more component. */
static struct node *extend_prefix(struct parser *parser, struct node *prefix, struct node *module) {
  if (peek(parser) == 'I') {
    require(parser->attempt, prefix && !module);
    return with_arguments(parser, prefix);
  }
  if (peek(parser) == 'T' || next_is(parser, "DT") || next_is(parser, "Dt")) {
    require(parser->attempt, !prefix && !module);
    return peek(parser) == 'T' ? itanium_template_parameter(parser) : itanium_type(parser);
  }
  return itanium_unqualified_name(parser, prefix, module);
}

/* The components of a nested name, up to its E. */
struct node *itanium_prefix(struct parser *parser, bool substitutable) {
  struct node *prefix = NULL;
  for (;;) {
    /* An M says that the prefix so far is the variable that a lambda initializes. */
    if (accept(parser, 'M'))
      continue;
    struct node *earlier = peek(parser) == 'S' ? itanium_substitution(parser, true) : NULL;
    if (earlier && earlier->kind != NODE_MODULE) {
      require(parser->attempt, !prefix);
      prefix = earlier;
      continue;
    }
    prefix = extend_prefix(parser, prefix, earlier);
    if (peek(parser) == 'E')
      return prefix;
    if (substitutable)
      add_substitution(parser, prefix);
  }
}

const char itanium_explicit_object[] = "";

/* <nested-name> ::= N ([<CV-qualifiers>] [<ref-qualifier>] | H) <prefix> E */
static struct node *nested_name(struct parser *parser) {
  struct node *name = NULL;
  struct node **slot = &name;
  struct node *reference = NULL;
  if (accept(parser, 'H')) {
    reference = make(parser, NODE_FUNCTION_QUALIFIER, itanium_explicit_object, NULL, NULL);
  } else if (!is_digit(peek(parser)) && peek(parser) != 'S') {
    slot = itanium_qualifiers(parser, &name, true);
    reference = itanium_ref_qualifier(parser);
  }
  *slot = itanium_prefix(parser, true);
  expect(parser, 'E');
  if (!reference)
    return name;
  reference->left = name;
  return reference;
}

/* <unscoped-name> or <substitution>, with any template arguments. */
static struct node *unscoped_name(struct parser *parser, bool *is_new) {
  struct node *scope = accept_pair(parser, "St") ? make_word(parser, abbreviations->full) : NULL;
  struct node *earlier = peek(parser) == 'S' ? itanium_substitution(parser, false) : NULL;
  if (earlier && earlier->kind != NODE_MODULE) {
    require(parser->attempt, !scope);
    *is_new = peek(parser) == 'I';
    return with_arguments(parser, earlier);
  }
  struct node *name = itanium_unqualified_name(parser, scope, earlier);
  return peek(parser) == 'I' ? with_arguments(parser, add_substitution(parser, name)) : name;
}

struct node *itanium_name(struct parser *parser, bool is_type) {
  struct node *name;
  bool is_new = true;
  descend(parser->attempt);
  if (accept(parser, 'N'))
    name = nested_name(parser);
  else if (accept(parser, 'Z'))
    name = itanium_local_name(parser);
  else
    name = unscoped_name(parser, &is_new);
  ascend(parser->attempt);
  return is_type && is_new ? add_substitution(parser, name) : name;
}
