/* Repeating the script's passes until the addresses settle. */
#include "ld/layout/state.h"
#include "ld/symbols/symbols.h"
#include "support/sort.h"

enum { PASS_LIMIT = 64, ADJUSTMENT_LIMIT = 256, FREE_TRIES = 4, USUAL_SEGMENT_COUNT = 3 };

/* A symbol taken from `.` between sections is absolute within expressions, but moves with the
   program. */
static void attach_to_home(struct link *link, struct statement *statement, void *context) {
  (void)link, (void)context;
  const struct assignment *assignment = &statement->assignment;
  if (statement->kind != STATEMENT_ASSIGNMENT || !assignment->home ||
      assignment->symbol->assignment != assignment || assignment->symbol->section)
    return;
  assignment->symbol->section = &assignment->home->anchor;
  assignment->symbol->value -= assignment->home->address;
}

void preview_layout(struct link *link) {
  link->layout = ARENA_NEW(link_arena(link), struct layout);
  order_sections(link);
  if (!link->script.assignments.count)
    return;
  link->layout->is_preview = true;
  const struct output_list *all = &link->layout->order;
  for (size_t i = 0; i < all->count; i++) {
    all->items[i]->is_present = all->items[i]->has_inputs;
    all->items[i]->natural_alignment = all->items[i]->alignment;
  }
  /* A second pass sees the symbols that are used before they are assigned. */
  run_pass(link);
  run_pass(link);
  visit_statements(link, attach_to_home, NULL);
  for (size_t i = 0; i < all->count; i++) {
    all->items[i]->is_present = false;
    all->items[i]->alignment = all->items[i]->natural_alignment;
  }
  link->layout->is_preview = false;
}

/* The highest start of the data segment from which its RELRO sections end at a page boundary. */
static uint64_t start_for_relro(const struct link *link) {
  const struct data_segment *data = &link->layout->data;
  uint64_t end = round_up(data->relro_end, data->max_page_size) - data->relro_excess;
  for (size_t i = link->outputs.count; i-- > 0;) {
    const struct output_section *output = link->outputs.items[i];
    if (is_loaded(output) && output->address >= data->start &&
        output->address < data->relro_end - data->relro_excess)
      end = align_down(end - occupied_size(output), output->alignment);
  }
  return max_u64(end, data->start);
}

/* Returns whether the data should start elsewhere than where it naturally falls. */
static bool move_data_segment(struct link *link) {
  struct data_segment *data = &link->layout->data;
  if (data->has_relro) {
    data->moved_start = start_for_relro(link);
    return true;
  }
  if (!data->is_declared || !data->has_end)
    return false;
  /* It takes a page less if it starts at a page's start. */
  uint64_t page = data->common_page_size;
  uint64_t head = round_up(data->start, page) - data->start;
  uint64_t tail = data->end % page;
  data->moved_start =
      round_up(data->dot, data->max_page_size) + round_up(data->dot, page) % data->max_page_size;
  return head && tail && data->start / page != data->end / page && head + tail <= page;
}

static void repeat_passes(struct link *link) {
  for (unsigned count = 0; count < PASS_LIMIT; count++) {
    uint64_t before = link->layout->fingerprint;
    run_pass(link);
    if (link->layout->fingerprint == before)
      return;
  }
  fatal("the script's addresses do not settle within the limit of %d passes", PASS_LIMIT);
}

static void locate_segments(struct link *link, bool is_final) {
  const struct data_segment *data = &link->layout->data;
  link->addresses.relro_start = data->has_relro ? data->start : 0;
  link->addresses.relro_end = data->has_relro ? data->relro_end : 0;
  list_outputs(link);
  if (link->format->make_segments)
    link->format->make_segments(link, is_final);
  visit_statements(link, attach_to_home, NULL);
  update_linker_symbols(link);
}

/* The size of the headers may change the number of segments. After the first tries they only grow,
   so this ends. */
