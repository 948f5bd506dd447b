/* The syntax of operators (C11 6.5), from the postfix ones out to the comma. */
#include "cc/parse/internal.h"

/* The node for a binary operator, or for the operation of a compound assignment. */
static const uint8_t operations[TOKEN_FIRST_KEYWORD] = {
    ['+'] = NODE_ADD,
    ['-'] = NODE_SUBTRACT,
    ['*'] = NODE_MULTIPLY,
    ['/'] = NODE_DIVIDE,
    ['%'] = NODE_REMAINDER,
    ['&'] = NODE_AND,
    ['|'] = NODE_OR,
    ['^'] = NODE_XOR,
    ['<'] = NODE_LESS,
    ['>'] = NODE_GREATER,
    [TOKEN_SHIFT_LEFT] = NODE_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT] = NODE_SHIFT_RIGHT,
    [TOKEN_LESS_EQUAL] = NODE_LESS_EQUAL,
    [TOKEN_GREATER_EQUAL] = NODE_GREATER_EQUAL,
    [TOKEN_EQUAL] = NODE_EQUAL,
    [TOKEN_NOT_EQUAL] = NODE_NOT_EQUAL,
    [TOKEN_LOGICAL_AND] = NODE_LOGICAL_AND,
    [TOKEN_LOGICAL_OR] = NODE_LOGICAL_OR,
    [TOKEN_INCREMENT] = NODE_ADD,
    [TOKEN_DECREMENT] = NODE_SUBTRACT,
    [TOKEN_ADD_ASSIGN] = NODE_ADD,
    [TOKEN_SUBTRACT_ASSIGN] = NODE_SUBTRACT,
    [TOKEN_MULTIPLY_ASSIGN] = NODE_MULTIPLY,
    [TOKEN_DIVIDE_ASSIGN] = NODE_DIVIDE,
    [TOKEN_REMAINDER_ASSIGN] = NODE_REMAINDER,
    [TOKEN_AND_ASSIGN] = NODE_AND,
    [TOKEN_OR_ASSIGN] = NODE_OR,
    [TOKEN_XOR_ASSIGN] = NODE_XOR,
    [TOKEN_SHIFT_LEFT_ASSIGN] = NODE_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT_ASSIGN] = NODE_SHIFT_RIGHT,
};

static struct node *parse_unary(struct parser *parser);

size_t parse_arguments(struct parser *parser) {
  size_t count = 0;
  for (bool has_more = !at(parser, ')'); has_more; has_more = take(parser, ','), count++) {
    struct node *argument = parse_assignment(parser);
    VECTOR_PUSH(&parser->nodes, argument);
  }
  expect(parser, ')');
  VECTOR_RESERVE(&parser->nodes, 1); /* So that even no arguments have an address. */
  return count;
}

static struct node *parse_call(struct parser *parser, struct node *callee) {
  size_t count = parse_arguments(parser);
  parser->nodes.count -= count;
  return build_call(builder_at(parser, callee->location), callee, VECTOR_END(&parser->nodes),
                    count);
}

static struct node *parse_subscript(struct parser *parser, struct node *array,
                                    struct location location) {
  struct node *index = parse_expression(parser);
  expect(parser, ']');
  struct builder *builder = builder_at(parser, location);
  return build_dereference(builder, build_binary(builder, NODE_ADD, array, index));
}

/* postfix: primary ("[" expression "]" | "(" arguments ")" | ("." | "->") name | "++" | "--")* */
static struct node *parse_postfix(struct parser *parser, struct node *node) {
  for (;;) {
    struct location location = parser->token.location;
    unsigned kind = parser->token.kind;
    if (take(parser, '(')) {
      node = parse_call(parser, node);
    } else if (take(parser, '[')) {
      node = parse_subscript(parser, node, location);
    } else if (take(parser, '.') || take(parser, TOKEN_ARROW)) {
      struct builder *builder = builder_at(parser, location);
      node = kind == '.' ? node : build_dereference(builder, node);
      node = build_member(builder, node, expect_name(parser));
    } else if (take(parser, TOKEN_INCREMENT) || take(parser, TOKEN_DECREMENT)) {
      node = build_postfix(builder_at(parser, location), operations[kind], node);
    } else {
      return node;
    }
  }
}

