/* The expressions in template arguments, array bounds and decltype. */
#include "bfdlite/demangle/itanium/operators.h"

static struct node *expression_list(struct parser *parser) {
  return take_list(parser, itanium_expression, 'E');
}

/* dn (<type> | <source-name> [<template-args>]) */
static struct node *destructor_name(struct parser *parser, struct node *scope) {
  struct node *type = is_digit(peek(parser)) ? with_arguments(parser, itanium_source_name(parser))
                                             : itanium_type(parser);
  return make(parser, NODE_SIMPLE_OPERAND, scope ? "$1::~$2" : "~$2", scope, type);
}

static struct node *simple_name(struct parser *parser, struct node *scope) {
  if (accept_pair(parser, "dn"))
    return destructor_name(parser, scope);
  return with_arguments(parser, itanium_unqualified_name(parser, scope, NULL));
}

/* <unresolved-name> ::= sr (<unresolved-type> | <qualifier-level>+ E) <base-unresolved-name> */
static struct node *scoped_name(struct parser *parser) {
  char code = peek(parser);
  if (parser->old_scope_syntax || !(is_digit(code) || is_lower(code) || is_one_of(code, "CUL")))
    return simple_name(parser, itanium_type(parser));
  parser->met_ambiguous_scope = true;
  struct node *scope = itanium_prefix(parser, false);
  expect(parser, 'E');
  return simple_name(parser, scope);
}

/* The address of a plain member function is shown without its parameters. */
static struct node *address_operand(struct parser *parser) {
  struct node *operand = itanium_expression(parser);
  bool is_member = operand->kind == NODE_FUNCTION && is_scoped(operand->left) &&
                   operand->right->kind == NODE_FUNCTION_TYPE;
  return is_member ? operand->left : operand;
}

/* A call shows its arguments, and so not the types of the parameters. */
static struct node *callee(struct parser *parser) {
  struct node *operand = itanium_expression(parser);
  if (operand->kind != NODE_FUNCTION)
    return operand;
  return itanium_requalify(parser, operand->right, operand->left);
}

static struct node *member_name(struct parser *parser) {
  bool is_scoped = next_is(parser, "gs") || next_is(parser, "sr");
  return is_scoped ? itanium_expression(parser) : simple_name(parser, NULL);
}

static struct node *field_name(struct parser *parser) {
  return itanium_unqualified_name(parser, NULL, NULL);
}

static struct node *designated_value(struct parser *parser) {
  struct node *value = itanium_expression(parser);
  return value->kind == NODE_DESIGNATOR ? value : make_phrase(parser, "=@1", value, NULL);
}

static struct node *folded_operator(struct parser *parser) {
  return make_phrase(parser, itanium_operator(parser)->spelling, NULL, NULL);
}

static struct node *placement(struct parser *parser) {
  struct node *list = take_list(parser, itanium_expression, '_');
  return list->left ? make_phrase(parser, "($1) ", list, NULL) : list;
}

/* E | pi <expression>* E | il <expression>* E */
static struct node *initializer(struct parser *parser) {
  if (accept_pair(parser, "pi"))
    return make_phrase(parser, "($1)", expression_list(parser), NULL);
  if (next_is(parser, "il"))
    return itanium_expression(parser);
  expect(parser, 'E');
  return list_start(parser).first;
}

/* By the letters of struct operator_row. */
static struct node *(*const operand_parsers['z' + 1])(struct parser *parser) = {
    ['a'] = address_operand,
    ['e'] = itanium_expression,
    ['f'] = callee,
    ['i'] = initializer,
    ['g'] = itanium_argument_list,
    ['l'] = expression_list,
    ['m'] = member_name,
    ['n'] = field_name,
    ['o'] = folded_operator,
    ['p'] = placement,
    ['t'] = itanium_type,
    ['v'] = designated_value,
};

static struct node *operation(struct parser *parser) {
  bool may_be_prefix = next_is(parser, "pp") || next_is(parser, "mm");
  const struct operator_row *row = itanium_operator(parser);
  struct node *node = make(parser, row->kind, row->pattern, NULL, NULL);
  if (may_be_prefix && accept(parser, '_'))
    node->text = row->code[0] == 'p' ? "++@1" : "--@1";
  struct node **slots[] = {&node->left, &node->right, &node->third};
  for (size_t i = 0; row->operands[i]; i++)
    *slots[i] = operand_parsers[(uint8_t)row->operands[i]](parser);
  return node;
}

