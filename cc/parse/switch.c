/* The switch statement and its cases (C11 6.8.4.2). */
#include "cc/parse/internal.h"
#include "support/bits.h"
#include "support/sort.h"

static int compare_values(const struct type *type, int64_t a, int64_t b) {
  return type->is_unsigned ? compare_u64((uint64_t)a, (uint64_t)b) : (a > b) - (a < b);
}

static int compare_cases(const void *a, const void *b, void *type) {
  return compare_values(type, ((const struct switch_case *)a)->low,
                        ((const struct switch_case *)b)->low);
}

static void gather_cases(struct parser *parser, const struct open_switch *open,
                         struct switch_table *table) {
  table->count = parser->cases.count - open->first_case;
  if (!table->count)
    return;
  struct switch_case *cases = table->cases =
      arena_copy(parser->builder.arena, VECTOR_AT(&parser->cases, open->first_case),
                 table->count * sizeof *cases);
  parser->cases.count = open->first_case;
  sort_stable(cases, table->count, sizeof *cases, compare_cases, open->type);
  for (size_t i = 1; i < table->count; i++)
    if (compare_values(open->type, cases[i].low, cases[i - 1].high) <= 0)
      fail_conflict(parser->unit, cases[i].location, cases[i - 1].location, "duplicate case value");
}

/* "switch" "(" expression ")" statement */
void parse_switch(struct parser *parser) {
  struct location location = parser->token.location;
  advance(parser);
  expect(parser, '(');
  struct node *value = parse_expression(parser);
  struct builder *builder = builder_at(parser, location);
  value = promote(builder, value);
  if (!is_integer(value->type) || is_int128(value->type))
    refuse(builder, "a switch needs an integer of up to 64 bits, not '%s'",
           spell(builder, value->type));
  expect(parser, ')');
  struct switch_table *table = ARENA_NEW(builder->arena, struct switch_table);
  add_step(builder, STEP_SWITCH, value)->table = table;

  struct open_switch open = {value->type, parser->guard, NULL, parser->cases.count};
  struct open_switch *outer = parser->open_switch;
  struct jump_target outer_break = parser->break_target;
  struct label *end = new_label(builder);
  parser->open_switch = &open;
  parser->break_target = (struct jump_target){end, parser->guard};
  parse_statement(parser);
  parser->open_switch = outer;
  parser->break_target = outer_break;

  place_label(parser, end);
  table->otherwise = open.default_label ? open.default_label : end;
  gather_cases(parser, &open, table);
}

/* ("case" constant ("..." constant)? | "default") ":" */
void parse_case(struct parser *parser) {
  struct open_switch *open = parser->open_switch;
  struct switch_case entry = {.label = new_label(&parser->builder),
                              .location = parser->token.location};
  if (!open)
    fail_here(parser, "'%s' is not within a switch", parser->token.name->text.data);
  check_entry(parser, open->guard, parser->guard, entry.location);
  if (take(parser, KEYWORD_CASE)) {
    entry.low = entry.high = wrap_integer(open->type, parse_integer_constant(parser)->integer);
    if (take(parser, TOKEN_ELLIPSIS))
      entry.high = wrap_integer(open->type, parse_integer_constant(parser)->integer);
    if (compare_values(open->type, entry.low, entry.high) <= 0)
      VECTOR_PUSH(&parser->cases, entry);
  } else if (open->default_label) {
    fail_here(parser, "the switch already has a default label");
  } else {
    open->default_label = entry.label;
    advance(parser);
  }
  expect(parser, ':');
  parser->entry_count++;
  place_label(parser, entry.label);
}
