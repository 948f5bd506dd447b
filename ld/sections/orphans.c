/* Sections that the script does not mention. Each goes to an output section of its own name, which
   is put after the script's sections of the same sort, as in GNU ld. */
#include "ld/report/messages.h"
#include "ld/sections/sections.h"

enum sort_of_section { CODE, CONSTANTS, NOTES, THREAD_DATA, THREAD_ZEROS, DATA, ZEROS, UNLOADED };

enum { SORT_COUNT = UNLOADED + 1 };

#define SET_OF(sort) (1U << (sort))
#define EVERY_SORT (SET_OF(SORT_COUNT) - 1)
#define READ_ONLY (SET_OF(CODE) | SET_OF(CONSTANTS) | SET_OF(NOTES))
#define LOADED (READ_ONLY | SET_OF(THREAD_DATA) | SET_OF(DATA))

/* An orphan follows the usual section of its sort, or else the last of its sort, or else the last
   of some other sorts. */
static const struct {
  const char *usual_name;
  unsigned alike, otherwise;
} places[SORT_COUNT] = {
    [CODE] = {".text", SET_OF(CODE), 0},
    [CONSTANTS] = {".rodata", SET_OF(CONSTANTS) | SET_OF(NOTES), READ_ONLY},
    [NOTES] = {".interp", SET_OF(CONSTANTS), READ_ONLY},
    [THREAD_DATA] = {".tdata", SET_OF(THREAD_DATA), LOADED},
    [THREAD_ZEROS] = {".tbss", SET_OF(THREAD_DATA) | SET_OF(THREAD_ZEROS), LOADED},
    [DATA] = {".data", SET_OF(DATA), LOADED},
    [ZEROS] = {".bss", SET_OF(ZEROS), ~SET_OF(UNLOADED)},
    [UNLOADED] = {".comment", EVERY_SORT, 0},
};

struct placer {
  struct link *link;
  struct output_section *last_placed[SORT_COUNT];
  struct name_map rules; /* By name: the rule that takes the orphans. */
};

static enum sort_of_section sort_of(uint32_t type, uint64_t flags) {
  if (!(flags & SHF_ALLOC))
    return UNLOADED;
  if (flags & SHF_TLS)
    return type == SHT_NOBITS ? THREAD_ZEROS : THREAD_DATA;
  if (type == SHT_NOTE || type == SHT_NOBITS)
    return type == SHT_NOTE ? NOTES : ZEROS;
  return flags & SHF_WRITE ? DATA : flags & SHF_EXECINSTR ? CODE : CONSTANTS;
}

static struct output_section *last_among(const struct link *link, unsigned sorts) {
  struct output_section *last = NULL;
  for (struct statement *at = link->script.statements.first; at; at = at->next) {
    struct output_section *output = at->kind == STATEMENT_OUTPUT ? at->output : NULL;
    if (output && (output->has_inputs || sorts == EVERY_SORT) &&
        sorts & SET_OF(sort_of(output->description.is_noload ? SHT_NOBITS : output->type,
                               output->flags)))
      last = output;
  }
  return last;
}

/* Null stands for the start of the script. */
static struct output_section *find_leader(const struct link *link, enum sort_of_section sort) {
  struct output_section *leader = NULL;
  if (sort == NOTES && !(leader = last_among(link, SET_OF(NOTES))))
    leader = find_output_section(link, ".note.gnu.build-id");
  if (!leader)
    leader = find_output_section(link, places[sort].usual_name);
  if (!leader && sort == THREAD_ZEROS)
    leader = find_output_section(link, ".tdata");
  if (!leader)
    leader = last_among(link, places[sort].alike);
  return leader ? leader : last_among(link, places[sort].otherwise);
}

/* At the start, an orphan still follows the first move of `.`, which sets the base address. */
static struct statement *first_place(const struct link *link) {
  struct statement *previous = NULL;
  for (struct statement *at = link->script.statements.first; at && at->kind != STATEMENT_OUTPUT;
       at = at->next) {
    previous = at;
    if (at->kind == STATEMENT_ASSIGNMENT && !at->assignment.name)
      break;
  }
  return previous ? last_statement_of(previous) : NULL;
}

static struct output_section *add_orphan_after(struct link *link, struct statement *previous,
                                               const char *name) {
  struct output_section *output = new_output_section(link, name);
  output->is_orphan = true;
  splice_statements(&link->script.statements, previous,
                    (struct statement_list){output->statement, output->statement});
  return output;
}

