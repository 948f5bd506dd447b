/* The command line and the scripts as inputs: the names that they use and assign. */
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"
#include "support/input_file.h"

static struct symbol *named(struct link *link, const char *text) {
  struct versioned_name name = parse_symbol_name(link, text);
  if (name.version)
    start_using_versions(link);
  struct symbol *symbol = intern_symbol(link, table_name(link, name));
  symbol->has_version_suffix |= symbol->name_length > name.base.length;
  return symbol;
}

struct symbol *add_root(struct link *link, const char *name) {
  struct symbol *symbol = named(link, name);
  symbol->is_seen_outside_ir = true;
  VECTOR_PUSH(&link->roots, symbol);
  return symbol;
}

static void mark_retained(struct link *link, const char *path) {
  struct input_file file;
  struct string text;
  struct error error;
  if (!text_input_open(&file, path, &text, &error))
    fatal("%s: %s", path, error.message);
  for (const char *at = text.data; *(at += strspn(at, " \t\r\n"));) {
    struct string word = {at, strcspn(at, " \t\r\n")};
    named(link, arena_copy_string(link_arena(link), word))->is_retained = true;
    at += word.length;
  }
}

void mark_given_symbols(struct link *link) {
  const struct settings *settings = link->settings;
  struct arena *arena = link_arena(link);
  for (size_t i = 0; i < settings->wrapped.count; i++) {
    const char *name = settings->wrapped.items[i];
    struct symbol *symbol = named(link, name);
    symbol->is_wrapped = symbol->is_seen_outside_ir = true;
    named(link, arena_printf(arena, "__real_%s", name))->is_wrapped = true;
    named(link, arena_printf(arena, "__wrap_%s", name))->is_seen_outside_ir = true;
  }
  for (size_t i = 0; i < settings->traced.count; i++)
    named(link, settings->traced.items[i])->is_traced = true;
  for (size_t i = 0; i < settings->ignored_undefined.count; i++)
    named(link, settings->ignored_undefined.items[i])->may_stay_undefined = true;
  if (settings->retained_symbols_file)
    mark_retained(link, settings->retained_symbols_file);
}

const char *entry_name(const struct link *link) {
  return link->settings->entry ? link->settings->entry : link->script.entry;
}

static void refer_to(struct link *link, const struct string_list *names, size_t first) {
  for (size_t i = first; i < names->count; i++) {
    struct symbol *symbol = add_root(link, names->items[i]);
    symbol->is_referenced = true;
    demand_symbol(link, symbol);
  }
}

/* A library has an entry point only if it happens to define the script's symbol. */
static void enter_entry(struct link *link) {
  if (!entry_name(link))
    return;
  struct symbol *symbol = add_root(link, entry_name(link));
  if (!is_shared(link) || link->settings->entry)
    demand_symbol(link, symbol);
}

void enter_given_references(struct link *link) {
  const struct settings *settings = link->settings;
  refer_to(link, &settings->undefined, 0);
  refer_to(link, &settings->required, 0);
  add_root(link, settings->init_function);
  add_root(link, settings->fini_function);
  link->resolution.entered_externs = 0;
  enter_script_names(link);
}

static void enter_use(struct link *link, const struct name_use *use) {
  struct symbol *symbol = add_root(link, use->name);
  if (use->role != NAME_TESTED)
    symbol->is_used_by_script = true;
  if (use->role == NAME_USED)
    demand_symbol(link, symbol);
}

/* `a = DEFINED(a) ? a : 1` must not keep an archive's definition of `a` out of the link. */
static bool uses_own_name(const struct link *link, const struct assignment *assignment) {
  for (size_t i = assignment->first_use; i < assignment->end_use; i++)
    if (same_text(link->script.uses.items[i].name, assignment->name))
      return true;
  return false;
}

