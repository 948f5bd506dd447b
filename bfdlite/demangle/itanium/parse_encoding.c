/* Whole symbols: functions, data, the entities local to a function, and what compilers add. */
#include "bfdlite/demangle/itanium/parser.h"

/* <call-offset> ::= h <number> _ | v <number> _ <number> _, which is never printed. */
static void skip_call_offset(struct parser *parser, char form) {
  require(parser->attempt, form == 'h' || form == 'v');
  for (int numbers = form == 'h' ? 1 : 2; numbers; numbers--) {
    accept(parser, 'n');
    take_number(parser);
    expect(parser, '_');
  }
}

static struct node *thunk_target(struct parser *parser) {
  skip_call_offset(parser, parser->pos[-1]);
  return itanium_encoding(parser);
}

static struct node *covariant_thunk_target(struct parser *parser) {
  skip_call_offset(parser, take(parser));
  skip_call_offset(parser, take(parser));
  return itanium_encoding(parser);
}

static struct node *base_in_derived(struct parser *parser) {
  struct node *derived = itanium_type(parser);
  take_number(parser);
  expect(parser, '_');
  return make_phrase(parser, "$1-in-$2", itanium_type(parser), derived);
}

static struct node *variable(struct parser *parser) { return itanium_name(parser, false); }

static struct node *numbered_variable(struct parser *parser) {
  struct node *phrase = make_phrase(parser, "#$n for $1", variable(parser), NULL);
  phrase->number = take_number(parser);
  return phrase;
}

static struct node *initialized_module(struct parser *parser) {
  require(parser->attempt, peek(parser) == 'W');
  return itanium_module_name(parser, NULL);
}

static const struct special_name {
  const char *code, *pattern;
  struct node *(*subject)(struct parser *parser);
} special_names[] = {
    {"TV", "vtable for $1", itanium_type},
    {"TI", "typeinfo for $1", itanium_type},
    {"TS", "typeinfo name for $1", itanium_type},
    {"TT", "VTT for $1", itanium_type},
    {"TF", "typeinfo fn for $1", itanium_type},
    {"TJ", "java Class for $1", itanium_type},
    {"TC", "construction vtable for $1", base_in_derived},
    {"Th", "non-virtual thunk to $1", thunk_target},
    {"Tv", "virtual thunk to $1", thunk_target},
    {"Tc", "covariant return thunk to $1", covariant_thunk_target},
    {"TH", "TLS init function for $1", variable},
    {"TW", "TLS wrapper function for $1", variable},
    {"TA", "template parameter object for $1", itanium_template_argument},
    {"GV", "guard variable for $1", variable},
    {"GR", "reference temporary $1", numbered_variable},
    {"GA", "hidden alias for $1", itanium_encoding},
    {"GI", "initializer for module $1", initialized_module},
    {"GTt", "transaction clone for $1", itanium_encoding},
    {"GTn", "non-transaction clone for $1", itanium_encoding},
};

static struct node *special_name(struct parser *parser) {
  for (size_t i = 0; i < COUNT_OF(special_names); i++) {
    const struct special_name *row = &special_names[i];
    if (next_is(parser, row->code) && starts_with(parser->pos, row->code)) {
      parser->pos += strlen(row->code);
      return make_phrase(parser, row->pattern, row->subject(parser), NULL);
    }
  }
  attempt_give_up(parser->attempt);
}

/* Only templates encode a return type, and of those not constructors and conversions. */
static bool has_return_type(struct node *name) {
  while (name->kind == NODE_LOCAL)
    name = without_function_qualifiers(name->right);
  if (name->kind != NODE_TEMPLATE)
    return false;
  name = name->left;
  while (name->kind == NODE_SCOPED || name->kind == NODE_LOCAL)
    name = name->right;
  return name->kind != NODE_STRUCTOR && name->kind != NODE_CONVERSION;
}

/* Gives NODE the function qualifiers that QUALIFIED has. */
struct node *itanium_requalify(struct parser *parser, struct node *qualified, struct node *node) {
  struct node *result = node;
  struct node **slot = &result;
  for (; qualified->kind == NODE_FUNCTION_QUALIFIER; qualified = qualified->left) {
    *slot = make(parser, NODE_FUNCTION_QUALIFIER, qualified->text, node, qualified->right);
    slot = &(*slot)->left;
  }
  return result;
}

/* A member function's qualifiers are mangled in its name, but belong to its type.
   Returns the place in NAME where they would be. */
static struct node **qualifier_slot(struct node **name) {
  if ((*name)->kind != NODE_LOCAL)
    return name;
  struct node **entity = &(*name)->right;
  return (*entity)->kind == NODE_DEFAULT_ARGUMENT ? &(*entity)->left : entity;
}

/* The constraint in a template's head is mangled with the arguments of ENTITY, and shown after its
   parameters. Null if there is none. */
