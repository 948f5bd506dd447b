/* Labels and jumps (C11 6.8.1, 6.8.6), and the cleanups that run when a jump leaves a scope. */
#include "cc/parse/internal.h"

static uint32_t depth_of(const struct guard *guard) { return guard ? guard->depth : 0; }

/* Two leaps of one length merge into a leap of twice that, as the digits of a counter do. */
static const struct guard *leap_from(const struct guard *outer) {
  if (outer && outer->leap &&
      outer->depth - outer->leap->depth == outer->leap->depth - depth_of(outer->leap->leap))
    return outer->leap->leap;
  return outer;
}

static const struct guard *last_cleanup(const struct guard *guard) {
  return guard ? guard->last_cleanup : NULL;
}

static const struct guard *last_barrier(const struct guard *guard) {
  return guard ? guard->last_barrier : NULL;
}

void add_guard(struct parser *parser, struct node *cleanup, const char *barrier) {
  struct guard *outer = parser->guard;
  struct guard *guard = parser->guard = ARENA_NEW(parser->builder.arena, struct guard);
  *guard = (struct guard){
      .outer = outer,
      .leap = leap_from(outer),
      .depth = depth_of(outer) + 1,
      .cleanup = cleanup,
      .barrier = barrier,
      .last_cleanup = cleanup ? guard : last_cleanup(outer),
      .last_barrier = barrier ? guard : last_barrier(outer),
  };
}

static void add_cleanups(struct builder *builder, const struct guard *from,
                         const struct guard *to) {
  for (from = last_cleanup(from); depth_of(from) > depth_of(to); from = last_cleanup(from->outer))
    add_step(builder, STEP_EVALUATE, from->cleanup);
}

void leave_guards(struct parser *parser, const struct guard *target) {
  add_cleanups(&parser->builder, parser->guard, target);
}

static const struct guard *guard_at_depth(const struct guard *guard, uint32_t depth) {
  while (depth_of(guard) > depth)
    guard = depth_of(guard->leap) >= depth ? guard->leap : guard->outer;
  return guard;
}

static const struct guard *shared_guard(const struct guard *a, const struct guard *b) {
  a = guard_at_depth(a, depth_of(b));
  b = guard_at_depth(b, depth_of(a));
  while (a && b && a != b) {
    bool may_leap = a->leap != b->leap;
    a = may_leap ? a->leap : a->outer;
    b = may_leap ? b->leap : b->outer;
  }
  return a;
}

void check_entry(struct parser *parser, const struct guard *from, const struct guard *to,
                 struct location location) {
  const struct guard *barrier = last_barrier(to);
  if (barrier && barrier->depth > depth_of(shared_guard(from, to)))
    fail_at(parser->unit, location, "jump into the scope of %s", barrier->barrier);
}

static struct named_label *declare_label(struct parser *parser, struct scope *scope,
                                         struct name *name) {
  struct named_label *label = ARENA_NEW(parser->builder.arena, struct named_label);
  label->name = name;
  label->label = new_label(&parser->builder);
  label->label->is_entry = true;
  label->shadowed = name->label;
  label->next = scope->local_labels;
  name->label = scope->local_labels = label;
  return label;
}

/* Takes the name of a label. */
struct named_label *mention_label(struct parser *parser) {
  struct location location = parser->token.location;
  if (!parser->builder.function)
    fail_here(parser, "a label can be named only inside a function");
  struct name *name = expect_name(parser);
  struct named_label *label =
      name->label ? name->label : declare_label(parser, parser->function_scope, name);
  if (!label->is_mentioned)
    label->location = location;
  label->is_mentioned = true;
  return label;
}

/* name ":" */
void parse_label(struct parser *parser) {
  struct location location = parser->token.location;
  struct named_label *label = mention_label(parser);
  if (label->is_defined)
    fail_conflict(parser->unit, location, label->location, "duplicate label '%s'",
                  label->name->text.data);
  label->is_defined = true;
  label->location = location;
  label->guard = parser->guard;
  parser->entry_count++;
  place_label(parser, label->label);
  advance(parser);
}

