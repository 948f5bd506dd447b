/* Types, and template parameters and arguments. */
#include "bfdlite/demangle/itanium/parser.h"

static const char const_sign[SIGN_ROOM] = " const", pointer_sign[SIGN_ROOM] = "*",
                  lvalue_sign[SIGN_ROOM] = "&", rvalue_sign[SIGN_ROOM] = "&&";

/* The commonest parts of declarators are printed by a copy, and not as patterns. */
static ALWAYS_INLINE struct node *make_sign(struct parser *parser, enum node_kind kind,
                                            const char *sign, struct node *type) {
  struct node *node = make(parser, kind, sign, type, NULL);
  node->number = (uint32_t)strlen(sign);
  return node;
}

/* Null if no qualifier is next. */
static struct node *qualifier(struct parser *parser) {
  if (accept(parser, 'K'))
    return make_sign(parser, NODE_CV_QUALIFIER, const_sign, NULL);
  const char *pattern = NULL;
  struct node *operand = NULL;
  enum node_kind kind = peek(parser) == 'D' ? NODE_FUNCTION_QUALIFIER : NODE_CV_QUALIFIER;
  if (accept(parser, 'V')) {
    pattern = " volatile";
  } else if (accept(parser, 'r')) {
    pattern = " restrict";
  } else if (accept_pair(parser, "Dx")) {
    pattern = " transaction_safe";
  } else if (accept_pair(parser, "Do")) {
    pattern = " noexcept";
  } else if (accept_pair(parser, "DO")) {
    pattern = " noexcept($2)";
    operand = itanium_expression(parser);
  } else if (accept_pair(parser, "Dw")) {
    pattern = " throw($2)";
    operand = itanium_parameters(parser);
  }
  if (operand)
    expect(parser, 'E');
  return pattern ? make(parser, kind, pattern, NULL, operand) : NULL;
}

struct node **itanium_qualifiers(struct parser *parser, struct node **slot, bool of_function) {
  struct node **first = slot;
  while ((*slot = qualifier(parser)))
    slot = &(*slot)->left;
  if (of_function || peek(parser) == 'F')
    for (struct node *node = *first; node; node = node->left)
      node->kind = NODE_FUNCTION_QUALIFIER;
  return slot;
}

/* Null if none is next. */
struct node *itanium_ref_qualifier(struct parser *parser) {
  if (peek(parser) != 'R' && peek(parser) != 'O')
    return NULL;
  return make(parser, NODE_FUNCTION_QUALIFIER, take(parser) == 'R' ? " &" : " &&", NULL, NULL);
}

static bool ends_parameters(const char *code) {
  return !*code || *code == 'E' || *code == '.' || *code == 'Q' ||
         ((*code == 'R' || *code == 'O') && code[1] == 'E');
}

struct node *itanium_parameters(struct parser *parser) {
  struct list_builder list = list_start(parser);
  if (peek(parser) == 'v' && ends_parameters(parser->pos + 1)) {
    parser->pos++;
    return list.first;
  }
  do
    list_add(parser, &list, itanium_type(parser));
  while (!ends_parameters(parser->pos));
  return list.first;
}

/* <bare-function-type> ::= [J] [<return type>] <parameter type>+ */
struct node *itanium_bare_function_type(struct parser *parser, bool has_return_type) {
  struct node *result = accept(parser, 'J') || has_return_type ? itanium_type(parser) : NULL;
  return make(parser, NODE_FUNCTION_TYPE, NULL, result, itanium_parameters(parser));
}

/* <qualified-type> ::= <qualifiers> <type>
   <function-type> ::= [<qualifiers>] F [Y] <bare-function-type> [<ref-qualifier>] E */
static struct node *qualified_or_function_type(struct parser *parser) {
  struct node *type;
  struct node **slot = itanium_qualifiers(parser, &type, false);
  if (!accept(parser, 'F')) {
    require(parser->attempt, type);
    *slot = itanium_type(parser);
    return type;
  }
  accept(parser, 'Y');
  *slot = itanium_bare_function_type(parser, true);
  struct node *reference = itanium_ref_qualifier(parser);
  expect(parser, 'E');
  if (!reference)
    return type;
  reference->left = type;
  return reference;
}

