/* Matching input sections against the rules of the script. */
#include "ld/sections/sections.h"
#include "support/memory.h"

/* Scripts that order functions have a pattern for each. Past this many, they are hashed. */
enum { LISTED_PATTERNS = 256 };

/* One pattern of one rule. The first bytes of a name are enough to pass most of them by. */
struct choice_of_rule {
  uint64_t head, head_mask;
  struct input_rule *rule;
  const struct section_pattern *pattern;
  size_t order;
};

struct choice_list VECTOR(struct choice_of_rule);

/* Nearly all names start with a dot, so the second byte selects the patterns that could match. */
struct rule_index {
  struct choice_list by_second_byte[UINT8_MAX + 1];
  struct choice_list for_any; /* For the bytes whose own list is empty. */
  size_t pattern_count;
  /* The later patterns, by their fixed starts. That of an exact one includes its NUL. */
  struct name_map by_start;
  struct VECTOR(size_t) prefix_lengths;
  struct pattern_list unique;
  struct rule_index *kept; /* The same for the rules with KEEP alone. */
};

static uint64_t head_of(const char *name) {
  uint64_t head = 0;
  for (unsigned i = 0; i < sizeof head && name[i]; i++)
    head |= (uint64_t)(uint8_t)name[i] << 8 * i;
  return head;
}

static void hash_choice(struct link *link, struct rule_index *index, struct choice_of_rule choice,
                        size_t fixed) {
  const struct pattern *name = &choice.pattern->name;
  struct name_entry *entry = name_map_insert(&index->by_start, (struct string){name->text, fixed});
  if (!entry->pointer)
    entry->pointer = ARENA_NEW(link_arena(link), struct choice_list);
  VECTOR_PUSH((struct choice_list *)entry->pointer, choice);
  bool is_known = name->shape == PATTERN_EXACT;
  for (size_t i = 0; !is_known && i < index->prefix_lengths.count; i++)
    is_known = index->prefix_lengths.items[i] == fixed;
  if (!is_known)
    VECTOR_PUSH(&index->prefix_lengths, fixed);
}

static void index_pattern(struct link *link, struct rule_index *index, struct input_rule *rule,
                          const struct section_pattern *pattern) {
  size_t fixed = pattern->name.prefix_length + (pattern->name.shape == PATTERN_EXACT);
  uint64_t mask = low_bits(8 * (unsigned)min_u64(fixed, sizeof mask));
  struct choice_of_rule choice = {head_of(pattern->name.text) & mask, mask, rule, pattern,
                                  index->pattern_count++};
  if (choice.order >= LISTED_PATTERNS) {
    hash_choice(link, index, choice, fixed);
    return;
  }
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

static void build_index(struct link *link) {
  struct rule_index *index = link->rule_index = ARENA_NEW(link_arena(link), struct rule_index);
  index->kept = ARENA_NEW(link_arena(link), struct rule_index);
  for (size_t i = 0; i < link->script.outputs.count; i++) {
    const struct output_section *output = link->script.outputs.items[i];
    for (struct statement *at = output->body.first; at; at = at->next) {
      for (size_t j = 0; at->kind == STATEMENT_RULE && j < at->rule->patterns.count; j++) {
        if (!output->is_disabled)
          index_pattern(link, index, at->rule, &at->rule->patterns.items[j]);
        if (at->rule->is_kept)
          index_pattern(link, index->kept, at->rule, &at->rule->patterns.items[j]);
      }
    }
  }
  for (size_t i = 0; i < link->settings->unique_sections.count; i++)
    VECTOR_PUSH(&index->unique, compile_pattern(link->settings->unique_sections.items[i]));
}

static const char *own_name(const struct input *file) {
  return file->member ? file->member : file->path;
}

/* An exclusion is FILE, which may also name an archive, or ARCHIVE:FILE. */
static bool exclusion_matches(const struct pattern *pattern, const struct input *file) {
  const char *colon = strchr(pattern->text, ':');
  if (!colon)
    return pattern_matches(pattern, own_name(file)) ||
           (file->member && pattern_matches(pattern, file->path));
  if ((colon == pattern->text) == (file->member != NULL))
    return false;
  char *archive_text = copy_text(pattern->text, (size_t)(colon - pattern->text));
  struct pattern archive = compile_pattern(archive_text ? archive_text : "");
  struct pattern member = compile_pattern(colon[1] ? colon + 1 : "*");
  bool matches = (!file->member || pattern_matches(&archive, file->path)) &&
                 pattern_matches(&member, own_name(file));
  free(archive_text);
  return matches;
}

static bool is_excluded(const struct pattern_list *exclusions, const struct input *file) {
  for (size_t i = 0; i < exclusions->count; i++)
    if (exclusion_matches(&exclusions->items[i], file))
      return true;
  return false;
}

static bool takes_file(const struct input_rule *rule, const struct input *file) {
  if (rule->forbids_archive && file->member)
    return false;
  if (rule->needs_archive && !(file->member && pattern_matches(&rule->archive, file->path)))
    return false;
  if (rule->file.text && !pattern_matches(&rule->file, own_name(file)) &&
      !(file->member && !rule->needs_archive && same_text(rule->file.text, file->path)))
    return false;
  return !is_excluded(&rule->excluded_files, file);
}

bool rule_takes(const struct input_rule *rule, const struct section_pattern *pattern,
                const struct input_section *section) {
  return pattern_matches(&pattern->name, section->name) &&
         (section->flags & rule->required_flags) == rule->required_flags &&
         !(section->flags & rule->forbidden_flags) && takes_file(rule, section->file) &&
         !is_excluded(&pattern->excluded_files, section->file);
}

bool stays_apart(const struct link *link, const struct input_section *section) {
  if (is_relocatable(link) && (section->linked_to || section->type == SHT_GROUP ||
                               (section->flags & SHF_GROUP && keeps_groups(link))))
    return true;
  const struct pattern_list *unique = &link->rule_index->unique;
  for (size_t i = 0; i < unique->count; i++)
    if (pattern_matches(&unique->items[i], section->name))
      return true;
  return false;
}

static const struct choice_of_rule *first_taker(const struct link *link,
                                                const struct choice_list *choices, uint64_t head,
                                                const struct input_section *section) {
  for (size_t i = 0; i < choices->count; i++) {
    const struct choice_of_rule *choice = &choices->items[i];
    if ((head & choice->head_mask) == choice->head &&
        rule_takes(choice->rule, choice->pattern, section) &&
        (choice->rule->output->is_discard || !stays_apart(link, section)))
      return choice;
  }
  return NULL;
}

static const struct choice_of_rule *first_hashed_taker(const struct link *link,
                                                       const struct rule_index *index,
                                                       uint64_t head,
                                                       const struct input_section *section) {
  const struct choice_of_rule *first = NULL;
  size_t whole = strlen(section->name) + 1;
  for (size_t i = 0; i <= index->prefix_lengths.count; i++) {
    struct string start = {section->name, i ? index->prefix_lengths.items[i - 1] : whole};
    const struct name_entry *entry =
        start.length <= whole ? name_map_find(&index->by_start, start) : NULL;
    const struct choice_of_rule *taker =
        entry ? first_taker(link, entry->pointer, head, section) : NULL;
    if (taker && (!first || taker->order < first->order))
      first = taker;
  }
  return first;
}

static struct input_rule *find_rule(const struct link *link, const struct rule_index *index,
                                    const struct input_section *section) {
  uint64_t head = head_of(section->name);
  const struct choice_list *listed = &index->by_second_byte[(uint8_t)(head >> 8)];
  const struct choice_of_rule *taker =
      first_taker(link, listed->count ? listed : &index->for_any, head, section);
  if (!taker && index->by_start.count)
    taker = first_hashed_taker(link, index, head, section);
  return taker ? taker->rule : NULL;
}

static void match_object(struct link *link, struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (!section || section->type == SHT_GROUP)
      continue;
    struct input_rule *rule = section->rule = find_rule(link, link->rule_index, section);
    if (rule && section->flags & SHF_WRITE && rule->output->description.constraint)
      rule->output->takes_writable = true;
  }
}

