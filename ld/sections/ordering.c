/* --symbol-ordering-file: the sections of the listed symbols come first, in the order of the list.
 */
#include "ld/report/messages.h"
#include "ld/sections/sections.h"
#include "ld/symbols/symbols.h"
#include "support/input_file.h"

struct listed_symbol {
  struct string name;
  const char *_Atomic problem; /* Why a symbol of that name cannot be ordered. */
  atomic_bool is_ordered;
};

struct ordering {
  struct link *link;
  struct VECTOR(struct listed_symbol) symbols;
  struct name_map ranks; /* One more than the index of each name. */
};

static struct string trimmed(struct string line) {
  while (line.length && (line.data[0] == ' ' || line.data[0] == '\t'))
    line = (struct string){line.data + 1, line.length - 1};
  while (line.length && (line.data[line.length - 1] == ' ' || line.data[line.length - 1] == '\t'))
    line.length--;
  return line;
}

static void read_list(struct ordering *ordering, const char *path) {
  struct link *link = ordering->link;
  struct input_file file;
  struct string text;
  struct error error;
  if (!text_input_open(&file, path, &text, &error))
    fatal("cannot open %s: %s", path, error.message);
  if (text.length && memchr(text.data, '\0', text.length))
    fatal("%s: not a list of symbols in ASCII or UTF-8", path);
  VECTOR_PUSH(&link->opened_files, path);
  for (struct string line; text_next_line(&text, &line);) {
    struct string name = trimmed(line);
    if (name.length == 0 || name.data[0] == '#')
      continue;
    struct name_entry *entry = name_map_insert(&ordering->ranks, name);
    if (!entry->number) {
      VECTOR_PUSH(&ordering->symbols, (struct listed_symbol){.name = name});
      entry->number = ordering->symbols.count;
    } else if (!link->settings->orders_quietly) {
      link_warning(link, "%s: duplicate ordered symbol: %.*s", path, STRING_ARGUMENTS(name));
    }
  }
}

/* The section that holds SYMBOL once identical code has been folded. */
static struct input_section *home_of(const struct symbol *symbol) {
  struct input_section *section = symbol->section;
  return section && !section->output && section->form == FORM_PLAIN ? section->folded_into
                                                                    : section;
}

static const char *why_not_ordered(const struct symbol *symbol,
                                   const struct input_section *section) {
  if (symbol->state == SYMBOL_UNDEFINED)
    return "unable to order undefined symbol";
  if (symbol->state == SYMBOL_SHARED)
    return "unable to order shared symbol";
  if (symbol->state == SYMBOL_DEFINED && !symbol->section)
    return "unable to order absolute symbol";
  if (!section || !section->output)
    return "unable to order discarded symbol";
  return section->file->kind == INPUT_INTERNAL ? "unable to order synthetic symbol" : NULL;
}

/* Lists the section of SYMBOL in FOUND, under the symbol's rank. */
static void rank_symbol(const struct ordering *ordering, const struct symbol *symbol, size_t index,
                        struct key_list *found) {
  struct listed_symbol *listed = &ordering->symbols.items[index];
  struct input_section *section = home_of(symbol);
  const char *problem = why_not_ordered(symbol, section);
  if (problem) {
    listed->problem = problem;
    return;
  }
  listed->is_ordered = true;
  VECTOR_PUSH(found, (struct sort_key){index + 1, (uintptr_t)section});
}

struct local_search {
  const struct ordering *ordering;
  struct key_list *found; /* For each object. */
};

static void rank_locals(void *context, size_t index) {
  const struct local_search *search = context;
  const struct input *input = search->ordering->link->objects.items[index];
  for (uint32_t i = 1; input->kind == INPUT_OBJECT && i < input->first_global; i++) {
    const struct symbol *symbol = input->symbols[i];
    const struct name_entry *entry =
        symbol->type == STT_SECTION || symbol->type == STT_FILE
            ? NULL
            : name_map_find(&search->ordering->ranks, symbol_name(symbol));
    if (entry)
      rank_symbol(search->ordering, symbol, entry->number - 1, &search->found[index]);
  }
}