static struct node *detach_constraint(struct node *entity) {
  if (entity->kind != NODE_TEMPLATE)
    return NULL;
  struct node *constraint = entity->right->third;
  entity->right->third = NULL;
  return constraint;
}

/* Either may be null. */
static struct node *join(struct parser *parser, struct node *first, struct node *second) {
  return first && second ? make_phrase(parser, "$1$2", first, second) : first ? first : second;
}

/* Clang's attribute enable_if, or null. */
static struct node *enabling_conditions(struct parser *parser) {
  static const char code[] = "Ua9enable_ifI";
  if (peek(parser) != 'U' || !starts_with(parser->pos, code))
    return NULL;
  parser->pos += strlen(code);
  return make_phrase(parser, " [enable_if:$1]", itanium_argument_list(parser), NULL);
}

static struct node *function(struct parser *parser, struct node *name, bool outermost) {
  struct node **slot = qualifier_slot(&name);
  struct node *qualified = *slot;
  *slot = without_function_qualifiers(qualified);
  struct node *conditions = enabling_conditions(parser);
  struct node *type = itanium_bare_function_type(parser, has_return_type(name));
  if (!outermost && name->kind == NODE_LOCAL)
    type->left = NULL;
  if (qualified->text == itanium_explicit_object)
    type->right->left = make_phrase(parser, "this $1", type->right->left, NULL);
  struct node *node =
      make(parser, NODE_FUNCTION, NULL, name, itanium_requalify(parser, qualified, type));
  struct node *constraints = join(parser, itanium_constraint(parser), detach_constraint(*slot));
  node->third = join(parser, conditions, constraints);
  return node;
}

static struct node *name_alone(struct node *name) {
  name = without_function_qualifiers(name);
  if (name->kind == NODE_LOCAL)
    name->right = without_function_qualifiers(name->right);
  detach_constraint(without_function_qualifiers(*qualifier_slot(&name)));
  return name;
}

/* <encoding> ::= <name> [<bare-function-type> [Q <expression>]] | <special-name> */
static struct node *encoding(struct parser *parser, bool outermost) {
  if (peek(parser) == 'G' || peek(parser) == 'T')
    return special_name(parser);
  struct node *name = itanium_name(parser, false);
  if (outermost && parser->attempt->options->no_parameters)
    return name_alone(name);
  return !peek(parser) || peek(parser) == 'E' ? name : function(parser, name, outermost);
}

struct node *itanium_encoding(struct parser *parser) {
  descend(parser->attempt);
  struct node *node = encoding(parser, false);
  ascend(parser->attempt);
  return node;
}

static struct node *local_entity(struct parser *parser) {
  struct node *entity = itanium_name(parser, false);
  if (entity->kind != NODE_LAMBDA && entity->kind != NODE_UNNAMED_TYPE)
    itanium_discriminator(parser);
  return entity;
}

/* <local-name> ::= Z <encoding> E (s | [d [<number>] _] <name>) [<discriminator>] */
struct node *itanium_local_name(struct parser *parser) {
  struct node *owner = itanium_encoding(parser);
  struct node *entity;
  expect(parser, 'E');
  if (accept(parser, 's')) {
    entity = make_phrase(parser, "string literal", NULL, NULL);
    itanium_discriminator(parser);
  } else if (accept(parser, 'd')) {
    entity = make_numbered(parser, NODE_DEFAULT_ARGUMENT, "{default arg#$n}::$1",
                           take_index(parser) + 1);
    entity->left = local_entity(parser);
  } else {
    entity = local_entity(parser);
  }
  /* The owner's return type would read as the entity's. */
  if (owner->kind == NODE_FUNCTION)
    without_function_qualifiers(owner->right)->left = NULL;
  return make(parser, NODE_LOCAL, NULL, owner, entity);
}

static bool is_clone_letter(char character) {
  return is_lower(character) || is_digit(character) || character == '_';
}

/* A word and any numbers, such as `.isra.0`. */
static struct node *clone_suffix(struct parser *parser) {
  const char *start = parser->pos++;
  while (is_clone_letter(peek(parser)))
    parser->pos++;
  while (peek(parser) == '.' && is_digit(parser->pos[1])) {
    parser->pos++;
    while (is_digit(peek(parser)))
      parser->pos++;
  }
  return make_identifier(parser, start);
}

/* <mangled-name> ::= _Z <encoding> [. <vendor-specific suffix>], from after the _Z. */
struct node *itanium_mangled_name(struct parser *parser) {
  struct node *node = encoding(parser, true);
  if (parser->attempt->options->no_parameters)
    return node;
  while (peek(parser) == '.' && is_clone_letter(parser->pos[1]))
    node = make_phrase(parser, "$1 [clone $2]", node, clone_suffix(parser));
  return node;
}
