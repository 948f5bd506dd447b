/* The symbols and source files that own bytes, and their claims to code and data. */
#include "binutils/size/breakdown/ledger.h"
#include "support/bits.h"
#include "support/parallel.h"
#include "support/sort.h"

enum { OWNERS_PER_TASK = 512 };

void add_claim(struct ledger *ledger, const struct region *region, uint64_t offset, uint64_t length,
               struct owner *owner) {
  uint64_t position;
  if (!length || !position_in(region, offset, &position))
    return;
  length = min_u64(length, region->length - offset);
  struct claim *last =
      ledger->claims.count > ledger->symbol_claim_count ? &VECTOR_LAST(&ledger->claims) : NULL;
  if (last && offset && last->owner == owner && last->position + last->length == position)
    last->length += length;
  else
    VECTOR_PUSH(&ledger->claims, (struct claim){position, length, owner});
}

struct source_search {
  struct source_map *map;
  struct owner *owners;
  size_t count;
};

static void find_sources(void *context, size_t task) {
  const struct source_search *search = context;
  size_t end = min_u64((task + 1) * OWNERS_PER_TASK, search->count);
  for (size_t i = task * OWNERS_PER_TASK; i < end; i++) {
    const struct object_symbol *symbol = search->owners[i].symbol;
    if (!symbol || symbol->flags & OBJECT_SYMBOL_THREAD_LOCAL)
      continue;
    const char *source = source_map_find_unit(
        search->map, symbol->section->native_index, symbol->address - symbol->section->address,
        symbol->name, symbol->section->flags & OBJECT_SECTION_CODE);
    if (source)
      search->owners[i].source = source;
  }
}

static bool can_own(const struct object_symbol *symbol) {
  return object_symbol_has_section(symbol) && symbol->name[0] &&
         !(symbol->flags & (OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_SPECIAL)) &&
         !starts_with(symbol->name, ".L");
}

static const char *full_name_of(const struct ledger *ledger, const char *base_name) {
  const struct name_entry *unit = name_map_find(&ledger->units_by_base_name, string_of(base_name));
  return unit && unit->pointer ? unit->pointer : base_name;
}

/* Without DWARF, a local symbol's source is the last file that the table named before it. */
struct owner *owners_of(struct ledger *ledger, struct object_symbols symbols) {
  struct owner *owners = ARENA_ARRAY(ledger->object->arena, struct owner, symbols.count);
  const char *named_file = NULL;
  for (size_t i = 0; i < symbols.count; i++) {
    const struct object_symbol *symbol = &symbols.items[i];
    if (symbol->flags & OBJECT_SYMBOL_FILE)
      named_file = symbol->name[0] ? full_name_of(ledger, symbol->name) : NULL;
    else if (can_own(symbol))
      owners[i] = (struct owner){.symbol = symbol,
                                 .source = symbol->flags & OBJECT_SYMBOL_LOCAL ? named_file : NULL};
  }
  struct source_search search = {ledger->sources, owners, symbols.count};
  if (ledger->sources && !ledger->only_source)
    parallel_for((symbols.count + OWNERS_PER_TASK - 1) / OWNERS_PER_TASK, find_sources, &search);
  return owners;
}

/* Of the names for one place, the choice must be the same in every build, or a diff would show
   bytes moving between them. */
static bool is_better_name(const struct object_symbol *a, const struct object_symbol *b) {
  if (a->size != b->size)
    return a->size > b->size;
  if ((a->flags ^ b->flags) & OBJECT_SYMBOL_LOCAL)
    return b->flags & OBJECT_SYMBOL_LOCAL;
  size_t a_length = strlen(a->name);
  size_t b_length = strlen(b->name);
  return a_length != b_length ? a_length < b_length : strcmp(a->name, b->name) < 0;
}

void claim_contents(struct ledger *ledger, struct owner *owners, size_t count) {
  struct sort_key *keys = ARENA_ARRAY(ledger->object->arena, struct sort_key, count);
  size_t placed = 0;
  for (size_t i = 0; i < count; i++) {
    const struct object_symbol *symbol = owners[i].symbol;
    bool has_extent = symbol && (symbol->size || symbol->section->flags & OBJECT_SECTION_CODE);
    if (has_extent && position_of_symbol(ledger, symbol, &keys[placed].key))
      keys[placed++].item = i;
  }
  sort_keys(keys, placed);
  uint64_t reached = 0;
  for (size_t first = 0, end = 0; first < placed; first = end) {
    uint64_t position = keys[first].key;
    struct owner *best = &owners[keys[first].item];
    for (end = first + 1; end < placed && keys[end].key == position; end++)
      if (is_better_name(owners[keys[end].item].symbol, best->symbol))
        best = &owners[keys[end].item];
    /* Code that states no size reaches to the next symbol. */
    uint64_t length = best->symbol->size ? best->symbol->size
                      : end < placed     ? keys[end].key - position
                                         : UINT64_MAX;
    if (position < reached && length <= reached - position)
      continue;
    const struct region *region = &ledger->regions.items[best->symbol->section->index];
    add_claim(ledger, region, position - region->position, length, best);
    ledger->symbol_claim_count = ledger->claims.count;
    reached = position + min_u64(length, region->position + region->length - position);
  }
}

struct owner *owner_at(const struct ledger *ledger, uint64_t position) {
  const struct claim *found = ledger->claims.items;
  if (!ledger->symbol_claim_count)
    return NULL;
  for (size_t count = ledger->symbol_claim_count; count > 1; count -= count / 2)
    found = found[count / 2].position <= position ? found + count / 2 : found;
  return position - found->position < found->length ? found->owner : NULL;
}

static void read_unit(void *map, size_t index) { source_map_read_unit(map, index); }

/* A symbol table names a source as its unit does, but without the folder. */
void read_units(struct ledger *ledger) {
  size_t count = source_map_unit_count(ledger->sources);
  parallel_for(count, read_unit, ledger->sources);
  for (size_t i = 0; i < count; i++) {
    const char *name = source_map_unit_at(ledger->sources, i).name;
    if (!name)
      continue;
    size_t known = ledger->units_by_base_name.count;
    struct name_entry *entry =
        name_map_insert(&ledger->units_by_base_name, string_of(path_base_name(name)));
    bool is_only = ledger->units_by_base_name.count > known ||
                   (entry->pointer && same_text(entry->pointer, name));
    entry->pointer = is_only ? (void *)name : NULL;
  }
}