/* Reads "(" type-name ")", if that comes next. */
static struct type *parse_parenthesized_type(struct parser *parser, struct node **sizes) {
  if (!at(parser, '(') || !starts_type_name(peek(parser)))
    return NULL;
  advance(parser);
  struct type *type = parse_type_name(parser, sizes);
  expect(parser, ')');
  return type;
}

static uint32_t alignment_of(const struct node *operand, const struct type *type) {
  if (operand && operand->kind == NODE_DEREFERENCE && operand->left->kind == NODE_ADDRESS &&
      operand->left->left->type == type)
    operand = operand->left->left;
  if (operand && operand->kind == NODE_MEMBER)
    return operand->member->alignment;
  bool has_own = operand && operand->kind == NODE_SYMBOL && operand->symbol->attributes.alignment;
  return has_own ? operand->symbol->attributes.alignment : type->alignment;
}

/* ("sizeof" | "_Alignof") (unary | "(" type-name ")") */
static struct node *parse_measure(struct parser *parser, const struct token *keyword) {
  struct node *sizes = NULL;
  struct node *operand = NULL;
  struct type *type = parse_parenthesized_type(parser, &sizes);
  if (!type || at(parser, '{')) {
    bool read_constants = parser->builder.reads_constants;
    parser->builder.reads_constants = false;
    operand = type ? parse_postfix(parser, parse_compound_literal(parser, type, sizes))
                   : parse_unary(parser);
    parser->builder.reads_constants = read_constants;
    type = operand->type;
  }
  struct builder *builder = builder_at(parser, keyword->location);
  if (operand && is_bit_field(operand))
    refuse(builder, "'%s' applied to a bit-field", keyword->name->text.data);
  if (keyword->kind == KEYWORD_ALIGNOF &&
      (type->is_complete || type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION))
    return size_node(builder, alignment_of(operand, type));
  if (!is_variable_array(type))
    return size_of(builder, type);
  return sequence(builder, operand ? value_of(builder, operand) : sizes, size_of(builder, type));
}

static struct node *parse_label_address(struct parser *parser, struct location location) {
  struct label *label = mention_label(parser)->label;
  struct builder *builder = builder_at(parser, location);
  struct node *node =
      new_node(builder, NODE_LABEL_ADDRESS, signature_type(builder, 'p'), NULL, NULL);
  node->label = label;
  return node;
}

static struct node *parse_prefixed(struct parser *parser) {
  struct token token = parser->token;
  advance(parser);
  if (token.kind == KEYWORD_SIZEOF || token.kind == KEYWORD_ALIGNOF)
    return parse_measure(parser, &token);
  if (token.kind == TOKEN_LOGICAL_AND)
    return parse_label_address(parser, token.location);
  struct node *operand = parse_unary(parser);
  struct builder *builder = builder_at(parser, token.location);
  switch (token.kind) {
  case '&':
    return build_address(builder, operand);
  case '*':
    return build_dereference(builder, operand);
  case '+':
    return build_unary(builder, NODE_ADD, operand);
  case '-':
    return build_unary(builder, NODE_NEGATE, operand);
  case '~':
    return build_unary(builder, NODE_COMPLEMENT, operand);
  case '!':
    return build_unary(builder, NODE_NOT, operand);
  case KEYWORD_EXTENSION:
    return operand;
  default:
    return build_update(builder, operations[token.kind], operand, int_node(builder, 1));
  }
}

static struct node *parse_cast_or_postfix(struct parser *parser) {
  struct location location = parser->token.location;
  struct node *sizes = NULL;
  struct type *type = parse_parenthesized_type(parser, &sizes);
  if (!type)
    return parse_postfix(parser, parse_primary(parser));
  if (at(parser, '{'))
    return parse_postfix(parser, parse_compound_literal(parser, type, sizes));
  struct node *operand = parse_unary(parser);
  struct builder *builder = builder_at(parser, location);
  return sequence(builder, sizes, build_cast(builder, operand, type));
}

