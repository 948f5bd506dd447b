/* Enumerations (C11 6.7.2.2). As in GNU C, their constants may need more than an int. */
#include "cc/parse/internal.h"
#include "support/bits.h"

struct value_range {
  int64_t lowest;
  uint64_t highest;
};

static struct type *smallest_type(const struct builder *builder, struct value_range range,
                                  unsigned size) {
  bool is_unsigned = range.lowest >= 0;
  while (size < POINTER_SIZE && !(fits_signed(range.lowest, size * 8) &&
                                  fits_unsigned(range.highest, size * 8 - !is_unsigned)))
    size *= 2;
  return integer_of_size(builder, size, is_unsigned);
}

static bool fits_int(const struct type *type, int64_t value) {
  return fits_signed(value, 32) && (value >= 0 || !type->is_unsigned);
}

/* enumerator: name attributes ("=" constant)? */
static struct member *parse_enumerator(struct parser *parser, const struct member *previous) {
  struct builder *builder = &parser->builder;
  struct member *constant = ARENA_NEW(&parser->unit->arena, struct member);
  constant->location = parser->token.location;
  constant->name = expect_name(parser);
  constant->type = basic_type(builder, TYPE_INT);
  parse_attributes(parser, &(struct attributes){0});
  if (take(parser, '=')) {
    const struct node *value = parse_integer_constant(parser);
    constant->offset = value->integer;
    if (!fits_int(value->type, value->integer))
      constant->type = value->type;
  } else if (previous) {
    struct type *type = constant->type = previous->type;
    constant->offset = wrap_integer(type, (int64_t)((uint64_t)previous->offset + 1));
    if (type->is_unsigned ? !constant->offset : constant->offset < previous->offset)
      fail_at(parser->unit, constant->location, "overflow in enumeration values");
  }
  struct binding *binding = bind_new(parser, BINDING_CONSTANT, constant->name, constant->location);
  binding->type = constant->type;
  binding->value = constant->offset;
  return constant;
}

/* enumeration: "enum" attributes name? ("{" enumerator,+ ","? "}" attributes)? */
struct type *parse_enumeration(struct parser *parser) {
  struct attributes attributes = {0};
  struct type *type = parse_tag(parser, TYPE_UNSIGNED, &attributes);
  if (!take(parser, '{'))
    return type;
  struct value_range range = {0, 0};
  struct member *last = NULL;
  do {
    struct member *constant = parse_enumerator(parser, last);
    *(last ? &last->next : &type->record->members) = constant;
    last = constant;
    if (constant->offset >= 0 || constant->type->is_unsigned)
      range.highest = max_u64(range.highest, (uint64_t)constant->offset);
    else if (constant->offset < range.lowest)
      range.lowest = constant->offset;
  } while (take(parser, ',') && !at(parser, '}'));
  expect(parser, '}');
  parse_attributes(parser, &attributes);

  bool is_packed = attributes.flags & ATTRIBUTE_PACKED || parser->unit->settings.short_enums;
  unsigned least_size = attributes.mode_size ? attributes.mode_size : is_packed ? 1 : 4;
  const struct type *underlying = smallest_type(&parser->builder, range, least_size);
  type->kind = underlying->kind;
  type->is_unsigned = underlying->is_unsigned;
  type->size = type->alignment = underlying->alignment;
  complete_record(type);
  for (const struct member *constant = type->record->members; constant; constant = constant->next)
    if (constant->type->kind != TYPE_INT)
      constant->name->ordinary->type = type;
  return type;
}
