/* Allocates nodes, steps, labels and the variables that the compiler makes up. */
#include "cc/semantics/builder.h"
#include "cc/tree/real.h"
#include "support/bits.h"
#include "support/format.h"

/* A use inside a loop counts four times as much as one outside, to this depth. */
enum { DEEPEST_WEIGHED_LOOP = 4 };

void refuse(const struct builder *builder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_with_arguments(builder->unit, builder->location, format, arguments);
}

const char *spell(const struct builder *builder, const struct type *type) {
  return type_name(&builder->unit->arena, type);
}

void adopt_operand(const struct builder *builder, struct node *node, const struct node *operand) {
  node->has_effects |= operand->has_effects;
  if (operand->height >= node->height)
    node->height = operand->height + 1;
  if (node->height > EXPRESSION_HEIGHT_LIMIT)
    refuse(builder, "the expression passes the limit of %d levels", EXPRESSION_HEIGHT_LIMIT);
}

struct node *new_node(struct builder *builder, enum node_kind kind, struct type *type,
                      struct node *left, struct node *right) {
  struct node *node = ARENA_NEW(builder->arena, struct node);
  node->kind = (uint8_t)kind;
  node->has_effects = type->qualifiers & QUALIFIER_VOLATILE;
  node->location = builder->location;
  node->type = type;
  node->left = left;
  node->right = right;
  if (left)
    adopt_operand(builder, node, left);
  if (right)
    adopt_operand(builder, node, right);
  return node;
}

struct node *new_effect(struct builder *builder, enum node_kind kind, struct type *type,
                        struct node *left, struct node *right) {
  struct node *node = new_node(builder, kind, type, left, right);
  node->has_effects = true;
  return node;
}

struct node *integer_node(struct builder *builder, struct type *type, int64_t value) {
  struct node *node = new_node(builder, NODE_INTEGER, type, NULL, NULL);
  node->integer = wrap_integer(type, value);
  return node;
}

struct node *int_node(struct builder *builder, int64_t value) {
  return integer_node(builder, basic_type(builder, TYPE_INT), value);
}

struct node *size_node(struct builder *builder, uint64_t value) {
  return integer_node(builder, basic_type(builder, TYPE_UNSIGNED_LONG), (int64_t)value);
}

struct node *real_node(struct builder *builder, struct type *type, long double value) {
  struct node *node = new_node(builder, NODE_REAL, type, NULL, NULL);
  value = round_real(type, value);
  node->real = arena_copy(builder->arena, &value, sizeof value);
  return node;
}

struct node *symbol_node(struct builder *builder, struct symbol *symbol) {
  struct node *node = new_node(builder, NODE_SYMBOL, symbol->type, NULL, NULL);
  node->symbol = symbol;
  node->is_lvalue = symbol->type->kind != TYPE_FUNCTION;
  symbol->weight += 1U << 2 * min_u64(builder->loop_depth, DEEPEST_WEIGHED_LOOP);
  return node;
}

struct node *member_node(struct builder *builder, struct node *whole, const struct member *member) {
  unsigned inherited = whole->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
  struct type *type = member->type;
  if (inherited)
    type = qualified(&builder->unit->arena, type, inherited);
  struct node *node = new_node(builder, NODE_MEMBER, type, whole, NULL);
  node->member = member;
  node->bit_width = member->bit_width;
  node->is_lvalue = whole->is_lvalue;
  return node;
}

/* Either part may be null. */
struct node *sequence(struct builder *builder, struct node *first, struct node *second) {
  if (!first || !second)
    return first ? first : second;
  struct node *node = new_node(builder, NODE_COMMA, second->type->unqualified, first, second);
  node->bit_width = second->bit_width;
  return node;
}

struct node *store(struct builder *builder, struct node *place, struct node *value) {
  struct node *node = new_effect(builder, NODE_ASSIGN, place->type->unqualified, place, value);
  node->bit_width = place->bit_width;
  return node;
}

struct node *steps_node(struct builder *builder, struct step *steps) {
  struct node *node = new_effect(builder, NODE_STEPS, basic_type(builder, TYPE_VOID), NULL, NULL);
  node->steps = steps;
  for (const struct step *step = steps; step; step = step->next)
    if (step->node)
      adopt_operand(builder, node, step->node);
  return node;
}

/* Outside any block nothing is ever evaluated, so the variable needs no home. */
void add_variable(struct builder *builder, struct symbol *symbol) {
  struct block *block = builder->block;
  if (!block)
    return;
  *(block->last_variable ? &block->last_variable->next_in_block : &block->first_variable) = symbol;
  block->last_variable = symbol;
}

struct symbol *new_temporary(struct builder *builder, struct type *type) {
  struct symbol *symbol = ARENA_NEW(builder->arena, struct symbol);
  symbol->type = type;
  symbol->location = builder->location;
  add_variable(builder, symbol);
  return symbol;
}

/* It has no linkage, so a number keeps its name apart from others. */
struct symbol *new_static(struct builder *builder, struct name *name, struct type *type) {
  struct arena *arena = &builder->unit->arena;
  struct symbol *symbol = ARENA_NEW(arena, struct symbol);
  char *text = arena_allocate(arena, (name ? name->text.length : 0) + FORMAT_NUMBER_ROOM + 2);
  char *end = format_text(format_text(text, name ? name->text.data : ""), name ? "." : ".L");
  end = format_decimal(end, ++builder->program->last_label);
  *end = '\0';
  symbol->link_name = string_between(text, end);
  symbol->name = name;
  symbol->type = type;
  symbol->location = builder->location;
  symbol->storage = STORAGE_INTERNAL;
  symbol->is_defined = symbol->is_optional = true;
  return symbol;
}

/* UNITS does not hold the terminator. */
struct node *string_node(struct builder *builder, struct type *element, struct span units) {
  struct arena *arena = &builder->unit->arena;
  struct type *type = array_of(arena, element, units.size / element->size + 1);
  struct symbol *symbol = new_static(builder, NULL, type);
  symbol->is_string = true;
  symbol->data = ARENA_NEW(arena, struct static_data);
  symbol->data->bytes = (struct span){arena_copy(arena, units.data, units.size), units.size};
  symbol->data->size = type->size;
  return symbol_node(builder, symbol);
}

struct label *new_label(struct builder *builder) {
  struct label *label = ARENA_NEW(builder->arena, struct label);
  label->number = ++builder->program->last_label;
  return label;
}

struct step *add_step(struct builder *builder, enum step_kind kind, struct node *node) {
  struct step *step = ARENA_NEW(builder->arena, struct step);
  step->kind = kind;
  step->location = builder->location;
  step->node = node;
  *builder->next_step = step;
  builder->next_step = &step->next;
  return step;
}

struct symbol *save_value(struct builder *builder, struct node *value, struct node **setup) {
  struct symbol *temporary = new_temporary(builder, value->type->unqualified);
  *setup = sequence(builder, *setup, store(builder, symbol_node(builder, temporary), value));
  return temporary;
}
