/* Function definitions (C11 6.9.1). */
#include "cc/parse/internal.h"

/* The symbol that gets the body: the function's own, or a private copy of an inline definition. */
static struct symbol *claim_definition(struct parser *parser, struct symbol *symbol,
                                       const struct specifiers *specifiers,
                                       struct location location) {
  bool is_copy =
      specifiers->is_inline && symbol->storage == STORAGE_EXTERNAL && !symbol->has_external_demand;
  bool may_replace_copy = !is_copy && (parser->unit->settings.gnu89_inline ||
                                       symbol->attributes.flags & ATTRIBUTE_GNU_INLINE);
  if (symbol->is_defined || symbol->attributes.alias || (symbol->inline_copy && !may_replace_copy))
    fail_conflict(parser->unit, location, symbol->location, "redefinition of '%s'",
                  symbol->name->text.data);
  symbol->location = location;
  if (is_copy)
    return new_static(builder_at(parser, location), symbol->name, symbol->type);
  symbol->inline_copy = NULL;
  symbol->is_defined = true;
  symbol->is_optional = specifiers->is_inline && symbol->storage == STORAGE_INTERNAL;
  return symbol;
}

/* An earlier prototype says how an old-style definition's arguments arrive. With none, they are
   promoted. Either way they are converted on entry. */
static void receive_old_parameters(struct parser *parser, struct function *function) {
  struct builder *builder = &parser->builder;
  const struct type *type = function->symbol->type;
  if (type->has_prototype && type->count != function->parameter_count)
    refuse(builder, "the number of parameters does not match the prototype");
  for (size_t i = 0; i < function->parameter_count; i++) {
    struct symbol *parameter = function->parameters[i];
    struct type *passed = type->has_prototype
                              ? type->parameters[i]
                              : promote_argument(builder, symbol_node(builder, parameter))->type;
    if (are_compatible(passed, parameter->type->unqualified))
      continue;
    function->parameters[i] = new_temporary(builder, passed);
    struct node *value = convert_implicitly(builder, symbol_node(builder, function->parameters[i]),
                                            parameter->type, "argument");
    add_step(builder, STEP_EVALUATE, store(builder, symbol_node(builder, parameter), value));
  }
}

/* A typedef's alignment does not count in a call, so the argument is copied to a place that has it.
 */
static void receive_aligned_parameters(struct parser *parser, struct function *function) {
  struct builder *builder = &parser->builder;
  for (size_t i = 0; i < function->parameter_count; i++) {
    struct symbol *parameter = function->parameters[i];
    if (parameter->type->alignment <= LARGEST_BASIC_ALIGNMENT)
      continue;
    struct symbol *passed = function->parameters[i] = new_temporary(builder, parameter->type);
    passed->attributes.alignment = LARGEST_BASIC_ALIGNMENT;
    struct node *value = value_of(builder, symbol_node(builder, passed));
    add_step(builder, STEP_EVALUATE, store(builder, symbol_node(builder, parameter), value));
  }
}

static void check_signature(struct parser *parser, const struct function *function) {
  const struct type *result = function->symbol->type->base;
  if (!result->is_complete && result->kind != TYPE_VOID)
    fail_at(parser->unit, function->symbol->location, "the function returns incomplete type '%s'",
            spell(&parser->builder, result));
  for (size_t i = 0; i < function->parameter_count; i++)
    if (!function->parameters[i]->type->is_complete)
      fail_at(parser->unit, function->parameters[i]->location, "parameter has incomplete type '%s'",
              spell(&parser->builder, function->parameters[i]->type));
}

static void parse_body(struct parser *parser, struct function *function,
                       const struct declarator *declarator) {
  struct builder *builder = &parser->builder;
  struct parameter_list *list = declarator->parameters;
  if (list->scope->has_starred_array)
    fail_at(parser->unit, declarator->location, "'[*]' is allowed only in a prototype");
  list->scope->is_prototype = false;
  reopen_scope(parser, list->scope);
  if (!declarator->type->has_prototype)
    parse_old_parameter_declarations(parser, list);
  check_signature(parser, function);
  builder->function = function;
  builder->next_step = &function->steps;
  builder->location = function->start = parser->token.location;
  parser->function_scope = list->scope;
  parser->function_name = NULL;
  if (!declarator->type->has_prototype)
    receive_old_parameters(parser, function);
  receive_aligned_parameters(parser, function);
  if (list->sizes)
    add_step(builder, STEP_EVALUATE, list->sizes);

  expect(parser, '{');
  parse_block_items(parser);
  builder->location = function->end = parser->token.location;
  leave_guards(parser, NULL);
  const struct symbol *symbol = function->symbol;
  if (symbol->type->base->kind == TYPE_INT && string_is(symbol->name->text, "main"))
    add_step(builder, STEP_RETURN, int_node(builder, 0));
  close_scope(parser);
  resolve_gotos(parser);
  builder->function = NULL;
}

void parse_function_definition(struct parser *parser, const struct specifiers *specifiers,
                               struct declarator *declarator) {
  if (!at_file_scope(parser))
    fail_here(parser, "nested functions are not supported");
  if (specifiers->storage == KEYWORD_TYPEDEF || declarator->type->is_variably_modified)
    fail_here(parser, "a function cannot be defined with this type or storage class");
  /* An old-style definition may follow a prototype whose parameters are not promoted. */
  const struct symbol *earlier = declarator->name->global;
  struct declarator declared = *declarator;
  if (!declarator->type->has_prototype && earlier && earlier->type->kind == TYPE_FUNCTION &&
      are_compatible(earlier->type->base, declarator->type->base) && !earlier->is_implicit)
    declared.type = earlier->type;
  struct symbol *symbol = declare_linked(parser, specifiers, &declared);

  struct function *function = ARENA_NEW(parser->builder.arena, struct function);
  function->symbol = claim_definition(parser, symbol, specifiers, declarator->location);
  function->parameters = declarator->parameters->symbols;
  function->parameter_count = declarator->parameters->count;
  function->block = declarator->parameters->scope->block;
  parse_body(parser, function, declarator);
  if (function->symbol != symbol)
    symbol->inline_copy = function->symbol;
  if (specifiers->is_inline)
    function->symbol->body = function;
  else
    parser->handle_function(parser->handler_context, function);
  advance(parser);
}
