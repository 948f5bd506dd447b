/* Calls of builtins, and the few that have a syntax of their own because they take types. */
#include "cc/parse/internal.h"

static struct type *parse_plain_type(struct parser *parser) {
  return parse_type_name(parser, &(struct node *){NULL});
}

/* __builtin_va_arg(list, type) */
static struct node *parse_va_arg(struct parser *parser) {
  struct builder *builder = &parser->builder;
  struct node *list = value_of(builder, parse_assignment(parser));
  expect(parser, ',');
  struct node *sizes;
  struct type *type = parse_type_name(parser, &sizes)->unqualified;
  builder->location = list->location;
  if (!is_pointer(list->type) || list->type->base->record != parser->va_list_tag->record)
    refuse(builder, "'va_arg' needs a va_list");
  if (!type->is_complete || type->kind == TYPE_ARRAY || type->kind == TYPE_FLOAT)
    refuse(builder, "no variable argument has type '%s'", spell(builder, type));
  struct node *address = new_effect(builder, NODE_VA_ARG, pointer_type(builder, type), list, NULL);
  address->symbol = new_temporary(builder, type);
  address->symbol->is_addressed = true;
  return sequence(builder, sizes, value_of(builder, build_dereference(builder, address)));
}

/* __builtin_offsetof(type, name ("." name | "[" expression "]")*) */
static struct node *parse_offsetof(struct parser *parser) {
  struct builder *builder = &parser->builder;
  struct type *pointer = pointer_type(builder, parse_plain_type(parser));
  expect(parser, ',');
  struct node *place = build_dereference(builder, integer_node(builder, pointer, 0));
  do {
    place = build_member(builder, place, expect_name(parser));
    while (take(parser, '[')) {
      struct node *index = parse_expression(parser);
      place = build_dereference(builder, build_binary(builder, NODE_ADD, place, index));
      expect(parser, ']');
    }
  } while (take(parser, '.'));
  return convert(builder, build_address(builder, place), basic_type(builder, TYPE_UNSIGNED_LONG));
}

/* The qualifiers of an array's elements count as its own, and so are ignored too. */
static struct type *without_qualifiers(struct parser *parser, struct type *type) {
  if (type->kind != TYPE_ARRAY)
    return type->unqualified;
  struct type *array = copy_type(&parser->unit->arena, type);
  array->base = without_qualifiers(parser, type->base);
  return array;
}

/* __builtin_types_compatible_p(type, type) */
static struct node *parse_types_compatible(struct parser *parser) {
  const struct type *first = without_qualifiers(parser, parse_plain_type(parser));
  expect(parser, ',');
  const struct type *second = without_qualifiers(parser, parse_plain_type(parser));
  return int_node(&parser->builder, are_compatible(first, second));
}

/* __builtin_choose_expr(constant, assignment, assignment) */
static struct node *parse_choice(struct parser *parser) {
  bool takes_first = parse_integer_constant(parser)->integer;
  expect(parser, ',');
  struct node *first = parse_assignment(parser);
  expect(parser, ',');
  struct node *second = parse_assignment(parser);
  return takes_first ? first : second;
}

static const struct special_form {
  const char *name;
  struct node *(*parse)(struct parser *parser);
} special_forms[] = {
    {"__builtin_va_arg", parse_va_arg},
    {"__builtin_offsetof", parse_offsetof},
    {"__builtin_types_compatible_p", parse_types_compatible},
    {"__builtin_choose_expr", parse_choice},
};

static const struct special_form *find_special_form(struct string name) {
  for (size_t i = 0; i < COUNT_OF(special_forms); i++)
    if (string_is(name, special_forms[i].name))
      return &special_forms[i];
  return NULL;
}

/* What follows "__builtin_", or nothing. */
static struct string library_name(struct string name) {
  size_t length = string_starts_with(name, "__builtin_") ? strlen("__builtin_") : name.length;
  return (struct string){name.data + length, name.length - length};
}

bool is_known_builtin(struct string name) {
  return name.length &&
         (find_special_form(name) || find_builtin(name) || library_signature(library_name(name)));
}

/* The "(" is next. For a library function it stays there, and the caller parses the call. */
struct node *parse_builtin(struct parser *parser, const struct token *name) {
  struct string text = name->name->text;
  struct builder *builder = builder_at(parser, name->location);
  const struct special_form *form = find_special_form(text);
  if (form) {
    advance(parser);
    struct node *node = form->parse(parser);
    expect(parser, ')');
    return node;
  }
  const struct builtin *row = find_builtin(text);
  if (row) {
    advance(parser);
    size_t count = parse_arguments(parser);
    parser->nodes.count -= count;
    return build_builtin(builder_at(parser, name->location), row, VECTOR_END(&parser->nodes),
                         count);
  }
  const char *signature = library_signature(library_name(text));
  return signature ? library_function(builder, library_name(text).data, signature) : NULL;
}

static void define_typedef(struct parser *parser, const char *name, struct type *type) {
  bind(parser, BINDING_TYPEDEF, intern_text(parser->unit, name), (struct location){0})->type = type;
}

void define_builtin_types(struct parser *parser) {
  static const char *const fields[] = {"gp_offset", "fp_offset", "overflow_arg_area",
                                       "reg_save_area"};
  struct arena *arena = &parser->unit->arena;
  struct type *tag =
      new_record_type(arena, TYPE_STRUCT, intern_text(parser->unit, "__va_list_tag"));
  struct member *members = tag->record->members =
      ARENA_ARRAY(arena, struct member, COUNT_OF(fields));
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    members[i].name = intern_text(parser->unit, fields[i]);
    members[i].type = signature_type(&parser->builder, "uupp"[i]);
    members[i].next = i + 1 < COUNT_OF(fields) ? &members[i + 1] : NULL;
  }
  lay_out_record(tag, 0, 0);
  parser->va_list_tag = tag;
  define_typedef(parser, "__builtin_va_list", array_of(arena, tag, 1));
  define_typedef(parser, "__int128_t", basic_type(&parser->builder, TYPE_INT128));
  define_typedef(parser, "__uint128_t", basic_type(&parser->builder, TYPE_UNSIGNED_INT128));
}
