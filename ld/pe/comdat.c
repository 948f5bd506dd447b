/* COMDAT sections as groups. A section leads a group, which has the name of its first global symbol
   for a signature, and the sections that are associated with it are the other members. Resolution
   keeps the first group of each name, and the other selections are applied afterwards. */
#include "ld/pe/view.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "support/memory.h"

struct grouping {
  const struct view *view;
  const struct section_facts *facts;
  uint32_t count;            /* Of the sections, with the null one. */
  uint32_t *parents;         /* The section that each is associated with, or zero. */
  struct name_map by_suffix; /* The code sections, by what follows their dollar sign. */
};

static const char *name_of(const struct grouping *grouping, uint32_t section) {
  return view_section_name(grouping->view, section);
}

static bool is_code(const struct grouping *grouping, uint32_t section) {
  return grouping->view->sections.items[section].flags & SHF_EXECINSTR;
}

/* GNU as ties a function's unwind tables to it only by name: .xdata$f goes with .text$f. The code
   comes first, and most often just before. */
static uint32_t parent_by_name(struct grouping *grouping, uint32_t section, uint32_t last_code) {
  const char *suffix = strchr(name_of(grouping, section), '$');
  if (!suffix || !last_code || grouping->facts[section].leader || is_code(grouping, section))
    return 0;
  if (same_text(suffix, strchr(name_of(grouping, last_code), '$')))
    return last_code;
  for (uint32_t i = grouping->by_suffix.count ? grouping->count : 1; i < grouping->count; i++) {
    const char *own = strchr(name_of(grouping, i), '$');
    if (own && grouping->facts[i].is_comdat && is_code(grouping, i))
      name_map_insert(&grouping->by_suffix, string_of(own))->number = i;
  }
  const struct name_entry *entry = name_map_find(&grouping->by_suffix, string_of(suffix));
  return entry ? (uint32_t)entry->number : 0;
}

/* Returns how many groups there can be. */
static uint32_t find_parents(struct grouping *grouping) {
  uint32_t most = 0;
  for (uint32_t i = 1, last_code = 0; i < grouping->count; i++) {
    const struct section_facts *facts = &grouping->facts[i];
    if (!facts->is_comdat)
      continue;
    bool is_associated = facts->definition.selection == COFF_SELECT_ASSOCIATED;
    uint32_t parent =
        is_associated ? facts->definition.associate : parent_by_name(grouping, i, last_code);
    if (parent >= grouping->count || (is_associated && !parent))
      bad_input(grouping->view->link, grouping->view->input,
                "section `%s' is associated with one that does not exist", name_of(grouping, i));
    grouping->parents[i] = parent;
    most += !parent || !grouping->facts[parent].is_comdat;
    if (is_code(grouping, i) && strchr(name_of(grouping, i), '$'))
      last_code = i;
  }
  return most;
}

/* The signature is the section's leading global symbol or, without one, its name. The group is
   never dropped as a duplicate if it has only local symbols, or if its selection is NODUPLICATES:
   its symbols then clash as any others do. */
static uint32_t add_group(const struct grouping *grouping, uint32_t section) {
  struct input *input = grouping->view->input;
  const struct section_facts *facts = &grouping->facts[section];
  struct group *group = &input->groups[input->group_count];
  *group = (struct group){.file = input, .section = section};
  if (facts->leader) {
    group->signature_symbol = (uint32_t)grouping->view->locals.count + facts->leader - 1;
    group->is_comdat = facts->is_comdat && facts->definition.selection != COFF_SELECT_ONLY;
  } else {
    group->signature = string_of(
        arena_copy_string(link_arena(grouping->view->link), string_of(name_of(grouping, section))));
    group->is_comdat = facts->is_comdat && !facts->has_named_local;
  }
  input->coff->comdat_rules[input->group_count] =
      (struct comdat_rule){facts->definition.size, facts->definition.selection};
  return ++input->group_count;
}

static void join_group(const struct grouping *grouping, uint32_t section) {
  uint32_t *groups = grouping->view->input->group_of_section;
  uint32_t root = section;
  for (uint32_t steps = 0; !groups[root] && grouping->parents[root]; root = grouping->parents[root])
    if (++steps == grouping->count)
      bad_input(grouping->view->link, grouping->view->input,
                "section `%s' is associated with itself", name_of(grouping, root));
  if (!groups[root])
    groups[root] = add_group(grouping, root);
  for (; section != root; section = grouping->parents[section])
    groups[section] = groups[root];
}

