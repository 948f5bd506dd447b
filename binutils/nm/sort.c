/* nm's orders. Each is a stable sort by a number, with ties broken by name. A name is sorted as a
   series of such numbers, eight bytes at a time, so the long prefixes that C++ names share are
   read once and not in every comparison. */
#include "support/sort.h"
#include "binutils/nm/nm.h"

enum { KEY_BYTES = sizeof(uint64_t) };

/* Keys whose names agree in their first DEPTH bytes. */
struct tied_run {
  struct sort_key *keys;
  size_t count, depth;
};

struct sorter {
  struct listing *listing;
  struct sort_key *keys; /* Each item is an index into the listing. */
  struct string *names;  /* By the same index, in a form that sorts by bytes. */
  uint64_t inversion;    /* All ones to reverse the order. */
  struct VECTOR(struct tied_run) ties;
};

static struct string collation_form(struct arena *arena, const char *name) {
  size_t length = strxfrm(NULL, name, 0);
  char *form = arena_allocate(arena, length + 1);
  return (struct string){form, strxfrm(form, name, length + 1)};
}

static uint64_t name_key(struct string name, size_t depth) {
  const uint8_t *bytes = (const uint8_t *)name.data;
  if (depth + KEY_BYTES <= name.length)
    return load_be64(bytes + depth);
  uint64_t key = 0;
  for (size_t at = depth; at < name.length; at++)
    key |= (uint64_t)bytes[at] << 8 * (depth + KEY_BYTES - 1 - at);
  return key;
}

static size_t tie_length(const struct sort_key *keys, size_t count) {
  return skip_equal_keys(keys, count, 1, keys[0].key);
}

static void sort_by_name(struct sorter *sorter, struct sort_key *keys, size_t count) {
  VECTOR_PUSH(&sorter->ties, (struct tied_run){keys, count, 0});
  while (sorter->ties.count) {
    struct tied_run run = sorter->ties.items[--sorter->ties.count];
    for (size_t i = 0; i < run.count; i++)
      run.keys[i].key = name_key(sorter->names[run.keys[i].item], run.depth) ^ sorter->inversion;
    sort_keys(run.keys, run.count);
    for (size_t at = 0, length; at < run.count; at += length) {
      length = tie_length(run.keys + at, run.count - at);
      bool names_go_on = (uint8_t)(run.keys[at].key ^ sorter->inversion);
      if (length > 1 && names_go_on)
        VECTOR_PUSH(&sorter->ties, (struct tied_run){run.keys + at, length, run.depth + KEY_BYTES});
    }
  }
}

/* Sorts by the numbers that are in the keys, and then by name. */
static void sort_by_number(struct sorter *sorter, struct sort_key *keys, size_t count) {
  for (size_t i = 0; i < count; i++)
    keys[i].key ^= sorter->inversion;
  sort_keys(keys, count);
  for (size_t at = 0, length; at < count; at += length) {
    length = tie_length(keys + at, count - at);
    if (length > 1)
      sort_by_name(sorter, keys + at, length);
  }
}

/* Undefined symbols have no address, and come before all others. */
static void sort_by_address(struct sorter *sorter) {
  const struct listing *listing = sorter->listing;
  size_t placed = 0;
  for (int part = 0; part < 2; part++) {
    bool takes_undefined = (part == 0) != (sorter->inversion != 0);
    size_t first = placed;
    for (size_t i = 0; i < listing->count; i++) {
      const struct object_symbol *symbol = listing->symbols[i].symbol;
      if (object_symbol_is_undefined(symbol) == takes_undefined)
        sorter->keys[placed++] = (struct sort_key){takes_undefined ? 0 : symbol->address, i};
    }
    sort_by_number(sorter, sorter->keys + first, placed - first);
  }
}

static bool states_its_size(const struct listing *listing, const struct listed_symbol *listed) {
  const struct object_symbol *symbol = listed->symbol;
  return object_symbol_is_common(symbol) ||
         (listed->size && listing->object && listing->object->elf &&
          !(symbol->flags & (OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_SYNTHETIC)));
}

/* A symbol at the end of one section goes before those that start the next. */
static void order_ties_by_section(struct sorter *sorter) {
  const struct listing *listing = sorter->listing;
  struct sort_key *keys = sorter->keys;
  for (size_t first = 0, end = 0; first < listing->count; first = end) {
    uint64_t address = listing->symbols[keys[first].item].symbol->address;
    for (; end < listing->count && listing->symbols[keys[end].item].symbol->address == address;
         end++)
      keys[end].key = listing->symbols[keys[end].item].symbol->section->address;
    sort_keys(keys + first, end - first);
  }
}

/* A symbol that states no size reaches to the next one, or to the end of its section. */
static void infer_sizes(struct sorter *sorter) {
  struct listing *listing = sorter->listing;
  for (size_t i = 0; i < listing->count; i++) {
    struct listed_symbol *listed = &listing->symbols[sorter->keys[i].item];
    const struct object_symbol *symbol = listed->symbol;
    if (states_its_size(listing, listed))
      continue;
    const struct object_symbol *next =
        i + 1 < listing->count ? listing->symbols[sorter->keys[i + 1].item].symbol : NULL;
    uint64_t section_end = symbol->section->address + symbol->section->size;
    listed->size =
        (next && next->section == symbol->section ? next->address : section_end) - symbol->address;
  }
}

static void sort_by_size(struct sorter *sorter) {
  struct listing *listing = sorter->listing;
  uint64_t inversion = sorter->inversion;
  sorter->inversion = 0;
  sort_by_address(sorter);
  order_ties_by_section(sorter);
  infer_sizes(sorter);
  size_t sized = 0;
  for (size_t i = 0; i < listing->count; i++) {
    uint64_t item = sorter->keys[i].item;
    if (listing->symbols[item].size)
      sorter->keys[sized++] = (struct sort_key){listing->symbols[item].size, item};
  }
  listing->count = sized;
  sorter->inversion = inversion;
  sort_by_number(sorter, sorter->keys, sized);
}

void sort_listing(struct listing *listing) {
  if (options.order == ORDER_AS_STORED)
    return;
  struct arena *arena = listing->file->arena;
  struct sorter sorter = {
      .listing = listing,
      .keys = ARENA_ARRAY(arena, struct sort_key, listing->count),
      .names = ARENA_ARRAY(arena, struct string, listing->count),
      .inversion = options.reverse ? UINT64_MAX : 0,
  };
  for (size_t i = 0; i < listing->count; i++) {
    struct string name = listing->symbols[i].name;
    sorter.keys[i].item = i;
    sorter.names[i] = options.locale_collates ? collation_form(arena, name.data) : name;
  }
  if (options.order == ORDER_BY_NAME)
    sort_by_name(&sorter, sorter.keys, listing->count);
  else if (options.order == ORDER_BY_ADDRESS)
    sort_by_address(&sorter);
  else
    sort_by_size(&sorter);
  struct listed_symbol *sorted = ARENA_ARRAY(arena, struct listed_symbol, listing->count);
  for (size_t i = 0; i < listing->count; i++)
    sorted[i] = listing->symbols[sorter.keys[i].item];
  listing->symbols = sorted;
  VECTOR_RELEASE(&sorter.ties);
}
