/* Listing the live sections under the rules that take them. */
#include "ld/sections/sections.h"
#include "support/sort.h"

enum { LOWEST_PRIORITY = 65535 };

#define MERGE_FLAGS (SHF_MERGE | SHF_STRINGS)

static uint32_t combined_type(uint32_t old, uint32_t added) {
  if (old == SHT_NOBITS || old == added)
    return added;
  return added == SHT_NOBITS || old != SHT_NOTE ? old : SHT_PROGBITS;
}

void absorb_attributes(struct output_section *output, const struct input_section *section) {
  uint64_t flags = section->flags;
  output->alignment = max_u64(output->alignment, section_alignment(section));
  output->input_size += section->size + section_alignment(section) - 1;
  if (!output->has_inputs) {
    output->has_inputs = true;
    output->type = section->type;
    output->flags = flags;
    output->entry_size = section->entry_size;
    return;
  }
  output->type = combined_type(output->type, section->type);
  if ((output->flags ^ flags) & MERGE_FLAGS || output->entry_size != section->entry_size) {
    output->flags &= ~(uint64_t)MERGE_FLAGS;
    output->entry_size = 0;
  }
  output->flags |= flags & ~(uint64_t)(MERGE_FLAGS | SHF_LINK_ORDER);
}

static bool is_legacy_list(const char *name) {
  return starts_with(name, ".ctors") || starts_with(name, ".dtors");
}

/* The number that ends the name. In .ctors and .dtors it counts down. */
static uint64_t priority_of(const struct input_section *section) {
  const char *dot = strrchr(section->name, '.');
  uint64_t number;
  if (!dot || !parse_number(dot + 1, 10, &number))
    return UINT64_MAX;
  return is_legacy_list(section->name) ? LOWEST_PRIORITY - number : number;
}

static int compare_by(enum sorting key, const struct input_section *a,
                      const struct input_section *b) {
  int order = 0;
  if (key == SORT_ALIGNMENT)
    return compare_u64(b->alignment_log, a->alignment_log);
  if (key == SORT_PRIORITY)
    order = compare_u64(priority_of(a), priority_of(b));
  return order || (key != SORT_NAME && key != SORT_PRIORITY) ? order : strcmp(a->name, b->name);
}

struct sorted_section {
  struct input_section *section;
  enum sorting keys[2];
};

static int compare_files(const struct input *a, const struct input *b) {
  int order = strcmp(a->path, b->path);
  return order || !a->member || !b->member ? order : strcmp(a->member, b->member);
}

/* The sections that an unsorted pattern takes come first. */
static int compare_sections(const void *a, const void *b, void *context) {
  const struct input_rule *rule = context;
  const struct sorted_section *left = a;
  const struct sorted_section *right = b;
  int order = rule->sorts_files ? compare_files(left->section->file, right->section->file) : 0;
  if (!order)
    order = compare_u64(left->keys[0] > SORT_NEVER, right->keys[0] > SORT_NEVER);
  for (size_t i = 0; !order && i < COUNT_OF(left->keys); i++)
    order = compare_by(left->keys[i], left->section, right->section);
  return rule->reverses ? -order : order;
}

static bool is_sorted(const struct link *link, const struct input_rule *rule) {
  for (size_t i = 0; i < rule->patterns.count; i++)
    if (rule->patterns.items[i].sorting[0] > SORT_NEVER)
      return true;
  const char *name = rule->output->name;
  return rule->sorts_files ||
         (link->settings->sorting && !same_text(name, ".init") && !same_text(name, ".fini"));
}

static void sort_rule(struct link *link, struct input_rule *rule) {
  size_t count = rule->sections.count;
  struct sorted_section *sorted = ARENA_ARRAY(link_arena(link), struct sorted_section, count);
  for (size_t i = 0; i < count; i++) {
    struct input_section *section = sorted[i].section = rule->sections.items[i];
    const struct section_pattern *pattern = matching_pattern(rule, section);
    if (!pattern || pattern->sorting[0] == SORT_NEVER)
      continue;
    enum sorting given = (enum sorting)link->settings->sorting;
    sorted[i].keys[0] = pattern->sorting[0] ? pattern->sorting[0] : given;
    sorted[i].keys[1] = pattern->sorting[1] ? pattern->sorting[1] : given;
  }
  sort_stable(sorted, count, sizeof *sorted, compare_sections, rule);
  for (size_t i = 0; i < count; i++)
    rule->sections.items[i] = sorted[i].section;
}

/* .ctors runs from its end, and .init_array from its start. */
static void reverse_words(struct link *link, struct input_section *section) {
  size_t word = link->word_size;
  if (section->size <= word || section->size % word || !section->data)
    return;
  uint8_t *data = arena_allocate(link_arena(link), section->size);
  for (size_t at = 0; at < section->size; at += word)
    memcpy(data + section->size - word - at, section->data + at, word);
  size_t entry_size = elf_relocation_entry_size(link->encoding, section->has_addends);
  uint8_t *entries = arena_allocate_array(link_arena(link), section->relocation_count, entry_size);
  for (size_t i = 0; i < section->relocation_count; i++) {
    struct elf_relocation relocation = relocation_of(section, i);
    relocation.offset = section->size - word - relocation.offset;
    elf_encode_relocation(link->encoding, &relocation, section->has_addends,
                          entries + i * entry_size);
  }
  section->data = data;
  section->relocations = entries;
}

static void order_rule(struct link *link, struct statement *statement, void *context) {
  (void)context;
  if (statement->kind != STATEMENT_RULE || !statement->rule->sections.count)
    return;
  struct input_rule *rule = statement->rule;
  if (is_sorted(link, rule))
    sort_rule(link, rule);
  bool starts = same_text(rule->output->name, ".init_array");
  if (!starts && !same_text(rule->output->name, ".fini_array"))
    return;
  rule->output->type = starts ? SHT_INIT_ARRAY : SHT_FINI_ARRAY;
  for (size_t i = 0; i < rule->sections.count; i++)
    if (is_legacy_list(rule->sections.items[i]->name))
      reverse_words(link, rule->sections.items[i]);
}

/* One of the linker's tables shapes its output only once it is known to be in use. */
void list_under_rule(struct input_section *section) {
  section->output = section->rule->output;
  VECTOR_PUSH(&section->rule->sections, section);
  if (section->form != FORM_GENERATED)
    absorb_attributes(section->output, section);
}

void gather_sections(struct link *link) {
  struct section_list orphans = {0};
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    for (uint32_t j = 1; j < input->section_count; j++) {
      struct input_section *section = input->sections[j];
      if (!section_is_live(section))
        continue;
      if (section->rule)
        list_under_rule(section);
      else
        VECTOR_PUSH(&orphans, section);
      if (section->flags & SHF_MERGE && is_mergeable(link, section))
        VECTOR_PUSH(&link->mergeable_sections, section);
    }
  }
  visit_statements(link, order_rule, NULL);
  place_orphans(link, &orphans);
  VECTOR_RELEASE(&orphans);
}

void insert_section_after(struct input_section *placed, struct input_section *added) {
  struct section_list *list = &placed->rule->sections;
  VECTOR_PUSH(list, added);
  size_t at = list->count - 1;
  for (; list->items[at - 1] != placed; at--)
    list->items[at] = list->items[at - 1];
  list->items[at] = added;
  added->rule = placed->rule;
  added->output = placed->output;
  absorb_attributes(added->output, added);
}