void make_comdat_groups(const struct view *view, const struct section_facts *facts) {
  struct input *input = view->input;
  struct arena *arena = link_arena(view->link);
  struct grouping grouping = {view, facts, .count = input->coff->file.section_count + 1};
  grouping.parents = allocate_zeroed(grouping.count, sizeof *grouping.parents);
  uint32_t most = find_parents(&grouping);
  input->groups = ARENA_ARRAY(arena, struct group, most);
  input->coff->comdat_rules = ARENA_ARRAY(arena, struct comdat_rule, most);
  input->group_of_section = ARENA_ARRAY(arena, uint32_t, view->sections.count);
  for (uint32_t i = 1; i < grouping.count; i++)
    if (facts[i].is_comdat)
      join_group(&grouping, i);
  name_map_release(&grouping.by_suffix);
  free(grouping.parents);
}

struct comdat_rule comdat_rule_of(const struct group *group) {
  return group->file->coff->comdat_rules[group - group->file->groups];
}

static bool have_same_contents(const struct group *a, const struct group *b) {
  struct elf_section headers[] = {section_header(a->file, a->section),
                                  section_header(b->file, b->section)};
  struct span left, right;
  elf_section_bytes(&a->file->elf, &headers[0], &left, NULL);
  elf_section_bytes(&b->file->elf, &headers[1], &right, NULL);
  size_t size = min_u64(left.size, right.size);
  return !size || memcmp(left.data, right.data, size) == 0;
}

static void warn_of_mismatch(struct link *link, const struct group *group, const struct group *kept,
                             const char *difference) {
  struct elf_section header = section_header(group->file, group->section);
  link_warning(link, "%s: duplicate section `%s' has %s than in %s", input_name(link, group->file),
               elf_section_name(&group->file->elf, &header), difference,
               input_name(link, kept->file));
}

/* Returns whether GROUP, which has lost, now takes the place of the winner. Every loser points to
   the first group of its name, and that to any that has replaced it. */
static bool challenge(struct link *link, struct group *group) {
  struct group *first = (struct group *)group->winner;
  struct group *kept = first->winner ? (struct group *)first->winner : first;
  struct comdat_rule own = comdat_rule_of(group);
  struct comdat_rule other = comdat_rule_of(kept);
  if ((own.selection == COFF_SELECT_LARGEST || other.selection == COFF_SELECT_LARGEST) &&
      own.size > other.size) {
    first->winner = kept->winner = group;
    group->winner = NULL;
    return true;
  }
  bool is_exact = own.selection == COFF_SELECT_SAME_CONTENTS;
  if (own.selection != other.selection || (!is_exact && own.selection != COFF_SELECT_SAME_SIZE))
    return false;
  if (own.size != other.size)
    warn_of_mismatch(link, group, kept, "a different size");
  else if (is_exact && !have_same_contents(group, kept))
    warn_of_mismatch(link, group, kept, "different contents");
  return false;
}

static void withdraw_displaced(struct input *input) {
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    struct symbol *symbol = input->symbols[i];
    if (symbol->file == input && symbol->index == i &&
        group_has_lost(input, input->keys[i - input->first_global].group))
      withdraw_definition(symbol);
  }
}

static void offer_kept(struct link *link, struct input *input) {
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    const struct symbol_key *key = &input->keys[i - input->first_global];
    if (key->group && !group_has_lost(input, key->group) &&
        input->symbols[i]->state == SYMBOL_UNDEFINED)
      offer_definition(link, input->symbols[i],
                       &(struct definition){
                           .rank = key->rank, .file = input, .index = i, .binding = key->binding});
  }
}

void settle_comdats(struct link *link) {
  const struct input_list *objects = &link->objects;
  bool has_changed = false;
  for (size_t i = 0; i < objects->count; i++) {
    struct input *input = objects->items[i];
    for (uint32_t j = 0; input->coff && j < input->group_count; j++)
      if (input->groups[j].winner && input->groups[j].winner->file->coff)
        has_changed |= challenge(link, &input->groups[j]);
  }
  for (size_t i = 0; has_changed && i < objects->count; i++)
    withdraw_displaced(objects->items[i]);
  for (size_t i = 0; has_changed && i < objects->count; i++)
    offer_kept(link, objects->items[i]);
}
