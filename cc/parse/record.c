/* Tags (C11 6.7.2.3), and the definitions of structures and unions (6.7.2.1). */
#include "cc/parse/internal.h"

/* Up to this many members, a search of the list is quicker than a hash. */
enum { FEW_MEMBERS = 24 };

struct member_list {
  struct type *type;
  struct member **tail, *last;
  struct name_map names;
};

static bool same_sort(const struct type *type, enum type_kind kind) {
  return kind >= TYPE_STRUCT ? type->kind == kind : !is_record(type);
}

/* Reads up to the '{', if there is one, and finds or makes the type. */
struct type *parse_tag(struct parser *parser, enum type_kind kind, struct attributes *attributes) {
  advance(parser);
  parse_attributes(parser, attributes);
  struct location location = parser->token.location;
  struct name *tag = at(parser, '{') ? NULL : expect_name(parser);
  const struct binding *binding = tag ? tag->tag : NULL;
  bool declares = at(parser, '{') || (at(parser, ';') && kind >= TYPE_STRUCT);
  struct type *type;
  if (binding && (!declares || binding->scope == parser->scope)) {
    type = binding->type;
    if (!same_sort(type, kind))
      fail_conflict(parser->unit, location, binding->location,
                    "'%s' is declared as another kind of tag", tag->text.data);
  } else {
    type = new_record_type(&parser->unit->arena, kind, tag);
    if (tag)
      bind(parser, BINDING_TAG, tag, location)->type = type;
  }
  if (at(parser, '{')) {
    if (type->is_complete || type->record->is_being_defined)
      fail_conflict(parser->unit, location, type->record->location, "redefinition of '%s'",
                    spell(&parser->builder, type));
    type->record->is_being_defined = true;
    type->record->location = location;
  }
  return type;
}

/* OUTER is MEMBER, or the anonymous member that holds it. */
static void claim_names(struct parser *parser, struct member_list *list, struct member *outer,
                        const struct member *member) {
  if (member->name) {
    struct name_entry *entry = name_map_insert(&list->names, member->name->text);
    if (entry->pointer)
      fail_conflict(parser->unit, member->location, ((struct member *)entry->pointer)->location,
                    "duplicate member '%s'", member->name->text.data);
    entry->pointer = outer;
  } else if (is_record(member->type)) {
    for (struct member *inner = member->type->record->members; inner; inner = inner->next)
      claim_names(parser, list, outer, inner);
  }
}

static void add_member(struct parser *parser, struct member_list *list, struct member *member) {
  struct builder *builder = builder_at(parser, member->location);
  const struct type *type = member->type;
  if (list->last && !list->last->type->is_complete)
    refuse(builder, "a flexible array member must come last");
  bool is_flexible = type->kind == TYPE_ARRAY && list->last && list->type->kind == TYPE_STRUCT;
  if (type->is_variably_modified || (!type->is_complete && !is_flexible))
    refuse(builder, "a member cannot have %s type '%s'",
           type->is_variably_modified    ? "variably modified"
           : type->kind == TYPE_FUNCTION ? "function"
                                         : "incomplete",
           spell(builder, type));
  if (type->size > INT32_MAX)
    refuse(builder, "the member passes the limit of 2 GiB");
  claim_names(parser, list, member, member);
  *list->tail = list->last = member;
  list->tail = &member->next;
}

static void parse_bit_width(struct parser *parser, struct member *member) {
  const struct node *width = parse_integer_constant(parser);
  const struct type *type = member->type;
  struct builder *builder = builder_at(parser, width->location);
  if (!is_integer(type) || is_int128(type) || type->qualifiers & QUALIFIER_ATOMIC)
    refuse(builder, "a bit-field cannot have type '%s'", spell(builder, type));
  if ((uint64_t)width->integer > (type->kind == TYPE_BOOL ? 1 : type->size * 8) ||
      (!width->integer && member->name))
    refuse(builder, "invalid width for a bit-field of type '%s'", spell(builder, type));
  member->is_bit_field = true;
  member->bit_width = (uint8_t)width->integer;
}