static struct output_section *add_output(struct placer *placer, const char *name,
                                         const struct input_section *section) {
  struct link *link = placer->link;
  struct statement_list *all = &link->script.statements;
  enum sort_of_section sort = sort_of(section->type, section->flags);
  /* Nothing should follow from an address that the command line gives to one orphan. */
  if (find_named_address(&link->settings->section_starts, name, &(uint64_t){0}))
    return add_orphan_after(link, all->last, name);
  struct output_section *leader = placer->last_placed[sort];
  bool is_first = !leader;
  if (is_first)
    leader = find_leader(link, sort);
  struct statement *previous = !is_first          ? leader->statement
                               : leader           ? last_statement_of(leader->statement)
                               : sort == UNLOADED ? all->last
                                                  : first_place(link);
  struct output_section *output = placer->last_placed[sort] =
      add_orphan_after(link, previous, name);
  if (leader && sort != UNLOADED) {
    output->description.region_name = leader->description.region_name;
    output->description.load_region_name = leader->description.load_region_name;
    output->description.segment_names = leader->description.segment_names;
  }
  return output;
}

static const char *output_name_for(const struct input_section *section) {
  if (same_text(section->name, "COMMON"))
    return ".bss";
  if (same_text(section->name, "LARGE_COMMON"))
    return ".lbss";
  return same_text(section->name, ".tcommon") ? ".tbss" : section->name;
}

static struct input_rule *add_rule(struct link *link, struct output_section *output) {
  struct input_rule *rule = ARENA_NEW(link_arena(link), struct input_rule);
  rule->output = output;
  append_statement(link, &output->body, STATEMENT_RULE)->rule = rule;
  return rule;
}

static struct input_rule *rule_for(struct placer *placer, const struct input_section *section) {
  struct link *link = placer->link;
  const char *name = output_name_for(section);
  if (stays_apart(link, section) || link->settings->unique_orphans) {
    struct output_section *output = add_output(placer, name, section);
    output->is_apart = true;
    return add_rule(link, output);
  }
  struct name_entry *entry = name_map_insert(&placer->rules, string_of(name));
  if (!entry->pointer) {
    struct output_section *output = find_output_section(link, name);
    if (!output || output->is_apart)
      output = add_output(placer, name, section);
    entry->pointer = add_rule(link, output);
  }
  return entry->pointer;
}

static size_t end_of_file(const struct section_list *orphans, size_t at, const struct input *file) {
  while (at < orphans->count && orphans->items[at]->file == file)
    at++;
  return at;
}

static void place_range(struct placer *placer, const struct section_list *orphans, size_t first,
                        size_t end) {
  for (size_t i = first; i < end; i++) {
    orphans->items[i]->rule = rule_for(placer, orphans->items[i]);
    list_under_rule(orphans->items[i]);
  }
}

/* The linker's own sections, which are listed first, take their turn after the first object's. */
void place_orphans(struct link *link, const struct section_list *orphans) {
  struct placer placer = {.link = link};
  size_t own_end = end_of_file(orphans, 0, link->internal);
  size_t first_end =
      end_of_file(orphans, own_end, link->objects.count > 1 ? link->objects.items[1] : NULL);
  place_range(&placer, orphans, own_end, first_end);
  place_range(&placer, orphans, 0, own_end);
  place_range(&placer, orphans, first_end, orphans->count);
  name_map_release(&placer.rules);
}

static void report_rule(struct link *link, struct statement *statement, void *context) {
  (void)context;
  if (statement->kind != STATEMENT_RULE || statement->rule->patterns.count)
    return;
  const struct section_list *sections = &statement->rule->sections;
  for (size_t i = 0; i < sections->count; i++) {
    const struct input_section *section = sections->items[i];
    if (section->file == link->internal && !(section->size && section->flags & SHF_ALLOC))
      continue;
    if (link->settings->orphans == ORPHANS_ERROR)
      report_error("unplaced orphan section `%s' from `%s'", section->name,
                   input_name(link, section->file));
    else
      link_warning(link, "orphan section `%s' from `%s' being placed in section `%s'",
                   section->name, input_name(link, section->file), section->output->name);
  }
}

void report_orphans(struct link *link) {
  if (link->settings->orphans == ORPHANS_WARN || link->settings->orphans == ORPHANS_ERROR)
    visit_statements(link, report_rule, NULL);
}
