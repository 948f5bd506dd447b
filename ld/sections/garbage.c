/* --gc-sections: only what can be reached from the roots, through relocations, stays live. */
#include "ld/relocate/site.h"
#include "ld/sections/frames.h"
#include "ld/sections/sections.h"
#include "ld/symbols/symbols.h"
#include "support/program.h"

enum { TARGETS_PER_BATCH = 256, LOOK_AHEAD = 4 };

/* Sections that are marked and not yet followed. Each thread has its own. */
struct marker {
  struct link *link;
  struct section_list pending;
  struct symbol_list targets; /* Of the relocations that have been read and not yet followed. */
  const struct input_section *current; /* Null while roots are being marked. */
};

static struct string key_of(const struct input_section *const *section) {
  return (struct string){(const char *)section, sizeof *section};
}

const struct keeper *keeper_of(const struct link *link, const struct input_section *section) {
  const struct name_entry *entry = name_map_find(&link->keepers, key_of(&section));
  return entry ? entry->pointer : NULL;
}

static inline void mark_through(struct marker *marker, struct input_section *section,
                                const struct symbol *symbol) {
  if (!section || section_is_live(section) || section->is_discarded ||
      atomic_exchange(&section->is_live, true))
    return;
  VECTOR_PUSH(&marker->pending, section);
  if (UNLIKELY(marker->link->settings->explained_symbols.count)) {
    struct keeper *keeper = ARENA_NEW(link_arena(marker->link), struct keeper);
    *keeper = (struct keeper){section, marker->current, symbol};
    name_map_insert(&marker->link->keepers, key_of(&keeper->kept))->pointer = keeper;
  }
}

static void mark(struct marker *marker, struct input_section *section) {
  mark_through(marker, section, NULL);
}

/* The symbols' sections are scattered over memory. Prefetching a batch of them before any is marked
   lets the cache misses overlap. */
static void follow_targets(struct marker *marker) {
  struct symbol_list *targets = &marker->targets;
  for (size_t i = 0; i < targets->count; i++)
    PREFETCH(targets->items[i]->section);
  for (size_t i = 0; i < targets->count; i++) {
    struct symbol *symbol = targets->items[i];
    if (symbol->section)
      mark_through(marker, symbol->section, symbol);
    else if (symbol->is_boundary)
      add_needs(symbol, NEEDS_ENTRY);
  }
  targets->count = 0;
}

/* A jump table names one symbol many times in a row. Such a run is listed once. */
static void list_targets(struct marker *marker, const struct input_section *section, uint32_t first,
                         uint32_t end) {
  if (first >= end)
    return;
  VECTOR_RESERVE(&marker->targets, end - first);
  struct symbol **next = VECTOR_END(&marker->targets);
  const struct symbol *last = NULL;
  for (uint32_t i = first; i < end; i++) {
    struct symbol *symbol = *next = symbol_of_relocation(marker->link, section, i);
    next += symbol != last;
    last = symbol;
  }
  marker->targets.count = (size_t)(next - marker->targets.items);
}

/* Unwind records keep a function's handler and tables alive, and not the function. */
static void follow_frames(struct marker *marker, const struct frame_record *record) {
  for (; record; record = record->next_for_section) {
    const struct input_section *frames = record->table->section;
    const struct frame_record *common = record->common;
    list_targets(marker, frames, record->first_relocation + 1, record->end_relocation);
    list_targets(marker, frames, common->first_relocation, common->end_relocation);
  }
}

static ALWAYS_INLINE void prefetch_pending(const struct section_list *pending, size_t next) {
  if (next + LOOK_AHEAD >= pending->count)
    return;
  PREFETCH(pending->items[next + LOOK_AHEAD]->relocations);
  PREFETCH(&pending->items[next + LOOK_AHEAD]->first_frame);
  PREFETCH(pending->items[next + LOOK_AHEAD / 2]->first_frame);
}

/* Breadth first, so that --why-live finds the shortest chain. That option also has to know which
   section each target came from, so it turns batching off. */
static void follow_pending(struct marker *marker) {
  size_t batch = marker->link->settings->explained_symbols.count ? 0 : TARGETS_PER_BATCH;
  for (size_t next = 0; next < marker->pending.count; next++) {
    const struct input_section *section = marker->current = marker->pending.items[next];
    struct input_section **all = section->file->sections;
    prefetch_pending(&marker->pending, next);
    if (section->flags & SHF_ALLOC && section->form == FORM_PLAIN) {
      list_targets(marker, section, 0, section->relocation_count);
      follow_frames(marker, section->first_frame);
    }
    if (section->next_in_group)
      mark(marker, all[section->next_in_group]);
    for (uint32_t i = section->first_dependent; i; i = all[i]->next_dependent)
      mark(marker, all[i]);
    if (marker->targets.count >= batch || next + 1 == marker->pending.count)
      follow_targets(marker);
  }
  VECTOR_RELEASE(&marker->targets);
  VECTOR_RELEASE(&marker->pending);
}

/* Where code is unwound through an index, a lone end mark of .eh_frame ends nothing. */
static bool is_idle_end_mark(const struct link *link, const struct input_section *frames) {
  return link->target->unwind_index_type && frames->input_size <= sizeof(uint32_t);
}

