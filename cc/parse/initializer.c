/* Initializers (C11 6.7.9). A cursor walks the object, with one level for each aggregate that it is
   in, and each expression becomes a piece at the cursor's offset. */
#include "cc/parse/internal.h"
#include "support/bits.h"

enum { REPEATED_PIECE_LIMIT = 1 << 24, RANGE_LIMIT = 8 };

struct reader {
  struct parser *parser;
  bool is_static, is_unordered;
  size_t first_value;
  uint64_t next_bit; /* Just past the furthest piece so far. */
  uint64_t length;   /* Of the outermost array, as far as it has been reached. */
  size_t first_level;
  struct name_map union_members; /* From a struct union_place to the member that it has. */
};

struct union_place {
  const struct record *record;
  uint64_t offset;
};

/* GNU's [FIRST ... LAST] repeats an initializer. */
struct ranges {
  struct {
    uint64_t extra_copies, stride;
  } items[RANGE_LIMIT];
  size_t count;
};

static void parse_braces(struct reader *reader, struct initial_value target);

static bool is_aggregate(const struct type *type) {
  return type->kind == TYPE_ARRAY || is_record(type);
}

static struct cursor_level *top(const struct reader *reader) {
  return &VECTOR_LAST(&reader->parser->levels);
}

static const struct member *skip_padding(const struct member *member) {
  while (member && member->is_bit_field && !member->name)
    member = member->next;
  return member;
}

static void enter(struct reader *reader, struct initial_value target) {
  struct cursor_level level = {.type = target.type, .offset = target.offset};
  if (is_record(target.type))
    level.member = skip_padding(target.type->record->members);
  VECTOR_PUSH(&reader->parser->levels, level);
}

static bool is_exhausted(const struct cursor_level *level) {
  if (level->type->kind == TYPE_ARRAY)
    return level->type->is_complete && level->index >= level->type->count;
  return !level->member;
}

static void step_on(struct cursor_level *level) {
  level->index++;
  if (level->member)
    level->member = level->type->kind == TYPE_UNION ? NULL : skip_padding(level->member->next);
}

static void add_piece(struct reader *reader, struct initial_value piece);

/* Turning to another member of a union drops all that the last one was given. */
static void choose_union_member(struct reader *reader, const struct cursor_level *level) {
  struct union_place place = {level->type->record, level->offset};
  struct string key = {(const char *)&place, sizeof place};
  struct name_entry *entry = name_map_find(&reader->union_members, key);
  if (!entry) {
    key.data = arena_copy(reader->parser->builder.arena, &place, sizeof place);
    entry = name_map_insert(&reader->union_members, key);
  } else if (entry->pointer != level->member) {
    add_piece(reader, (struct initial_value){.offset = level->offset, .type = level->type});
  }
  entry->pointer = (void *)level->member;
}

/* The element or member under the cursor. */
static struct initial_value current(struct reader *reader) {
  struct parser *parser = reader->parser;
  const struct cursor_level *level = top(reader);
  const struct member *member = level->member;
  if (member) {
    if (level->type->kind == TYPE_UNION)
      choose_union_member(reader, level);
    if (!member->type->is_complete &&
        (!reader->is_static || parser->levels.count > reader->first_level + 1))
      fail_here(parser, "only a static object's own flexible array member can be initialized");
    return (struct initial_value){level->offset + (uint64_t)member->offset, member->type,
                                  member->is_bit_field ? member : NULL, NULL};
  }
  struct type *element = level->type->base;
  if (level->index > STATIC_DATA_LIMIT / max_u64(element->size, 1))
    fail_here(parser, "the initialized data passes the limit of 1 GiB");
  if (parser->levels.count == reader->first_level + 1)
    reader->length = max_u64(reader->length, level->index + 1);
  return (struct initial_value){.offset = level->offset + level->index * element->size,
                                .type = element};
}

