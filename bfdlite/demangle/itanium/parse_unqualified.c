/* Single components of a name: identifiers, operators, constructors, lambdas and modules. */
#include "bfdlite/demangle/itanium/operators.h"

static ALWAYS_INLINE bool names_anonymous_namespace(struct string name) {
  return name.data[0] == '_' && name.length >= 10 && string_starts_with(name, "_GLOBAL_") &&
         is_one_of(name.data[8], "._$") && name.data[9] == 'N';
}

/* take_number, without the branch between one digit and two that could not be predicted. */
static ALWAYS_INLINE uint32_t take_length(struct parser *parser) {
  const char *at = parser->pos;
  uint32_t has_two = is_digit(at[1]);
  if (UNLIKELY(!is_digit(at[0]) || is_digit(at[1 + has_two])))
    return take_number(parser);
  parser->pos += 1 + has_two;
  return has_two * 10 * (uint32_t)(at[0] - '0') + (uint32_t)(at[has_two] - '0');
}

/* <source-name> ::= <length> <identifier> */
static ALWAYS_INLINE struct string source_name(struct parser *parser) {
  static const char anonymous[22 + WORD_PADDING] = "(anonymous namespace)";
  uint32_t length = take_length(parser);
  require(parser->attempt, length && length <= (size_t)(parser->end - parser->pos));
  struct string name = {parser->pos, length};
  parser->pos += length;
  if (UNLIKELY(names_anonymous_namespace(name)))
    name = string_of(anonymous);
  parser->class_name = name;
  return name;
}

static ALWAYS_INLINE struct node *make_name(struct parser *parser, struct string name) {
  return make_numbered(parser, NODE_IDENTIFIER, name.data, name.length);
}

struct node *itanium_source_name(struct parser *parser) {
  return make_name(parser, source_name(parser));
}

/* <abi-tags> ::= (B <source-name>)* */
struct node *itanium_abi_tags(struct parser *parser, struct node *name) {
  struct string class_name = parser->class_name;
  while (accept(parser, 'B'))
    name = make(parser, NODE_ABI_TAG, "$1[abi:$2]", name, itanium_source_name(parser));
  parser->class_name = class_name;
  return name;
}

/* <module-name> ::= [<module-name>] W [P] <source-name> */
struct node *itanium_module_name(struct parser *parser, struct node *module) {
  while (accept(parser, 'W')) {
    const char *pattern = module ? "$1.$2" : "$2";
    if (accept(parser, 'P'))
      pattern = "$1:$2";
    module = make(parser, NODE_MODULE, pattern, module, itanium_source_name(parser));
    add_substitution(parser, module);
  }
  return module;
}

/* <discriminator> ::= _ <digit> | __ <number> _, which is optional and never printed. */
void itanium_discriminator(struct parser *parser) {
  if (!accept(parser, '_'))
    return;
  bool is_long = accept(parser, '_');
  if (take_number(parser) >= 10 && is_long)
    expect(parser, '_');
}

/* <ctor-dtor-name> ::= C <digit> | CI <digit> <base class type> | D <digit> */
static struct node *structor_name(struct parser *parser) {
  bool constructs = take(parser) == 'C';
  bool inherits = constructs && accept(parser, 'I');
  require(parser->attempt, is_one_of(take(parser), constructs ? "12345" : "01245"));
  if (inherits)
    itanium_type(parser);
  require(parser->attempt, parser->class_name.length);
  return make(parser, NODE_STRUCTOR, constructs ? "$1" : "~$1",
              make_name(parser, parser->class_name), NULL);
}

static struct node *conversion_name(struct parser *parser) {
  bool was_in_conversion = parser->in_conversion;
  parser->in_conversion = true;
  struct node *type = itanium_type(parser);
  parser->in_conversion = was_in_conversion;
  return make(parser, NODE_CONVERSION, NULL, type, NULL);
}

