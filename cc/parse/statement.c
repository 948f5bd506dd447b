/* Blocks, conditions and loops (C11 6.8), which become steps and jumps as they are read. */
#include "cc/parse/internal.h"

struct loop {
  struct label *body, *next, *test, *end;
  struct jump_target outer_break, outer_continue;
  unsigned outer_entry_count;
};

void place_label(struct parser *parser, struct label *label) {
  add_step(&parser->builder, STEP_LABEL, NULL)->label = label;
}

static void open_block(struct parser *parser) {
  struct block *outer = parser->builder.block;
  open_scope(parser);
  struct block *block = parser->builder.block;
  *(outer->last_child ? &outer->last_child->next : &outer->first_child) = block;
  outer->last_child = block;
  add_step(&parser->builder, STEP_ENTER_BLOCK, NULL)->block = block;
}

static void close_block(struct parser *parser) {
  struct builder *builder = builder_at(parser, parser->token.location);
  leave_guards(parser, parser->scope->outer_guard);
  if (parser->last_array != parser->scope->outer_array)
    add_step(builder, STEP_RELEASE, NULL)->symbol = parser->scope->outer_array;
  add_step(builder, STEP_LEAVE_BLOCK, NULL)->block = builder->block;
  close_scope(parser);
}

static struct node *parse_condition(struct parser *parser) {
  struct location location = parser->token.location;
  struct node *node = parse_expression(parser);
  node = condition_of(builder_at(parser, location), node);
  node->location = location;
  return node;
}

static struct node *parse_parenthesized_condition(struct parser *parser) {
  expect(parser, '(');
  struct node *condition = parse_condition(parser);
  expect(parser, ')');
  return condition;
}

static void add_jump(struct parser *parser, enum step_kind kind, struct node *condition,
                     struct label *label) {
  struct step *step = add_step(&parser->builder, kind, condition);
  step->label = label;
  step->location = condition ? condition->location : (struct location){0};
}

/* "if" "(" expression ")" statement ("else" statement)?, with no recursion for "else if". */
static void parse_if(struct parser *parser) {
  struct label *end = new_label(&parser->builder);
  bool has_else = true;
  while (has_else && take(parser, KEYWORD_IF)) {
    struct label *otherwise = new_label(&parser->builder);
    add_jump(parser, STEP_JUMP_UNLESS, parse_parenthesized_condition(parser), otherwise);
    parse_statement(parser);
    has_else = take(parser, KEYWORD_ELSE);
    if (has_else)
      add_jump(parser, STEP_JUMP, NULL, end);
    place_label(parser, otherwise);
  }
  if (has_else)
    parse_statement(parser);
  place_label(parser, end);
}

static struct loop begin_loop(struct parser *parser) {
  struct builder *builder = &parser->builder;
  struct loop loop = {.outer_break = parser->break_target,
                      .outer_continue = parser->continue_target,
                      .outer_entry_count = parser->entry_count};
  loop.body = new_label(builder);
  loop.next = new_label(builder);
  loop.test = new_label(builder);
  loop.end = new_label(builder);
  loop.body->starts_loop = true;
  loop.body->loop_test = loop.test;
  builder->loop_depth++;
  return loop;
}

static void parse_loop_body(struct parser *parser, const struct loop *loop) {
  parser->break_target = (struct jump_target){loop->end, parser->guard};
  parser->continue_target = (struct jump_target){loop->next, parser->guard};
  place_label(parser, loop->body);
  parse_statement(parser);
  place_label(parser, loop->next);
  parser->break_target = loop->outer_break;
  parser->continue_target = loop->outer_continue;
}

/* The test comes after the body, so that each turn takes one jump. */
static void end_loop(struct parser *parser, const struct loop *loop, struct node *condition) {
  loop->body->is_entry = parser->entry_count != loop->outer_entry_count;
  place_label(parser, loop->test);
  add_jump(parser, condition ? STEP_JUMP_IF : STEP_JUMP, condition, loop->body);
  place_label(parser, loop->end);
  parser->builder.loop_depth--;
}

static void jump_to_test(struct parser *parser, const struct loop *loop, struct node *condition) {
  bool truth = true;
  bool is_known = !condition || known_truth(condition, &truth);
  if (is_known && truth)
    return;
  struct builder *builder = builder_at(parser, condition->location);
  add_step(builder, STEP_JUMP, NULL)->label = is_known ? loop->end : loop->test;
}

static void parse_while(struct parser *parser) {
  advance(parser);
  struct loop loop = begin_loop(parser);
  struct node *condition = parse_parenthesized_condition(parser);
  jump_to_test(parser, &loop, condition);
  parse_loop_body(parser, &loop);
  end_loop(parser, &loop, condition);
}

static void parse_do(struct parser *parser) {
  advance(parser);
  struct loop loop = begin_loop(parser);
  /* Most of these come from macros and run once, so their variables weigh no more. */
  parser->builder.loop_depth--;
  parse_loop_body(parser, &loop);
  parser->builder.loop_depth++;
  if (!take(parser, KEYWORD_WHILE))
    fail_expected(parser, "'while'");
  struct node *condition = parse_parenthesized_condition(parser);
  end_loop(parser, &loop, condition);
  if (condition->kind == NODE_INTEGER && !condition->integer)
    loop.body->starts_loop = loop.body->is_entry = false;
  expect(parser, ';');
}