/* [<number> | <expression>] _, which is null if both are absent. */
static struct node *take_size(struct parser *parser) {
  const char *start = parser->pos;
  struct node *size = NULL;
  while (is_digit(peek(parser)))
    parser->pos++;
  if (parser->pos > start)
    size = make_identifier(parser, start);
  else if (peek(parser) != '_')
    size = itanium_expression(parser);
  expect(parser, '_');
  return size;
}

/* A size, and then the element type. */
static struct node *sequence_type(struct parser *parser, enum node_kind kind, const char *pattern) {
  struct node *bound = take_size(parser);
  return make(parser, kind, pattern, itanium_type(parser), bound);
}

/* <template-param> ::= T [L <level - 1> _] [<number>] _ */
struct node *itanium_template_parameter(struct parser *parser) {
  const char *start = parser->pos;
  expect(parser, 'T');
  uint32_t level = accept(parser, 'L') ? take_index(parser) : 0;
  struct node *parameter =
      make_numbered(parser, NODE_TEMPLATE_PARAMETER, start, take_index(parser));
  parameter->level = level;
  return parameter;
}

/* In `cv T_ I...E`, the arguments are the operator's own unless a second list follows. */
static bool two_argument_lists_follow(struct parser *parser) {
  struct parser lookahead = *parser;
  with_arguments(&lookahead, NULL);
  return peek(&lookahead) == 'I';
}

/* (Ts | Tu | Te) <name> */
static struct node *elaborated_type(struct parser *parser) {
  expect(parser, 'T');
  char key = take(parser);
  const char *pattern = key == 's' ? "struct $1" : key == 'u' ? "union $1" : "enum $1";
  return make_phrase(parser, pattern, itanium_name(parser, false), NULL);
}

static struct node *parameter_type(struct parser *parser) {
  if (is_lower(parser->pos[1]) && is_one_of(parser->pos[1], "sue"))
    return elaborated_type(parser);
  struct node *parameter = itanium_template_parameter(parser);
  if (peek(parser) != 'I' || (parser->in_conversion && !two_argument_lists_follow(parser)))
    return parameter;
  return with_arguments(parser, add_substitution(parser, parameter));
}

/* (<number> | <expression>) _ */
static struct node *bit_precise_type(struct parser *parser, const char *pattern) {
  struct node *width = take_size(parser);
  require(parser->attempt, width);
  return make_phrase(parser, pattern, width, NULL);
}

/* Dy <type> <expression>: one type of a pack, by its index. */
static struct node *indexed_type(struct parser *parser) {
  struct node *pack = itanium_type(parser);
  return make(parser, NODE_FOLD, "($1)...[$2]", pack, itanium_expression(parser));
}

/* The types that start with D and are not builtin. */
static struct node *extended_type(struct parser *parser) {
  if (accept_pair(parser, "Dp"))
    return make(parser, NODE_PACK_EXPANSION, NULL, itanium_type(parser), NULL);
  if (accept_pair(parser, "Dv")) {
    require(parser->attempt, accept(parser, '_') || is_digit(peek(parser)));
    return sequence_type(parser, NODE_VECTOR, " __vector($2)");
  }
  if (accept_pair(parser, "Dk"))
    return make_phrase(parser, "$1 auto", itanium_name(parser, false), NULL);
  if (accept_pair(parser, "DK"))
    return make_phrase(parser, "$1 decltype(auto)", itanium_name(parser, false), NULL);
  if (accept_pair(parser, "DB"))
    return bit_precise_type(parser, "_BitInt($1)");
  if (accept_pair(parser, "DU"))
    return bit_precise_type(parser, "unsigned _BitInt($1)");
  if (accept_pair(parser, "Dy"))
    return indexed_type(parser);
  if (!accept_pair(parser, "DT") && !accept_pair(parser, "Dt"))
    return qualified_or_function_type(parser);
  struct node *operand = itanium_expression(parser);
  expect(parser, 'E');
  return make_phrase(parser, "decltype ($1)", operand, NULL);
}