void enter_script_names(struct link *link) {
  const struct script *script = &link->script;
  struct resolution *done = &link->resolution;
  refer_to(link, &script->externs, done->entered_externs);
  done->entered_externs = script->externs.count;
  enter_entry(link);
  for (; done->entered_assignments < script->assignments.count; done->entered_assignments++) {
    struct assignment *assignment = script->assignments.items[done->entered_assignments];
    assignment->is_needed = !assignment->is_provided;
    if (assignment->is_needed && !uses_own_name(link, assignment))
      named(link, assignment->name)->is_assigned = true;
  }
  for (; done->entered_uses < script->uses.count; done->entered_uses++) {
    const struct name_use *use = &script->uses.items[done->entered_uses];
    if (!use->assignment || use->assignment->is_needed)
      enter_use(link, use);
  }
}

struct assignment_queue VECTOR(struct assignment *);

/* Maps each name to its first PROVIDE. A later one finds the name defined. */
static void index_provides(const struct link *link, struct name_map *provides,
                           struct assignment_queue *queue) {
  for (size_t i = 0; i < link->script.assignments.count; i++) {
    struct assignment *assignment = link->script.assignments.items[i];
    struct name_entry *entry =
        assignment->is_provided ? name_map_insert(provides, string_of(assignment->name)) : NULL;
    if (entry && !entry->pointer) {
      entry->pointer = assignment;
      VECTOR_PUSH(queue, assignment);
    }
  }
}

/* One PROVIDE may use the name of another, which is then needed too. */
void enter_provided_names(struct link *link) {
  struct name_map provides = {0};
  struct assignment_queue queue = {0};
  index_provides(link, &provides, &queue);
  for (size_t next = 0; next < queue.count; next++) {
    struct assignment *assignment = queue.items[next];
    const struct symbol *symbol = find_named_symbol(link, assignment->name);
    if (assignment->is_needed || !lacks_definition(symbol) || symbol->is_assigned)
      continue;
    assignment->is_needed = true;
    for (size_t i = assignment->first_use; i < assignment->end_use; i++) {
      const struct name_use *use = &link->script.uses.items[i];
      enter_use(link, use);
      const struct name_entry *other = name_map_find(&provides, string_of(use->name));
      if (other)
        VECTOR_PUSH(&queue, other->pointer);
    }
  }
  name_map_release(&provides);
  VECTOR_RELEASE(&queue);
}

/* Until layout passes the assignment, the name means what the object says. */
static void keep_overridden(struct link *link, struct assignment *assignment,
                            const struct symbol *symbol) {
  if (symbol->state != SYMBOL_DEFINED || symbol->file == link->internal)
    return;
  struct symbol *copy = arena_copy(link_arena(link), symbol, sizeof *symbol);
  assignment->overridden = copy;
  VECTOR_PUSH(&link->roots, copy);
}

static void define_assigned(struct link *link, struct statement *statement, void *context) {
  (void)context;
  struct assignment *assignment = &statement->assignment;
  if (statement->kind != STATEMENT_ASSIGNMENT || !assignment->name)
    return;
  struct symbol *symbol = assignment->is_provided ? find_named_symbol(link, assignment->name)
                                                  : named(link, assignment->name);
  if (assignment->is_provided && (!lacks_definition(symbol) || symbol->is_assigned))
    return;
  keep_overridden(link, assignment, symbol);
  define_in_linker(link, symbol, assignment->is_provided ? RANK_PROVIDED : RANK_ASSIGNED,
                   assignment->is_hidden ? STV_HIDDEN : STV_DEFAULT);
  if (parse_symbol_name(link, assignment->name).is_default) {
    symbol->name = assignment->name;
    symbol->has_version_suffix = true;
  }
  symbol->is_assigned = true;
  /* `--defsym __dso_handle=0` and its like mean the start of the output, wherever it is loaded. */
  symbol->is_script_number = assignment->value->operation == OP_NUMBER && assignment->value->number;
  symbol->assignment = NULL;
  assignment->symbol = symbol;
}

void define_assigned_symbols(struct link *link) {
  enter_provided_names(link);
  visit_statements(link, define_assigned, NULL);
}
