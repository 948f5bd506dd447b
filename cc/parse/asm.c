/* GNU's asm statement. Each operand goes through a variable, so that the code generator has only
   to move variables to and from registers. */
#include "cc/parse/internal.h"

struct asm_reader {
  struct parser *parser;
  struct asm_operand operands[ASM_OPERAND_LIMIT];
  size_t count;
  struct node *before, *after;
};

static bool allows_register(const char *constraint) {
  return strpbrk(constraint, "rqQRabcdSDxgX0123456789@");
}

static void bind_memory(struct asm_reader *reader, struct asm_operand *operand, struct node *node) {
  struct builder *builder = &reader->parser->builder;
  operand->is_memory = true;
  if (!node->is_lvalue)
    node = symbol_node(builder, save_value(builder, value_of(builder, node), &reader->before));
  struct node *address = build_address(builder, node);
  bool is_in_frame = node->kind == NODE_SYMBOL && node->symbol->storage == STORAGE_AUTOMATIC;
  operand->value =
      is_in_frame
          ? node
          : build_dereference(builder,
                              symbol_node(builder, save_value(builder, address, &reader->before)));
}

static void bind_register(struct asm_reader *reader, struct asm_operand *operand,
                          struct node *node) {
  struct builder *builder = &reader->parser->builder;
  if (node->kind == NODE_SYMBOL && node->symbol->is_register)
    operand->chosen_register = node->symbol->link_name.data;
  if (operand->is_output)
    node = stabilize(builder, node, &reader->before);
  node = value_of(builder, node);
  if (!is_scalar(node->type) || node->type->size > POINTER_SIZE)
    refuse(builder, "an asm operand of type '%s' cannot go in a register",
           spell(builder, node->type));
  struct symbol *variable = operand->is_input ? save_value(builder, node, &reader->before)
                                              : new_temporary(builder, node->type);
  operand->value = symbol_node(builder, variable);
  if (operand->is_output)
    reader->after = sequence(builder, reader->after, store(builder, node, operand->value));
}

static void bind_operand(struct asm_reader *reader, struct asm_operand *operand,
                         struct node *node) {
  struct builder *builder = builder_at(reader->parser, operand->location);
  const char *constraint = operand->constraint;
  if (operand->is_output != (*constraint == '=' || *constraint == '+'))
    refuse(builder, "a constraint starts with '=' or '+' if, and only if, it is for an output");
  operand->is_input = *constraint != '=';
  if (operand->is_output && node->type->kind != TYPE_ARRAY)
    require_modifiable(builder, node);
  bool takes_symbol = strpbrk(constraint, "isX") && !allows_register(constraint);
  if (strpbrk(constraint, "inIJKLMNeZgX") && !operand->is_output &&
      (node->kind == NODE_INTEGER || takes_symbol)) {
    operand->value = value_of(builder, node);
    operand->address = ARENA_NEW(builder->arena, struct data_address);
    if (!evaluate_address(operand->value, operand->address))
      refuse(builder, "the asm operand is not a constant");
  } else if (allows_register(constraint)) {
    bind_register(reader, operand, node);
  } else if (strpbrk(constraint, "moV")) {
    bind_memory(reader, operand, node);
  } else {
    refuse(builder, "the asm constraint '%s' is not supported for this operand", constraint);
  }
}

/* operands: (("[" name "]")? string "(" expression ")"),* */
static void parse_operands(struct asm_reader *reader, bool are_outputs) {
  struct parser *parser = reader->parser;
  for (bool has_more = !at(parser, ':') && !at(parser, ')'); has_more;
       has_more = take(parser, ',')) {
    if (reader->count == ASM_OPERAND_LIMIT)
      fail_here(parser, "the asm statement passes the limit of %d operands", ASM_OPERAND_LIMIT);
    struct asm_operand *operand = &reader->operands[reader->count++];
    operand->location = parser->token.location;
    operand->is_output = are_outputs;
    if (take(parser, '[')) {
      operand->name = expect_name(parser);
      expect(parser, ']');
    }
    operand->constraint = expect_string(parser);
    expect(parser, '(');
    bind_operand(reader, operand, parse_expression(parser));
    expect(parser, ')');
  }
}

static void parse_clobbers(struct parser *parser, struct asm_statement *statement) {
  struct string_list clobbers = {0};
  for (bool has_more = at(parser, TOKEN_STRING); has_more; has_more = take(parser, ',')) {
    const char *clobber = expect_string(parser);
    VECTOR_PUSH(&clobbers, clobber);
  }
  statement->clobbers = arena_copy(parser->builder.arena, (const void *)clobbers.items,
                                   clobbers.count * sizeof *clobbers.items);
  statement->clobber_count = clobbers.count;
  VECTOR_RELEASE(&clobbers);
}

/* "asm" qualifiers "(" string (":" operands (":" operands (":" string,*)?)?)? ")" ";" */
void parse_asm_statement(struct parser *parser) {
  struct location location = parser->token.location;
  do
    advance(parser);
  while (at(parser, KEYWORD_VOLATILE) || at(parser, KEYWORD_INLINE));
  if (at(parser, KEYWORD_GOTO))
    fail_here(parser, "'asm goto' is not supported");
  expect(parser, '(');
  struct arena *arena = parser->builder.arena;
  struct asm_reader *reader = ARENA_NEW(arena, struct asm_reader);
  struct asm_statement *statement = ARENA_NEW(arena, struct asm_statement);
  reader->parser = parser;
  statement->text = expect_string(parser);
  statement->is_extended = take(parser, ':');
  if (statement->is_extended)
    parse_operands(reader, true);
  if (take(parser, ':'))
    parse_operands(reader, false);
  if (take(parser, ':'))
    parse_clobbers(parser, statement);
  expect(parser, ')');
  expect(parser, ';');
  statement->operands = reader->operands;
  statement->operand_count = reader->count;

  struct builder *builder = builder_at(parser, location);
  builder->function->needs_plain_frame = true;
  if (reader->before)
    add_step(builder, STEP_EVALUATE, reader->before);
  add_step(builder, STEP_ASM, NULL)->assembly = statement;
  if (reader->after)
    add_step(builder, STEP_EVALUATE, reader->after);
}
