/* One pass over the script, which gives every section and every assigned symbol an address. */
#include "ld/layout/state.h"
#include "ld/report/messages.h"
#include "ld/sections/sections.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

#include <inttypes.h>

/* The layout has settled when two passes have the same fingerprint. */
static void remember(struct layout *layout, uint64_t decided) {
  layout->fingerprint = hash_combine(layout->fingerprint, decided);
}

/* The gap that a move of `.` leaves is filled apart from any padding after it. */
static void restart_fill(struct output_section *output, uint64_t offset) {
  const struct fill *fill = output->fills.count ? VECTOR_LAST(&output->fills).fill : NULL;
  if (fill || output->traits & TRAIT_CODE)
    VECTOR_PUSH(&output->fills, (struct fill_change){offset, fill});
}

/* Moving `.` in a section asks for memory, even if nothing else in it does. */
static void move_dot(struct link *link, struct assignment *assignment, struct value value) {
  struct layout *layout = link->layout;
  struct output_section *output = layout->current;
  uint64_t address = absolute_value(value);
  if (output) {
    address += value.is_address ? 0 : output->address;
    if (address < layout->dot && layout->is_final)
      script_error(assignment->value->location,
                   "cannot move location counter backwards (from %016" PRIx64 " to %016" PRIx64 ")",
                   layout->dot, address);
    address = max_u64(address, layout->dot);
    if (address != layout->dot && !is_loaded(output) && !layout->is_preview) {
      output->traits |= TRAIT_ALLOCATED;
      apply_traits(link, output);
    }
    if (address != layout->dot)
      restart_fill(output, address - output->address);
  }
  layout->has_moved_dot |= !output;
  layout->dot = assignment->result = address;
}

/* The section for a symbol whose value is absolute. In a PIE or a library, that decides whether the
   symbol is relocated, so it follows from the value. In a fixed program it only shows in the symbol
   table, and as in GNU ld any use of `.` gives the symbol a section. */
static struct output_section *choose_home(const struct link *link, struct value value) {
  if (value.section)
    return NULL;
  if (is_position_independent(link))
    return value.home;
  return link->layout->has_read_dot ? home_of_dot(link->layout) : NULL;
}

static void assign_symbol(struct link *link, struct assignment *assignment, struct value value) {
  struct layout *layout = link->layout;
  struct symbol *symbol = assignment->symbol;
  if (!value.is_address && layout->current)
    value.section = layout->current;
  /* As in GNU ld, what is computed from one Thumb function alone is a Thumb function too. */
  bool is_thumb = layout->symbols_read == 1 && mode_bit_of(link, layout->last_read);
  symbol->section = value.section ? &value.section->anchor : NULL;
  symbol->value = value.number;
  symbol->index = layout->pass;
  symbol->assignment = assignment;
  assignment->home = choose_home(link, value);
  assignment->result = absolute_value(value);
  remember(layout, assignment->result);
  const struct expression *source = assignment->value;
  const struct symbol *original =
      source->operation == OP_SYMBOL ? find_named_symbol(link, source->name) : NULL;
  if (original)
    symbol->type = original->type;
  if (is_thumb) {
    symbol->type = layout->last_read->type;
    symbol->value |= 1;
  }
}

static void assign(struct link *link, struct assignment *assignment) {
  struct layout *layout = link->layout;
  const char *name = assignment->name;
  layout->has_read_dot = false;
  layout->symbols_read = 0;
  if (!name)
    move_dot(link, assignment, evaluate(link, assignment->value));
  else if (assignment->symbol)
    assign_symbol(link, assignment, evaluate(link, assignment->value));
  if (name && same_text(name + strspn(name, "_"), "end"))
    layout->has_passed_end = true;
}

/* The last pass's offsets still hold if the rule starts at the same offset, and its output section
   has moved by a multiple of the strictest alignment. */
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