static uint64_t first_bit(const struct initial_value *piece) {
  return piece->offset * 8 + (piece->bit_field ? piece->bit_field->bit_offset : 0);
}

static void add_piece(struct reader *reader, struct initial_value piece) {
  uint64_t width = piece.bit_field ? piece.bit_field->bit_width : piece.type->size * 8;
  reader->is_unordered |= first_bit(&piece) < reader->next_bit;
  reader->next_bit = max_u64(reader->next_bit, first_bit(&piece) + width);
  VECTOR_PUSH(&reader->parser->values, piece);
}

static bool is_string_for(const struct type *type, const struct node *node) {
  return type->kind == TYPE_ARRAY && is_integer(type->base) && node->kind == NODE_SYMBOL &&
         node->symbol->is_string && !node->symbol->name && node->type->kind == TYPE_ARRAY;
}

/* As in GNU C, a static array may also be copied from a compound literal. */
static bool initializes_whole(const struct type *type, const struct node *node) {
  if (is_record(type))
    return node->type->record == type->record;
  return type->kind != TYPE_ARRAY || is_string_for(type, node) ||
         (node->kind == NODE_SYMBOL && !node->symbol->name && node->symbol->data &&
          are_compatible(type, node->type));
}

static void add_value(struct reader *reader, struct initial_value target, struct node *value) {
  struct parser *parser = reader->parser;
  struct builder *builder = builder_at(parser, value->location);
  struct type *type = target.type;
  if (type->kind != TYPE_ARRAY) {
    target.value = convert_implicitly(builder, value, type, "initialization");
  } else if (!initializes_whole(type, value) || type->base->size != value->type->base->size) {
    refuse(builder, "invalid initializer for an array of type '%s'", spell(builder, type));
  } else {
    if (!type->is_complete)
      target.type = value->type;
    if (parser->levels.count == reader->first_level)
      reader->length = value->type->count;
    if (target.type->count + 1 < value->type->count)
      warn_at(parser->unit, value->location, "excess-initializers", "the string is too long");
    target.value = value;
  }
  add_piece(reader, target);
}

static void parse_index_designator(struct reader *reader, struct ranges *ranges) {
  struct parser *parser = reader->parser;
  uint64_t first = (uint64_t)parse_integer_constant(parser)->integer;
  uint64_t last =
      take(parser, TOKEN_ELLIPSIS) ? (uint64_t)parse_integer_constant(parser)->integer : first;
  struct cursor_level *level = top(reader);
  level->index = last;
  if (level->type->kind != TYPE_ARRAY || last < first || last > INT64_MAX || is_exhausted(level))
    fail_here(parser, "the index is outside '%s'", spell(&parser->builder, level->type));
  if (last > first && ranges->count == RANGE_LIMIT)
    fail_here(parser, "the designator passes the limit of %d ranges", RANGE_LIMIT);
  if (last > first) {
    ranges->items[ranges->count].extra_copies = last - first;
    ranges->items[ranges->count++].stride = level->type->base->size;
  }
  expect(parser, ']');
}

static void parse_member_designator(struct reader *reader) {
  struct parser *parser = reader->parser;
  struct location location = parser->token.location;
  const struct name *name = expect_name(parser);
  for (;; enter(reader, current(reader))) {
    struct cursor_level *level = top(reader);
    level->member = is_record(level->type) ? find_member(level->type, name) : NULL;
    if (!level->member)
      fail_at(parser->unit, location, "'%s' has no member named '%s'",
              spell(&parser->builder, level->type), name->text.data);
    if (level->member->name)
      return;
  }
}

