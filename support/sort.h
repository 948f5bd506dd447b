/* Stable sorts, so that output never depends on the C library's qsort. */
#ifndef BINLITE_SUPPORT_SORT_H
#define BINLITE_SUPPORT_SORT_H

#include <stddef.h>
#include <stdint.h>

/* A number to sort by, and what it stands for: usually an index into the caller's array. */
struct sort_key {
  uint64_t key, item;
};

/* Sorts by rising key in linear time, and many keys on all cores. */
void sort_keys(struct sort_key *keys, size_t count);

/* In sorted KEYS, how many are below KEY, which is also where the first with KEY would be. */
size_t count_keys_below(const struct sort_key *keys, size_t count, uint64_t key);

/* The first index from FIRST on whose key is not KEY, or COUNT. */
static inline size_t skip_equal_keys(const struct sort_key *keys, size_t count, size_t first,
                                     uint64_t key) {
  while (first < count && keys[first].key == key)
    first++;
  return first;
}

typedef int sort_comparison(const void *a, const void *b, void *context);

void sort_stable(void *items, size_t count, size_t item_size, sort_comparison *compare,
                 void *context);

/* The same, with many items shared among the cores. Any thread may call COMPARE. */
void sort_in_parallel(void *items, size_t count, size_t item_size, sort_comparison *compare,
                      void *context);

#endif
