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
    bool is_pinned = section->is_kept && section->file != link->internal;
    if (section->size || (keeps_relocations(link) && section->form != FORM_GENERATED) ||
        (is_pinned && section->form == FORM_PLAIN))
      return true;
  }
  return false;
}

static void survey_body(const struct link *link, struct output_section *output) {
  for (const struct statement *at = output->body.first; at; at = at->next) {
    if (at->kind == STATEMENT_RULE) {
      output->is_present |= has_bytes(link, at->rule);
    } else if (at->kind == STATEMENT_ASSIGNMENT) {
      output->defines_symbols |= at->assignment.symbol != NULL;
      output->is_present |= !at->assignment.name && asks_for_room(at->assignment.value);
    }
  }
  output->is_present |= output->has_data;
}

void apply_traits(struct link *link, struct output_section *output) {
  const struct section_description *description = &output->description;
  unsigned traits = output->traits = output_traits(output);
  uint32_t named_type = output->has_inputs ? SHT_NULL : standard_section(output->name).type;
  bool has_own_type = output->has_inputs && !description->is_unallocated;
  if (!(traits & TRAIT_CONTENTS) && (traits & TRAIT_ALLOCATED || has_own_type))
    output->type = SHT_NOBITS;
  else if (!output->has_inputs || output->type == SHT_NOBITS)
    output->type = named_type && named_type != SHT_NOBITS ? named_type : SHT_PROGBITS;
  if (description->type && output->has_data)
    output->type = (uint32_t)evaluate_number(link, description->type);
  output->flags =
      (output->flags & ~(uint64_t)SHF_ALLOC) | (traits & TRAIT_ALLOCATED ? SHF_ALLOC : 0);
}

static void settle_attributes(struct link *link, struct output_section *output) {
  if (!output->has_inputs)
    output->flags = output_traits(output) & TRAIT_WRITABLE ? SHF_WRITE : 0;
  /* Whatever .text holds, such as picolibc's tables of constructors, only -N makes it writable. */
  if (same_text(output->name, ".text") && !is_relocatable(link))
    output->flags = (output->flags & ~(uint64_t)SHF_WRITE) |
                    (link->settings->paging == PAGING_NONE_WRITABLE ? SHF_WRITE : 0);
  if (output->description.is_read_only)
    output->flags &= ~(uint64_t)SHF_WRITE;
  if (!keeps_groups(link))
    output->flags &= ~(uint64_t)SHF_GROUP;
  if (!is_relocatable(link))
    output->flags &= ~(uint64_t)SHF_GNU_RETAIN;
  output->natural_alignment = output->alignment;
  apply_traits(link, output);
  output->traits &= ~(unsigned)TRAIT_WRITABLE;
  output->traits |= output->flags & SHF_WRITE ? TRAIT_WRITABLE : 0;
  if (!output->has_inputs && !output->description.is_read_only)
    output->flags |= standard_section(output->name).permissions;
}

/* A section that names no load region has that of the one before, if they name the same region. */
static void find_regions(struct link *link, struct output_section *output,
                         const struct output_section *previous) {
  const struct section_description *description = &output->description;
  if (description->load_region_name)
    output->load_region = find_region(link, description->load_region_name, description->location);
  if (description->region_name)
    output->region = find_region(link, description->region_name, description->location);
  else if (!description->address)
    output->region = output->load_region;
  if (previous && !output->load_region && !description->load_address && !description->address &&
      previous->region == output->region)
    output->load_region = previous->load_region;
}

static void absorb_tables(const struct link *link) {
  const struct input *internal = link->internal;
  for (uint32_t i = 1; i < internal->section_count; i++)
    if (internal->sections[i]->form == FORM_GENERATED && section_is_used(internal->sections[i]))
      absorb_attributes(internal->sections[i]->output, internal->sections[i]);
}

void order_sections(struct link *link) {
  for (struct statement *at = link->script.statements.first; at; at = at->next)
    if (at->kind == STATEMENT_OUTPUT && !at->output->is_disabled && !at->output->is_discard)
      VECTOR_PUSH(&link->layout->order, at->output);
}

void prepare_outputs(struct link *link) {
  absorb_tables(link);
  const struct output_section *previous = NULL;
  for (struct statement *at = link->script.statements.first; at; at = at->next) {
    if (at->kind != STATEMENT_OUTPUT)
      continue;
    struct output_section *output = at->output;
    if (!output->is_disabled && !output->is_discard) {
      survey_body(link, output);
      settle_attributes(link, output);
    }
    find_regions(link, output, previous);
    previous = output;
  }
}

/* Of the present sections on either side of an absent one, that which is more like it. */
static const struct output_section *closer_neighbour(const struct output_section *absent,
                                                     const struct output_section *before) {
  const struct output_section *after = absent->next_present;
  if (!before || !after)
    return before ? before : after;
  unsigned between = before->traits ^ after->traits;
  unsigned from_after = absent->traits ^ after->traits;
  if (between & (TRAIT_ALLOCATED | TRAIT_THREAD | TRAIT_LOADED))
    return from_after & (TRAIT_ALLOCATED | TRAIT_THREAD) ||
                   before->traits & ~after->traits & TRAIT_LOADED
               ? before
               : after;
  if (between & (TRAIT_WRITABLE | TRAIT_CODE))
    return from_after & (between & TRAIT_WRITABLE ? TRAIT_WRITABLE : TRAIT_CODE) ? before : after;
  return absent->address < after->address ? before : after;
}

void list_outputs(struct link *link) {
  link->outputs.count = 0;
  const struct output_section *before = NULL;
  for (size_t i = 0; i < link->layout->order.count; i++) {
    struct output_section *output = link->layout->order.items[i];
    if (output->is_present)
      VECTOR_PUSH(&link->outputs, output);
    output->stand_in = output->is_present ? (before = output) : closer_neighbour(output, before);
  }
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
