/* One pass over the script, which gives every section and every assigned symbol an address. */
#include "ld/layout/state.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

#include <inttypes.h>

static void remember(struct layout *layout, uint64_t decided) {
  layout->fingerprint = hash_combine(layout->fingerprint, decided);
}

static void move_dot(struct link *link, struct assignment *assignment, struct value value) {
  struct layout *layout = link->layout;
  uint64_t address = absolute_value(value);
  if (!layout->current) {
    layout->default_region.current = address;
    layout->has_moved_dot = true;
  } else {
    address += value.is_address ? 0 : layout->current->address;
    if (address < layout->dot && layout->is_final)
      script_error(assignment->value->location,
                   "cannot move location counter backwards (from %016" PRIx64 " to %016" PRIx64 ")",
                   layout->dot, address);
    address = max_u64(address, layout->dot);
  }
  layout->dot = assignment->result = address;
}

static void assign(struct link *link, struct assignment *assignment) {
  struct layout *layout = link->layout;
  struct symbol *symbol = assignment->symbol;
  if (assignment->name && !symbol)
    return;
  struct value value = evaluate(link, assignment->value);
  if (!symbol) {
    move_dot(link, assignment, value);
    return;
  }
  if (!value.is_address && layout->current)
    value.section = layout->current;
  symbol->section = value.section ? &value.section->anchor : NULL;
  symbol->value = value.number;
  symbol->index = layout->pass;
  symbol->assignment = assignment;
  assignment->home = value.section ? NULL : value.home;
  assignment->result = absolute_value(value);
  remember(layout, assignment->result);
  const struct expression *source = assignment->value;
  const struct symbol *original =
      source->operation == OP_SYMBOL ? find_symbol(link, string_of(source->name)) : NULL;
  if (original)
    symbol->type = original->type;
}

/* The offsets of the last pass still hold if the sections start as they did, and are as aligned. */
static void place_rule(struct link *link, struct input_rule *rule, uint64_t forced_alignment) {
  struct layout *layout = link->layout;
  uint64_t base = layout->current->address;
  uint64_t start = layout->dot - base;
  if (!rule->placed.is_valid || rule->placed.start != start ||
      (base - rule->placed.address) & (rule->placed.alignment - 1)) {
    uint64_t dot = layout->dot;
    uint64_t strictest = 1;
    for (size_t i = 0; i < rule->sections.count; i++) {
      struct input_section *section = rule->sections.items[i];
      uint64_t alignment = forced_alignment ? forced_alignment : section_alignment(section);
      if (section->size || section->form == FORM_PLAIN)
        dot = align_up(dot, alignment);
      section->offset = dot - base;
      if (section->size > UINT64_MAX / 2 - section->offset || section->offset > UINT64_MAX / 2)
        bad_input(link, section->file, "section `%s' is too large", section->name);
      dot += section->size;
      strictest = max_u64(strictest, alignment);
    }
    rule->placed.start = start;
    rule->placed.end = dot - base;
    rule->placed.address = base;
    rule->placed.alignment = strictest;
    rule->placed.is_valid = true;
  }
  layout->dot = base + rule->placed.end;
}

static void place_data(struct link *link, const struct statement *statement) {
  struct layout *layout = link->layout;
  struct input_section *section = statement->data.section;
  section->offset = layout->dot - layout->current->address;
  if (statement->data.value)
    store_uint((uint8_t *)section->data, evaluate_number(link, statement->data.value),
               (unsigned)section->size, false);
  layout->dot += section->size;
}

static void change_fill(struct link *link, const struct fill *fill) {
  struct output_section *output = link->layout->current;
  if (fill->value)
    store_uint(fill->bytes, evaluate_number(link, fill->value), (unsigned)fill->size, true);
  VECTOR_PUSH(&output->fills, (struct fill_change){link->layout->dot - output->address, fill});
}

static uint64_t evaluate_alignment(struct link *link, const struct expression *expression) {
  uint64_t value = expression ? evaluate_number(link, expression) : 0;
  if (value > UINT32_MAX)
    script_error(expression->location, "the alignment is above the limit of 4 GiB");
  return value ? UINT64_C(1) << bit_width(value - 1) : 0;
}

static void run_body(struct link *link, struct output_section *output, uint64_t forced_alignment) {
  struct layout *layout = link->layout;
  layout->current = output;
  layout->dot = output->address;
  output->fills.count = 0;
  if (output->description.fill)
    change_fill(link, output->description.fill);
  for (struct statement *at = output->body.first; at; at = at->next) {
    if (at->kind == STATEMENT_ASSIGNMENT)
      assign(link, &at->assignment);
    else if (at->kind == STATEMENT_ASSERTION)
      evaluate(link, at->assertion);
    else if (at->kind == STATEMENT_DATA)
      place_data(link, at);
    else if (at->kind == STATEMENT_FILL)
      change_fill(link, at->fill);
    else if (!layout->is_preview)
      place_rule(link, at->rule, forced_alignment);
  }
  if (layout->is_preview)
    layout->dot += output->input_size;
  output->size = layout->dot - output->address;
  layout->current = NULL;
}

