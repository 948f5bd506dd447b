/* Names with linkage (C11 6.2.2): each declaration adds to one symbol. */
#include "cc/parse/internal.h"

void make_weak(struct symbol *symbol) {
  symbol->was_used_as_strong |= symbol->is_needed && !(symbol->attributes.flags & ATTRIBUTE_WEAK);
  symbol->attributes.flags |= ATTRIBUTE_WEAK;
}

static struct symbol *new_linked(struct parser *parser, struct name *name, struct type *type,
                                 struct location location) {
  struct symbol *symbol = name->global = ARENA_NEW(&parser->unit->arena, struct symbol);
  symbol->name = name;
  symbol->link_name = name->text;
  symbol->type = type;
  symbol->location = location;
  symbol->storage = STORAGE_EXTERNAL;
  symbol->attributes.flags = name->is_weak ? ATTRIBUTE_WEAK : 0;
  VECTOR_PUSH(&parser->builder.program->symbols, symbol);
  return symbol;
}

static void bind_linked(struct parser *parser, struct symbol *symbol, struct location location) {
  const struct binding *binding = symbol->name->ordinary;
  if (!binding || binding->scope != parser->scope || binding->kind != BINDING_SYMBOL ||
      binding->symbol != symbol)
    bind_new(parser, BINDING_SYMBOL, symbol->name, location)->symbol = symbol;
}

/* A call that guessed the type is harmless if the result is an int or is never there to use. */
static bool forgives_guess(const struct symbol *symbol, const struct type *type) {
  return symbol->is_implicit && type->kind == TYPE_FUNCTION &&
         (type->base->kind == TYPE_VOID || symbol->type->has_prototype);
}

static void redeclare(struct parser *parser, struct symbol *symbol,
                      const struct specifiers *specifiers, const struct declarator *declarator) {
  struct builder *builder = &parser->builder;
  const char *name = symbol->name->text.data;
  struct type *type = declarator->type;
  if (are_compatible(symbol->type, type))
    type = composite_type(&parser->unit->arena, symbol->type, type);
  else if (!forgives_guess(symbol, type))
    fail_conflict(parser->unit, declarator->location, symbol->location,
                  "conflicting types for '%s': '%s' and '%s'", name, spell(builder, type),
                  spell(builder, symbol->type));
  bool is_static = specifiers->storage == KEYWORD_STATIC;
  bool inherits =
      specifiers->storage == KEYWORD_EXTERN || (type->kind == TYPE_FUNCTION && !is_static);
  if (!inherits && is_static != (symbol->storage == STORAGE_INTERNAL))
    fail_conflict(parser->unit, declarator->location, symbol->location,
                  "%sstatic declaration of '%s' follows a %sstatic one", is_static ? "" : "non-",
                  name, is_static ? "non-" : "");
  if (specifiers->is_thread_local != symbol->is_thread_local)
    fail_conflict(parser->unit, declarator->location, symbol->location,
                  "'%s' must be thread-local in every declaration or in none", name);
  symbol->type = type;
  symbol->is_implicit = false;
}

/* Whether this declaration makes an inline body the external definition (C11 6.7.4). GNU C89 has
   the meaning of "extern" the other way round. */
static bool demands_definition(const struct parser *parser, const struct symbol *symbol,
                               const struct specifiers *specifiers) {
  bool is_extern = specifiers->storage == KEYWORD_EXTERN;
  if (parser->unit->settings.gnu89_inline || symbol->attributes.flags & ATTRIBUTE_GNU_INLINE)
    return specifiers->is_inline && !is_extern;
  return at_file_scope(parser) && (!specifiers->is_inline || is_extern);
}

