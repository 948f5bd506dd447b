/* Listing the live sections under the rules that take them. */
#include "ld/sections/sections.h"
#include "support/sort.h"

enum { LOWEST_PRIORITY = 65535 };

#define MERGE_FLAGS (SHF_MERGE | SHF_STRINGS)

static uint32_t combined_type(uint32_t old, uint32_t added) {
  return old == added ? old : SHT_PROGBITS;
}

struct standard_section standard_section(const char *name) {
  static const struct {
    const char *name;
    struct standard_section section;
  } known[] = {
      {".text", {SHT_PROGBITS, SHF_EXECINSTR}},
      {".rodata", {SHT_PROGBITS, 0}},
      {".data", {SHT_PROGBITS, SHF_WRITE}},
      {".tdata", {SHT_PROGBITS, SHF_WRITE}},
      {".tbss", {SHT_NOBITS, SHF_WRITE}},
      {".bss", {SHT_NOBITS, SHF_WRITE}},
      {".noinit", {SHT_NOBITS, SHF_WRITE}},
      {".note", {SHT_NOTE, 0}},
      {".init_array", {SHT_INIT_ARRAY, SHF_WRITE}},
      {".fini_array", {SHT_FINI_ARRAY, SHF_WRITE}},
      {".preinit_array", {SHT_PREINIT_ARRAY, SHF_WRITE}},
  };
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (starts_with(name, known[i].name) && strchr(".", name[strlen(known[i].name)]))
      return known[i].section;
  return (struct standard_section){SHT_NULL, 0};
}

unsigned input_traits(const struct input_section *section) {
  uint64_t flags = section->flags;
  unsigned traits = (flags & SHF_ALLOC ? TRAIT_ALLOCATED : 0) |
                    (flags & SHF_WRITE ? TRAIT_WRITABLE : 0) |
                    (flags & SHF_EXECINSTR ? TRAIT_CODE : 0) | (flags & SHF_TLS ? TRAIT_THREAD : 0);
  if (section->type == SHT_NOBITS)
    return traits;
  if (flags & SHF_ALLOC)
    traits |= flags & SHF_EXECINSTR ? TRAIT_LOADED : TRAIT_LOADED | TRAIT_DATA;
  return traits | TRAIT_CONTENTS;
}

static bool starts_with_data(const struct output_section *output) {
  const struct statement *at = output->body.first;
  while (at && at->kind == STATEMENT_RULE)
    at = at->next;
  return at && at->kind == STATEMENT_DATA;
}

/* As in GNU ld, a section without inputs is writable unless it starts with data. */
unsigned output_traits(const struct output_section *output) {
  const struct section_description *description = &output->description;
  unsigned traits = output->traits;
  if (!output->type && !starts_with_data(output))
    traits |= TRAIT_WRITABLE;
  if (output->has_data)
    traits |= TRAIT_ALLOCATED | TRAIT_CONTENTS | (description->is_unallocated ? 0 : TRAIT_LOADED);
  if (description->is_noload)
    traits &= ~(unsigned)(TRAIT_LOADED | TRAIT_CONTENTS);
  if (description->is_unallocated)
    traits &= ~(unsigned)TRAIT_ALLOCATED;
  if (description->is_read_only)
    traits &= ~(unsigned)TRAIT_WRITABLE;
  return traits;
}

