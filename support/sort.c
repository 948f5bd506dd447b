#include "support/sort.h"

#include "support/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { INSERTION_SORT_LIMIT = 48, DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS };

static void insertion_sort(struct sort_key *keys, size_t count) {
  for (size_t i = 1; i < count; i++) {
    struct sort_key moving = keys[i];
    size_t at = i;
    for (; at > 0 && keys[at - 1].key > moving.key; at--)
      keys[at] = keys[at - 1];
    keys[at] = moving;
  }
}

static void sort_by_digit(const struct sort_key *from, struct sort_key *to, size_t count,
                          unsigned shift) {
  size_t places[DIGIT_VALUES] = {0};
  for (size_t i = 0; i < count; i++)
    places[from[i].key >> shift & (DIGIT_VALUES - 1)]++;
  size_t total = 0;
  for (unsigned digit = 0; digit < DIGIT_VALUES; digit++) {
    total += places[digit];
    places[digit] = total - places[digit];
  }
  for (size_t i = 0; i < count; i++)
    to[places[from[i].key >> shift & (DIGIT_VALUES - 1)]++] = from[i];
}

/* A radix sort that skips the digits in which all keys agree, as most digits of addresses do. */
void sort_keys(struct sort_key *keys, size_t count) {
  if (count <= INSERTION_SORT_LIMIT) {
    insertion_sort(keys, count);
    return;
  }
  uint64_t varying_bits = 0;
  bool sorted = true;
  for (size_t i = 1; i < count; i++) {
    varying_bits |= keys[i].key ^ keys[0].key;
    sorted &= keys[i - 1].key <= keys[i].key;
  }
  if (sorted)
    return;

  struct sort_key *sides[2] = {keys, allocate(count, sizeof *keys)};
  unsigned current = 0;
  for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
    if (varying_bits >> shift & (DIGIT_VALUES - 1)) {
      sort_by_digit(sides[current], sides[!current], count, shift);
      current = !current;
    }
  }
  if (current)
    memcpy(keys, sides[1], count * sizeof *keys);
  free(sides[1]);
}

struct merge_sort {
  size_t item_size;
  sort_comparison *compare;
  void *context;
  char *spare; /* Room for half of the items. */
};

/* The usual sizes are spelled out, so that they compile to moves and not to a call. */
static inline void copy_item(char *to, const char *from, size_t size) {
  if (size == 4)
    memcpy(to, from, 4);
  else if (size == 8)
    memcpy(to, from, 8);
  else if (size == 16)
    memcpy(to, from, 16);
  else
    memcpy(to, from, size);
}

static void merge_sort(const struct merge_sort *sort, char *items, size_t count) {
  if (count < 2)
    return;
  size_t size = sort->item_size;
  size_t left_bytes = count / 2 * size;
  char *right = items + left_bytes;
  merge_sort(sort, items, count / 2);
  merge_sort(sort, right, count - count / 2);
  if (sort->compare(right - size, right, sort->context) <= 0)
    return;

  char *left = memcpy(sort->spare, items, left_bytes);
  const char *left_end = left + left_bytes;
  const char *right_end = items + count * size;
  for (; left < left_end && right < right_end; items += size) {
    bool take_left = sort->compare(left, right, sort->context) <= 0;
    copy_item(items, take_left ? left : right, size);
    left += take_left ? size : 0;
    right += take_left ? 0 : size;
  }
  memcpy(items, left, (size_t)(left_end - left));
}

void sort_stable(void *items, size_t count, size_t item_size, sort_comparison *compare,
                 void *context) {
  if (count < 2)
    return;
  struct merge_sort sort = {item_size, compare, context, allocate(count / 2, item_size)};
  merge_sort(&sort, items, count);
  free(sort.spare);
}

size_t count_keys_below(const struct sort_key *keys, size_t count, uint64_t key) {
  size_t low = 0;
  while (low < count) {
    size_t middle = low + (count - low) / 2;
    if (keys[middle].key < key)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}
