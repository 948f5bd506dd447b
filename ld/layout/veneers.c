#include "ld/layout/veneers.h"

#include "ld/input/inputs.h"
#include "ld/report/messages.h"
#include "ld/sections/sections.h"
#include "support/memory.h"

enum { ERRATUM_PAGE_SIZE = 0x1000 };

struct island {
  const struct veneer_scheme *scheme;
  struct input_section *section;
  uint64_t address; /* Where it was first put, for as long as layout has not seen it. */
  uint64_t used;
  bool is_new, keeps_page_offsets;
  bool is_last; /* No code follows it in its output section. */
  struct VECTOR(struct veneer *) veneers;
};

struct veneer_key {
  const void *subject;
  uint64_t number;
  const struct veneer_form *form;
};

static struct VECTOR(struct island *) islands;
static struct name_map veneers; /* From a key to the first of a list. */
static struct name_map detours; /* From a key with only a section to the first of a list. */

static struct veneer_key key_of(const struct veneer_need *need) {
  const struct site *site = &need->site;
  return need->form->is_detour
             ? (struct veneer_key){site->section, site->offset, need->form}
             : (struct veneer_key){site->symbol, (uint64_t)site->addend, need->form};
}

static const struct veneer *first_under(const struct name_map *map, struct veneer_key key) {
  const struct name_entry *entry =
      map->count ? name_map_find(map, (struct string){(const char *)&key, sizeof key}) : NULL;
  return entry ? entry->pointer : NULL;
}

/* Makes VENEER the first of KEY's list. Returns the one that was. */
static const struct veneer *put_under(struct link *link, struct name_map *map,
                                      struct veneer_key key, struct veneer *veneer) {
  struct name_entry *entry = name_map_insert(
      map, (struct string){arena_copy(link_arena(link), &key, sizeof key), sizeof key});
  const struct veneer *previous = entry->pointer;
  entry->pointer = veneer;
  return previous;
}

static uint64_t island_address(const struct island *island) {
  return island->is_new ? island->address : section_address(island->section);
}

uint64_t veneer_address(const struct veneer *veneer) {
  return island_address(veneer->island) + veneer->offset;
}

static bool is_within(uint64_t distance, uint64_t place, uint64_t address) {
  return address - place + distance < 2 * distance;
}

/* Only a veneer in the site's own output section is sure to be in memory when the site is. */
const struct veneer *find_veneer(const struct veneer_need *need) {
  enum { PC_LEAD = 8 }; /* A branch may count from this far past its own address. */
  const struct veneer *veneer = first_under(&veneers, key_of(need));
  while (veneer &&
         (veneer->section->output != need->site.section->output ||
          !is_within(need->reach - PC_LEAD, site_address(&need->site), veneer_address(veneer))))
    veneer = veneer->next_alike;
  return veneer;
}

const struct veneer *first_detour(const struct input_section *section) {
  return first_under(&detours, (struct veneer_key){.subject = section});
}

static void write_island(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct island *island = section->subject;
  if (island->scheme->write_header)
    island->scheme->write_header(link, section, out);
  for (size_t i = 0; i < island->veneers.count; i++) {
    const struct veneer *veneer = island->veneers.items[i];
    veneer->need.form->write(link, veneer, out + veneer->offset);
  }
}

static uint64_t end_of(const struct input_section *section) {
  return section_address(section) + section->size;
}

/* The pieces of .init and .fini run on from one into the next. */
static bool runs_on(const struct input_section *section, const struct input_section *next) {
  return same_text(section->name, next->name) &&
         (same_text(section->name, ".init") || same_text(section->name, ".fini"));
}

/* The last section of code in OUTPUT that ends after PLACE, and less than DISTANCE after it. GNU ld
   also puts veneers there, so that firmware gets the same addresses from both. */
static struct input_section *last_code_near(const struct output_section *output, uint64_t place,
                                            uint64_t distance, bool *is_last) {
  struct input_section *best = NULL, *previous = NULL;
  for (const struct statement *at = output->body.first; at; at = at->next) {
    for (size_t i = 0; at->kind == STATEMENT_RULE && i < at->rule->sections.count; i++) {
      struct input_section *section = at->rule->sections.items[i];
      if (!(section->flags & SHF_EXECINSTR) || end_of(section) <= place ||
          (section->form == FORM_GENERATED && (!section->size || section->write == write_island)))
        continue;
      if (previous && !runs_on(previous, section))
        best = previous;
      if (end_of(section) - place >= distance)
        return best;
      previous = section;
    }
  }
  *is_last = true;
  return previous;
}