struct symbol *declare_linked(struct parser *parser, const struct specifiers *specifiers,
                              const struct declarator *declarator) {
  struct builder *builder = builder_at(parser, declarator->location);
  unsigned storage = specifiers->storage;
  if (storage > KEYWORD_STATIC || (storage == KEYWORD_STATIC && !at_file_scope(parser)) ||
      (specifiers->is_thread_local && declarator->type->kind == TYPE_FUNCTION))
    refuse(builder, "invalid storage class for '%s'", declarator->name->text.data);
  struct symbol *symbol = declarator->name->global;
  if (symbol) {
    redeclare(parser, symbol, specifiers, declarator);
  } else {
    symbol = new_linked(parser, declarator->name, declarator->type, declarator->location);
    symbol->storage = storage == KEYWORD_STATIC ? STORAGE_INTERNAL : STORAGE_EXTERNAL;
    symbol->is_thread_local = specifiers->is_thread_local;
    symbol->attributes.visibility = parser->visibility;
  }
  if (declarator->asm_name && symbol->is_needed &&
      !string_is(symbol->link_name, declarator->asm_name))
    refuse(builder, "'%s' must get its asm label before it is used", symbol->name->text.data);
  if (declarator->asm_name)
    symbol->link_name = string_of(declarator->asm_name);
  if (declarator->attributes.flags & ATTRIBUTE_WEAK)
    make_weak(symbol);
  if (declarator->attributes.flags & ATTRIBUTE_GNU_INLINE && !symbol->inline_copy)
    symbol->has_external_demand = false;
  merge_attributes(&symbol->attributes, &declarator->attributes);
  symbol->has_external_demand |= demands_definition(parser, symbol, specifiers);
  bind_linked(parser, symbol, declarator->location);
  return symbol;
}

struct symbol *declare_implicitly(struct parser *parser, const struct token *name) {
  struct builder *builder = builder_at(parser, name->location);
  const char *text = name->name->text.data;
  if (starts_with(text, "__builtin_"))
    refuse(builder, "'%s' is not supported", text);
  if (parser->unit->settings.standard > STANDARD_C89)
    warn_at(parser->unit, name->location, "implicit-function-declaration",
            "implicit declaration of function '%s'", text);
  struct symbol *symbol = name->name->global;
  if (!symbol) {
    const char *signature = library_signature(name->name->text);
    struct type *type =
        signature ? library_function(builder, text, signature)->type
                  : new_type(&parser->unit->arena, TYPE_FUNCTION, basic_type(builder, TYPE_INT));
    symbol = new_linked(parser, name->name, type, name->location);
    symbol->is_implicit = true;
  }
  bind_linked(parser, symbol, name->location);
  return symbol;
}

/* C11 6.9.2. */
static void settle_tentative(struct parser *parser, struct symbol *symbol) {
  if (symbol->type->kind == TYPE_ARRAY && !symbol->type->is_complete)
    symbol->type = array_of(&parser->unit->arena, symbol->type->base, 1);
  if (!symbol->type->is_complete)
    fail_at(parser->unit, symbol->location, "'%s' has incomplete type '%s'",
            symbol->name->text.data, spell(&parser->builder, symbol->type));
  symbol->is_defined = true;
}

/* The body turns out to be the external definition, and the copy becomes another name for it. */
static void promote_inline_copy(struct symbol *symbol) {
  struct symbol *copy = symbol->inline_copy;
  symbol->body = copy->body;
  symbol->body->symbol = symbol;
  symbol->is_defined = true;
  copy->body = NULL;
  copy->attributes.alias = symbol->name;
}

/* Functions are generated one by one. A position-independent program reaches a strong variable by
   its distance, which cannot give the null address of a weak one that is absent. */
static void check_weakness(struct parser *parser, const struct symbol *symbol) {
  if (symbol->was_used_as_strong && !symbol->is_defined && !symbol->attributes.alias &&
      symbol->type->kind != TYPE_FUNCTION && parser->unit->settings.code_model == CODE_FOR_PIE)
    fail_at(parser->unit, symbol->location, "'%s' must be declared weak before it is used",
            symbol->name->text.data);
}

void finish_symbols(struct parser *parser) {
  const struct program *program = parser->builder.program;
  for (size_t i = 0; i < program->symbols.count; i++) {
    struct symbol *symbol = program->symbols.items[i];
    if (symbol->is_tentative && !symbol->is_defined && !symbol->attributes.alias)
      settle_tentative(parser, symbol);
    if (symbol->inline_copy && symbol->has_external_demand && !symbol->is_defined)
      promote_inline_copy(symbol);
    check_weakness(parser, symbol);
  }
}