static void parse_expression_statement(struct parser *parser) {
  if (take(parser, ';'))
    return;
  struct location location = parser->token.location;
  struct node *node = parse_expression(parser);
  struct builder *builder = builder_at(parser, location);
  parser->last_expression = add_step(builder, STEP_EVALUATE, value_of(builder, node));
  expect(parser, ';');
}

/* "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement */
static void parse_for(struct parser *parser) {
  advance(parser);
  expect(parser, '(');
  open_block(parser);
  if (starts_declaration(&parser->token))
    parse_declaration(parser);
  else
    parse_expression_statement(parser);
  struct loop loop = begin_loop(parser);
  struct node *condition = at(parser, ';') ? NULL : parse_condition(parser);
  expect(parser, ';');
  struct location location = parser->token.location;
  struct node *next = at(parser, ')') ? NULL : value_of(&parser->builder, parse_expression(parser));
  expect(parser, ')');
  jump_to_test(parser, &loop, condition);
  parse_loop_body(parser, &loop);
  if (next)
    add_step(builder_at(parser, location), STEP_EVALUATE, next);
  end_loop(parser, &loop, condition);
  close_block(parser);
}

static void parse_block(struct parser *parser) {
  advance(parser);
  open_block(parser);
  parse_block_items(parser);
  close_block(parser);
  advance(parser);
}

static void parse_labels(struct parser *parser) {
  for (;;) {
    if (at(parser, KEYWORD_CASE) || at(parser, KEYWORD_DEFAULT))
      parse_case(parser);
    else if (at(parser, TOKEN_NAME) && peek(parser)->kind == ':')
      parse_label(parser);
    else
      return;
  }
}

typedef void statement_parser(struct parser *parser);

static statement_parser *const statement_parsers[KEYWORD_FUNCTION_NAME + 1] = {
    ['{'] = parse_block,
    [KEYWORD_IF] = parse_if,
    [KEYWORD_WHILE] = parse_while,
    [KEYWORD_DO] = parse_do,
    [KEYWORD_FOR] = parse_for,
    [KEYWORD_SWITCH] = parse_switch,
    [KEYWORD_BREAK] = parse_jump,
    [KEYWORD_CONTINUE] = parse_jump,
    [KEYWORD_GOTO] = parse_jump,
    [KEYWORD_RETURN] = parse_jump,
    [KEYWORD_ASM] = parse_asm_statement,
};

/* The tags and enumerators that PARSE declares end with it (C11 6.8.4, 6.8.5). */
static void parse_in_own_scope(struct parser *parser, statement_parser *parse) {
  struct scope scope = {.block = parser->builder.block};
  reopen_scope(parser, &scope);
  parse(parser);
  close_scope(parser);
}

static void parse_item(struct parser *parser) {
  nest(parser);
  parse_labels(parser);
  parse_attributes(parser, &(struct attributes){0});
  statement_parser *parse = statement_parsers[parser->token.kind];
  if (parse) {
    parse_in_own_scope(parser, parse);
    parser->last_expression = NULL;
  } else {
    parse_expression_statement(parser);
  }
  unnest(parser);
}

void parse_statement(struct parser *parser) { parse_in_own_scope(parser, parse_item); }

static bool is_declaration_next(struct parser *parser) {
  while (at(parser, KEYWORD_EXTENSION))
    advance(parser);
  if (at(parser, TOKEN_NAME) && !parser->token.name->ordinary && peek(parser)->kind == TOKEN_NAME)
    fail_here(parser, "unknown type name '%s'", parser->token.name->text.data);
  return starts_declaration(&parser->token);
}

/* Stops at the closing brace. As in C2x, a label may stand before a declaration or the brace. */
void parse_block_items(struct parser *parser) {
  parser->last_expression = NULL;
  parse_local_labels(parser);
  for (parse_labels(parser); !at(parser, '}'); parse_labels(parser)) {
    if (at(parser, TOKEN_END))
      fail_expected(parser, "'}'");
    if (is_declaration_next(parser)) {
      parse_declaration(parser);
      parser->last_expression = NULL;
    } else {
      parse_item(parser);
    }
  }
}

/* GNU's "(" block ")", whose value is that of its last statement. */
struct node *parse_statement_expression(struct parser *parser) {
  struct builder *builder = &parser->builder;
  if (!builder->function)
    fail_here(parser, "a statement expression is allowed only inside a function");
  struct step **outer_step = builder->next_step;
  struct step *steps = NULL;
  builder->next_step = &steps;
  advance(parser);
  open_block(parser);
  add_guard(parser, NULL, "a statement expression");
  parse_block_items(parser);
  struct step *last = parser->last_expression;
  close_block(parser);
  advance(parser);
  builder->next_step = outer_step;

  if (!last || last->node->type->kind == TYPE_VOID)
    return steps_node(builder, steps);
  bool is_only_a_constant =
      steps->next == last && !last->next->next && last->node->kind <= NODE_REAL;
  if (is_only_a_constant)
    return last->node;
  struct node *assignment = NULL;
  struct symbol *result = save_value(builder, last->node, &assignment);
  last->node = assignment;
  return sequence(builder, steps_node(builder, steps), symbol_node(builder, result));
}
