/* Building and searching the script's tree. */
#include "ld/link.h"

void splice_statements(struct statement_list *list, struct statement *previous,
                       struct statement_list added) {
  if (!added.first)
    return;
  struct statement **link = previous ? &previous->next : &list->first;
  added.last->next = *link;
  *link = added.first;
  if (!added.last->next)
    list->last = added.last;
}

struct statement *append_statement(struct link *link, struct statement_list *list,
                                   enum statement_kind kind) {
  struct statement *statement = ARENA_NEW(link_arena(link), struct statement);
  statement->kind = kind;
  splice_statements(list, list->last, (struct statement_list){statement, statement});
  return statement;
}

struct output_section *new_output_section(struct link *link, const char *name) {
  struct output_section *output = ARENA_NEW(link_arena(link), struct output_section);
  output->name = name;
  output->is_discard = same_text(name, "/DISCARD/");
  output->alignment = 1;
  output->statement = append_statement(link, &(struct statement_list){0}, STATEMENT_OUTPUT);
  output->statement->output = output;
  output->anchor.output = output;
  output->anchor.name = name;
  output->anchor.file = link->internal;
  output->anchor.flags = SHF_ALLOC;
  set_live(&output->anchor, true);

  VECTOR_PUSH(&link->script.outputs, output);
  struct name_entry *entry = name_map_insert(&link->script.outputs_by_name, string_of(name));
  if (!entry->pointer)
    entry->pointer = output;
  return output;
}

struct output_section *find_output_section(const struct link *link, const char *name) {
  const struct name_entry *entry = name_map_find(&link->script.outputs_by_name, string_of(name));
  struct output_section *output = entry ? entry->pointer : NULL;
  if (!output || !output->is_disabled)
    return output;
  for (size_t i = 0; i < link->script.outputs.count; i++) {
    output = link->script.outputs.items[i];
    if (!output->is_disabled && same_text(output->name, name))
      return output;
  }
  return NULL;
}

void visit_statements(struct link *link, statement_visitor *visit, void *context) {
  for (struct statement *outer = link->script.statements.first; outer; outer = outer->next) {
    if (outer->kind == STATEMENT_OUTPUT && outer->output->is_disabled)
      continue;
    visit(link, outer, context);
    if (outer->kind == STATEMENT_OUTPUT)
      for (struct statement *inner = outer->output->body.first; inner; inner = inner->next)
        visit(link, inner, context);
  }
}

static bool moves_dot(const struct statement *statement) {
  return statement->kind == STATEMENT_ASSIGNMENT && !statement->assignment.name;
}

/* The symbols after a section mark its end, but a move of `.` prepares for the next section. */
struct statement *last_statement_of(struct statement *statement) {
  struct statement *before_move = NULL;
  for (; statement->next; statement = statement->next) {
    if (!before_move && moves_dot(statement->next))
      before_move = statement;
    if (statement->next->kind != STATEMENT_OUTPUT)
      continue;
    const struct output_section *next = statement->next->output;
    return before_move && (!next->has_inputs || next->flags & SHF_ALLOC) ? before_move : statement;
  }
  return statement;
}

void apply_insertions(struct link *link) {
  struct statement_list *all = &link->script.statements;
  for (size_t i = 0; i < link->script.insertions.count; i++) {
    const struct insertion *insertion = &link->script.insertions.items[i];
    struct statement *previous = NULL;
    struct statement *at = all->first;
    for (; at; at = at->next) {
      if (at->kind != STATEMENT_OUTPUT || at->output->is_disabled)
        continue;
      if (same_text(at->output->name, insertion->section))
        break;
      previous = at;
    }
    if (!at)
      script_error(insertion->location, "%s not found for insert", insertion->section);
    previous = insertion->is_after ? at : previous;
    splice_statements(all, previous ? last_statement_of(previous) : NULL, insertion->statements);
  }
}