/* designation: ("[" constant ("..." constant)? "]" | "." name)+ "=" | name ":" */
static bool parse_designation(struct reader *reader, size_t base, struct ranges *ranges) {
  struct parser *parser = reader->parser;
  bool is_old_form = at(parser, TOKEN_NAME) && peek(parser)->kind == ':';
  if (!is_old_form && !at(parser, '[') && !at(parser, '.'))
    return false;
  parser->levels.count = base + 1;
  if (is_old_form) {
    parse_member_designator(reader);
    return take(parser, ':');
  }
  for (;; enter(reader, current(reader))) {
    if (take(parser, '['))
      parse_index_designator(reader, ranges);
    else if (take(parser, '.'))
      parse_member_designator(reader);
    if (!at(parser, '[') && !at(parser, '.'))
      break;
  }
  take(parser, '=');
  return true;
}

/* The pieces from FIRST on stand at the last index of each range, and are copied to the others. */
static void repeat_pieces(struct reader *reader, size_t first, const struct ranges *ranges) {
  struct parser *parser = reader->parser;
  struct builder *builder = &parser->builder;
  for (size_t i = first; i < parser->values.count && !reader->is_static; i++) {
    struct node *value = parser->values.items[i].value;
    if (value && value->has_effects) {
      struct node *setup = NULL;
      parser->values.items[i].value = symbol_node(builder, save_value(builder, value, &setup));
      add_step(builder, STEP_EVALUATE, setup);
    }
  }
  for (size_t range = 0; range < ranges->count; range++) {
    size_t count = parser->values.count - first;
    uint64_t copies = count ? ranges->items[range].extra_copies : 0;
    if (copies > REPEATED_PIECE_LIMIT ||
        parser->values.count + count * copies > REPEATED_PIECE_LIMIT)
      fail_here(parser, "the range passes the limit of %d values", REPEATED_PIECE_LIMIT);
    for (size_t i = 0; i < count * copies; i++) {
      struct initial_value piece = parser->values.items[first + i % count];
      piece.offset -= (i / count + 1) * ranges->items[range].stride;
      add_piece(reader, piece);
    }
  }
}

static void skip_excess(struct parser *parser) {
  warn_at(parser->unit, parser->token.location, "excess-initializers",
          "excess elements in initializer");
  if (!at(parser, '{')) {
    parse_assignment(parser);
    return;
  }
  size_t depth = 0;
  do {
    if (at(parser, TOKEN_END))
      fail_expected(parser, "'}'");
    depth += (size_t)(at(parser, '{') - at(parser, '}'));
    advance(parser);
  } while (depth);
}

/* Where braces are left out, the cursor goes down to the first thing that VALUE can initialize. */
static void place_value(struct reader *reader, struct node *value) {
  while (!initializes_whole(current(reader).type, value)) {
    enter(reader, current(reader));
    if (is_exhausted(top(reader)))
      fail_at(reader->parser->unit, value->location, "an empty aggregate needs its own braces");
  }
  add_value(reader, current(reader), value);
}

static void parse_element(struct reader *reader, size_t base) {
  struct parser *parser = reader->parser;
  struct ranges ranges = {.count = 0};
  if (!parse_designation(reader, base, &ranges)) {
    while (parser->levels.count > base + 1 && is_exhausted(top(reader))) {
      parser->levels.count--;
      step_on(top(reader));
    }
    if (is_exhausted(top(reader))) {
      skip_excess(parser);
      return;
    }
  }
  size_t first = parser->values.count;
  if (at(parser, '{'))
    parse_braces(reader, current(reader));
  else
    place_value(reader, parse_assignment(parser));
  if (ranges.count)
    repeat_pieces(reader, first, &ranges);
  step_on(top(reader));
}

static void parse_whole(struct reader *reader, struct initial_value target) {
  if (at(reader->parser, '{'))
    parse_braces(reader, target);
  else
    add_value(reader, target, parse_assignment(reader->parser));
}

static void parse_braced_scalar(struct reader *reader, struct initial_value target) {
  struct parser *parser = reader->parser;
  if (at(parser, '}'))
    add_value(reader, target, int_node(&parser->builder, 0));
  else
    parse_whole(reader, target);
  while (take(parser, ',') && !at(parser, '}'))
    skip_excess(parser);
}

