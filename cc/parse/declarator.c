/* Declarators (C11 6.7.6). They read from the inside out, so their parts are listed first and
   applied to the type afterwards. */
#include "cc/parse/internal.h"
#include "support/bits.h"

/* "Pointer to", "array of" or "function returning". With kind TYPE_VOID, only an alignment. */
struct derivation {
  struct derivation *next; /* The one to apply after this. */
  enum type_kind kind;
  struct location location;
  unsigned qualifiers;
  uint32_t alignment; /* For the type that results, or zero. */
  struct node *length;
  bool is_static;
  bool has_unspecified_length; /* [*] */
  struct type *function;
  struct parameter_list parameters;
};

static struct derivation *new_derivation(struct parser *parser, enum type_kind kind) {
  struct derivation *derivation = ARENA_NEW(parser->builder.arena, struct derivation);
  derivation->kind = kind;
  derivation->location = parser->token.location;
  return derivation;
}

/* Inside a declarator, an alignment is that of the type so far, and not of what is declared. This
   returns it, and gives the other attributes to the declarator. */
static uint32_t parse_inner_attributes(struct parser *parser, struct attributes *attributes) {
  uint32_t declared = attributes->alignment;
  attributes->alignment = 0;
  parse_attributes(parser, attributes);
  uint32_t inner = attributes->alignment;
  attributes->alignment = declared;
  return inner;
}

static void parse_qualifiers(struct parser *parser, struct derivation *derivation,
                             struct attributes *attributes) {
  for (;; advance(parser)) {
    if (at(parser, KEYWORD_ATTRIBUTE))
      derivation->alignment =
          (uint32_t)max_u64(derivation->alignment, parse_inner_attributes(parser, attributes));
    if (parser->token.kind < KEYWORD_CONST || parser->token.kind > KEYWORD_ATOMIC)
      return;
    derivation->qualifiers |= 1U << (parser->token.kind - KEYWORD_CONST);
  }
}

/* After the "[": "static"? qualifiers "static"? (expression | "*")? "]" */
static struct derivation *parse_array_suffix(struct parser *parser) {
  struct derivation *array = new_derivation(parser, TYPE_ARRAY);
  array->is_static = take(parser, KEYWORD_STATIC);
  parse_qualifiers(parser, array, &(struct attributes){0});
  array->is_static = array->is_static || take(parser, KEYWORD_STATIC);
  array->has_unspecified_length = !array->is_static && at(parser, '*') && peek(parser)->kind == ']';
  if (array->has_unspecified_length) {
    if (!parser->scope->is_prototype)
      fail_here(parser, "'[*]' is allowed only in a prototype");
    parser->scope->has_starred_array = true;
    advance(parser);
  } else if (array->is_static || !at(parser, ']')) {
    array->length = value_of(&parser->builder, parse_assignment(parser));
  }
  expect(parser, ']');
  return array;
}

static struct derivation *parse_function_suffix(struct parser *parser) {
  struct derivation *function = new_derivation(parser, TYPE_FUNCTION);
  function->function = parse_parameters(parser, &function->parameters);
  return function;
}

static struct derivation *realigned(struct parser *parser, uint32_t alignment,
                                    struct derivation *rest) {
  if (!alignment)
    return rest;
  struct derivation *derivation = new_derivation(parser, TYPE_VOID);
  derivation->alignment = alignment;
  derivation->next = rest;
  return derivation;
}

/* declarator: ("*" qualifiers)* (name | "(" declarator ")")? (array | function)* */
static struct derivation *parse_derivations(struct parser *parser, enum declarator_form form,
                                            struct declarator *declarator) {
  nest(parser);
  struct derivation *first = NULL;
  struct derivation **after_pointers = &first;
  parse_attributes(parser, &declarator->attributes);
  while (take(parser, '*')) {
    struct derivation *pointer = *after_pointers = new_derivation(parser, TYPE_POINTER);
    parse_qualifiers(parser, pointer, &declarator->attributes);
    after_pointers = &pointer->next;
  }

  struct derivation *rest = NULL;
  if (take(parser, '(')) {
    uint32_t alignment = parse_inner_attributes(parser, &declarator->attributes);
    if (form & DECLARATOR_ABSTRACT && (at(parser, ')') || starts_declaration(&parser->token))) {
      rest = parse_function_suffix(parser);
    } else {
      rest = realigned(parser, alignment, parse_derivations(parser, form, declarator));
      expect(parser, ')');
    }
  } else if (form == DECLARATOR_NAMED || (form == DECLARATOR_EITHER && at(parser, TOKEN_NAME))) {
    declarator->location = parser->token.location;
    declarator->name = expect_name(parser);
  }

  while (at(parser, '[') || at(parser, '(')) {
    bool is_array = at(parser, '[');
    advance(parser);
    struct derivation *suffix = (is_array ? parse_array_suffix : parse_function_suffix)(parser);
    suffix->next = rest;
    rest = suffix;
  }
  *after_pointers = rest;
  unnest(parser);
  return first;
}

struct type *checked_array(struct parser *parser, struct type *element, uint64_t count) {
  if (count > INT64_MAX / max_u64(element->size, 1))
    refuse(&parser->builder, "the size of the array is negative or too large");
  return array_of(&parser->unit->arena, element, count);
}

