#include "ld/symbols/table.h"

#include "support/memory.h"

/* Open addressing with linear probing. The capacity is a power of two, and at most half is used. */
enum { FIRST_CAPACITY = 1024, NAMES_PER_BATCH = 64 };

struct symbol_slot {
  uint32_t hash;
  uint32_t number; /* One more than the index in the link's symbols, or zero in a free slot. */
};

static size_t home_of(const struct symbol_table *table, uint32_t hash) {
  return hash & (table->capacity - 1);
}

/* The slot that holds NAME, or the free one where it belongs. */
static inline struct symbol_slot *probe(const struct link *link, struct string name,
                                        uint32_t hash) {
  const struct symbol_table *table = &link->symbols_by_name;
  for (size_t at = home_of(table, hash);; at = home_of(table, (uint32_t)at + 1)) {
    struct symbol_slot *slot = &table->slots[at];
    if (!slot->number)
      return slot;
    if (slot->hash != hash)
      continue;
    const struct symbol *symbol = link->symbols.items[slot->number - 1];
    if (string_equal((struct string){symbol->name, symbol->name_length}, name))
      return slot;
  }
}

static struct symbol *symbol_in(const struct link *link, const struct symbol_slot *slot) {
  return slot->number ? unaliased(link->symbols.items[slot->number - 1]) : NULL;
}

struct symbol *find_symbol_hashed(const struct link *link, struct string name, uint32_t hash) {
  return link->symbols.count ? symbol_in(link, probe(link, name, hash)) : NULL;
}

void expect_symbols(struct link *link, size_t count) {
  struct symbol_table old = link->symbols_by_name;
  size_t needed = 2 * (link->symbols.count + count);
  if (needed < old.capacity)
    return;
  if (needed > INT32_MAX)
    fatal("the link has more than the limit of %d global symbols", INT32_MAX / 2);
  struct symbol_table table = {.capacity = max_u64((size_t)1 << bit_width(needed), FIRST_CAPACITY)};
  table.slots = allocate_cleared(table.capacity, sizeof *table.slots);
  for (size_t i = 0; i < old.capacity; i++) {
    if (!old.slots[i].number)
      continue;
    size_t at = home_of(&table, old.slots[i].hash);
    while (table.slots[at].number)
      at = home_of(&table, (uint32_t)at + 1);
    table.slots[at] = old.slots[i];
  }
  free(old.slots);
  link->symbols_by_name = table;
}

/* The table must have room. */
static inline struct symbol *intern(struct link *link, struct string name, uint32_t hash) {
  struct symbol_slot *slot = probe(link, name, hash);
  if (slot->number)
    return symbol_in(link, slot);
  struct symbol *symbol = ARENA_NEW(&link->symbol_arena, struct symbol);
  symbol->name = name.data;
  symbol->name_length = (uint32_t)name.length;
  symbol->binding = STB_GLOBAL;
  VECTOR_PUSH(&link->symbols, symbol);
  *slot = (struct symbol_slot){hash, (uint32_t)link->symbols.count};
  return symbol;
}

struct symbol *intern_symbol(struct link *link, struct string name) {
  expect_symbols(link, 1);
  return intern(link, name, (uint32_t)hash_string(name));
}

/* A lookup misses the cache for the slot, then the symbol, then the two names. No branch in this
   loop depends on what it loads, so the misses of a whole batch overlap. */
static ALWAYS_INLINE void prefetch_names(const struct link *link, const struct symbol_key *keys,
                                         size_t count) {
  const struct symbol_table *table = &link->symbols_by_name;
  for (size_t i = 0; link->symbols.count && i < count; i++) {
    struct symbol_slot slot = table->slots[home_of(table, keys[i].hash)];
    uint32_t is_likely = (slot.hash == keys[i].hash) & (slot.number != 0);
    PREFETCH(link->symbols.items[(slot.number - 1) * is_likely]->name);
    PREFETCH(keys[i].name);
  }
}

void intern_globals(struct link *link, struct input *input) {
  size_t count = input->symbol_count - input->first_global;
  expect_symbols(link, count);
  for (size_t i = 0; i < count; i++) {
    const struct symbol_key *key = &input->keys[i];
    if (i % NAMES_PER_BATCH == 0)
      prefetch_names(link, key, min_u64(count - i, NAMES_PER_BATCH));
    input->symbols[input->first_global + i] =
        intern(link, (struct string){key->name, key->length}, key->hash);
  }
}
