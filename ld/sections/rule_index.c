#include "ld/sections/rule_index.h"

#include "ld/sections/sections.h"

/* Scripts that order functions or files have a pattern for each. Past this many, patterns are
   looked up by their text, and not tried in turn. */
enum { LISTED_PATTERNS = 256 };

/* One pattern of one rule. The first bytes of a name are enough to pass most of them by. */
struct choice_of_rule {
  uint64_t head, head_mask;
  struct input_rule *rule;
  const struct section_pattern *pattern;
};

struct choice_list VECTOR(struct choice_of_rule);

struct rule_index {
  /* Nearly all names start with a dot, so the second byte selects the patterns that could match. */
  struct choice_list by_second_byte[UINT8_MAX + 1];
  struct choice_list for_any; /* For the bytes whose own list is empty. */
  size_t listed_count;

  /* Each of the later choices is filed under its section's pattern or under its file's. */
  struct choice_list later;
  struct pattern_index by_section, by_file;
};

static uint64_t head_of(const char *name) {
  uint64_t head = 0;
  for (unsigned i = 0; i < sizeof head && name[i]; i++)
    head |= (uint64_t)(uint8_t)name[i] << 8 * i;
  return head;
}

static void add_choice(struct rule_index *index, struct input_rule *rule,
                       const struct section_pattern *pattern) {
  size_t fixed = pattern->name.prefix_length + (pattern->name.shape == PATTERN_EXACT);
  uint64_t mask = low_bits(8 * (unsigned)min_u64(fixed, sizeof mask));
  struct choice_of_rule choice = {head_of(pattern->name.text) & mask, mask, rule, pattern};
  if (index->listed_count == LISTED_PATTERNS) {
    VECTOR_PUSH(&index->later, choice);
    return;
  }
  index->listed_count++;
  if (fixed < 2) {
    VECTOR_PUSH(&index->for_any, choice);
    for (size_t i = 0; i < COUNT_OF(index->by_second_byte); i++)
      if (index->by_second_byte[i].count)
        VECTOR_PUSH(&index->by_second_byte[i], choice);
    return;
  }
  uint8_t second = (uint8_t)(choice.head >> 8);
  if (!index->by_second_byte[second].count)
    for (size_t i = 0; i < index->for_any.count; i++)
      VECTOR_PUSH(&index->by_second_byte[second], index->for_any.items[i]);
  VECTOR_PUSH(&index->by_second_byte[second], choice);
}

/* A choice is filed under whichever of its patterns the fewest other choices share. */
static void file_later_choices(struct link *link, struct rule_index *index) {
  struct name_map uses = {0};
  for (size_t i = 0; i < index->later.count; i++) {
    const struct choice_of_rule *choice = &index->later.items[i];
    const struct pattern *patterns[] = {&choice->pattern->name, &choice->rule->files.file,
                                        &choice->rule->files.archive};
    for (size_t j = 0; j < COUNT_OF(patterns); j++)
      if (patterns[j]->text)
        name_map_insert(&uses, string_of(patterns[j]->text))->number++;
  }
  for (size_t i = index->later.count; i-- > 0;) {
    const struct choice_of_rule *choice = &index->later.items[i];
    const struct pattern *rarest = &choice->pattern->name;
    const struct pattern *others[] = {&choice->rule->files.file, &choice->rule->files.archive};
    for (size_t j = 0; j < COUNT_OF(others); j++)
      if (others[j]->text && name_map_find(&uses, string_of(others[j]->text))->number <
                                 name_map_find(&uses, string_of(rarest->text))->number)
        rarest = others[j];
    add_to_pattern_index(link_arena(link),
                         rarest == &choice->pattern->name ? &index->by_section : &index->by_file,
                         rarest, i);
  }
  name_map_release(&uses);
}

struct rule_index *index_rules(struct link *link, enum rule_choice choice) {
  struct rule_index *index = ARENA_NEW(link_arena(link), struct rule_index);
  for (size_t i = 0; i < link->script.outputs.count; i++) {
    const struct output_section *output = link->script.outputs.items[i];
    for (struct statement *at = output->body.first; at; at = at->next) {
      if (at->kind != STATEMENT_RULE ||
          (choice == KEEPING_RULES ? !at->rule->is_kept : output->is_disabled))
        continue;
      for (size_t j = 0; j < at->rule->patterns.count; j++)
        add_choice(index, at->rule, &at->rule->patterns.items[j]);
    }
  }
  file_later_choices(link, index);
  return index;
}