static void clear_ranks(struct link *link, struct input *input) {
  (void)link;
  for (uint32_t i = 1; i < input->section_count; i++)
    if (input->sections[i])
      input->sections[i]->order_rank = 0;
}

/* A section ranks with the first of its symbols. */
static void set_ranks(struct key_list *found) {
  for (size_t i = 0; i < found->count; i++) {
    struct input_section *section = (struct input_section *)(uintptr_t)found->items[i].item;
    if (!section->order_rank || found->items[i].key < section->order_rank)
      section->order_rank = (uint32_t)found->items[i].key;
  }
  VECTOR_RELEASE(found);
}

/* Code runs on from one piece of these into the next, or their order is that of construction. */
static bool has_fixed_order(const struct output_section *output) {
  static const char *const names[] = {".init",          ".fini",  ".init_array", ".fini_array",
                                      ".preinit_array", ".ctors", ".dtors",      ".eh_frame"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (same_text(output->name, names[i]))
      return true;
  return false;
}

/* Moves the ranked sections of the rules from FIRST up to END to the front of the first. */
static void order_rules(const struct statement *first, const struct statement *end) {
  struct key_list ranked = {0};
  for (const struct statement *at = first; at != end; at = at->next) {
    struct section_list *sections = &at->rule->sections;
    size_t kept = 0;
    for (size_t i = 0; i < sections->count; i++)
      if (sections->items[i]->order_rank)
        VECTOR_PUSH(&ranked, (struct sort_key){sections->items[i]->order_rank,
                                               (uintptr_t)sections->items[i]});
      else
        sections->items[kept++] = sections->items[i];
    sections->count = kept;
  }
  if (ranked.count == 0)
    return;
  sort_keys(ranked.items, ranked.count);
  struct section_list *sections = &first->rule->sections;
  VECTOR_RESERVE(sections, ranked.count);
  memmove((void *)(sections->items + ranked.count), (void *)sections->items,
          sections->count * sizeof *sections->items);
  sections->count += ranked.count;
  for (size_t i = 0; i < ranked.count; i++) {
    sections->items[i] = (struct input_section *)(uintptr_t)ranked.items[i].item;
    sections->items[i]->rule = first->rule;
  }
  VECTOR_RELEASE(&ranked);
}

/* A user's script keeps each section under its rule. The built-in one only sorts code by how hot it
   is, so there the list holds across rules that follow each other. */
static void order_output(struct link *link, struct statement *statement, void *context) {
  (void)context;
  if (statement->kind != STATEMENT_OUTPUT || has_fixed_order(statement->output))
    return;
  for (const struct statement *first = statement->output->body.first, *end; first; first = end) {
    end = first->next;
    if (first->kind != STATEMENT_RULE)
      continue;
    while (link->script.default_text && end && end->kind == STATEMENT_RULE)
      end = end->next;
    order_rules(first, end);
  }
}

static void report_problems(const struct ordering *ordering, const char *path) {
  for (size_t i = 0; i < ordering->symbols.count; i++) {
    const struct listed_symbol *listed = &ordering->symbols.items[i];
    if (!listed->is_ordered)
      link_warning(ordering->link, "%s: %s: %.*s", path,
                   listed->problem ? listed->problem : "no such symbol",
                   STRING_ARGUMENTS(listed->name));
  }
}

void order_by_symbols(struct link *link) {
  const char *path = link->settings->symbol_order_file;
  struct ordering ordering = {.link = link};
  read_list(&ordering, path);
  size_t count = link->objects.count;
  struct key_list *found = ARENA_ARRAY(link_arena(link), struct key_list, count + 1);
  parallel_for(count, rank_locals, &(struct local_search){&ordering, found});
  for (size_t i = 0; i < ordering.symbols.count; i++) {
    const struct symbol *symbol = find_symbol(link, ordering.symbols.items[i].name);
    if (symbol)
      rank_symbol(&ordering, symbol, i, &found[count]);
  }
  for_each_object(link, clear_ranks);
  for (size_t i = 0; i <= count; i++)
    set_ranks(&found[i]);
  visit_statements(link, order_output, NULL);
  if (!link->settings->orders_quietly)
    report_problems(&ordering, path);
}
