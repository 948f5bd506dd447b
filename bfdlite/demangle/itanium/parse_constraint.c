/* Concepts and constraints, and the declarations of template parameters that carry them. */
#include "bfdlite/demangle/itanium/parser.h"

struct node *itanium_constraint(struct parser *parser) {
  if (!accept(parser, 'Q'))
    return NULL;
  parser->met_new_syntax = true;
  return make_phrase(parser, " requires $1", itanium_expression(parser), NULL);
}

/* <template-param-decl>* [Q <expression>] E */
static struct node *template_head(struct parser *parser) {
  struct list_builder head = list_start(parser);
  while (at_parameter_declaration(parser))
    list_add(parser, &head, itanium_parameter_declaration(parser));
  struct node *constraint = itanium_constraint(parser);
  expect(parser, 'E');
  return make_phrase(parser, "template<$1>$2 class", head.first, constraint);
}

/* <template-param-decl> ::= [Tp] (Ty | Tk <concept name> | Tn <type> | Tt <template head>) */
struct node *itanium_parameter_declaration(struct parser *parser) {
  struct node *parameter = make(parser, NODE_DECLARED_PARAMETER, "$T", NULL, NULL);
  parser->met_new_syntax = true;
  descend(parser->attempt);
  bool is_pack = accept_pair(parser, "Tp");
  if (accept_pair(parser, "Tn")) {
    parameter->text = "$N";
    parameter->left = itanium_type(parser);
  } else if (accept_pair(parser, "Tt")) {
    parameter->text = "$TT";
    parameter->left = template_head(parser);
  } else if (accept_pair(parser, "Tk")) {
    parameter->left = itanium_name(parser, false);
  } else {
    require(parser->attempt, accept_pair(parser, "Ty"));
    parameter->left = make_phrase(parser, "typename", NULL, NULL);
  }
  if (is_pack)
    parameter->left = make_phrase(parser, "$1...", parameter->left, NULL);
  ascend(parser->attempt);
  return parameter;
}

/* <expression> [N] [R <concept name>] */
static struct node *expression_requirement(struct parser *parser) {
  struct node *expression = itanium_expression(parser);
  bool is_noexcept = accept(parser, 'N');
  if (accept(parser, 'R'))
    return make_phrase(parser, is_noexcept ? "{$1} noexcept -> $2" : "{$1} -> $2", expression,
                       itanium_name(parser, false));
  return is_noexcept ? make_phrase(parser, "{$1} noexcept", expression, NULL) : expression;
}

/* <requirement> ::= X <expression requirement> | T <type> | Q <expression> */
static struct node *requirement(struct parser *parser) {
  if (accept(parser, 'T'))
    return make_phrase(parser, "typename $1", itanium_type(parser), NULL);
  if (accept(parser, 'Q'))
    return make_phrase(parser, "requires $1", itanium_expression(parser), NULL);
  expect(parser, 'X');
  return expression_requirement(parser);
}

/* rq <requirement>+ E | rQ <parameter type>* _ <requirement>+ E, from after the code. */
struct node *itanium_requires_expression(struct parser *parser, bool has_parameters) {
  parser->met_new_syntax = true;
  struct node *parameters = has_parameters ? take_list(parser, itanium_type, '_') : NULL;
  struct node *body = NULL;
  do
    body = make_phrase(parser, "$1 $2;", body, requirement(parser));
  while (!accept(parser, 'E'));
  return make_phrase(parser, parameters ? "requires ($1) {$2 }" : "requires {$2 }", parameters,
                     body);
}
