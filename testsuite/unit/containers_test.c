/* Arenas, name maps and sorts, on seeded random data. */
#include "support/arena.h"
#include "support/bits.h"
#include "support/name_map.h"
#include "support/sort.h"
#include "testsuite/unit/unit.h"

enum { COUNT = 70000 };

static bool arena_gives_zeroed_aligned_blocks(void) {
  struct arena arena = {0};
  uint64_t seed = 1;
  bool sound = true;
  for (unsigned round = 0; round < COUNT; round++) {
    size_t size = next_random(&seed) % (round % 1000 ? 100 : 300000) + 1;
    uint8_t *block = arena_allocate(&arena, size);
    sound &= (uintptr_t)block % ARENA_ALIGNMENT == 0 && !block[0] && !block[size - 1];
    memset(block, 0xff, size);
    if (round % 700 == 0)
      arena_reset(&arena);
  }
  arena_release(&arena);
  return sound;
}

static bool map_keeps_every_name(void) {
  struct arena arena = {0};
  struct name_map map = {0};
  for (unsigned i = 0; i < COUNT; i++)
    name_map_insert(&map, string_of(arena_printf(&arena, "name%u", i)))->number = i;
  bool kept = map.count == COUNT && !name_map_find(&map, string_of("name"));
  for (unsigned i = 0; i < COUNT; i++) {
    struct name_entry *entry = name_map_find(&map, string_of(arena_printf(&arena, "name%u", i)));
    kept &= entry && entry->number == i;
  }
  name_map_release(&map);
  arena_release(&arena);
  return kept;
}

static int compare_keys(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct sort_key *)a)->key, ((const struct sort_key *)b)->key);
}

static bool in_stable_order(const struct sort_key *keys, size_t count) {
  for (size_t i = 1; i < count; i++)
    if (keys[i - 1].key > keys[i].key ||
        (keys[i - 1].key == keys[i].key && keys[i - 1].item >= keys[i].item))
      return false;
  return true;
}

static bool sorts_are_stable(void) {
  static struct sort_key by_key[COUNT];
  static struct sort_key by_comparison[COUNT];
  static struct sort_key in_parallel[COUNT];
  uint64_t seed = 2;
  bool stable = true;
  for (size_t count = 0; count <= COUNT; count += count / 2 + 1) {
    uint64_t mask = next_random(&seed);
    mask &= next_random(&seed) >> count % 61;
    mask = count % 3 ? mask : 3; /* Then a quarter of the keys are the same. */
    for (size_t i = 0; i < count; i++)
      by_key[i] = by_comparison[i] = in_parallel[i] =
          (struct sort_key){next_random(&seed) & mask, i};
    sort_keys(by_key, count);
    sort_stable(by_comparison, count, sizeof *by_comparison, compare_keys, NULL);
    sort_in_parallel(in_parallel, count, sizeof *in_parallel, compare_keys, NULL);
    stable &= memcmp(by_key, in_parallel, count * sizeof *by_key) == 0;
    stable &= in_stable_order(by_key, count);
    stable &= memcmp(by_key, by_comparison, count * sizeof *by_key) == 0;
  }
  return stable;
}

int main(void) {
  check("an arena gives zeroed, aligned blocks", arena_gives_zeroed_aligned_blocks());
  check("a map keeps every name as it grows", map_keeps_every_name());
  check("the sorts are stable, and agree", sorts_are_stable());
  return 0;
}