/* cv <type> <expression> | cv <type> _ <expression>* E */
static struct node *cast(struct parser *parser) {
  bool was_in_conversion = parser->in_conversion;
  parser->in_conversion = false;
  struct node *type = itanium_type(parser);
  parser->in_conversion = was_in_conversion;
  struct node *operand = accept(parser, '_') ? expression_list(parser) : itanium_expression(parser);
  return make_phrase(parser, "($1)@2", type, operand);
}

/* <function-param> ::= fpT | (fp | fL <number> p) [<CV-qualifiers>] [<number>] _ */
static struct node *function_parameter(struct parser *parser) {
  expect(parser, 'f');
  if (accept(parser, 'L')) {
    take_number(parser);
    parser->met_outer_parameter = true;
  }
  expect(parser, 'p');
  if (accept(parser, 'T'))
    return make(parser, NODE_SIMPLE_OPERAND, "this", NULL, NULL);
  while (is_one_of(peek(parser), "rVK"))
    parser->pos++;
  return make_numbered(parser, NODE_SIMPLE_OPERAND, "{parm#$n}", take_index(parser) + 1);
}

static struct node *braced_list(struct parser *parser, struct node *type) {
  return make(parser, NODE_SIMPLE_OPERAND, "$1{$2}", type, expression_list(parser));
}

/* u <source-name> <template-arg>* E */
static struct node *vendor_expression(struct parser *parser) {
  struct node *name = itanium_source_name(parser);
  return make_phrase(parser, "$1($2)", name, itanium_argument_list(parser));
}

/* so <type> <expression> [<offset>] (_ [<number>])* [p] E: a part of a variable.
   mc <type> <expression> [<offset>] E: a pointer to a member, converted to another class. */
static struct node *adjusted_value(struct parser *parser, const char *pattern) {
  struct node *type = itanium_type(parser);
  struct node *node = make_phrase(parser, pattern, type, itanium_expression(parser));
  if (accept(parser, 'n'))
    node->third = make_phrase(parser, "-", NULL, NULL);
  node->number = take_number(parser);
  while (accept(parser, '_'))
    take_number(parser);
  accept(parser, 'p');
  expect(parser, 'E');
  return node;
}

static struct node *expression(struct parser *parser) {
  if (peek(parser) == 'L')
    return itanium_literal(parser);
  if (peek(parser) == 'T')
    return itanium_template_parameter(parser);
  if (is_digit(peek(parser)) || next_is(parser, "on") || next_is(parser, "dn"))
    return simple_name(parser, NULL);
  if (accept_pair(parser, "sr"))
    return scoped_name(parser);
  if (accept_pair(parser, "sp"))
    return make(parser, NODE_PACK_EXPANSION, NULL, itanium_expression(parser), NULL);
  if (next_is(parser, "fp") || (next_is(parser, "fL") && is_digit(parser->pos[2])))
    return function_parameter(parser);
  if (accept_pair(parser, "rq") || accept_pair(parser, "rQ"))
    return itanium_requires_expression(parser, parser->pos[-1] == 'Q');
  if (accept_pair(parser, "so"))
    return adjusted_value(parser, "$2.<$1 at offset $3$n>");
  if (accept_pair(parser, "mc"))
    return adjusted_value(parser, "($1)@2");
  if (accept_pair(parser, "il"))
    return braced_list(parser, NULL);
  if (accept_pair(parser, "tl"))
    return braced_list(parser, itanium_type(parser));
  if (accept_pair(parser, "cv"))
    return cast(parser);
  return accept(parser, 'u') ? vendor_expression(parser) : operation(parser);
}

struct node *itanium_expression(struct parser *parser) {
  bool was_in_expression = parser->in_expression;
  parser->in_expression = true;
  descend(parser->attempt);
  struct node *node = expression(parser);
  ascend(parser->attempt);
  parser->in_expression = was_in_expression;
  return node;
}
