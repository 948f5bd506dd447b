/* Sections that the script does not mention. Each goes to an output section of its own name, which
   is put after the script's sections of the same sort, as in GNU ld. */
#include "ld/report/messages.h"
#include "ld/sections/sections.h"

enum sort_of_section {
  CODE,
  CONSTANTS,
  RELOCATIONS,
  NOTES,
  THREAD_DATA,
  DATA,
  ZEROS,
  UNLOADED,
  DEBUG, /* These go to the end. */
};

enum {
  MEMORY_TRAITS = TRAIT_ALLOCATED | TRAIT_LOADED,
  STORAGE_TRAITS = MEMORY_TRAITS | TRAIT_CONTENTS,
  EVERY_TRAIT = STORAGE_TRAITS | TRAIT_WRITABLE | TRAIT_CODE | TRAIT_THREAD,
};

/* The section that an orphan of each sort follows, if the script has it. While that section is
   not in use, it is taken to have these traits. */
static const struct usual_section {
  const char *name;
  unsigned traits;
} usual_sections[DEBUG] = {
    [CODE] = {".text", STORAGE_TRAITS | TRAIT_CODE},
    [CONSTANTS] = {".rodata", STORAGE_TRAITS},
    [RELOCATIONS] = {".rela.dyn", STORAGE_TRAITS},
    [NOTES] = {".interp", STORAGE_TRAITS},
    [THREAD_DATA] = {".tdata", STORAGE_TRAITS | TRAIT_WRITABLE | TRAIT_THREAD},
    [DATA] = {".data", STORAGE_TRAITS | TRAIT_WRITABLE},
    [ZEROS] = {".bss", TRAIT_ALLOCATED | TRAIT_WRITABLE},
    [UNLOADED] = {".comment", TRAIT_CONTENTS},
};

/* Where the orphans of one sort go. */
struct place {
  struct output_section *leader; /* Gives them its regions and segments. Null until one fits. */
  struct output_section *last;   /* The orphan that the next one follows. */
};

struct placer {
  struct link *link;
  struct place places[DEBUG];
  struct output_section *last_notes[64]; /* By the logarithm of their alignment. */
  struct name_map writable_names;        /* Of the orphans, of which one at least is writable. */
};

/* The section that is looking for a place. */
struct orphan {
  const char *name;
  uint32_t type;
  unsigned traits;
  unsigned alignment_log;
  bool is_apart;
  bool is_signature; /* The linker's name, which must not move anything. */
};

static bool is_note(uint32_t type, unsigned traits) {
  return type == SHT_NOTE && traits & TRAIT_LOADED;
}

static enum sort_of_section sort_of(const struct orphan *orphan) {
  unsigned traits = orphan->traits;
  if (!(traits & TRAIT_ALLOCATED))
    return is_debug_name(orphan->name) ? DEBUG : UNLOADED;
  if (is_note(orphan->type, traits))
    return NOTES;
  if (traits & TRAIT_THREAD)
    return THREAD_DATA;
  if (!(traits & TRAIT_CONTENTS))
    return ZEROS;
  if (traits & TRAIT_WRITABLE)
    return DATA;
  if (orphan->type == SHT_REL || orphan->type == SHT_RELA)
    return RELOCATIONS;
  return traits & TRAIT_CODE ? CODE : CONSTANTS;
}

/* The first output section from the statement AT on. */
static struct output_section *output_from(const struct statement *at) {
  while (at && at->kind != STATEMENT_OUTPUT)
    at = at->next;
  return at ? at->output : NULL;
}

static struct output_section *first_output(const struct link *link) {
  return output_from(link->script.statements.first);
}

static struct output_section *next_output(const struct output_section *output) {
  return output_from(output->statement->next);
}

static unsigned assumed_traits(const struct output_section *output) {
  const struct section_description *description = &output->description;
  if (output->is_in_use)
    return output_traits(output);
  bool is_usual = !description->is_noload && !output->is_disabled;
  for (size_t i = 0; i < COUNT_OF(usual_sections) && is_usual; i++)
    if (same_text(output->name, usual_sections[i].name))
      return usual_sections[i].traits;
  return TRAIT_WRITABLE;
}

/* A section takes the type of its first input, unless its data or attributes make it unlike that
   input. */
