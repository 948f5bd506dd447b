/* A hash table from names to pointers or numbers. Names are not copied, so they must outlive it. */
#ifndef BINLITE_SUPPORT_NAME_MAP_H
#define BINLITE_SUPPORT_NAME_MAP_H

#include "support/hash.h"

struct name_entry {
  const char *name; /* Null in a free slot. May be pointed at another copy of the same text. */
  uint32_t length, hash;
  union {
    void *pointer;
    uint64_t number;
  };
};

/* A zeroed map is empty and ready. The order of the slots is the same on every run. */
struct name_map {
  struct name_entry *slots;
  size_t count, capacity;
};

/* An entry stays where it is until the next insertion. HASH is hash_string(NAME). */
struct name_entry *name_map_find_hashed(const struct name_map *map, struct string name,
                                        uint64_t hash);
struct name_entry *name_map_insert_hashed(struct name_map *map, struct string name, uint64_t hash);

/* The entry for NAME, or null. */
static inline struct name_entry *name_map_find(const struct name_map *map, struct string name) {
  return name_map_find_hashed(map, name, hash_string(name));
}

/* The entry for NAME, which is made with a zero value if it is new. */
static inline struct name_entry *name_map_insert(struct name_map *map, struct string name) {
  return name_map_insert_hashed(map, name, hash_string(name));
}

/* Starts loading the slot for HASH, for a caller that knows its next names ahead of time. */
static inline void name_map_prefetch(const struct name_map *map, uint64_t hash) {
  if (map->capacity)
    PREFETCH(&map->slots[(uint32_t)hash & (map->capacity - 1)]);
}

/* Makes room for COUNT names in all, so that the table need not grow on the way. */
void name_map_reserve(struct name_map *map, size_t count);
void name_map_release(struct name_map *map);

#endif