static struct node *modified_type(struct parser *parser, enum node_kind kind, const char *pattern,
                                  struct node *operand) {
  return make(parser, kind, pattern, itanium_type(parser), operand);
}

/* <source-name> [<template-args>], which with arguments is a trait such as __decay(T). */
static struct node *vendor_type(struct parser *parser) {
  struct node *name = itanium_source_name(parser);
  if (!accept(parser, 'I'))
    return make_phrase(parser, "$1", name, NULL);
  return make_phrase(parser, "$1($2)", name, itanium_argument_list(parser));
}

/* Pointers, references, arrays and vendors' types, or null if none is next. */
static struct node *compound_type(struct parser *parser) {
  switch (take(parser)) {
  case 'P':
    return make_sign(parser, NODE_POINTER, pointer_sign, itanium_type(parser));
  case 'R':
    return make_sign(parser, NODE_LVALUE_REFERENCE, lvalue_sign, itanium_type(parser));
  case 'O':
    return make_sign(parser, NODE_RVALUE_REFERENCE, rvalue_sign, itanium_type(parser));
  case 'C':
    return modified_type(parser, NODE_TYPE_SUFFIX, " _Complex", NULL);
  case 'G':
    return modified_type(parser, NODE_TYPE_SUFFIX, " _Imaginary", NULL);
  case 'U':
    return modified_type(parser, NODE_TYPE_SUFFIX, " $2",
                         with_arguments(parser, itanium_source_name(parser)));
  case 'M':
    return modified_type(parser, NODE_MEMBER_POINTER, "$2::*", itanium_type(parser));
  case 'A':
    return sequence_type(parser, NODE_ARRAY, "[$2]");
  case 'u':
    return vendor_type(parser);
  default:
    parser->pos--;
    return NULL;
  }
}

/* Any type that is neither builtin nor named, or null if none is next. */
static struct node *unnamed_type(struct parser *parser) {
  switch (peek(parser)) {
  case 'K':
  case 'V':
  case 'r':
  case 'F':
    return qualified_or_function_type(parser);
  case 'T':
    return parameter_type(parser);
  case 'D':
    return extended_type(parser);
  default:
    return compound_type(parser);
  }
}

struct node *itanium_type(struct parser *parser) {
  char code = peek(parser);
  if (code == 'N' || code == 'S')
    return itanium_name(parser, true);
  struct node *type = is_lower(code) || code == 'D' ? itanium_builtin_type(parser) : NULL;
  if (type)
    return type;
  descend(parser->attempt);
  type = unnamed_type(parser);
  ascend(parser->attempt);
  return type ? add_substitution(parser, type) : itanium_name(parser, true);
}

/* <template-arg> ::= <type> | X <expression> E | <expr-primary> | J <template-arg>* E
   A declaration of the parameter may come first. It tells overloads apart, and is not shown. */
struct node *itanium_template_argument(struct parser *parser) {
  if (at_parameter_declaration(parser))
    itanium_parameter_declaration(parser);
  if (peek(parser) == 'L')
    return itanium_literal(parser);
  if (accept(parser, 'J') || accept(parser, 'I'))
    return itanium_argument_list(parser);
  if (!accept(parser, 'X'))
    return itanium_type(parser);
  struct node *expression = itanium_expression(parser);
  expect(parser, 'E');
  return expression;
}

struct node *itanium_argument_list(struct parser *parser) {
  struct string class_name = parser->class_name;
  descend(parser->attempt);
  struct list_builder list = list_start(parser);
  while (peek(parser) != 'E' && peek(parser) != 'Q')
    list_add(parser, &list, itanium_template_argument(parser));
  if (peek(parser) == 'Q')
    list.first->third = itanium_constraint(parser);
  expect(parser, 'E');
  ascend(parser->attempt);
  parser->class_name = class_name;
  return list.first;
}
