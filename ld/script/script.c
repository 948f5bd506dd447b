/* Building and searching the script's tree. */
#include "ld/link.h"

void splice_statements(struct statement_list *list, struct statement *previous,
                       struct statement_list added) {
  if (!added.first)
    return;
  struct statement **place = previous ? &previous->next : &list->first;
  added.last->next = *place;
  *place = added.first;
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

/* The map has the first section of each name, whose `namesake` list has the others, newest first.
   A section that is apart stays in the map only until an ordinary one has its name. */
static void enter_name(struct link *link, struct output_section *output) {
  struct name_entry *entry =
      name_map_insert(&link->script.outputs_by_name, string_of(output->name));
  struct output_section *first = entry->pointer;
  if (!first || (first->is_apart && !output->is_apart)) {
    entry->pointer = output;
  } else if (!output->is_apart) {
    output->namesake = first->namesake;
    first->namesake = output;
  }
}

struct output_section *new_output_section(struct link *link, const char *name, bool is_apart) {
  struct output_section *output = ARENA_NEW(link_arena(link), struct output_section);
  output->name = name;
  output->is_discard = same_text(name, "/DISCARD/");
  output->is_apart = is_apart;
  output->alignment = 1;
  output->statement = append_statement(link, &(struct statement_list){0}, STATEMENT_OUTPUT);
  output->statement->output = output;
  output->anchor.output = output;
  output->anchor.name = name;
  output->anchor.file = link->internal;
  output->anchor.flags = SHF_ALLOC;
  set_live(&output->anchor, true);

  VECTOR_PUSH(&link->script.outputs, output);
  enter_name(link, output);
  return output;
}

struct output_section *find_output_section(const struct link *link, const char *name) {
  const struct name_entry *entry = name_map_find(&link->script.outputs_by_name, string_of(name));
  struct output_section *output = entry ? entry->pointer : NULL;
  if (!output || !output->is_disabled)
    return output;
  struct output_section *earliest = NULL;
  while ((output = output->namesake))
    earliest = output->is_disabled ? earliest : output;
  return earliest;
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
