/* Declarations (C11 6.7), and the translation unit that is a list of them (6.9). */
#include "cc/parse/internal.h"
#include "support/bits.h"

/* "_Static_assert" "(" constant ("," string)? ")" ";" */
void parse_static_assertion(struct parser *parser) {
  struct location location = parser->token.location;
  advance(parser);
  expect(parser, '(');
  bool holds = parse_integer_constant(parser)->integer;
  const char *message = take(parser, ',') ? expect_string(parser) : NULL;
  expect(parser, ')');
  expect(parser, ';');
  if (!holds)
    fail_at(parser->unit, location, "static assertion failed%s%s", message ? ": " : "",
            message ? message : "");
}

static void declare_typedef(struct parser *parser, const struct declarator *declarator) {
  struct binding *binding = declarator->name->ordinary;
  if (binding && binding->scope == parser->scope && binding->kind == BINDING_TYPEDEF) {
    if (!are_compatible(binding->type, declarator->type) || binding->type->is_variably_modified)
      fail_conflict(parser->unit, declarator->location, binding->location,
                    "conflicting types for '%s'", declarator->name->text.data);
    if (declarator->attributes.alignment <= binding->type->alignment)
      return;
  } else {
    binding = bind_new(parser, BINDING_TYPEDEF, declarator->name, declarator->location);
  }
  struct type *type = binding->type = copy_type(&parser->unit->arena, declarator->type);
  type->typedef_name = declarator->name;
  type->aliased = declarator->type;
  if (declarator->attributes.alignment)
    type->alignment = declarator->attributes.alignment;
  if (declarator->attributes.flags & ATTRIBUTE_TRANSPARENT && type->kind == TYPE_UNION)
    type->record->is_transparent = true;
}

static void require_complete(struct parser *parser, const struct symbol *symbol) {
  if (!symbol->type->is_complete)
    fail_at(parser->unit, symbol->location, "'%s' has incomplete type '%s'",
            symbol->name->text.data, spell(&parser->builder, symbol->type));
}

static void declare_static_local(struct parser *parser, const struct specifiers *specifiers,
                                 const struct declarator *declarator) {
  struct builder *builder = builder_at(parser, declarator->location);
  if (is_variable_array(declarator->type))
    refuse(builder, "a static array cannot have a variable length");
  struct symbol *symbol = new_static(builder, declarator->name, declarator->type);
  symbol->attributes = declarator->attributes;
  symbol->is_thread_local = specifiers->is_thread_local;
  symbol->is_in_function = true;
  if (declarator->asm_name)
    symbol->link_name = string_of(declarator->asm_name);
  add_variable(builder, symbol);
  bind_new(parser, BINDING_SYMBOL, declarator->name, declarator->location)->symbol = symbol;
  if (take(parser, '='))
    parse_static_initializer(parser, symbol);
  require_complete(parser, symbol);
}

static void allocate_array(struct parser *parser, struct symbol *symbol) {
  struct builder *builder = &parser->builder;
  if (at(parser, '='))
    fail_here(parser, "a variable-length array cannot be initialized");
  builder->function->has_variable_arrays = true;
  symbol->is_indirect = true;
  symbol->outer_array = parser->last_array;
  parser->last_array = symbol;
  add_step(builder, STEP_ALLOCATE, size_of(builder, symbol->type))->symbol = symbol;
  add_guard(parser, NULL, "a variable-length array");
}

/* A variable's register counts only where the variable is an operand of asm. Programs name these
   two in order to read them. */
static bool names_frame_register(const char *name) {
  return name && (ends_with(name, "sp") || ends_with(name, "bp"));
}

static void declare_automatic(struct parser *parser, const struct specifiers *specifiers,
                              const struct declarator *declarator) {
  struct type *type = declarator->type;
  struct node *inferred = NULL;
  if (!type) {
    expect(parser, '=');
    inferred = value_of(&parser->builder, parse_assignment(parser));
    type = qualified(&parser->unit->arena, inferred->type, specifiers->qualifiers);
  }
  struct builder *builder = builder_at(parser, declarator->location);
  if (specifiers->is_thread_local || declarator->attributes.section)
    refuse(builder, "an automatic variable cannot be thread-local or have a section");
  if (names_frame_register(declarator->asm_name))
    refuse(builder, "a variable in register '%s' is not supported", declarator->asm_name);
  struct symbol *symbol = new_temporary(builder, type);
  symbol->name = declarator->name;
  symbol->attributes = declarator->attributes;
  symbol->is_register = specifiers->storage == KEYWORD_REGISTER;
  if (declarator->asm_name)
    symbol->link_name = string_of(declarator->asm_name);
  bind_new(parser, BINDING_SYMBOL, declarator->name, declarator->location)->symbol = symbol;

  if (inferred)
    add_step(builder, STEP_EVALUATE, store(builder, symbol_node(builder, symbol), inferred));
  else if (is_variable_array(type))
    allocate_array(parser, symbol);
  else if (take(parser, '='))
    parse_automatic_initializer(parser, symbol);
  require_complete(parser, symbol);
  if (symbol->attributes.cleanup) {
    struct node *address = build_address(builder, symbol_node(builder, symbol));
    struct node *function = symbol_node(builder, symbol->attributes.cleanup);
    add_guard(parser, build_call(builder, function, &address, 1), NULL);
  }
}