static void parse_elements(struct reader *reader, struct initial_value target) {
  struct parser *parser = reader->parser;
  size_t base = parser->levels.count;
  if (first_bit(&target) < reader->next_bit)
    add_piece(reader, target);
  struct node *first = NULL;
  if (target.type->kind == TYPE_ARRAY && is_integer(target.type->base) && at(parser, TOKEN_STRING))
    first = parse_assignment(parser);
  if (first && is_string_for(target.type, first)) {
    add_value(reader, target, first);
    take(parser, ',');
    return;
  }
  enter(reader, target);
  if (first && !is_exhausted(top(reader))) {
    place_value(reader, first);
    step_on(top(reader));
  }
  for (bool has_more = !first || take(parser, ','); has_more && !at(parser, '}');
       has_more = take(parser, ','))
    parse_element(reader, base);
  parser->levels.count = base;
}

/* braces: "{" (designation? (braces | assignment)),* ","? "}" */
static void parse_braces(struct reader *reader, struct initial_value target) {
  nest(reader->parser);
  advance(reader->parser);
  (is_aggregate(target.type) ? parse_elements : parse_braced_scalar)(reader, target);
  expect(reader->parser, '}');
  unnest(reader->parser);
}

static void parse_initializer(struct parser *parser, struct symbol *symbol, bool is_static) {
  struct builder *builder = builder_at(parser, symbol->location);
  struct type *type = symbol->type;
  if (type->kind == TYPE_ARRAY ? type->size_variable || is_variable_array(type->base)
                               : !type->is_complete)
    refuse(builder, "an object of type '%s' cannot be initialized", spell(builder, type));
  struct reader reader = {parser, is_static, .first_value = parser->values.count,
                          .first_level = parser->levels.count};
  bool read_constants = builder->reads_constants;
  builder->reads_constants = is_static;
  parse_whole(&reader, (struct initial_value){.type = type});
  builder->reads_constants = read_constants;
  name_map_release(&reader.union_members);

  builder->location = symbol->location;
  if (!type->is_complete)
    symbol->type = checked_array(parser, type->base, reader.length);
  struct initializer initializer = {
      .values = VECTOR_AT(&parser->values, reader.first_value),
      .count = parser->values.count - reader.first_value,
      .size = max_u64(symbol->type->size, align_up(reader.next_bit, 8) / 8),
      .is_unordered = reader.is_unordered,
  };
  if (is_static)
    symbol->data = evaluate_initializer(builder, &initializer);
  else
    add_initializing_steps(builder, symbol, &initializer);
  parser->values.count = reader.first_value;
}

void parse_static_initializer(struct parser *parser, struct symbol *symbol) {
  parse_initializer(parser, symbol, true);
}

void parse_automatic_initializer(struct parser *parser, struct symbol *symbol) {
  parse_initializer(parser, symbol, false);
}

/* compound-literal: "(" type-name ")" braces */
struct node *parse_compound_literal(struct parser *parser, struct type *type, struct node *sizes) {
  struct builder *builder = builder_at(parser, parser->token.location);
  if (!builder->function || builder->reads_constants) {
    if (sizes)
      refuse(builder, "a static compound literal cannot have a variably modified type");
    struct symbol *symbol = new_static(builder, NULL, type);
    parse_initializer(parser, symbol, true);
    return symbol_node(builder, symbol);
  }
  struct symbol *symbol = new_temporary(builder, type);
  struct step **outer = builder->next_step;
  struct step *steps = NULL;
  builder->next_step = &steps;
  if (sizes)
    add_step(builder, STEP_EVALUATE, sizes);
  parse_initializer(parser, symbol, false);
  builder->next_step = outer;
  struct node *address = build_address(builder, symbol_node(builder, symbol));
  return build_dereference(builder, sequence(builder, steps_node(builder, steps), address));
}
