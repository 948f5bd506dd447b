/* The attributes of output sections, and which of them are in the file. */
#include "ld/layout/state.h"
#include "ld/sections/sections.h"

/* An empty section stays if it moves `.`, except in the forms that only skip or pad contents. */
static bool asks_for_room(const struct expression *value) {
  const struct expression *first = value->operands[0];
  const struct expression *second = value->operands[1];
  if (value->operation == OP_ADD && first->operation == OP_DOT)
    value = second;
  if (value->operation == OP_ALIGN && !second && first->operation == OP_CONDITIONAL)
    return false;
  return value->operation != OP_SYMBOL && (value->operation != OP_NUMBER || value->number);
}

static bool has_bytes(const struct link *link, const struct input_rule *rule) {
  for (size_t i = 0; i < rule->sections.count; i++) {
    const struct input_section *section = rule->sections.items[i];
    if (section->size || (keeps_relocations(link) && section->form != FORM_GENERATED))
      return true;
  }
  return false;
}

/* Returns whether it has data of the script's own. */
static bool survey_body(const struct link *link, struct output_section *output) {
  bool has_data = false;
  for (const struct statement *at = output->body.first; at; at = at->next) {
    if (at->kind == STATEMENT_RULE) {
      output->is_present |= has_bytes(link, at->rule);
    } else if (at->kind == STATEMENT_DATA) {
      output->is_present = has_data = true;
    } else if (at->kind == STATEMENT_ASSIGNMENT) {
      output->defines_symbols |= at->assignment.symbol != NULL;
      output->is_present |= !at->assignment.name && asks_for_room(at->assignment.value);
    }
  }
  return has_data;
}

static void settle_attributes(struct link *link, struct output_section *output, bool has_data) {
  const struct section_description *description = &output->description;
  if (!output->has_inputs) {
    output->type = SHT_NOBITS;
    output->flags = SHF_ALLOC | SHF_WRITE;
  }
  if (has_data && output->type == SHT_NOBITS)
    output->type = SHT_PROGBITS;
  if (description->type)
    output->type = (uint32_t)evaluate_number(link, description->type);
  if (description->is_noload)
    output->type = SHT_NOBITS;
  if (link->settings->paging == PAGING_NONE_WRITABLE && output->flags & SHF_EXECINSTR)
    output->flags |= SHF_WRITE;
  if (description->is_read_only)
    output->flags &= ~(uint64_t)SHF_WRITE;
  if (description->is_unallocated)
    output->flags &= ~(uint64_t)SHF_ALLOC;
  if (!keeps_groups(link))
    output->flags &= ~(uint64_t)SHF_GROUP;
  if (!is_relocatable(link))
    output->flags &= ~(uint64_t)SHF_GNU_RETAIN;
  output->natural_alignment = output->alignment;
}

/* ATTRIBUTES are letters, of which those after a '!' exclude. */
static bool region_accepts(const char *attributes, const struct output_section *output) {
  bool is_inverted = false;
  bool accepts = false;
  for (const char *at = attributes; *at; at++) {
    char letter = (char)(*at | 0x20);
    bool holds = letter == 'r'   ? !(output->flags & SHF_WRITE)
                 : letter == 'w' ? output->flags & SHF_WRITE
                 : letter == 'x' ? output->flags & SHF_EXECINSTR
                 : letter == 'a' ? true
                                 : output->type != SHT_NOBITS;
    if (*at == '!')
      is_inverted = !is_inverted;
    else if (holds && is_inverted)
      return false;
    else
      accepts |= holds;
  }
  return accepts;
}

static void choose_regions(struct link *link, struct output_section *output,
                           const struct output_section *previous) {
  const struct section_description *description = &output->description;
  if (description->load_region_name)
    output->load_region = find_region(link, description->load_region_name, description->location);
  if (description->region_name)
    output->region = find_region(link, description->region_name, description->location);
  else if (!description->address)
    output->region = output->load_region;
  const struct region_list *regions = &link->script.regions;
  for (size_t i = 0; !output->region && !description->address && i < regions->count; i++)
    if (is_loaded(output) && region_accepts(regions->items[i]->attributes, output))
      output->region = regions->items[i];
  if (previous && !output->load_region && !description->load_address && !description->address &&
      previous->region == output->region && is_loaded(output))
    output->load_region = previous->load_region;
}

/* Every thread's copy of the TLS block has the alignment of its strictest part. */
static void align_tls_block(struct link *link) {
  struct output_section *first = NULL;
  for (struct statement *at = link->script.statements.first; at; at = at->next) {
    if (at->kind != STATEMENT_OUTPUT || !at->output->is_present || !(at->output->flags & SHF_TLS))
      continue;
    first = first ? first : at->output;
    first->natural_alignment = max_u64(first->natural_alignment, at->output->natural_alignment);
  }
}

static void absorb_tables(const struct link *link) {
  const struct input *internal = link->internal;
  for (uint32_t i = 1; i < internal->section_count; i++)
    if (internal->sections[i]->form == FORM_GENERATED && section_is_used(internal->sections[i]))
      absorb_attributes(internal->sections[i]->output, internal->sections[i]);
}

void prepare_outputs(struct link *link) {
  absorb_tables(link);
  const struct output_section *previous = NULL;
  for (struct statement *at = link->script.statements.first; at; at = at->next) {
    if (at->kind != STATEMENT_OUTPUT || at->output->is_disabled || at->output->is_discard)
      continue;
    struct output_section *output = at->output;
    settle_attributes(link, output, survey_body(link, output));
    choose_regions(link, output, previous);
    previous = output;
  }
  if (!is_relocatable(link))
    align_tls_block(link);
}

void list_outputs(struct link *link) {
  link->outputs.count = 0;
  const struct output_section *first = NULL;
  for (struct statement *at = link->script.statements.first; at; at = at->next) {
    if (at->kind != STATEMENT_OUTPUT || !at->output->is_present)
      continue;
    VECTOR_PUSH(&link->outputs, at->output);
    first = first ? first : at->output;
  }
  for (size_t i = 0; i < link->script.outputs.count; i++)
    if (!link->script.outputs.items[i]->stand_in)
      link->script.outputs.items[i]->stand_in = first;
}

struct output_section *new_table(struct link *link, const char *name, uint32_t type,
                                 uint64_t entry_size) {
  struct output_section *output = ARENA_NEW(link_arena(link), struct output_section);
  output->name = name;
  output->type = type;
  output->entry_size = entry_size;
  output->alignment = entry_size ? min_u64(entry_size, link->word_size) : 1;
  output->is_present = true;
  return output;
}

void append_member(struct output_section *output, struct input_section *section) {
  section->output = output;
  section->offset = output->size;
  output->size += section->size;
  VECTOR_PUSH(&output->members, section);
}