static const char *own_name(const struct input *file) {
  return file->member ? file->member : file->path;
}

/* Searches by the file's own name and, for a member, by its archive's. */
static size_t search_by_file(const struct pattern_index *index, const struct input *file,
                             size_t limit, pattern_test *test, const void *context) {
  limit = search_pattern_index(index, own_name(file), limit, test, context);
  return file->member ? search_pattern_index(index, file->path, limit, test, context) : limit;
}

/* A pattern without a colon also stands for the members of an archive: in a rule if it spells out
   the archive's name, and in an exclusion if it matches that name. */
static inline bool file_matches(const struct file_pattern *pattern, const struct input *file,
                                bool is_exclusion) {
  if (pattern->forbids_archive && file->member)
    return false;
  if (pattern->archive.text && !(file->member && pattern_matches(&pattern->archive, file->path)))
    return false;
  if (!pattern->file.text || pattern_matches(&pattern->file, own_name(file)))
    return true;
  return file->member && !pattern->archive.text &&
         (is_exclusion || pattern->file.shape == PATTERN_EXACT) &&
         pattern_matches(&pattern->file, file->path);
}

struct exclusion_query {
  const struct exclusions *exclusions;
  const struct input *file;
};

static bool excludes(size_t number, const void *context) {
  const struct exclusion_query *query = context;
  return file_matches(&query->exclusions->files.items[number], query->file, true);
}

static bool is_excluded(const struct exclusions *exclusions, const struct input *file) {
  return exclusions &&
         search_by_file(&exclusions->index, file, exclusions->files.count, excludes,
                        &(struct exclusion_query){exclusions, file}) < exclusions->files.count;
}

bool rule_takes(const struct input_rule *rule, const struct section_pattern *pattern,
                const struct input_section *section) {
  return pattern_matches(&pattern->name, section->name) &&
         (section->flags & rule->required_flags) == rule->required_flags &&
         !(section->flags & rule->forbidden_flags) &&
         file_matches(&rule->files, section->file, false) &&
         !is_excluded(rule->exclusions, section->file) &&
         !is_excluded(pattern->exclusions, section->file);
}

/* A section that stays apart can still be thrown away. */
static bool choice_takes(const struct link *link, const struct choice_of_rule *choice,
                         const struct input_section *section) {
  return rule_takes(choice->rule, choice->pattern, section) &&
         (choice->rule->output->is_discard || !stays_apart(link, section));
}

struct rule_query {
  const struct link *link;
  const struct rule_index *index;
  const struct input_section *section;
};

static bool later_choice_takes(size_t number, const void *context) {
  const struct rule_query *query = context;
  return choice_takes(query->link, &query->index->later.items[number], query->section);
}

static struct input_rule *find_later_rule(const struct rule_query *query) {
  const struct rule_index *index = query->index;
  size_t first = search_pattern_index(&index->by_section, query->section->name, index->later.count,
                                      later_choice_takes, query);
  first = search_by_file(&index->by_file, query->section->file, first, later_choice_takes, query);
  return first < index->later.count ? index->later.items[first].rule : NULL;
}

struct input_rule *find_rule(const struct link *link, const struct rule_index *index,
                             const struct input_section *section) {
  const char *name = section->name;
  const struct choice_list *listed = &index->by_second_byte[name[0] ? (uint8_t)name[1] : 0];
  if (!listed->count)
    listed = &index->for_any;
  uint64_t head = listed->count ? head_of(name) : 0;
  for (size_t i = 0; i < listed->count; i++) {
    const struct choice_of_rule *choice = &listed->items[i];
    if ((head & choice->head_mask) == choice->head && choice_takes(link, choice, section))
      return choice->rule;
  }
  return index->later.count ? find_later_rule(&(struct rule_query){link, index, section}) : NULL;
}
