/* Veneers: a few instructions that carry a branch further than its own 128 MiB, or that take an
   instruction away from a place where it meets an erratum. They are gathered in islands between the
   input sections. Islands only ever grow, so the layout settles. */
#include "ld/input/inputs.h"
#include "ld/relocate/address.h"
#include "ld/sections/sections.h"
#include "ld/symbols/versions.h"
#include "ld/target/aarch64/aarch64.h"
#include "support/memory.h"

#define ADR_X17 (A64_ADR | 17)
#define ADD_X17_TO_X16 0x8b110210U
#define BRANCH_TO_X16 0xd61f0200U

enum { X16 = 16, BRANCH_BITS = 28, NEAR_BITS = 32 };

/* An island is shared this far. The rest of a branch's reach is left for what is added later. */
enum { SHARING_DISTANCE = 112 << 20 };

enum veneer_kind {
  VENEER_NEAR,    /* A branch of up to 2 GiB, */
  VENEER_FAR,     /* or of any length. */
  VENEER_LANDING, /* For those two under BTI: a landing pad near a destination that has none. */
  VENEER_PAGE,    /* An adrp, moved for erratum 843419. */
  VENEER_MOVED,   /* A multiplication, moved for erratum 835769. */
};

static const uint8_t veneer_sizes[] = {[VENEER_NEAR] = 12,
                                       [VENEER_FAR] = 28,
                                       [VENEER_LANDING] = 8,
                                       [VENEER_PAGE] = 8,
                                       [VENEER_MOVED] = 8};

/* A branch's veneer serves every branch with its symbol and addend. An erratum's serves one place.
 */
struct veneer_key {
  const void *subject;
  uint64_t number;
};

struct veneer {
  struct veneer_key key;
  struct site site;
  enum veneer_kind kind;
  const struct island *island;
  uint64_t offset;
  const struct veneer *landing;    /* Where it branches to, if not to the destination itself. */
  const struct veneer *next_moved; /* In the same input section. */
};

struct island {
  struct input_section *section;
  uint64_t address; /* Where it was first put, for as long as layout has not seen it. */
  uint64_t used;
  bool is_new, has_pages;
  struct VECTOR(struct veneer *) veneers;
  struct name_map by_key;
};

static struct VECTOR(struct island *) islands;
static struct name_map landings;      /* By the key of a branch. */
static struct name_map moved_veneers; /* From a section's address to the first of a list. */

static bool is_branch(const struct site *site) {
  return site->type == R_AARCH64_CALL26 || site->type == R_AARCH64_JUMP26;
}

static uint64_t place_of(const struct site *site) {
  return section_address(site->section) + site->offset;
}

static bool reaches(uint64_t place, uint64_t destination) {
  return fits_signed((int64_t)(destination - place), BRANCH_BITS);
}

static struct veneer_key key_of(const struct site *site) {
  return is_branch(site) ? (struct veneer_key){site->symbol, (uint64_t)site->addend}
                         : (struct veneer_key){site->section, site->offset};
}

static struct string key_bytes(const struct veneer_key *key) {
  return (struct string){(const char *)key, sizeof *key};
}

static uint64_t island_address(const struct island *island) {
  return island->is_new ? island->address : section_address(island->section);
}

static uint64_t veneer_address(const struct veneer *veneer) {
  return island_address(veneer->island) + veneer->offset;
}

uint64_t aarch64_veneer_for(const struct site *site) {
  struct veneer_key key = key_of(site);
  for (size_t i = 0; i < islands.count; i++) {
    const struct name_entry *entry = name_map_find(&islands.items[i]->by_key, key_bytes(&key));
    if (entry && reaches(place_of(site), veneer_address(entry->pointer)))
      return veneer_address(entry->pointer);
  }
  return 0;
}

static uint8_t *write_far_distance(const struct link *link, uint8_t *code, uint64_t distance) {
  static const uint32_t types[] = {R_AARCH64_MOVW_UABS_G0_NC, R_AARCH64_MOVW_UABS_G1_NC,
                                   R_AARCH64_MOVW_UABS_G2_NC, R_AARCH64_MOVW_UABS_G3};
  for (uint32_t i = 0; i < COUNT_OF(types); i++)
    code = put_instruction(link, code, (i ? A64_MOVK : A64_MOVZ) | i * A64_SHIFT_16 | X16, types[i],
                           distance);
  return code;
}

static void write_long_branch(const struct link *link, const struct veneer *veneer, uint8_t *code) {
  uint64_t address = veneer_address(veneer);
  uint64_t destination =
      veneer->landing ? veneer_address(veneer->landing) : site_destination(link, &veneer->site);
  if (veneer->kind == VENEER_FAR) {
    code = write_far_distance(link, put_plain(code, ADR_X17), destination - address);
    code = put_plain(code, ADD_X17_TO_X16);
  } else {
    code = put_instruction(link, code, A64_ADRP | X16, R_AARCH64_ADR_PREL_PG_HI21,
                           page_distance(address, destination));
    code = put_instruction(link, code, A64_ADD | X16 << 5 | X16, R_AARCH64_ADD_ABS_LO12_NC,
                           destination);
  }
  put_plain(code, BRANCH_TO_X16);
}