static struct region *region_of(struct layout *layout, const struct output_section *output) {
  return output->region ? output->region : &layout->default_region;
}

/* Returns whether the address was given, and did not just follow from the one before. */
static bool choose_address(struct link *link, struct output_section *output, uint64_t alignment) {
  const struct section_description *description = &output->description;
  if (find_named_address(&link->settings->section_starts, output->name, &output->address))
    return true;
  if (description->address) {
    output->address = align_up(evaluate_number(link, description->address), alignment);
    return true;
  }
  if (is_relocatable(link) || (!is_loaded(output) && !description->is_unallocated)) {
    output->address = 0;
    return true;
  }
  uint64_t next = region_of(link->layout, output)->current;
  output->address = align_up(next, output->alignment);
  if (output->address != next && link->layout->is_final && link->settings->warns_alignment)
    link_warning(link, "start of section %s changed by %" PRIu64, output->name,
                 output->address - next);
  return false;
}

/* Unless told otherwise, a section is as far from where it is loaded as the one before it. */
static uint64_t choose_load_address(struct link *link, const struct output_section *output,
                                    bool has_address, uint64_t alignment) {
  const struct section_description *description = &output->description;
  const struct region *region = region_of(link->layout, output);
  if (description->load_address)
    return evaluate_number(link, description->load_address);
  if (output->load_region && description->aligns_with_input)
    return output->load_region->current + (output->address - region->current);
  if (output->load_region)
    return align_up(output->load_region->current,
                    output->load_region == region ? output->alignment : alignment);
  const struct output_section *last = region->last_section;
  if (!last || !is_loaded(output) || has_address)
    return output->address;
  return output->address + (last->load_address - last->address);
}

static uint64_t end_of_overlay(const struct output_section *last) {
  uint64_t size = last->size;
  for (const struct statement *at = last->description.overlay->statement; at != last->statement;
       at = at->next)
    if (at->kind == STATEMENT_OUTPUT)
      size = max_u64(size, at->output->size);
  return last->address + size;
}

static void advance_past(struct layout *layout, struct output_section *output) {
  struct region *region = region_of(layout, output);
  layout->dot = output->description.ends_overlay ? end_of_overlay(output)
                                                 : output->address + occupied_size(output);
  if (!is_loaded(output))
    return;
  region->current = layout->dot;
  if (!output->load_region && occupied_size(output))
    region->last_section = output;
  if (output->load_region && output->load_region != region &&
      (output->type != SHT_NOBITS || output->description.aligns_with_input))
    output->load_region->current = output->load_address + output->size;
  if (output->is_present) {
    layout->previous = output;
    layout->has_moved_dot = false;
  }
}

static void place_output(struct link *link, struct output_section *output) {
  struct layout *layout = link->layout;
  const struct section_description *description = &output->description;
  uint64_t dot = layout->dot;
  uint64_t alignment = evaluate_alignment(link, description->alignment);
  uint64_t forced_alignment = evaluate_alignment(link, description->input_alignment);
  output->alignment = max_u64(max_u64(alignment, 1),
                              forced_alignment ? forced_alignment : output->natural_alignment);
  bool has_address = choose_address(link, output, alignment);
  output->load_address = choose_load_address(link, output, has_address, alignment);
  run_body(link, output, forced_alignment);
  output->is_present |= output->size && !layout->is_preview;
  output->stand_in = layout->previous;
  if (output->is_present || (output->defines_symbols && has_address))
    advance_past(layout, output);
  else
    layout->dot = dot;
  remember(layout, output->address);
  remember(layout, output->load_address);
  remember(layout, output->size);
}

/* Until its assignment is passed, a symbol means what the object that defines it says. */
static void restore_overridden(struct link *link, struct statement *statement, void *context) {
  (void)context;
  const struct assignment *assignment = &statement->assignment;
  if (statement->kind != STATEMENT_ASSIGNMENT || !assignment->overridden)
    return;
  assignment->symbol->section = assignment->overridden->section;
  assignment->symbol->value = assignment->overridden->value;
  assignment->symbol->index = link->layout->pass;
}

static void start_pass(struct link *link) {
  struct layout *layout = link->layout;
  layout->pass++;
  layout->dot = layout->fingerprint = 0;
  layout->previous = NULL;
  layout->statement = link->script.statements.first;
  layout->default_region = (struct region){0};
  visit_statements(link, restore_overridden, NULL);
  for (size_t i = 0; i < link->script.regions.count; i++) {
    struct region *region = link->script.regions.items[i];
    region->origin = region->current = evaluate_number(link, region->origin_value);
    region->length = evaluate_number(link, region->length_value);
    region->last_section = NULL;
  }
}

void run_pass(struct link *link) {
  start_pass(link);
  for (struct statement *at = link->script.statements.first; at; at = at->next) {
    link->layout->statement = at;
    if (at->kind == STATEMENT_ASSIGNMENT)
      assign(link, &at->assignment);
    else if (at->kind == STATEMENT_ASSERTION)
      evaluate(link, at->assertion);
    else if (!at->output->is_disabled && !at->output->is_discard)
      place_output(link, at->output);
  }
}