static struct type *derive_array(struct parser *parser, struct type *element,
                                 const struct derivation *array, struct node **sizes) {
  struct builder *builder = &parser->builder;
  struct node *length = array->length;
  if (!element->is_complete)
    refuse(builder, "an array cannot have elements of type '%s'", spell(builder, element));
  if (length && !is_integer(length->type))
    refuse(builder, "the size of an array must be an integer");
  if (!length && !array->has_unspecified_length)
    return unsized_array_of(&parser->unit->arena, element);
  if (length && length->kind == NODE_INTEGER && !is_variable_array(element))
    return checked_array(parser, element, (uint64_t)length->integer);

  struct type *type = array_of(&parser->unit->arena, element, 0);
  type->is_variably_modified = true;
  length = convert(builder, length ? length : int_node(builder, 1), size_node(builder, 0)->type);
  type->size_variable = save_value(
      builder, build_binary(builder, NODE_MULTIPLY, length, size_of(builder, element)), sizes);
  type->size_variable->is_addressed = true; /* A debugger looks for it in the frame. */
  return type;
}

static struct type *derive_function(struct parser *parser, struct type *result,
                                    struct type *function) {
  if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION)
    refuse(&parser->builder, "a function cannot return an array or a function");
  function->base = result->unqualified;
  function->depth = (uint32_t)max_u64(function->depth, result->depth + 1);
  function->is_variably_modified = result->is_variably_modified;
  return function;
}

static _Noreturn void refuse_array_words(const struct builder *builder) {
  refuse(builder, "only the outermost array of a parameter may have qualifiers or 'static'");
}

static struct type *with_alignment(struct parser *parser, struct type *type, uint32_t alignment) {
  if (!alignment || alignment == type->alignment)
    return type;
  struct type *aligned = copy_type(&parser->unit->arena, type);
  aligned->alignment = alignment;
  return aligned;
}

static void apply_derivation(struct parser *parser, struct derivation *derivation,
                             struct declarator *declarator) {
  struct arena *arena = &parser->unit->arena;
  struct type *type = declarator->type;
  struct builder *builder = builder_at(parser, derivation->location);
  if (!type)
    refuse(builder, "'__auto_type' needs a plain name");
  if (declarator->has_array_words)
    refuse_array_words(builder);
  if (declarator->attributes.mode_size && derivation->kind != TYPE_VOID)
    refuse(builder, "the 'mode' attribute is supported only on integer types");
  if (type->depth > TYPE_DEPTH_LIMIT)
    refuse(builder, "the type passes the limit of %d levels", TYPE_DEPTH_LIMIT);
  declarator->parameters = NULL;
  if (derivation->kind == TYPE_POINTER) {
    declarator->type = qualified(arena, pointer_to(arena, type), derivation->qualifiers);
  } else if (derivation->kind == TYPE_ARRAY) {
    declarator->type = derive_array(parser, type, derivation, &declarator->sizes);
    declarator->array_qualifiers = derivation->qualifiers;
    declarator->has_array_words = derivation->qualifiers || derivation->is_static;
  } else if (derivation->kind == TYPE_FUNCTION) {
    declarator->type = derive_function(parser, type, derivation->function);
    declarator->parameters = &derivation->parameters;
  }
  declarator->type = with_alignment(parser, declarator->type, derivation->alignment);
}

void parse_declarator(struct parser *parser, const struct specifiers *specifiers,
                      enum declarator_form form, struct declarator *declarator) {
  *declarator =
      (struct declarator){.location = parser->token.location, .attributes = specifiers->attributes};
  struct derivation *derivation = parse_derivations(parser, form, declarator);
  parse_attributes(parser, &declarator->attributes);
  if (form == DECLARATOR_NAMED && take(parser, KEYWORD_ASM)) {
    expect(parser, '(');
    declarator->asm_name = expect_string(parser);
    expect(parser, ')');
    parse_attributes(parser, &declarator->attributes);
  }
  declarator->type = apply_type_attributes(parser, specifiers->type, &declarator->attributes);
  if (declarator->type && declarator->type->depth > TYPE_DEPTH_LIMIT)
    fail_here(parser, "the type passes the limit of %d levels", TYPE_DEPTH_LIMIT);
  for (; derivation; derivation = derivation->next)
    apply_derivation(parser, derivation, declarator);
  if (declarator->has_array_words && !specifiers->is_of_parameter)
    refuse_array_words(builder_at(parser, declarator->location));
}

/* SIZES gets what must be evaluated before the type is used, or null. */
struct type *parse_type_name(struct parser *parser, struct node **sizes) {
  if (!starts_type_name(&parser->token))
    fail_expected(parser, "a type");
  struct specifiers specifiers;
  struct declarator declarator;
  parse_specifiers(parser, &specifiers, false);
  parse_declarator(parser, &specifiers, DECLARATOR_ABSTRACT, &declarator);
  *sizes = sequence(&parser->builder, specifiers.sizes, declarator.sizes);
  return with_alignment(parser, declarator.type, declarator.attributes.alignment);
}
