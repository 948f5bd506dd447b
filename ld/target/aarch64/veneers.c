/* Veneers: a few instructions that carry a branch further than its own 128 MiB, or that take an
   adrp away from the end of a page. They are gathered in islands between the input sections.
   Islands only ever grow, so the layout settles. */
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

enum veneer_kind { VENEER_NEAR, VENEER_FAR, VENEER_PAGE };

static const uint8_t veneer_sizes[] = {[VENEER_NEAR] = 12, [VENEER_FAR] = 28, [VENEER_PAGE] = 8};

/* A branch's veneer serves every branch with its symbol and addend. An adrp's serves one place. */
struct veneer_key {
  const void *subject;
  uint64_t number;
};

struct veneer {
  struct veneer_key key;
  struct site site;
  enum veneer_kind kind;
  uint64_t offset;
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

uint64_t aarch64_veneer_for(const struct site *site) {
  struct veneer_key key = key_of(site);
  for (size_t i = 0; i < islands.count; i++) {
    const struct name_entry *entry = name_map_find(&islands.items[i]->by_key, key_bytes(&key));
    if (!entry)
      continue;
    const struct veneer *veneer = entry->pointer;
    uint64_t address = island_address(islands.items[i]) + veneer->offset;
    if (reaches(place_of(site), address))
      return address;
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

static void write_veneer(const struct link *link, const struct veneer *veneer, uint64_t address,
                         uint8_t *code) {
  const struct site *site = &veneer->site;
  uint64_t destination = site_destination(link, site);
  if (veneer->kind == VENEER_FAR) {
    code = write_far_distance(link, put_plain(code, ADR_X17), destination - address);
    put_plain(put_plain(code, ADD_X17_TO_X16), BRANCH_TO_X16);
    return;
  }
  uint32_t target = veneer->kind == VENEER_PAGE
                        ? load_le32(site->section->data + site->offset) & A64_REGISTER_MASK
                        : X16;
  code = put_instruction(link, code, A64_ADRP | target, R_AARCH64_ADR_PREL_PG_HI21,
                         page_distance(address, destination));
  if (veneer->kind == VENEER_PAGE) {
    put_instruction(link, code, A64_B, R_AARCH64_JUMP26, place_of(site) - address);
    return;
  }
  code =
      put_instruction(link, code, A64_ADD | X16 << 5 | X16, R_AARCH64_ADD_ABS_LO12_NC, destination);
  put_plain(code, BRANCH_TO_X16);
}

/* The code before an island may run on into that after it, so it starts with a jump. */
static void write_island(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct island *island = section->subject;
  put_instruction(link, out, A64_B, R_AARCH64_JUMP26, section->size);
  for (size_t i = 0; i < island->veneers.count; i++) {
    const struct veneer *veneer = island->veneers.items[i];
    write_veneer(link, veneer, section_address(section) + veneer->offset, out + veneer->offset);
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

/* Null if the site's own section is so large that its end is out of reach. */
static struct island *island_near(struct link *link, const struct site *site) {
  struct input_section *section = site->section->file->sections[site->section->index];
  uint64_t place = place_of(site);
  for (size_t i = islands.count; i-- > 0;) {
    struct island *island = islands.items[i];
    uint64_t end = island_address(island) + island->used;
    if (island->section->output == section->output &&
        end - place + SHARING_DISTANCE < UINT64_C(2) * SHARING_DISTANCE)
      return island;
  }
  return section->size - site->offset < SHARING_DISTANCE - A64_PAGE_SIZE ? add_island(link, section)
                                                                         : NULL;
}

static bool add_veneer(struct link *link, const struct site *site) {
  struct island *island = aarch64_veneer_for(site) ? NULL : island_near(link, site);
  if (!island)
    return false;
  int64_t distance = (int64_t)(site_destination(link, site) - place_of(site));
  struct veneer *veneer = ARENA_NEW(link_arena(link), struct veneer);
  *veneer = (struct veneer){key_of(site), *site, VENEER_PAGE, island->used};
  if (is_branch(site)) {
    veneer->kind = fits_signed(distance, NEAR_BITS) ? VENEER_NEAR : VENEER_FAR;
    struct string name = symbol_base_name(site->symbol);
    add_label(link, arena_printf(link_arena(link), "__%.*s_veneer", (int)name.length, name.data),
              island->section, veneer->offset, veneer_sizes[veneer->kind]);
  }
  VECTOR_PUSH(&island->veneers, veneer);
  name_map_insert(&island->by_key, key_bytes(&veneer->key))->pointer = veneer;
  island->used += veneer_sizes[veneer->kind];
  /* Whole pages leave the following code at the same offsets, so no new adrp is affected. */
  island->has_pages |= veneer->kind == VENEER_PAGE;
  island->section->size = island->has_pages ? align_up(island->used, A64_PAGE_SIZE) : island->used;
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

struct site_list VECTOR(struct site);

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
    if (!section || !section->output || !(section->flags & SHF_EXECINSTR) ||
        !(section->flags & SHF_ALLOC) || section->form != FORM_PLAIN)
      continue;
    struct site site;
    for (uint32_t j = 0; j < section->relocation_count; j += 1U + site.absorbed) {
      read_refined_site(link, section, j, &site);
      if (needs_veneer(link, &site))
        VECTOR_PUSH(&search->found[index], site);
    }
  }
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