/* member-declaration: specifiers (declarator? (":" constant)? attributes),* ";" */
static void parse_member_declaration(struct parser *parser, struct member_list *list) {
  if (!starts_type_name(&parser->token) && !at(parser, TOKEN_NAME))
    fail_expected(parser, "a member declaration");
  bool names_a_typedef = at(parser, TOKEN_NAME);
  struct specifiers specifiers;
  parse_specifiers(parser, &specifiers, false);
  const struct type *type = specifiers.type;
  bool is_anonymous =
      at(parser, ';') && is_record(type) &&
      (parser->unit->settings.has_microsoft_extensions || (!type->record->tag && !names_a_typedef));
  if (at(parser, ';') && !is_anonymous) {
    warn_at(parser->unit, parser->token.location, "missing-declarations",
            "declaration does not declare anything");
    return;
  }
  /* gcc drops the attributes that stand before an anonymous member. */
  if (is_anonymous && !specifiers.has_alignas)
    specifiers.attributes = (struct attributes){0};
  do {
    struct declarator declarator = {.location = parser->token.location,
                                    .type = specifiers.type,
                                    .attributes = specifiers.attributes};
    if (!at(parser, ':') && !is_anonymous)
      parse_declarator(parser, &specifiers, DECLARATOR_NAMED, &declarator);
    struct member *member = ARENA_NEW(&parser->unit->arena, struct member);
    member->name = declarator.name;
    member->type = declarator.type;
    member->location = declarator.location;
    if (take(parser, ':'))
      parse_bit_width(parser, member);
    struct attributes after_width = {0};
    parse_attributes(parser, &after_width);
    member->type = apply_type_attributes(parser, member->type, &after_width);
    if (member->is_bit_field &&
        (!is_integer(member->type) || member->bit_width > member->type->size * 8))
      fail_at(parser->unit, member->location, "the attribute does not suit the bit-field");
    merge_attributes(&declarator.attributes, &after_width);
    member->alignment = declarator.attributes.alignment;
    member->is_packed = declarator.attributes.flags & ATTRIBUTE_PACKED;
    add_member(parser, list, member);
  } while (take(parser, ','));
  if (!at(parser, ';') && !at(parser, '}'))
    fail_expected(parser, "';'");
}

/* record: ("struct" | "union") attributes name? ("{" member-declaration* "}" attributes)? */
struct type *parse_record(struct parser *parser) {
  struct attributes attributes = {0};
  struct type *type =
      parse_tag(parser, at(parser, KEYWORD_UNION) ? TYPE_UNION : TYPE_STRUCT, &attributes);
  if (!take(parser, '{'))
    return type;
  struct member_list list = {.type = type, .tail = &type->record->members};
  while (!at(parser, '}')) {
    if (at(parser, KEYWORD_STATIC_ASSERT))
      parse_static_assertion(parser);
    else if (!take(parser, ';') && !take(parser, KEYWORD_EXTENSION))
      parse_member_declaration(parser, &list);
  }
  if (list.names.count > FEW_MEMBERS)
    type->record->by_name = list.names;
  else
    name_map_release(&list.names);
  uint32_t packing = parser->packing; /* A pragma after the brace must not count. */
  advance(parser);
  parse_attributes(parser, &attributes);

  for (struct member *member = type->record->members; member; member = member->next)
    member->is_packed |= (attributes.flags & ATTRIBUTE_PACKED) != 0;
  type->record->is_transparent = attributes.flags & ATTRIBUTE_TRANSPARENT;
  lay_out_record(type, attributes.alignment, packing);
  if (type->size > INT32_MAX)
    fail_at(parser->unit, type->record->location, "the type passes the limit of 2 GiB");
  return type;
}
