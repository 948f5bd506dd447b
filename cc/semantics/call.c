/* Function calls (C11 6.5.2.2), and the library functions that the compiler calls by itself. */
#include "cc/semantics/builder.h"

static bool returns_twice(const struct symbol *symbol) {
  static const char *const names[] = {"setjmp", "sigsetjmp", "vfork", "getcontext", "savectx"};
  const char *name = symbol->link_name.data;
  while (*name == '_')
    name++;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (*name == *names[i] && same_text(name, names[i]))
      return true;
  return symbol->attributes.flags & ATTRIBUTE_RETURNS_TWICE;
}

static void note_direct_callee(struct builder *builder, struct node *callee) {
  if (callee->symbol->inline_copy)
    callee->symbol = callee->symbol->inline_copy;
  if (builder->function && returns_twice(callee->symbol))
    builder->function->needs_plain_frame = true;
}

static void check_argument_count(const struct builder *builder, const struct node *callee,
                                 const struct type *type, size_t count) {
  if (!type->has_prototype || count == type->count || (count > type->count && type->is_variadic))
    return;
  const char *amount = count < type->count ? "few" : "many";
  if (callee->kind == NODE_SYMBOL && callee->symbol->name)
    refuse(builder, "too %s arguments to function '%s'", amount, callee->symbol->name->text.data);
  refuse(builder, "too %s arguments to function", amount);
}

struct node *build_call(struct builder *builder, struct node *callee, struct node **arguments,
                        size_t count) {
  if (callee->kind == NODE_SYMBOL && callee->type->kind == TYPE_FUNCTION)
    note_direct_callee(builder, callee);
  struct node *address = value_of(builder, callee);
  if (!is_pointer(address->type) || address->type->base->kind != TYPE_FUNCTION)
    refuse(builder, "the called object has type '%s', and is not a function",
           spell(builder, address->type));
  const struct type *type = address->type->base;
  check_argument_count(builder, callee, type, count);
  if (!type->base->is_complete && type->base->kind != TYPE_VOID)
    refuse(builder, "the function returns incomplete type '%s'", spell(builder, type->base));

  struct node *node = new_effect(builder, NODE_CALL, type->base->unqualified, address, NULL);
  struct call *call = node->call = ARENA_NEW(builder->arena, struct call);
  call->arguments = ARENA_ARRAY(builder->arena, struct node *, count);
  call->count = count;
  for (size_t i = 0; i < count; i++) {
    bool is_declared = type->has_prototype && i < type->count;
    if (is_declared && !type->parameters[i]->is_complete)
      refuse(builder, "parameter %zu has incomplete type", i + 1);
    call->arguments[i] =
        is_declared ? convert_implicitly(builder, arguments[i], type->parameters[i], "argument")
                    : promote_argument(builder, arguments[i]);
    adopt_operand(builder, node, call->arguments[i]);
  }
  if (is_record(node->type))
    call->result = new_temporary(builder, node->type);
  return node;
}

/* Beside the letters below: p and P are void * and const void *, s and S the same for char. */
struct type *signature_type(struct builder *builder, char letter) {
  static const uint8_t kinds[128] = {
      ['v'] = TYPE_VOID,          ['b'] = TYPE_BOOL,      ['h'] = TYPE_UNSIGNED_SHORT,
      ['i'] = TYPE_INT,           ['u'] = TYPE_UNSIGNED,  ['l'] = TYPE_LONG,
      ['z'] = TYPE_UNSIGNED_LONG, ['q'] = TYPE_LONG_LONG, ['Q'] = TYPE_UNSIGNED_LONG_LONG,
      ['f'] = TYPE_FLOAT,         ['d'] = TYPE_DOUBLE,    ['e'] = TYPE_LONG_DOUBLE,
      ['s'] = TYPE_CHAR,          ['S'] = TYPE_CHAR,
  };
  struct type *type = basic_type(builder, kinds[(unsigned char)letter]);
  if (letter == 'P' || letter == 'S')
    type = qualified(&builder->unit->arena, type, QUALIFIER_CONST);
  return strchr("pPsS", letter) ? pointer_type(builder, type) : type;
}

/* A final '.' in SIGNATURE stands for variable arguments. */
struct node *library_function(struct builder *builder, const char *name, const char *signature) {
  struct arena *arena = &builder->unit->arena;
  struct type *type = new_type(arena, TYPE_FUNCTION, signature_type(builder, *signature++));
  type->has_prototype = true;
  type->count = strcspn(signature, ".");
  type->is_variadic = signature[type->count] == '.';
  type->parameters = ARENA_ARRAY(arena, struct type *, type->count);
  for (uint64_t i = 0; i < type->count; i++)
    type->parameters[i] = signature_type(builder, signature[i]);

  /* The symbol stays out of every scope, so the program may use the name as it likes. */
  struct symbol *symbol = ARENA_NEW(arena, struct symbol);
  symbol->name = intern_text(builder->unit, name);
  symbol->link_name = symbol->name->text;
  symbol->type = type;
  symbol->storage = STORAGE_EXTERNAL;
  return symbol_node(builder, symbol);
}