/* Each of these is one instruction, and a branch. */
static void write_detour(struct link *link, const struct veneer *veneer, uint8_t *code) {
  const struct site *site = &veneer->site;
  uint64_t address = veneer_address(veneer);
  uint32_t instruction = load_le32(site->section->data + site->offset);
  uint64_t next = place_of(site) + A64_INSTRUCTION_SIZE;
  if (veneer->kind == VENEER_LANDING) {
    code = put_plain(code, A64_BTI_C);
    next = site_destination(link, site);
  } else if (veneer->kind == VENEER_PAGE) {
    code = put_instruction(link, code, instruction, R_AARCH64_ADR_PREL_PG_HI21,
                           page_distance(address, site_destination(link, site)));
  } else {
    code = put_plain(code, instruction);
  }
  if (!reaches(address + A64_INSTRUCTION_SIZE, next))
    report_error("%s: a veneer is out of reach of its code; make the input section smaller",
                 input_name(link, site->section->file));
  put_instruction(link, code, A64_B, R_AARCH64_JUMP26, next - address - A64_INSTRUCTION_SIZE);
}

void aarch64_branch_to_moved(struct link *link, const struct input_section *section, uint8_t *out) {
  if (!moved_veneers.count)
    return;
  const struct name_entry *entry =
      name_map_find(&moved_veneers, key_bytes(&(struct veneer_key){section, 0}));
  for (const struct veneer *at = entry ? entry->pointer : NULL; at; at = at->next_moved)
    put_instruction(link, out + at->site.offset, A64_B, R_AARCH64_JUMP26,
                    veneer_address(at) - place_of(&at->site));
}

/* The code before an island may run on into that after it, so it starts with a jump. */
static void write_island(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct island *island = section->subject;
  put_instruction(link, out, A64_B, R_AARCH64_JUMP26, section->size);
  for (size_t i = 0; i < island->veneers.count; i++) {
    const struct veneer *veneer = island->veneers.items[i];
    if (veneer->kind == VENEER_NEAR || veneer->kind == VENEER_FAR)
      write_long_branch(link, veneer, out + veneer->offset);
    else
      write_detour(link, veneer, out + veneer->offset);
  }
}

static struct island *add_island(struct link *link, struct input_section *neighbour) {
  struct island *island = ARENA_NEW(link_arena(link), struct island);
  island->section = new_generated_section(link, write_island, island, 0);
  island->section->name = ".stub";
  island->section->flags = SHF_ALLOC | SHF_EXECINSTR;
  raise_alignment(island->section, A64_INSTRUCTION_SIZE);
  island->address = section_address(neighbour) + neighbour->size;
  island->used = A64_INSTRUCTION_SIZE;
  island->is_new = true;
  insert_section_after(neighbour, island->section);
  add_label(link, "$x", island->section, 0, 0);
  VECTOR_PUSH(&islands, island);
  return island;
}

/* An island within reach of OFFSET in a section. Null if that is so large that its end is not. */
static struct island *island_near(struct link *link, const struct input_section *neighbour,
                                  uint64_t offset) {
  struct input_section *section = neighbour->file->sections[neighbour->index];
  uint64_t place = section_address(section) + offset;
  for (size_t i = islands.count; i-- > 0;) {
    struct island *island = islands.items[i];
    uint64_t end = island_address(island) + island->used;
    if (island->section->output == section->output &&
        end - place + SHARING_DISTANCE < UINT64_C(2) * SHARING_DISTANCE)
      return island;
  }
  return section->size - offset < SHARING_DISTANCE - A64_PAGE_SIZE ? add_island(link, section)
                                                                   : NULL;
}

static struct veneer *add_to_island(struct link *link, struct island *island,
                                    const struct site *site, enum veneer_kind kind) {
  struct veneer *veneer = ARENA_NEW(link_arena(link), struct veneer);
  *veneer = (struct veneer){
      .key = key_of(site), .site = *site, .kind = kind, .island = island, .offset = island->used};
  VECTOR_PUSH(&island->veneers, veneer);
  island->used += veneer_sizes[kind];
  /* Whole pages leave the following code at the same offsets, so no new adrp is affected. */
  island->has_pages |= kind == VENEER_PAGE;
  island->section->size = island->has_pages ? align_up(island->used, A64_PAGE_SIZE) : island->used;
  return veneer;
}

/* bti c, bti j, bti jc, paciasp and pacibsp all accept a branch through x16. */
static bool is_landing_pad(const struct input_section *section, uint64_t offset) {
  static const uint32_t pads[] = {A64_BTI_C, 0xd503249f, 0xd50324df, 0xd503233f, 0xd503237f};
  struct span code = {section->data, section->input_size};
  for (size_t i = 0; i < COUNT_OF(pads) && span_holds(code, offset, A64_INSTRUCTION_SIZE); i++)
    if (load_le32(code.data + offset) == pads[i])
      return true;
  return false;
}