static uint32_t type_from_input(const struct link *link, const struct output_section *output,
                                const struct input_section *first, bool follows_data) {
  const struct section_description *description = &output->description;
  unsigned traits = input_traits(first);
  bool is_unlike = description->is_noload || (follows_data && !(traits & TRAIT_LOADED)) ||
                   (description->is_read_only && traits & TRAIT_WRITABLE) ||
                   (first == link->synthetic.plt && link->target->has_untyped_stubs);
  return is_unlike ? SHT_NULL : first->type;
}

/* Without inputs, a section has a type only if the ELF standard gives one to its name. */
static bool may_have_type(const struct link *link, const struct output_section *output,
                          uint32_t type) {
  bool has_data = false;
  for (const struct statement *at = output->body.first; at; at = at->next) {
    has_data |= at->kind == STATEMENT_DATA;
    if (at->kind == STATEMENT_RULE && at->rule->sections.count)
      return type_from_input(link, output, at->rule->sections.items[0], has_data) == type;
  }
  return !output->is_in_use || standard_section(output->name).type == type;
}

/* The last section that agrees with ORPHAN in the traits of MASK, and perhaps in its type. */
static struct output_section *last_alike(const struct link *link, const struct orphan *orphan,
                                         unsigned mask, bool by_type) {
  struct output_section *last = NULL;
  for (struct output_section *at = first_output(link); at; at = next_output(at))
    if (!((assumed_traits(at) ^ orphan->traits) & mask) &&
        (!by_type || may_have_type(link, at, orphan->type)) &&
        (orphan->traits & TRAIT_ALLOCATED || !is_debug_name(at->name)))
      last = at;
  return last;
}

/* Thread-local sections must be neighbours, with those that have bytes first. */
static struct output_section *thread_leader(const struct link *link, const struct orphan *orphan) {
  struct output_section *last = NULL;
  bool has_begun = false;
  for (struct output_section *at = first_output(link); at; at = next_output(at)) {
    unsigned traits = assumed_traits(at);
    bool is_thread_local = traits & TRAIT_THREAD && traits & TRAIT_ALLOCATED;
    if (is_thread_local ? orphan->traits & ~traits & TRAIT_LOADED : has_begun)
      break;
    has_begun = is_thread_local;
    if (is_thread_local || (traits & STORAGE_TRAITS) == STORAGE_TRAITS)
      last = at;
  }
  return last;
}

/* Relocations follow whatever is last among the read-only sections, or else among all. */
static struct output_section *relocations_leader(const struct link *link,
                                                 const struct orphan *orphan) {
  struct output_section *leader = last_alike(link, orphan, TRAIT_ALLOCATED | TRAIT_WRITABLE, false);
  return leader ? leader : last_alike(link, orphan, TRAIT_ALLOCATED, false);
}

/* What an orphan still asks of its leader, if no section is just like it. */
static struct output_section *last_similar(const struct link *link, const struct orphan *orphan,
                                           bool by_type) {
  unsigned traits = orphan->traits;
  if (!(traits & TRAIT_ALLOCATED))
    return last_alike(link, orphan, 0, false);
  if (traits & TRAIT_CODE)
    return last_alike(link, orphan, EVERY_TRAIT & ~TRAIT_WRITABLE, by_type);
  if (!(traits & TRAIT_WRITABLE))
    return last_alike(link, orphan, STORAGE_TRAITS | TRAIT_WRITABLE, by_type);
  if (traits & TRAIT_THREAD)
    return thread_leader(link, orphan);
  return last_alike(link, orphan,
                    traits & TRAIT_CONTENTS ? STORAGE_TRAITS | TRAIT_THREAD : TRAIT_ALLOCATED,
                    by_type);
}

/* Null stands for the start of the script. Sections of the orphan's own type are tried first. */
static struct output_section *find_leader(struct placer *placer, const struct orphan *orphan,
                                          enum sort_of_section sort) {
  const struct link *link = placer->link;
  struct place *place = &placer->places[sort];
  if (!place->leader)
    place->leader = find_output_section(link, usual_sections[sort].name);
  struct output_section *leader = place->leader;
  if (!leader && sort == RELOCATIONS)
    leader = place->leader = relocations_leader(link, orphan);
  for (int by_type = 1; !leader && by_type >= 0; by_type--) {
    leader = last_alike(link, orphan, EVERY_TRAIT, by_type);
    /* A note may borrow the place of another sort, but does not choose that sort's leader. */
    if (orphan->type != SHT_NOTE)
      place->leader = leader;
    if (!leader)
      leader = last_similar(link, orphan, by_type);
  }
  return leader;
}