static bool is_root(const struct link *link, const struct input_section *section) {
  if (section->is_kept || section->flags & SHF_GNU_RETAIN ||
      (section->form == FORM_FRAMES && !is_idle_end_mark(link, section)) ||
      section->file->kind == INPUT_INTERNAL)
    return true;
  if (section->type == SHT_NOTE)
    return !section->next_in_group && !section->linked_to;
  return section->type == SHT_INIT_ARRAY || section->type == SHT_FINI_ARRAY ||
         section->type == SHT_PREINIT_ARRAY;
}

static void unmark_object(struct link *link, struct input *input) {
  (void)link;
  for (uint32_t i = 1; i < input->section_count; i++)
    if (input->sections[i])
      set_live(input->sections[i], false);
}

static void mark_own_roots(struct marker *marker, const struct input *input) {
  const struct link *link = marker->link;
  for (uint32_t i = 1; i < input->section_count; i++)
    if (input->sections[i] && is_root(link, input->sections[i]))
      mark(marker, input->sections[i]);
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    const struct symbol *symbol = input->symbols[i];
    if (input->keys[i - input->first_global].rank != RANK_NONE && symbol->file == input &&
        (symbol->is_exported || (link->settings->keeps_exported && !symbol_is_hidden(symbol))))
      mark_through(marker, symbol->section, symbol);
  }
}

static void mark_from_object(struct link *link, struct input *input) {
  struct marker marker = {.link = link};
  mark_own_roots(&marker, input);
  follow_pending(&marker);
}

/* Marks the sections whose ends live code asks for. Returns whether there were new ones. */
static bool mark_bounded(struct link *link, struct name_map *names) {
  size_t known = names->count;
  for (size_t i = 0; i < link->linker_symbols.boundaries.count; i++)
    if (symbol_needs(link->linker_symbols.boundaries.items[i].symbol) ||
        link->linker_symbols.boundaries.items[i].symbol->is_seen_by_library)
      name_map_insert(names, string_of(link->linker_symbols.boundaries.items[i].section_name));
  if (names->count == known)
    return false;
  struct marker marker = {.link = link};
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    for (uint32_t j = 1; j < input->section_count; j++) {
      struct input_section *section = input->sections[j];
      if (section && !section_is_live(section) && !section->linked_to && section->name[0] != '.' &&
          name_map_find(names, string_of(section->name)))
        mark(&marker, section);
    }
  }
  follow_pending(&marker);
  return true;
}

static bool group_is_loaded(const struct input_section *section) {
  const struct input_section *member = section;
  do {
    if (member->flags & SHF_ALLOC)
      return true;
    member = member->next_in_group ? section->file->sections[member->next_in_group] : section;
  } while (member != section);
  return false;
}

/* Debug information and the like stay if any of their file's code or data does. */
static void keep_descriptions(struct link *link, struct input *input) {
  (void)link;
  bool has_loaded = false;
  bool has_live = false;
  for (uint32_t i = 1; i < input->section_count && !has_live; i++) {
    const struct input_section *section = input->sections[i];
    if (!section || !(section->flags & SHF_ALLOC) || section->form == FORM_FRAMES ||
        section->type == SHT_NOTE)
      continue;
    has_loaded |= section->size > 0;
    has_live = section_is_live(section);
  }
  for (uint32_t i = 1; (has_live || !has_loaded) && i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (section && !section->is_discarded && !section->linked_to && !group_is_loaded(section))
      set_live(section, true);
  }
}

/* Most sections may get a line, so an object's lines go out in one write. */
static void list_garbage(struct link *link, const struct input *input) {
  const char *file = input_name(link, input);
  struct writer lines = {0};
  for (uint32_t i = 1; i < input->section_count; i++) {
    const struct input_section *section = input->sections[i];
    if (!section || section_is_live(section) || section->is_discarded || !section->size)
      continue;
    const char *words[] = {
        program_name(), ": removing unused section '", section->name, "' in file '", file, "'\n"};
    for (size_t j = 0; j < COUNT_OF(words); j++)
      write_text(&lines, words[j]);
  }
  if (writer_text(&lines).length)
    report_text(SEVERITY_NOTE, writer_text(&lines));
  writer_release(&lines);
}

void collect_garbage(struct link *link) {
  if (is_relocatable(link) && !entry_name(link) && !link->settings->undefined.count &&
      !link->settings->keeps_exported)
    fatal("--gc-sections with -r requires a root symbol, given by -e or -u");
  for_each_object(link, unmark_object);
  bool explains = link->settings->explained_symbols.count;
  if (!explains)
    for_each_object(link, mark_from_object);
  struct marker marker = {.link = link};
  for (size_t i = 0; i < link->roots.count; i++) {
    mark_through(&marker, link->roots.items[i]->section, link->roots.items[i]);
    if (link->roots.items[i]->is_boundary && !link->roots.items[i]->section)
      add_needs(link->roots.items[i], NEEDS_ENTRY);
  }
  for (size_t i = 0; explains && i < link->objects.count; i++)
    mark_own_roots(&marker, link->objects.items[i]);
  follow_pending(&marker);
  struct name_map bounded = {0};
  while (!link->settings->collects_bounded && mark_bounded(link, &bounded))
    continue;
  name_map_release(&bounded);
  for_each_object(link, keep_descriptions);
  for (size_t i = 0; link->settings->prints_garbage && i < link->objects.count; i++)
    list_garbage(link, link->objects.items[i]);
}