static void declare_with_linkage(struct parser *parser, const struct specifiers *specifiers,
                                 const struct declarator *declarator) {
  struct symbol *symbol = declare_linked(parser, specifiers, declarator);
  bool is_object = symbol->type->kind != TYPE_FUNCTION;
  if (!take(parser, '=')) {
    symbol->is_tentative |= is_object && specifiers->storage != KEYWORD_EXTERN;
    return;
  }
  if (!is_object || !at_file_scope(parser))
    fail_at(parser->unit, declarator->location, "'%s' cannot be initialized here",
            symbol->name->text.data);
  if (symbol->is_defined)
    fail_conflict(parser->unit, declarator->location, symbol->location, "redefinition of '%s'",
                  symbol->name->text.data);
  symbol->is_defined = true;
  symbol->location = declarator->location;
  parse_static_initializer(parser, symbol);
}

static void declare(struct parser *parser, const struct specifiers *specifiers,
                    const struct declarator *declarator) {
  struct builder *builder = builder_at(parser, declarator->location);
  unsigned storage = specifiers->storage;
  const struct type *type = declarator->type;
  bool is_linked =
      storage != KEYWORD_TYPEDEF &&
      (at_file_scope(parser) || storage == KEYWORD_EXTERN || (type && type->kind == TYPE_FUNCTION));
  if (!type && (is_linked || storage == KEYWORD_TYPEDEF || storage == KEYWORD_STATIC))
    refuse(builder, "'__auto_type' is supported only for automatic variables");
  if (type && type->is_variably_modified && (is_linked || at_file_scope(parser)))
    refuse(builder, "'%s' cannot have a variably modified type here", declarator->name->text.data);
  if (type && specifiers->has_alignas && declarator->attributes.alignment &&
      declarator->attributes.alignment < type->alignment)
    refuse(builder, "'_Alignas' cannot reduce an alignment");
  if (specifiers->has_alignas && (storage == KEYWORD_TYPEDEF || storage == KEYWORD_REGISTER ||
                                  (type && type->kind == TYPE_FUNCTION)))
    refuse(builder, "'_Alignas' cannot apply to a typedef, a function or a register variable");
  if (declarator->sizes && builder->function) {
    add_step(builder, STEP_EVALUATE, declarator->sizes);
    add_guard(parser, NULL, "a variably modified type");
  }
  if (storage == KEYWORD_TYPEDEF)
    declare_typedef(parser, declarator);
  else if (is_linked)
    declare_with_linkage(parser, specifiers, declarator);
  else if (storage == KEYWORD_STATIC)
    declare_static_local(parser, specifiers, declarator);
  else
    declare_automatic(parser, specifiers, declarator);
}

static bool starts_function_body(const struct parser *parser, const struct declarator *declarator) {
  const struct parameter_list *list = declarator->parameters;
  return list && (at(parser, '{') || (list->count && !declarator->type->has_prototype &&
                                      starts_declaration(&parser->token)));
}

/* declaration: specifiers (declarator ("=" initializer)?),* ";" | function-definition */
void parse_declaration(struct parser *parser) {
  if (at(parser, KEYWORD_STATIC_ASSERT)) {
    parse_static_assertion(parser);
    return;
  }
  struct specifiers specifiers;
  parse_specifiers(parser, &specifiers, true);
  if (specifiers.is_inline && at_file_scope(parser))
    parser->builder.arena = &parser->unit->arena; /* The body waits for the end of the unit. */
  if (specifiers.sizes && parser->builder.function)
    add_step(&parser->builder, STEP_EVALUATE, specifiers.sizes);
  for (bool is_first = true; !is_first || !at(parser, ';'); is_first = false) {
    struct declarator declarator;
    parse_declarator(parser, &specifiers, DECLARATOR_NAMED, &declarator);
    if (is_first && starts_function_body(parser, &declarator)) {
      parse_function_definition(parser, &specifiers, &declarator);
      return;
    }
    declare(parser, &specifiers, &declarator);
    if (!take(parser, ','))
      break;
  }
  expect(parser, ';');
}

static void parse_external_declaration(struct parser *parser) {
  if (take(parser, ';') || take(parser, KEYWORD_EXTENSION))
    return;
  if (take(parser, KEYWORD_ASM)) {
    expect(parser, '(');
    const char *text = expect_string(parser);
    VECTOR_PUSH(&parser->builder.program->assembly, text);
    expect(parser, ')');
    expect(parser, ';');
    return;
  }
  if (!starts_declaration(&parser->token) && !at(parser, TOKEN_NAME) && !at(parser, '*'))
    fail_expected(parser, "a declaration");
  parse_declaration(parser);
}

void parse_program(struct program *program, struct preprocessor *preprocessor,
                   struct arena *scratch, function_handler *handle, void *context) {
  struct unit *unit = program->unit;
  struct scope file_scope = {0};
  struct parser parser = {
      .builder = {.unit = unit, .program = program, .arena = scratch},
      .unit = unit,
      .preprocessor = preprocessor,
      .handle_function = handle,
      .handler_context = context,
      .scope = &file_scope,
  };
  make_basic_types(program->basic_types, unit->settings.char_is_unsigned);
  define_keywords(unit);
  define_builtin_types(&parser);
  for (advance(&parser); !at(&parser, TOKEN_END);) {
    parse_external_declaration(&parser);
    parser.builder.arena = scratch;
    arena_reset(scratch);
  }
  apply_weak_pragmas(&parser);
  finish_symbols(&parser);
}