static void settle(struct link *link) {
  struct layout *layout = link->layout;
  for (unsigned tries = 1;; tries++) {
    layout->data.is_moved = false;
    repeat_passes(link);
    list_outputs(link);
    if ((layout->data.is_moved = move_data_segment(link)))
      repeat_passes(link);
    locate_segments(link, false);
    size_t room = layout->segment_room;
    layout->segment_room = max_u64(tries < FREE_TRIES ? 0 : room, link->segments.count);
    if (layout->segment_room == room || !link->script.uses_header_size)
      return;
  }
}

static uint64_t described_address(const struct input_section *section) {
  const struct input_section *described = section->file->sections[section->linked_to];
  return described && described->output ? section_address(described) : 0;
}

/* Sections with SHF_LINK_ORDER trade places, whichever rules took them, until they are in the order
   of those that they describe. Returns whether any has moved. */
static bool order_linked(struct output_section *output) {
  struct VECTOR(struct input_section **) places = {0};
  struct section_list linked = {0};
  struct key_list keys = {0};
  for (struct statement *at = output->body.first; at; at = at->next) {
    for (size_t i = 0; at->kind == STATEMENT_RULE && i < at->rule->sections.count; i++) {
      struct input_section **place = &at->rule->sections.items[i];
      if (!(*place)->linked_to)
        continue;
      VECTOR_PUSH(&keys, (struct sort_key){described_address(*place), linked.count});
      VECTOR_PUSH(&linked, *place);
      VECTOR_PUSH(&places, place);
    }
  }
  sort_keys(keys.items, keys.count);
  bool has_moved = false;
  for (size_t i = 0; i < keys.count; i++) {
    has_moved |= keys.items[i].item != i;
    *places.items[i] = linked.items[keys.items[i].item];
  }
  VECTOR_RELEASE(&places);
  VECTOR_RELEASE(&linked);
  VECTOR_RELEASE(&keys);
  return has_moved;
}

static void forget_offsets(struct link *link, struct statement *statement, void *context) {
  (void)link, (void)context;
  if (statement->kind == STATEMENT_RULE)
    statement->rule->placed.is_valid = false;
}

static void finish_sections(struct link *link) {
  bool has_changed = false;
  for (size_t i = 0; i < link->outputs.count; i++)
    if (link->outputs.items[i]->has_linked_inputs)
      has_changed |= order_linked(link->outputs.items[i]);
  if (link->target->finish_sections)
    has_changed |= link->target->finish_sections(link);
  if (has_changed) {
    visit_statements(link, forget_offsets, NULL);
    settle(link);
  }
}

static bool adjust(struct link *link) {
  if (!is_relocatable(link) && link->target->adjust_layout && link->target->adjust_layout(link)) {
    visit_statements(link, forget_offsets, NULL);
    return true;
  }
  return link->format->pack_relocations && link->format->pack_relocations(link);
}

static void list_members(struct link *link, struct statement *statement, void *context) {
  (void)link, (void)context;
  if (statement->kind == STATEMENT_DATA)
    VECTOR_PUSH(&statement->data.section->output->members, statement->data.section);
  if (statement->kind != STATEMENT_RULE || !statement->rule->sections.count)
    return;
  const struct section_list *sections = &statement->rule->sections;
  struct section_list *members = &statement->rule->output->members;
  VECTOR_RESERVE(members, sections->count);
  memcpy((void *)(members->items + members->count), (void *)sections->items,
         sections->count * sizeof *sections->items);
  members->count += sections->count;
}

void assign_addresses(struct link *link) {
  prepare_outputs(link);
  link->layout->segment_room = USUAL_SEGMENT_COUNT;
  settle(link);
  finish_sections(link);
  for (unsigned count = 0; adjust(link); count++) {
    if (count == ADJUSTMENT_LIMIT)
      fatal("the layout does not settle within the limit of %d rounds", ADJUSTMENT_LIMIT);
    settle(link);
  }
  link->layout->is_final = true;
  run_pass(link);
  locate_segments(link, true);
  visit_statements(link, list_members, NULL);
  /* ELF wants an address to be a multiple of the alignment, even where a script has given it. */
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    while (output->address % output->alignment)
      output->alignment /= 2;
  }
}
