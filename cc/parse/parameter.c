/* Parameter lists (C11 6.7.6.3), with prototypes and in the old style. */
#include "cc/parse/internal.h"
#include "support/bits.h"

static struct symbol *new_parameter(struct parser *parser, struct name *name,
                                    struct location location) {
  struct symbol *symbol = new_temporary(builder_at(parser, location), NULL);
  symbol->name = name;
  symbol->is_parameter = true;
  if (name)
    bind_new(parser, BINDING_SYMBOL, name, location)->symbol = symbol;
  return symbol;
}

static void give_type(struct parser *parser, struct parameter_list *list, struct symbol *symbol,
                      const struct specifiers *specifiers, const struct declarator *declarator) {
  struct builder *builder = builder_at(parser, declarator->location);
  struct type *type = declarator->type;
  if (!type || type->kind == TYPE_VOID)
    refuse(builder, "a parameter cannot have type 'void'");
  if ((specifiers->storage && specifiers->storage != KEYWORD_REGISTER) ||
      specifiers->is_thread_local || declarator->attributes.alignment)
    refuse(builder, "a parameter cannot have that storage class or an alignment");
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
    type = qualified(&parser->unit->arena,
                     pointer_type(builder, type->kind == TYPE_ARRAY ? type->base : type),
                     declarator->array_qualifiers);
  symbol->type = type;
  symbol->is_register = specifiers->storage == KEYWORD_REGISTER;
  list->sizes =
      sequence(builder, list->sizes, sequence(builder, specifiers->sizes, declarator->sizes));
}

static void parse_prototype(struct parser *parser, struct parameter_list *list, struct type *type) {
  type->has_prototype = true;
  do {
    if (list->count && take(parser, TOKEN_ELLIPSIS)) {
      type->is_variadic = true;
      return;
    }
    if (!starts_declaration(&parser->token) && at(parser, TOKEN_NAME))
      fail_here(parser, "unknown type name '%s'", parser->token.name->text.data);
    if (!starts_declaration(&parser->token))
      fail_expected(parser, "a parameter declaration");
    struct specifiers specifiers;
    struct declarator declarator;
    parse_specifiers(parser, &specifiers, true);
    specifiers.is_of_parameter = true;
    parse_declarator(parser, &specifiers, DECLARATOR_EITHER, &declarator);
    if (!list->count && !declarator.name && at(parser, ')') && declarator.type &&
        declarator.type->kind == TYPE_VOID)
      return;
    struct symbol *symbol = new_parameter(parser, declarator.name, declarator.location);
    give_type(parser, list, symbol, &specifiers, &declarator);
    list->count++;
  } while (take(parser, ','));
}

static void parse_parameter_names(struct parser *parser, struct parameter_list *list) {
  do {
    struct location location = parser->token.location;
    if (is_typedef_name(&parser->token))
      fail_expected(parser, "the name of a parameter");
    new_parameter(parser, expect_name(parser), location);
    list->count++;
  } while (take(parser, ','));
}

/* After the "(". The function type that this returns has no result yet. */
struct type *parse_parameters(struct parser *parser, struct parameter_list *list) {
  struct arena *arena = &parser->unit->arena;
  struct type *type = new_type(arena, TYPE_FUNCTION, NULL);
  open_scope(parser);
  list->scope = parser->scope;
  list->scope->is_prototype = true;
  if (at(parser, TOKEN_NAME) && !is_typedef_name(&parser->token) &&
      (peek(parser)->kind == ',' || peek(parser)->kind == ')'))
    parse_parameter_names(parser, list);
  else if (!at(parser, ')'))
    parse_prototype(parser, list, type);
  close_scope(parser);
  expect(parser, ')');

  list->symbols = ARENA_ARRAY(parser->builder.arena, struct symbol *, list->count);
  size_t count = 0;
  for (struct symbol *at = list->scope->block->first_variable; at; at = at->next_in_block)
    if (at->is_parameter)
      list->symbols[count++] = at;
  type->count = type->has_prototype ? count : 0;
  type->parameters = ARENA_ARRAY(arena, struct type *, type->count);
  for (size_t i = 0; i < type->count; i++) {
    type->parameters[i] = list->symbols[i]->type->unqualified;
    type->depth = (uint32_t)max_u64(type->depth, type->parameters[i]->depth + 1);
  }
  return type;
}

/* The declarations between an old-style definition's ")" and its "{". */
void parse_old_parameter_declarations(struct parser *parser, struct parameter_list *list) {
  while (starts_declaration(&parser->token)) {
    struct specifiers specifiers;
    parse_specifiers(parser, &specifiers, true);
    specifiers.is_of_parameter = true;
    do {
      struct declarator declarator;
      parse_declarator(parser, &specifiers, DECLARATOR_NAMED, &declarator);
      const struct binding *binding = declarator.name->ordinary;
      if (!binding || binding->scope != parser->scope || binding->kind != BINDING_SYMBOL ||
          binding->symbol->type)
        fail_at(parser->unit, declarator.location, "'%s' is not a parameter that needs a type",
                declarator.name->text.data);
      give_type(parser, list, binding->symbol, &specifiers, &declarator);
    } while (take(parser, ','));
    expect(parser, ';');
  }
  for (size_t i = 0; i < list->count; i++)
    if (!list->symbols[i]->type)
      list->symbols[i]->type = basic_type(&parser->builder, TYPE_INT);
}