/* unary: postfix | "(" type-name ")" unary | prefix-operator unary */
static struct node *parse_unary(struct parser *parser) {
  static const bool is_prefix[KEYWORD_FUNCTION_NAME + 1] = {
      ['&'] = true,
      ['*'] = true,
      ['+'] = true,
      ['-'] = true,
      ['~'] = true,
      ['!'] = true,
      [TOKEN_INCREMENT] = true,
      [TOKEN_DECREMENT] = true,
      [TOKEN_LOGICAL_AND] = true,
      [KEYWORD_SIZEOF] = true,
      [KEYWORD_ALIGNOF] = true,
      [KEYWORD_EXTENSION] = true,
  };
  nest(parser);
  struct node *node =
      is_prefix[parser->token.kind] ? parse_prefixed(parser) : parse_cast_or_postfix(parser);
  unnest(parser);
  return node;
}

/* The binary operators that bind at least as tightly as LOOSEST. */
static struct node *parse_binary(struct parser *parser, unsigned loosest) {
  struct node *left = parse_unary(parser);
  for (unsigned precedence; (precedence = binary_precedence(parser->token.kind)) >= loosest;) {
    enum node_kind kind = operations[parser->token.kind];
    struct location location = parser->token.location;
    advance(parser);
    struct node *right = parse_binary(parser, precedence + 1);
    left = build_binary(builder_at(parser, location), kind, left, right);
  }
  return left;
}

/* conditional: binary ("?" expression? ":" conditional)? */
static struct node *parse_conditional(struct parser *parser) {
  struct node *condition = parse_binary(parser, 1);
  struct location location = parser->token.location;
  if (!take(parser, '?'))
    return condition;
  nest(parser);
  struct node *first = at(parser, ':') ? NULL : parse_expression(parser);
  expect(parser, ':');
  struct node *second = parse_conditional(parser);
  unnest(parser);
  struct builder *builder = builder_at(parser, location);
  struct node *setup = NULL;
  if (!first) {
    condition = value_of(builder, condition);
    if (!known_truth(condition, &(bool){false}) && is_scalar(condition->type))
      condition = symbol_node(builder, save_value(builder, condition, &setup));
    first = condition;
  }
  return sequence(builder, setup, build_conditional(builder, condition, first, second));
}

/* assignment: conditional (assignment-operator assignment)? */
struct node *parse_assignment(struct parser *parser) {
  struct node *left = parse_conditional(parser);
  unsigned kind = parser->token.kind;
  if (kind != '=' && (kind < TOKEN_ADD_ASSIGN || kind > TOKEN_SHIFT_RIGHT_ASSIGN))
    return left;
  struct location location = parser->token.location;
  advance(parser);
  nest(parser);
  struct node *right = parse_assignment(parser);
  unnest(parser);
  struct builder *builder = builder_at(parser, location);
  return kind == '=' ? build_assignment(builder, left, right)
                     : build_update(builder, operations[kind], left, right);
}

/* expression: assignment ("," assignment)* */
struct node *parse_expression(struct parser *parser) {
  struct builder *builder = &parser->builder;
  struct node *node = parse_assignment(parser);
  while (take(parser, ',')) {
    node = value_of(builder, node);
    node = sequence(builder, node, value_of(builder, parse_assignment(parser)));
  }
  return node;
}

struct node *parse_integer_constant(struct parser *parser) {
  struct location location = parser->token.location;
  struct node *node = parse_conditional(parser);
  if (is_int128(node->type))
    node = build_cast(&parser->builder, node, basic_type(&parser->builder, TYPE_LONG));
  if (node->kind != NODE_INTEGER || !is_integer(node->type))
    fail_at(parser->unit, location, "expected an integer constant");
  node->location = location;
  return node;
}