static void discard(struct input_section *section) {
  if (section->is_discarded)
    return;
  section->is_discarded = true;
  set_live(section, false);
  struct input_section **all = section->file->sections;
  for (uint32_t i = section->first_dependent; i; i = all[i]->next_dependent) {
    all[i]->is_discarded = true;
    set_live(all[i], false);
  }
}

static void apply_rules(struct link *link, struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (!section || section->type == SHT_GROUP)
      continue;
    if (section->rule ? section->rule->output->is_discard
                      : link->settings->orphans == ORPHANS_DISCARD)
      discard(section);
    section->is_kept |= section->rule && section->rule->is_kept;
    /* KEEP also protects a section that an earlier rule has taken. */
    if (!section->is_kept && (link->settings->collects_garbage || !section->size))
      section->is_kept = find_rule(link, link->rule_index->kept, section);
  }
}

static void disable(struct output_section *output) {
  output->is_disabled = true;
  output->is_in_use = false;
}

/* Disables the outputs whose constraint fails. Returns whether one of them had taken a section. */
static bool enforce_constraints(struct link *link) {
  bool must_repeat = false;
  for (size_t i = 0; i < link->script.outputs.count; i++) {
    struct output_section *output = link->script.outputs.items[i];
    enum section_constraint constraint = output->description.constraint;
    if (output->is_disabled || !constraint ||
        output->takes_writable == (constraint == CONSTRAINT_WRITABLE))
      continue;
    if (constraint == CONSTRAINT_READ_ONLY) {
      disable(output);
      must_repeat = true;
    } else if (!must_repeat) {
      disable(output);
      /* One that follows its read-only twin has taken nothing. */
      const struct output_section *twin = find_output_section(link, output->name);
      if (!twin || twin->description.location.line > output->description.location.line)
        return true;
    }
  }
  return must_repeat;
}

/* A rule such as `*(*)` in a boot sector's script must not put the linker's name in the image. */
static void keep_signature_out(const struct link *link) {
  struct input_section *signature = link->synthetic.signature;
  if (signature && signature->rule && !same_text(signature->rule->output->name, signature->name))
    signature->size = signature->input_size = 0;
}

void match_sections(struct link *link) {
  do {
    build_index(link);
    for_each_object(link, match_object);
  } while (enforce_constraints(link));
  keep_signature_out(link);
  for_each_object(link, apply_rules);
  apply_insertions(link);
}