/* GNU's ("__label__" name,+ ";")* */
void parse_local_labels(struct parser *parser) {
  while (take(parser, KEYWORD_LABEL)) {
    do
      declare_label(parser, parser->scope, expect_name(parser));
    while (take(parser, ','));
    expect(parser, ';');
  }
}

void release_labels(struct parser *parser, struct scope *scope) {
  for (const struct named_label *label = scope->local_labels; label; label = label->next) {
    if (label->is_mentioned && !label->is_defined)
      fail_at(parser->unit, label->location, "label '%s' is used but not defined",
              label->name->text.data);
    label->name->label = label->shadowed;
  }
  scope->local_labels = NULL;
}

static void parse_goto(struct parser *parser, struct location location) {
  if (take(parser, '*')) {
    struct node *address = parse_expression(parser);
    struct builder *builder = builder_at(parser, location);
    add_step(builder, STEP_JUMP_TO_ADDRESS,
             convert_implicitly(builder, address, signature_type(builder, 'P'), "goto"));
    return;
  }
  struct named_label *target = mention_label(parser);
  struct step *step = add_step(builder_at(parser, location), STEP_JUMP, NULL);
  step->label = target->label;
  VECTOR_PUSH(&parser->gotos, (struct pending_goto){step, target, parser->guard});
}

/* Only at the end of the function is it known what each goto enters and leaves. */
void resolve_gotos(struct parser *parser) {
  for (size_t i = 0; i < parser->gotos.count; i++) {
    const struct pending_goto *jump = &parser->gotos.items[i];
    const struct step original = *jump->step;
    check_entry(parser, jump->guard, jump->target->guard, original.location);
    if (!jump->guard)
      continue;
    struct builder *builder = builder_at(parser, original.location);
    struct step *replacement = NULL;
    builder->next_step = &replacement;
    add_cleanups(builder, jump->guard, shared_guard(jump->guard, jump->target->guard));
    *add_step(builder, STEP_JUMP, NULL) = original;
    *jump->step = *replacement;
  }
  parser->gotos.count = 0;
}

static void parse_return(struct parser *parser, struct location location) {
  struct type *type = parser->builder.function->symbol->type->base;
  struct node *value = at(parser, ';') ? NULL : parse_expression(parser);
  struct builder *builder = builder_at(parser, location);
  bool has_value = value && value->type->kind != TYPE_VOID;
  if (type->kind == TYPE_VOID ? has_value
                              : !value && parser->unit->settings.standard > STANDARD_C89)
    warn_at(parser->unit, location, "return-type",
            "'return' with %s value, in a function returning '%s'", has_value ? "a" : "no",
            spell(builder, type));
  struct node *setup = NULL;
  if (value && type->kind == TYPE_VOID) {
    setup = value_of(builder, value);
    value = NULL;
  } else if (value) {
    value = convert_implicitly(builder, value, type, "return");
    if (parser->guard)
      value = symbol_node(builder, save_value(builder, value, &setup));
  }
  if (setup)
    add_step(builder, STEP_EVALUATE, setup);
  leave_guards(parser, NULL);
  add_step(builder, STEP_RETURN, value);
}

/* ("goto" (name | "*" expression) | "continue" | "break" | "return" expression?) ";" */
void parse_jump(struct parser *parser) {
  struct token keyword = parser->token;
  advance(parser);
  if (keyword.kind == KEYWORD_RETURN) {
    parse_return(parser, keyword.location);
  } else if (keyword.kind == KEYWORD_GOTO) {
    parse_goto(parser, keyword.location);
  } else {
    bool is_break = keyword.kind == KEYWORD_BREAK;
    struct jump_target target = is_break ? parser->break_target : parser->continue_target;
    struct builder *builder = builder_at(parser, keyword.location);
    if (!target.label)
      refuse(builder, "'%s' is not within a loop%s", keyword.name->text.data,
             is_break ? " or a switch" : "");
    leave_guards(parser, target.guard);
    add_step(builder, STEP_JUMP, NULL)->label = target.label;
  }
  expect(parser, ';');
}