static struct island *add_island(struct link *link, const struct veneer_scheme *scheme,
                                 struct input_section *neighbour) {
  struct island *island = ARENA_NEW(link_arena(link), struct island);
  island->scheme = scheme;
  island->section = new_generated_section(link, write_island, island, 0);
  island->section->name = ".stub";
  island->section->flags = SHF_ALLOC | SHF_EXECINSTR;
  raise_alignment(island->section, scheme->alignment);
  island->address = end_of(neighbour);
  island->used = scheme->header_size;
  island->is_new = true;
  insert_section_after(neighbour, island->section);
  VECTOR_PUSH(&islands, island);
  return island;
}

/* An island after the site is best. One before it will do where its section is too long for that.
   An eighth of the reach is left for what is added later. */
static struct island *island_for(struct link *link, const struct veneer_scheme *scheme,
                                 const struct veneer_need *need) {
  const struct output_section *output = need->site.section->output;
  uint64_t place = site_address(&need->site), distance = need->reach - need->reach / 8;
  struct island *before = NULL;
  for (size_t i = islands.count; i-- > 0;) {
    struct island *island = islands.items[i];
    uint64_t end = island_address(island) + island->used;
    if (island->section->output != output || !is_within(need->reach - need->reach / 16, place, end))
      continue;
    if (island_address(island) > place)
      return island;
    before = island;
  }
  bool is_last = false;
  struct input_section *neighbour = last_code_near(output, place, distance, &is_last);
  if (!neighbour)
    return before;
  struct island *island = add_island(link, scheme, neighbour);
  island->is_last = is_last;
  return island;
}

static struct veneer *add_to_island(struct link *link, struct island *island,
                                    const struct veneer_need *need) {
  struct veneer *veneer = ARENA_NEW(link_arena(link), struct veneer);
  *veneer = (struct veneer){
      .need = *need, .island = island, .section = island->section, .offset = island->used};
  VECTOR_PUSH(&island->veneers, veneer);
  island->used += align_up(need->form->size, island->scheme->alignment);
  island->keeps_page_offsets |= need->form->keeps_page_offsets && !island->is_last;
  island->section->size =
      align_up(island->used, island->keeps_page_offsets ? ERRATUM_PAGE_SIZE : 1);
  return veneer;
}

const struct veneer *obtain_veneer(struct link *link, const struct veneer_scheme *scheme,
                                   const struct veneer_need *need) {
  const struct veneer *known = find_veneer(need);
  struct island *island = known ? NULL : island_for(link, scheme, need);
  if (!island)
    return known;
  struct veneer *veneer = add_to_island(link, island, need);
  veneer->next_alike = put_under(link, &veneers, key_of(need), veneer);
  if (need->form->is_detour)
    veneer->next_detour =
        put_under(link, &detours, (struct veneer_key){.subject = need->site.section}, veneer);
  scheme->introduce(link, veneer);
  return veneer;
}

struct search {
  struct link *link;
  const struct veneer_scheme *scheme;
  struct veneer_need_list *needs; /* By object. */
};

static void search_object(void *context, size_t index) {
  const struct search *search = context;
  const struct input *input = search->link->objects.items[index];
  if (input->kind == INPUT_OBJECT)
    search->scheme->search(search->link, input, &search->needs[index]);
}

/* A branch that gets no veneer is reported when it is relocated, as one that does not fit. */
static bool meet_need(struct link *link, const struct veneer_scheme *scheme,
                      const struct veneer_need *need) {
  if (find_veneer(need))
    return false;
  const struct veneer *veneer = obtain_veneer(link, scheme, need);
  if (!veneer && need->form->is_detour)
    bad_input(link, need->site.section->file,
              "%s is too large for the fix of an erratum; compile it with -ffunction-sections",
              need->site.section->name);
  return veneer;
}

bool add_veneers(struct link *link, const struct veneer_scheme *scheme) {
  for (size_t i = 0; i < islands.count; i++)
    islands.items[i]->is_new = false;
  struct search search = {link, scheme, allocate_zeroed(link->objects.count, sizeof *search.needs)};
  parallel_for(link->objects.count, search_object, &search);
  bool has_grown = false;
  for (size_t i = 0; i < link->objects.count; i++) {
    for (size_t j = 0; j < search.needs[i].count; j++)
      has_grown |= meet_need(link, scheme, &search.needs[i].items[j]);
    VECTOR_RELEASE(&search.needs[i]);
  }
  free(search.needs);
  return has_grown;
}