/* A compiler leaves the pad out of a function that is only called directly. Null if the destination
   has one, or lies outside the output's code. */
static const struct veneer *landing_for(struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  bool is_in_plt = symbol_needs(symbol) & NEEDS_PLT;
  const struct input_section *section = is_in_plt ? link->synthetic.plt : symbol->section;
  if (!aarch64_uses_bti(link) || !(is_in_plt || is_placed_code(section)))
    return NULL;
  uint64_t offset = site_destination(link, site) - section_address(section);
  if (is_in_plt ? aarch64_plt_has_landing_pad(link, symbol) : is_landing_pad(section, offset))
    return NULL;
  struct veneer_key key = key_of(site);
  const struct name_entry *known = name_map_find(&landings, key_bytes(&key));
  if (known)
    return known->pointer;
  struct island *island = island_near(link, section, offset);
  if (!island) {
    report_site(link, site, "needs a BTI landing pad, for which its section is too large");
    return NULL;
  }
  struct veneer *landing = add_to_island(link, island, site, VENEER_LANDING);
  name_map_insert(&landings, key_bytes(&landing->key))->pointer = landing;
  return landing;
}

static struct veneer *add_long_branch(struct link *link, struct island *island,
                                      const struct site *site) {
  int64_t distance = (int64_t)(site_destination(link, site) - place_of(site));
  enum veneer_kind kind = fits_signed(distance, NEAR_BITS) ? VENEER_NEAR : VENEER_FAR;
  const struct veneer *landing = landing_for(link, site);
  struct veneer *veneer = add_to_island(link, island, site, kind);
  veneer->landing = landing;
  struct string name = symbol_base_name(site->symbol);
  add_label(link, arena_printf(link_arena(link), "__%.*s_veneer", STRING_ARGUMENTS(name)),
            island->section, veneer->offset, veneer_sizes[kind]);
  return veneer;
}

static struct veneer *add_moved(struct link *link, struct island *island, const struct site *site) {
  struct veneer *veneer = add_to_island(link, island, site, VENEER_MOVED);
  struct veneer_key key = {site->section, 0};
  struct name_entry *entry =
      name_map_insert(&moved_veneers, key_bytes(arena_copy(link_arena(link), &key, sizeof key)));
  veneer->next_moved = entry->pointer;
  entry->pointer = veneer;
  return veneer;
}

static bool add_veneer(struct link *link, const struct site *site) {
  if (aarch64_veneer_for(site))
    return false;
  struct island *island = island_near(link, site->section, site->offset);
  if (!island && site->type == R_AARCH64_NONE)
    bad_input(link, site->section->file, "%s is too large to be cured of erratum 835769",
              site->section->name);
  if (!island)
    return false;
  struct veneer *veneer = is_branch(site) ? add_long_branch(link, island, site)
                          : site->type == R_AARCH64_NONE
                              ? add_moved(link, island, site)
                              : add_to_island(link, island, site, VENEER_PAGE);
  name_map_insert(&island->by_key, key_bytes(&veneer->key))->pointer = veneer;
  return true;
}

static bool needs_veneer(const struct link *link, const struct site *site) {
  if (is_branch(site))
    return !reaches(place_of(site), site_destination(link, site));
  return link->machine->relocations[site->type].field == AARCH64_FIELD_PAGE &&
         aarch64_settings.erratum_cures & CURE_BY_VENEER &&
         starts_erratum_sequence(site->section, site->offset) &&
         !adr_cures(place_of(site), site_destination(link, site));
}

struct search {
  struct link *link;
  struct site_list *found; /* By object. */
};

static void search_object(void *context, size_t index) {
  const struct search *search = context;
  struct link *link = search->link;
  const struct input *input = link->objects.items[index];
  for (uint32_t i = 1; i < input->section_count; i++) {
    const struct input_section *section = input->sections[i];
    if (!is_placed_code(section))
      continue;
    struct site site;
    for (uint32_t j = 0; j < section->relocation_count; j += 1U + site.absorbed) {
      read_refined_site(link, section, j, &site);
      if (needs_veneer(link, &site))
        VECTOR_PUSH(&search->found[index], site);
    }
  }
  if (aarch64_settings.fixes_835769 && input->kind == INPUT_OBJECT)
    find_erratum_835769(link, input, &search->found[index]);
}

bool aarch64_add_veneers(struct link *link) {
  for (size_t i = 0; i < islands.count; i++)
    islands.items[i]->is_new = false;
  struct search search = {link, allocate_zeroed(link->objects.count, sizeof *search.found)};
  parallel_for(link->objects.count, search_object, &search);
  bool has_grown = false;
  for (size_t i = 0; i < link->objects.count; i++) {
    for (size_t j = 0; j < search.found[i].count; j++)
      has_grown |= add_veneer(link, &search.found[i].items[j]);
    VECTOR_RELEASE(&search.found[i]);
  }
  free(search.found);
  return has_grown;
}
