#include "support/name_map.h"

#include "support/memory.h"

#include <stdlib.h>

/* Open addressing with linear probing. The capacity is a power of two, at most 5/8 full. */
enum { FIRST_CAPACITY = 16 };

static bool has_room(size_t capacity, size_t count) { return count * 8 <= capacity * 5; }

/* The slot that holds NAME, or the free one where it belongs. */
static inline struct name_entry *probe(const struct name_map *map, struct string name,
                                       uint32_t hash) {
  size_t mask = map->capacity - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    struct name_entry *slot = &map->slots[at];
    if (!slot->name ||
        (slot->hash == hash && string_equal((struct string){slot->name, slot->length}, name)))
      return slot;
  }
}

struct name_entry *name_map_find_hashed(const struct name_map *map, struct string name,
                                        uint64_t hash) {
  if (map->count == 0)
    return NULL;
  struct name_entry *slot = probe(map, name, (uint32_t)hash);
  return slot->name ? slot : NULL;
}

struct name_entry *name_map_insert_hashed(struct name_map *map, struct string name, uint64_t hash) {
  if (UNLIKELY(!has_room(map->capacity, map->count + 1)))
    name_map_reserve(map, map->count + 1);
  struct name_entry *slot = probe(map, name, (uint32_t)hash);
  if (!slot->name) {
    *slot = (struct name_entry){.name = name.data ? name.data : "",
                                .length = (uint32_t)name.length,
                                .hash = (uint32_t)hash};
    map->count++;
  }
  return slot;
}

void name_map_reserve(struct name_map *map, size_t count) {
  if (has_room(map->capacity, count))
    return;
  size_t capacity = map->capacity ? map->capacity : FIRST_CAPACITY;
  while (!has_room(capacity, count))
    capacity *= 2;

  struct name_entry *slots = allocate_cleared(capacity, sizeof *slots);
  for (size_t i = 0; i < map->capacity; i++) {
    if (!map->slots[i].name)
      continue;
    size_t at = map->slots[i].hash & (capacity - 1);
    while (slots[at].name)
      at = (at + 1) & (capacity - 1);
    slots[at] = map->slots[i];
  }
  free(map->slots);
  map->slots = slots;
  map->capacity = capacity;
}

void name_map_release(struct name_map *map) {
  free(map->slots);
  *map = (struct name_map){0};
}