static struct output_section *add_orphan_after(struct link *link, struct statement *previous,
                                               const struct orphan *orphan) {
  struct output_section *output = new_output_section(link, orphan->name, orphan->is_apart);
  output->is_orphan = true;
  splice_statements(&link->script.statements, previous,
                    (struct statement_list){output->statement, output->statement});
  return output;
}

static bool is_note_output(const struct output_section *output) {
  return output && is_note(output->type, output_traits(output));
}

/* Notes stay together, by falling alignment, so that few segments cover them. Returns whether
   there are any, and then gives the section to follow, or null for the start. */
static bool find_note_leader(const struct placer *placer, const struct orphan *orphan,
                             struct output_section **leader) {
  bool has_notes = (*leader = placer->last_notes[orphan->alignment_log]);
  for (struct output_section *at = has_notes ? NULL : first_output(placer->link); at;
       at = next_output(at)) {
    has_notes |= is_note_output(at);
    if (is_note_output(at) ? at->alignment >> orphan->alignment_log : !has_notes)
      *leader = at;
  }
  return has_notes;
}

static struct statement *place_after(const struct link *link, struct output_section *leader) {
  return leader ? last_statement_of(leader->statement) : first_place(link);
}

/* Any other orphan steps over a run of notes. */
static struct statement *next_in_place(const struct link *link, const struct place *place,
                                       struct output_section *leader) {
  struct output_section *last = place->last ? place->last : leader;
  while (is_note_output(last) && is_note_output(next_output(last)))
    last = next_output(last);
  while (last && last->description.overlay && !last->description.ends_overlay)
    last = next_output(last);
  return last && last == place->last ? last->statement : place_after(link, last);
}

static struct output_section *add_output(struct placer *placer, const struct orphan *orphan) {
  struct link *link = placer->link;
  enum sort_of_section sort = sort_of(orphan);
  if (sort == DEBUG || orphan->is_signature)
    return add_orphan_after(link, link->script.statements.last, orphan);
  struct output_section *note_leader = NULL;
  bool is_a_note = sort == NOTES;
  bool joins_notes = is_a_note && find_note_leader(placer, orphan, &note_leader);
  if (is_a_note && !find_output_section(link, usual_sections[NOTES].name))
    sort = find_output_section(link, usual_sections[CONSTANTS].name) ? CONSTANTS : CODE;
  struct place *place = &placer->places[sort];
  struct output_section *leader = find_leader(placer, orphan, sort);
  struct statement *previous =
      joins_notes ? place_after(link, note_leader) : next_in_place(link, place, leader);
  struct output_section *output = place->last = add_orphan_after(link, previous, orphan);
  if (is_a_note)
    placer->last_notes[orphan->alignment_log] = output;
  if (leader && sort != UNLOADED) {
    output->description.region_name = leader->description.region_name;
    output->description.load_region_name = leader->description.load_region_name;
    output->description.segment_names = leader->description.segment_names;
  }
  return output;
}

static const char *output_name_for(const struct input_section *section) {
  if (same_text(section->name, "COMMON"))
    return ".bss";
  if (same_text(section->name, "LARGE_COMMON"))
    return ".lbss";
  return same_text(section->name, ".tcommon") ? ".tbss" : section->name;
}

/* The rule at the end of OUTPUT that takes its orphans. */
static struct input_rule *orphans_rule(struct link *link, struct output_section *output) {
  const struct statement *last = output->body.last;
  if (last && last->kind == STATEMENT_RULE && !last->rule->files.text)
    return last->rule;
  struct input_rule *rule = ARENA_NEW(link_arena(link), struct input_rule);
  rule->output = output;
  append_statement(link, &output->body, STATEMENT_RULE)->rule = rule;
  return rule;
}

static bool can_host(const struct link *link, const struct output_section *output,
                     const struct orphan *orphan) {
  unsigned traits = output_traits(output);
  if (!output->is_in_use ||
      (!output->type && !output->description.is_noload && traits == TRAIT_WRITABLE))
    return true;
  return !((traits ^ orphan->traits) & MEMORY_TRAITS) &&
         (output->type || may_have_type(link, output, orphan->type));
}