/* <operator-name> ::= <code> | cv <type> | li <source-name> | v <digit> <source-name> */
static struct node *operator_name(struct parser *parser) {
  bool announced = accept_pair(parser, "on");
  if (accept_pair(parser, "cv")) {
    require(parser->attempt, announced || !parser->in_expression);
    return conversion_name(parser);
  }
  if (accept_pair(parser, "li"))
    return make_phrase(parser, "operator\"\" $1", itanium_source_name(parser), NULL);
  if (peek(parser) == 'v' && is_digit(parser->pos[1])) {
    parser->pos += 2;
    return make_phrase(parser, "operator $1", itanium_source_name(parser), NULL);
  }
  const char *spelling = itanium_operator(parser)->spelling;
  return make_phrase(parser, is_lower(*spelling) ? "operator $1" : "operator$1",
                     make_phrase(parser, spelling, NULL, NULL), NULL);
}

/* <closure-type-name> ::= Ul <template-param-decl>* [Q <expression>] <parameter type>+
                           [Q <expression>] E [<number>] _ */
static struct node *closure_name(struct parser *parser) {
  struct list_builder head = list_start(parser);
  while (at_parameter_declaration(parser))
    list_add(parser, &head, itanium_parameter_declaration(parser));
  head.first->third = itanium_constraint(parser);
  struct node *lambda = make(parser, NODE_LAMBDA, NULL, itanium_parameters(parser), head.first);
  lambda->third = itanium_constraint(parser);
  expect(parser, 'E');
  lambda->number = take_index(parser) + 1;
  return lambda;
}

static struct node *bare_name(struct parser *parser) {
  if (is_digit(peek(parser)))
    return itanium_source_name(parser);
  if (is_lower(peek(parser)))
    return operator_name(parser);
  if (accept_pair(parser, "DC"))
    return make_phrase(parser, "[$1]", take_list(parser, itanium_source_name, 'E'), NULL);
  if (peek(parser) == 'C' || peek(parser) == 'D')
    return structor_name(parser);
  if (accept_pair(parser, "Ul"))
    return closure_name(parser);
  if (accept_pair(parser, "Ut"))
    return add_substitution(parser, make_numbered(parser, NODE_UNNAMED_TYPE, "{unnamed type#$n}",
                                                  take_index(parser) + 1));
  expect(parser, 'L'); /* Internal linkage. */
  struct node *name = itanium_source_name(parser);
  itanium_discriminator(parser);
  return name;
}

static NEVER_INLINE struct node *any_name(struct parser *parser, struct node *scope,
                                          struct node *module) {
  if (peek(parser) == 'W')
    module = itanium_module_name(parser, module);
  bool is_friend = scope && accept(parser, 'F');
  struct node *name = bare_name(parser);
  if (module)
    name = make_phrase(parser, "$1@$2", name, module);
  if (peek(parser) == 'B')
    name = itanium_abi_tags(parser, name);
  if (is_friend)
    name = make_phrase(parser, "$1[friend]", name, NULL);
  return name;
}

/* SCOPE::NAME. Where the scope is plain text too, the two become one identifier, which is printed
   with one copy however often it is substituted. */
static ALWAYS_INLINE struct node *join_names(struct parser *parser, struct node *scope,
                                             struct string name) {
  size_t length = scope->number + strlen("::") + name.length;
  char *to = parser->joined;
  if (scope->kind > NODE_BUILTIN || length > (size_t)(parser->joined_end - to))
    return make(parser, NODE_SCOPED, NULL, scope, make_name(parser, name));
  bool was_joined_last = scope->kind == NODE_JOINED_NAME && scope->text + scope->number == to;
  if (!was_joined_last)
    to = format_word(to, (struct string){scope->text, scope->number});
  parser->joined = format_word(format_text(to, "::"), name);
  return make_numbered(parser, NODE_JOINED_NAME, parser->joined - length, length);
}

/* Nearly every component is a plain identifier, which takes the short way. */
struct node *itanium_unqualified_name(struct parser *parser, struct node *scope,
                                      struct node *module) {
  struct node *name;
  if (is_digit(peek(parser)) && !module) {
    struct string text = source_name(parser);
    if (LIKELY(peek(parser) != 'B'))
      return scope ? join_names(parser, scope, text) : make_name(parser, text);
    name = itanium_abi_tags(parser, make_name(parser, text));
  } else {
    name = any_name(parser, scope, module);
  }
  return scope ? make(parser, NODE_SCOPED, NULL, scope, name) : name;
}
