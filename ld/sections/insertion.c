/* Where the statements of an INSERT, or an orphan, go among those of a script. */
#include "ld/sections/sections.h"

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
    return before_move && (!next->has_inputs || output_traits(next) & TRAIT_ALLOCATED) ? before_move
                                                                                       : statement;
  }
  return statement;
}

/* At the start, an addition still follows the first move of `.`, which sets the base address. */
struct statement *first_place(const struct link *link) {
  struct statement *previous = NULL;
  for (struct statement *at = link->script.statements.first; at && at->kind != STATEMENT_OUTPUT;
       at = at->next) {
    previous = at;
    if (moves_dot(at))
      break;
  }
  return previous ? last_statement_of(previous) : NULL;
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
    splice_statements(all, previous ? last_statement_of(previous) : first_place(link),
                      insertion->statements);
  }
}