/* An orphan joins a section of its name that is loaded as it is. Commons join any .bss. */
static struct output_section *find_host(const struct link *link, const struct orphan *orphan,
                                        bool is_common) {
  struct output_section *at = find_output_section(link, orphan->name);
  for (; at && (is_common || !at->is_apart); at = at->namesake)
    if (!at->is_disabled && (is_common || can_host(link, at, orphan)))
      return at;
  return NULL;
}

static struct input_rule *rule_for(struct placer *placer, const struct input_section *section) {
  struct link *link = placer->link;
  struct orphan orphan = {output_name_for(section), section->type, input_traits(section),
                          section->alignment_log,
                          .is_signature = section == link->synthetic.signature};
  bool is_common = orphan.name != section->name;
  const char *dollar = link->format->groups_by_dollar ? strchr(orphan.name, '$') : NULL;
  if (dollar)
    orphan.name = arena_copy_string(link_arena(link), string_between(orphan.name, dollar));
  orphan.is_apart = !is_common && (stays_apart(link, section) || link->settings->unique_orphans);
  struct output_section *output = orphan.is_apart ? NULL : find_host(link, &orphan, is_common);
  if (!output) {
    if (!orphan.is_apart && name_map_find(&placer->writable_names, string_of(orphan.name)))
      orphan.traits |= TRAIT_WRITABLE;
    output = add_output(placer, &orphan);
  }
  return orphans_rule(link, output);
}

static size_t end_of_file(const struct section_list *orphans, size_t at, const struct input *file) {
  while (at < orphans->count && orphans->items[at]->file == file)
    at++;
  return at;
}

static void place_range(struct placer *placer, const struct section_list *orphans, size_t first,
                        size_t end) {
  for (size_t i = first; i < end; i++) {
    orphans->items[i]->rule = rule_for(placer, orphans->items[i]);
    list_under_rule(orphans->items[i]);
  }
}

/* A section that only the command line names goes after the script's. */
static void add_started_sections(struct link *link) {
  const struct named_address_list *starts = &link->settings->section_starts;
  for (size_t i = 0; i < starts->count; i++) {
    const char *name = starts->items[i].name;
    if (!find_output_section(link, name))
      add_orphan_after(link, link->script.statements.last, &(struct orphan){.name = name})
          ->is_in_use = true;
    find_output_section(link, name)->given_address = &starts->items[i].address;
  }
}

/* The linker's own sections, which are listed first, take their turn after the first object's. */
void place_orphans(struct link *link, const struct section_list *orphans) {
  struct placer placer = {.link = link};
  add_started_sections(link);
  for (size_t i = 0; i < COUNT_OF(usual_sections); i++)
    placer.places[i].leader = find_output_section(link, usual_sections[i].name);
  for (size_t i = 0; i < orphans->count; i++)
    if (orphans->items[i]->flags & SHF_WRITE)
      name_map_insert(&placer.writable_names, string_of(orphans->items[i]->name));
  size_t own_end = end_of_file(orphans, 0, link->internal);
  size_t first_end =
      end_of_file(orphans, own_end, link->objects.count > 1 ? link->objects.items[1] : NULL);
  place_range(&placer, orphans, own_end, first_end);
  place_range(&placer, orphans, 0, own_end);
  place_range(&placer, orphans, first_end, orphans->count);
  name_map_release(&placer.writable_names);
}

static void report_rule(struct link *link, struct statement *statement, void *context) {
  (void)context;
  if (statement->kind != STATEMENT_RULE || statement->rule->patterns.count)
    return;
  const struct section_list *sections = &statement->rule->sections;
  for (size_t i = 0; i < sections->count; i++) {
    const struct input_section *section = sections->items[i];
    if (section->file == link->internal && !(section->size && section->flags & SHF_ALLOC))
      continue;
    if (link->settings->orphans == ORPHANS_ERROR)
      report_error("unplaced orphan section `%s' from `%s'", section->name,
                   input_name(link, section->file));
    else
      link_warning(link, "orphan section `%s' from `%s' being placed in section `%s'",
                   section->name, input_name(link, section->file), section->output->name);
  }
}

void report_orphans(struct link *link) {
  if (link->settings->orphans == ORPHANS_WARN || link->settings->orphans == ORPHANS_ERROR)
    visit_statements(link, report_rule, NULL);
}