void absorb_attributes(struct output_section *output, const struct input_section *section) {
  uint64_t flags = section->flags;
  output->alignment = max_u64(output->alignment, section_alignment(section));
  output->input_size += section->size + section_alignment(section) - 1;
  output->has_linked_inputs |= section->linked_to != 0;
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

/* The number that ends the name, if there is one. In .ctors and .dtors it counts down. */
static bool find_priority(const struct input_section *section, uint64_t *priority) {
  const char *dot = strrchr(section->name, '.');
  if (!dot || !parse_number(dot + 1, 10, priority))
    return false;
  if (is_legacy_list(section->name))
    *priority = LOWEST_PRIORITY - *priority;
  return true;
}

static int compare_by(enum sorting key, const struct input_section *a,
                      const struct input_section *b) {
  uint64_t left, right;
  if (key == SORT_ALIGNMENT)
    return compare_u64(b->alignment_log, a->alignment_log);
  if (key == SORT_PRIORITY && find_priority(a, &left) && find_priority(b, &right) && left != right)
    return compare_u64(left, right);
  return key == SORT_NAME || key == SORT_PRIORITY ? strcmp(a->name, b->name) : 0;
}

/* How one rule orders its sections. */
struct order {
  const struct input_rule *rule;
  enum sorting keys[2];
  bool is_reversed;
};

struct sorted_section {
  struct input_section *section;
  const struct input_section *rank; /* The section by whose name and alignment it is sorted. */
};

static int compare_ranks(const struct order *order, const struct input_section *a,
                         const struct input_section *b) {
  int result = 0;
  for (size_t i = 0; !result && i < COUNT_OF(order->keys); i++) {
    bool is_reversed = order->is_reversed && order->keys[i] != SORT_ALIGNMENT;
    result = compare_by(order->keys[i], is_reversed ? b : a, is_reversed ? a : b);
  }
  return result;
}

static int compare_files(const struct input_rule *rule, const struct input *a,
                         const struct input *b) {
  if (!rule->sorts_files || a == b)
    return 0;
  int result = strcmp(a->path, b->path);
  if (!result && a->member && b->member)
    result = strcmp(a->member, b->member);
  return rule->reverses_files ? -result : result;
}

static int compare_sections(const void *a, const void *b, void *context) {
  const struct order *order = context;
  const struct sorted_section *left = a;
  const struct sorted_section *right = b;
  int result = compare_files(order->rule, left->section->file, right->section->file);
  return result ? result : compare_ranks(order, left->rank, right->rank);
}

/* --sort-section gives a pattern its key, or a second one. It spares .init and .fini, whose
   pieces run on from one into the next. */
static struct order order_of(const struct link *link, const struct input_rule *rule,
                             const struct section_pattern *pattern) {
  struct order order = {rule, {pattern->sorting[0], pattern->sorting[1]}, pattern->is_reversed};
  bool is_spared = same_text(pattern->name.text, ".init") || same_text(pattern->name.text, ".fini");
  enum sorting given = is_spared ? SORT_UNSPECIFIED : (enum sorting)link->settings->sorting;
  if (!order.keys[0])
    order.keys[0] = given;
  else if (!order.keys[1] && (order.keys[0] == SORT_NAME || order.keys[0] == SORT_ALIGNMENT))
    order.keys[1] = given;
  return order;
}

static bool is_taken_by_any(const struct input_rule *rule,
                            const struct section_pattern_list *patterns,
                            const struct input_section *section) {
  for (size_t i = 0; i < patterns->count; i++)
    if (rule_takes(rule, &patterns->items[i], section))
      return true;
  return false;
}

/* The first of the patterns with the most keys gives the rule its order. A section that only an
   unsorted pattern takes goes after all that came before it, so it ranks with the greatest of
   those. */
static void sort_rule(struct link *link, struct input_rule *rule) {
  struct section_pattern_list sorting = {0};
  for (size_t i = 0; i < rule->patterns.count; i++)
    if (order_of(link, rule, &rule->patterns.items[i]).keys[0] > SORT_NEVER)
      VECTOR_PUSH(&sorting, rule->patterns.items[i]);
  struct order order = {.rule = rule};
  for (size_t i = 0; i < sorting.count; i++)
    if (!i || (!order.keys[1] && sorting.items[i].sorting[1]))
      order = order_of(link, rule, &sorting.items[i]);
  if (!sorting.count && !rule->sorts_files)
    return;
  size_t count = rule->sections.count;
  struct sorted_section *sorted = ARENA_ARRAY(link_arena(link), struct sorted_section, count);
  const struct input_section *greatest = NULL;
  for (size_t i = 0; i < count; i++) {
    struct input_section *section = rule->sections.items[i];
    if (!greatest || compare_files(rule, greatest->file, section->file) ||
        compare_ranks(&order, section, greatest) > 0)
      greatest = section;
    bool has_own_rank =
        sorting.count == rule->patterns.count || is_taken_by_any(rule, &sorting, section);
    sorted[i] = (struct sorted_section){section, has_own_rank ? section : greatest};
  }
  sort_in_parallel(sorted, count, sizeof *sorted, compare_sections, &order);
  for (size_t i = 0; i < count; i++)
    rule->sections.items[i] = sorted[i].section;
  VECTOR_RELEASE(&sorting);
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
  section->output->is_in_use = true;
  section->output->traits |= input_traits(section);
  VECTOR_PUSH(&section->rule->sections, section);
  if (section->form != FORM_GENERATED)
    absorb_attributes(section->output, section);
  else if (!section->output->type)
    section->output->type = section->type;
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
  for (size_t i = 0; i < link->script.located_sections.count; i++) {
    struct output_section *output =
        find_output_section(link, link->script.located_sections.items[i]);
    if (output)
      output->is_in_use = true;
  }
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
  added->output->natural_alignment =
      max_u64(added->output->natural_alignment, section_alignment(added));
}
