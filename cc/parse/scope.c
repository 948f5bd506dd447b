/* Scopes (C11 6.2.1). A name points at its innermost meaning, so a lookup is one load. */
#include "cc/parse/internal.h"

static struct binding **slot_of(const struct binding *binding) {
  return binding->kind == BINDING_TAG ? &binding->name->tag : &binding->name->ordinary;
}

void open_scope(struct parser *parser) {
  struct scope *scope = ARENA_NEW(parser->builder.arena, struct scope);
  scope->block = ARENA_NEW(parser->builder.arena, struct block);
  reopen_scope(parser, scope);
}

/* A function's body continues the scope of its parameters. */
void reopen_scope(struct parser *parser, struct scope *scope) {
  scope->outer = parser->scope;
  scope->outer_guard = parser->guard;
  scope->outer_array = parser->last_array;
  for (struct binding *binding = scope->bindings; binding; binding = binding->next_in_scope) {
    binding->shadowed = *slot_of(binding);
    *slot_of(binding) = binding;
  }
  parser->scope = scope;
  parser->builder.block = scope->block;
}

void close_scope(struct parser *parser) {
  struct scope *scope = parser->scope;
  for (struct binding *binding = scope->bindings; binding; binding = binding->next_in_scope)
    *slot_of(binding) = binding->shadowed;
  release_labels(parser, scope);
  parser->guard = scope->outer_guard;
  parser->last_array = scope->outer_array;
  parser->scope = scope->outer;
  parser->builder.block = scope->outer->block;
}

struct binding *bind(struct parser *parser, enum binding_kind kind, struct name *name,
                     struct location location) {
  struct arena *arena = at_file_scope(parser) ? &parser->unit->arena : parser->builder.arena;
  struct binding *binding = ARENA_NEW(arena, struct binding);
  *binding = (struct binding){kind, name, location, .scope = parser->scope};
  binding->shadowed = *slot_of(binding);
  binding->next_in_scope = parser->scope->bindings;
  *slot_of(binding) = parser->scope->bindings = binding;
  return binding;
}

/* For an ordinary name that this scope may declare only once. */
struct binding *bind_new(struct parser *parser, enum binding_kind kind, struct name *name,
                         struct location location) {
  if (name->ordinary && name->ordinary->scope == parser->scope)
    fail_conflict(parser->unit, location, name->ordinary->location, "redeclaration of '%s'",
                  name->text.data);
  return bind(parser, kind, name, location);
}

bool is_typedef_name(const struct token *token) {
  return token->kind == TOKEN_NAME && token->name->ordinary &&
         token->name->ordinary->kind == BINDING_TYPEDEF;
}
