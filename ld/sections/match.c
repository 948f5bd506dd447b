/* Matching input sections against the rules of the script. */
#include "ld/sections/rule_index.h"
#include "ld/sections/sections.h"

bool stays_apart(const struct link *link, const struct input_section *section) {
  /* A module's loader wants one unwind index for each section of code, so those are joined. */
  bool is_linked = section->linked_to && section->type != link->target->unwind_index_type;
  if (is_relocatable(link) && (is_linked || section->type == SHT_GROUP ||
                               (section->flags & SHF_GROUP && keeps_groups(link))))
    return true;
  const struct pattern_list *unique = &link->unique_sections;
  for (size_t i = 0; i < unique->count; i++)
    if (pattern_matches(&unique->items[i], section->name))
      return true;
  return false;
}

static void match_object(struct link *link, struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (!section || section->type == SHT_GROUP)
      continue;
    struct input_rule *rule = section->rule = find_rule(link, link->rule_index, section);
    if (rule && rule->output->description.constraint)
      atomic_fetch_or(&rule->output->taken,
                      section->flags & SHF_WRITE ? TAKEN_WRITABLE : TAKEN_READ_ONLY);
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
      section->is_kept = find_rule(link, link->keeping_rules, section);
  }
}

/* Disables the outputs that have CONSTRAINT and fail it. Returns whether one had taken a section.
 */
static bool enforce(struct link *link, enum section_constraint constraint) {
  bool has_freed_sections = false;
  for (size_t i = 0; i < link->script.outputs.count; i++) {
    struct output_section *output = link->script.outputs.items[i];
    if (output->is_disabled || output->description.constraint != constraint ||
        !(output->taken & TAKEN_WRITABLE) == (constraint == CONSTRAINT_READ_ONLY))
      continue;
    output->is_disabled = true;
    output->is_in_use = false;
    has_freed_sections |= output->taken != 0;
  }
  return has_freed_sections;
}

/* A rule such as `*(*)` in a boot sector's script must not put the linker's name in the image. */
static void keep_signature_out(const struct link *link) {
  struct input_section *signature = link->synthetic.signature;
  if (signature && signature->rule && !same_text(signature->rule->output->name, signature->name))
    signature->size = signature->input_size = 0;
}

void match_sections(struct link *link) {
  const struct string_list *unique = &link->settings->unique_sections;
  for (size_t i = 0; i < unique->count; i++)
    VECTOR_PUSH(&link->unique_sections, compile_pattern(unique->items[i]));
  /* ONLY_IF_RW is judged last, since it may get what an ONLY_IF_RO gives up. */
  do {
    link->rule_index = index_rules(link, ENABLED_RULES);
    for_each_object(link, match_object);
  } while (enforce(link, CONSTRAINT_READ_ONLY) || enforce(link, CONSTRAINT_WRITABLE));
  link->keeping_rules = index_rules(link, KEEPING_RULES);
  keep_signature_out(link);
  for_each_object(link, apply_rules);
  apply_insertions(link);
}