/* BYTE, LONG and their kin store an absolute value, so it is evaluated as if between sections. */
static void place_data(struct link *link, const struct statement *statement) {
  struct layout *layout = link->layout;
  struct input_section *section = statement->data.section;
  section->offset = layout->dot - layout->current->address;
  layout->current = NULL;
  if (statement->data.value)
    store_uint((uint8_t *)section->data, evaluate_number(link, statement->data.value),
               (unsigned)section->size, link->encoding.big_endian);
  layout->current = section->output;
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
      at->assertion->number = evaluate_number(link, at->assertion);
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

/* ATTRIBUTES are letters, of which those after a '!' exclude. As in GNU ld, `w` stands for any
   data, even if it is read-only. */
static bool region_accepts(const char *attributes, unsigned traits) {
  bool is_inverted = false;
  bool accepts = false;
  bool is_data = traits & TRAIT_DATA || (traits & (TRAIT_WRITABLE | TRAIT_CODE)) == TRAIT_WRITABLE;
  for (const char *at = attributes; *at; at++) {
    char letter = (char)(*at | 0x20);
    bool holds = letter == 'r'   ? !(traits & TRAIT_WRITABLE)
                 : letter == 'w' ? is_data
                 : letter == 'x' ? traits & TRAIT_CODE
                 : letter == 'a' ? traits & TRAIT_ALLOCATED
                                 : traits & TRAIT_LOADED;
    if (*at == '!')
      is_inverted = !is_inverted;
    else if (holds && is_inverted)
      return false;
    else
      accepts |= holds;
  }
  return accepts;
}

static bool takes_memory(const struct output_section *output) {
  return output->traits & (TRAIT_ALLOCATED | TRAIT_LOADED);
}

/* An empty section is passed over, unless it has symbols to give addresses to. */
static bool is_skipped(const struct output_section *output) {
  return !output->is_present && !output->defines_symbols;
}

static void choose_region(struct link *link, struct output_section *output) {
  const struct region_list *regions = &link->script.regions;
  if (link->layout->is_preview || !takes_memory(output))
    return;
  for (size_t i = 0; !output->region && i < regions->count; i++)
    if (region_accepts(regions->items[i]->attributes, output->traits))
      output->region = regions->items[i];
  if (!output->region && regions->count && link->layout->is_final && !is_skipped(output) &&
      is_loaded(output) && !is_thread_zeros(output))
    react(link, link->settings->checks_sections == CHOICE_NO ? REACT_WARN : REACT_ERROR,
          "no memory region specified for loadable section `%s'", output->name);
}

/* How a section has come by its address. */
struct start {
  bool is_given;            /* It did not just follow from the section before. */
  uint64_t asked_alignment; /* By ALIGN, or zero. */
  uint64_t padding;         /* What alignment has added. */
};

/* DWARF's sections refer to each other by offset, so any other address would break them. */
static bool starts_at_zero(const struct output_section *output) {
  return !is_loaded(output) && (output->is_orphan || is_debug_name(output->name));
}

static void choose_address(struct link *link, struct output_section *output, struct start *start) {
  const struct section_description *description = &output->description;
  uint64_t address = 0;
  start->is_given = true;
  if (output->given_address) {
    address = *output->given_address;
  } else if (description->address) {
    address = evaluate_number(link, description->address);
  } else if (!is_relocatable(link) && !starts_at_zero(output)) {
    start->is_given = false;
    choose_region(link, output);
    address = region_of(link->layout, output)->current;
  }
  output->address = align_up(address, start->is_given ? start->asked_alignment : output->alignment);
  start->padding = output->address - address;
  if (start->padding && link->layout->is_final && link->settings->warns_alignment)
    link_warning(link, "start of section %s changed by %" PRIu64, output->name, start->padding);
}

/* Without AT, a section has the same difference between LMA and VMA as the one before it. */
static uint64_t choose_load_address(struct link *link, const struct output_section *output,
                                    const struct start *start) {
  const struct section_description *description = &output->description;
  const struct region *region = region_of(link->layout, output);
  uint64_t alignment = start->is_given ? start->asked_alignment : output->alignment;
  if (description->load_address)
    return evaluate_number(link, description->load_address);
  if (output->load_region && description->aligns_with_input)
    return output->load_region->current + start->padding;
  if (output->load_region)
    return align_up(output->load_region->current,
                    output->load_region == region ? alignment : start->asked_alignment);
  const struct output_section *last = region->last_section;
  if (!last || !is_loaded(output))
    return output->address;
  if (output->size && output->address + output->size <= last->address) {
    if (last->load_address != last->address && link->layout->is_final)
      link_warning(link, "dot moved backwards before `%s'", output->name);
    return output->address;
  }
  return align_up(output->address + (last->load_address - last->address), alignment);
}

/* Whether the sections after OUTPUT in REGION inherit its difference between LMA and VMA. */
static bool sets_load_distance(const struct output_section *output, const struct region *region) {
  const struct output_section *last = region->last_section;
  if (output->load_region || !is_loaded(output) || is_thread_zeros(output) ||
      (output->is_orphan && !output->has_inputs))
    return false;
  return output->size ||
         (last ? output->address >= last->address : output->address != output->load_address);
}

static uint64_t end_of_overlay(const struct output_section *last) {
  uint64_t size = last->size;
  for (const struct statement *at = last->description.overlay->statement; at != last->statement;
       at = at->next)
    if (at->kind == STATEMENT_OUTPUT)
      size = max_u64(size, at->output->size);
  return last->address + size;
}

static void fill_region(struct link *link, const struct output_section *output,
                        struct region *region, uint64_t end) {
  region->current = end;
  if (link->layout->is_final && region != &link->layout->default_region)
    check_fit(link, output, region);
}

static void advance_past(struct link *link, struct output_section *output) {
  struct layout *layout = link->layout;
  struct region *region = region_of(layout, output);
  layout->dot = output->description.ends_overlay ? end_of_overlay(output)
                                                 : output->address + occupied_size(output);
  if (is_loaded(output)) {
    layout->previous = output;
    layout->has_moved_dot = false;
  }
  /* An orphan at an address from the command line does not move the sections after it. */
  if (!takes_memory(output) || (output->is_orphan && output->given_address))
    return;
  fill_region(link, output, region, layout->dot);
  if (output->load_region && output->load_region != region &&
      (output->traits & TRAIT_LOADED || output->description.aligns_with_input))
    fill_region(link, output, output->load_region, output->load_address + occupied_size(output));
}

static void place_output(struct link *link, struct output_section *output) {
  struct layout *layout = link->layout;
  const struct section_description *description = &output->description;
  uint64_t dot = layout->dot;
  output->follows_end = layout->has_passed_end;
  layout->next++;
  if (!output->is_in_use)
    return;
  struct start start = {.asked_alignment = evaluate_alignment(link, description->alignment)};
  uint64_t forced_alignment = evaluate_alignment(link, description->input_alignment);
  bool is_forced = forced_alignment && output->has_inputs;
  output->alignment =
      max_u64(start.asked_alignment, is_forced ? forced_alignment : output->natural_alignment);
  if (output == layout->first_thread_section)
    output->alignment = max_u64(output->alignment, layout->thread_alignment);
  choose_address(link, output, &start);
  run_body(link, output, forced_alignment);
  output->load_address = choose_load_address(link, output, &start);
  output->is_present |= output->size && !layout->is_preview;
  if (sets_load_distance(output, region_of(layout, output)))
    region_of(layout, output)->last_section = output;
  if (is_skipped(output))
    layout->dot = dot;
  else
    advance_past(link, output);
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
  assignment->symbol->assignment = NULL;
}

/* MEMORY sees every symbol as the last pass has left it, wherever in the script it is assigned. */
static void start_regions(struct link *link) {
  link->layout->default_region = (struct region){0};
  for (size_t i = 0; i < link->script.regions.count; i++) {
    struct region *region = link->script.regions.items[i];
    region->origin = region->current = evaluate_number(link, region->origin_value);
    region->length = evaluate_number(link, region->length_value);
    region->last_section = NULL;
    remember(link->layout, hash_combine(region->origin, region->length));
  }
}

static void link_neighbours(struct layout *layout) {
  struct output_section *home = layout->first_home = NULL;
  struct output_section *present = NULL;
  for (size_t i = 0, count = layout->order.count; i < count; i++) {
    struct output_section *rising = layout->order.items[i];
    struct output_section *falling = layout->order.items[count - 1 - i];
    if (rising->is_present && is_loaded(rising) && !(rising->flags & SHF_TLS))
      home = rising;
    rising->last_home = home;
    layout->first_home = layout->first_home ? layout->first_home : home;
    present = falling->next_present = falling->is_present ? falling : present;
  }
}

/* Every thread's copy of the TLS block has the alignment of its strictest part. */
static void find_thread_alignment(struct layout *layout) {
  layout->thread_alignment = 1;
  layout->first_thread_section = NULL;
  for (size_t i = 0; i < layout->order.count; i++) {
    const struct output_section *output = layout->order.items[i];
    if (output->flags & SHF_TLS && !layout->first_thread_section)
      layout->first_thread_section = output;
    else if (output->flags & SHF_TLS)
      layout->thread_alignment = max_u64(layout->thread_alignment, output->alignment);
  }
}

void run_pass(struct link *link) {
  struct layout *layout = link->layout;
  layout->dot = layout->fingerprint = layout->next = 0;
  layout->previous = NULL;
  layout->has_passed_end = false;
  link_neighbours(layout);
  if (!is_relocatable(link))
    find_thread_alignment(layout);
  start_regions(link);
  layout->pass++;
  visit_statements(link, restore_overridden, NULL);
  for (struct statement *at = link->script.statements.first; at; at = at->next) {
    if (at->kind == STATEMENT_ASSIGNMENT)
      assign(link, &at->assignment);
    else if (at->kind == STATEMENT_ASSERTION)
      at->assertion->number = evaluate_number(link, at->assertion);
    else if (!at->output->is_disabled && !at->output->is_discard)
      place_output(link, at->output);
    if (at->kind != STATEMENT_OUTPUT)
      layout->default_region.current = layout->dot;
  }
}
