#include "support/sort.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { INSERTION_SORT_LIMIT = 48, DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS };
enum { FEWEST_SAMPLED_KEYS = 16, MERGE_SORT_LIMIT = 512 };
enum { SMALLEST_SHARED_SORT = 32 << 10, FIRST_RUN_LENGTH = 1024 };

static void insertion_sort(struct sort_key *keys, size_t count) {
  for (size_t i = 1; i < count; i++) {
    struct sort_key moving = keys[i];
    size_t at = i;
    for (; at > 0 && keys[at - 1].key > moving.key; at--)
      keys[at] = keys[at - 1];
    keys[at] = moving;
  }
}

static unsigned digit_at(uint64_t key, unsigned shift) { return key >> shift & (DIGIT_VALUES - 1); }

/* Leaves in ENDS where the keys with each value of the digit end. */
static void sort_by_digit(const struct sort_key *from, struct sort_key *to, size_t count,
                          unsigned shift, size_t ends[DIGIT_VALUES]) {
  memset(ends, 0, DIGIT_VALUES * sizeof *ends);
  for (size_t i = 0; i < count; i++)
    ends[digit_at(from[i].key, shift)]++;
  size_t total = 0;
  for (unsigned digit = 0; digit < DIGIT_VALUES; digit++) {
    total += ends[digit];
    ends[digit] = total - ends[digit];
  }
  for (size_t i = 0; i < count; i++)
    to[ends[digit_at(from[i].key, shift)]++] = from[i];
}

/* The bits in which the keys differ, or zero if they are in order already. */
static uint64_t bits_to_sort(const struct sort_key *keys, size_t count) {
  uint64_t varying_bits = 0;
  bool is_sorted = true;
  for (size_t i = 1; i < count; i++) {
    varying_bits |= keys[i].key ^ keys[0].key;
    is_sorted &= keys[i - 1].key <= keys[i].key;
  }
  return is_sorted ? 0 : varying_bits;
}

/* A radix sort that skips the digits in which all keys agree, as most digits of addresses do.
   Returns whichever of KEYS and SPARE holds the result. */
static struct sort_key *sort_from_lowest_digit(struct sort_key *keys, struct sort_key *spare,
                                               size_t count, uint64_t varying_bits) {
  struct sort_key *sides[2] = {keys, spare};
  unsigned current = 0;
  size_t ends[DIGIT_VALUES];
  for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
    if (digit_at(varying_bits, shift)) {
      sort_by_digit(sides[current], sides[!current], count, shift, ends);
      current = !current;
    }
  }
  return sides[current];
}

/* Keys that have been dealt into buckets by their highest digit. */
struct buckets {
  struct sort_key *keys, *spare;
  size_t ends[DIGIT_VALUES];
};

static void radix_sort(struct sort_key *keys, struct sort_key *spare, size_t count);

static void sort_bucket(void *context, size_t digit) {
  const struct buckets *buckets = context;
  size_t start = digit ? buckets->ends[digit - 1] : 0;
  size_t count = buckets->ends[digit] - start;
  if (count <= INSERTION_SORT_LIMIT)
    insertion_sort(buckets->keys + start, count);
  else
    radix_sort(buckets->keys + start, buckets->spare + start, count);
}

/* Buckets fit in the cache and can go to any core, and most need no look at their lower digits. */
static void sort_from_highest_digit(struct sort_key *keys, struct sort_key *spare, size_t count,
                                    uint64_t varying_bits) {
  struct buckets buckets = {.keys = keys, .spare = spare};
  sort_by_digit(keys, spare, count, bit_width(varying_bits) - DIGIT_BITS, buckets.ends);
  memcpy(keys, spare, count * sizeof *keys);
  if (count >= SMALLEST_SHARED_SORT)
    parallel_for(DIGIT_VALUES, sort_bucket, &buckets);
  else
    for (size_t digit = 0; digit < DIGIT_VALUES; digit++)
      sort_bucket(&buckets, digit);
}

static void radix_sort(struct sort_key *keys, struct sort_key *spare, size_t count) {
  uint64_t varying_bits = bits_to_sort(keys, count);
  if (!varying_bits)
    return;
  unsigned width = bit_width(varying_bits) - lowest_set_bit(varying_bits);
  if (width > (count >= SMALLEST_SHARED_SORT ? DIGIT_BITS : 3 * DIGIT_BITS))
    sort_from_highest_digit(keys, spare, count, varying_bits);
  else if (sort_from_lowest_digit(keys, spare, count, varying_bits) == spare)
    memcpy(keys, spare, count * sizeof *keys);
}

/* Merges the sorted halves of FROM, from both ends at once. Neither end can then run off a half,
   and no branch depends on a comparison. */
static void merge_halves(const struct sort_key *from, struct sort_key *to, size_t count) {
  size_t half = count / 2;
  size_t left = 0, left_end = half, right = half, right_end = count;
  for (size_t i = 0; i < half; i++) {
    size_t takes_right = from[right].key < from[left].key;
    to[i] = from[left + takes_right * (right - left)];
    right += takes_right;
    left += 1 - takes_right;
    size_t takes_left = from[right_end - 1].key < from[left_end - 1].key;
    to[count - 1 - i] = from[right_end - 1 - takes_left * (right_end - left_end)];
    left_end -= takes_left;
    right_end -= 1 - takes_left;
  }
  if (count % 2)
    to[half] = from[left < left_end ? left : right];
}

/* FROM and TO start with the same keys, and TO ends up sorted. */
static void merge_keys(struct sort_key *from, struct sort_key *to, size_t count) {
  size_t half = count / 2;
  if (half > 1)
    merge_keys(to, from, half);
  if (count - half > 1)
    merge_keys(to + half, from + half, count - half);
  merge_halves(from, to, count);
}

static NEVER_INLINE void sort_by_merging(struct sort_key *keys, size_t count) {
  struct sort_key copy[MERGE_SORT_LIMIT];
  if (count > 1)
    merge_keys(memcpy(copy, keys, count * sizeof *keys), keys, count);
}

/* One pass sets the keys that equal COMMON aside, and only the rest are merged. */
static NEVER_INLINE void sort_around(struct sort_key *keys, size_t count, uint64_t common) {
  struct sort_key equal[MERGE_SORT_LIMIT];
  struct sort_key greater[MERGE_SORT_LIMIT];
  size_t less_count = 0, equal_count = 0, greater_count = 0;
  for (size_t i = 0; i < count; i++) {
    struct sort_key next = keys[i];
    keys[less_count] = equal[equal_count] = greater[greater_count] = next;
    less_count += next.key < common;
    equal_count += next.key == common;
    greater_count += next.key > common;
  }
  memcpy(keys + less_count, equal, equal_count * sizeof *keys);
  memcpy(keys + count - greater_count, greater, greater_count * sizeof *keys);
  sort_by_merging(keys, less_count);
  sort_by_merging(keys + count - greater_count, greater_count);
}

/* Keys that are the starts of names are often mostly the same, which a few samples show. */
static void sort_few_keys(struct sort_key *keys, size_t count) {
  if (!bits_to_sort(keys, count))
    return;
  uint64_t middle = keys[count / 2].key;
  if (count >= FEWEST_SAMPLED_KEYS &&
      (keys[count / 4].key == middle || keys[count / 2 + 1].key == middle ||
       keys[count - count / 4].key == middle))
    sort_around(keys, count, middle);
  else
    sort_by_merging(keys, count);
}

void sort_keys(struct sort_key *keys, size_t count) {
  if (count <= MERGE_SORT_LIMIT) {
    sort_few_keys(keys, count);
    return;
  }
  struct sort_key *spare = allocate(count, sizeof *keys);
  radix_sort(keys, spare, count);
  free(spare);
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

/* Joins the first LEFT_COUNT of ITEMS with the rest. Both are sorted, and neither is empty. */
static void merge_runs(const struct merge_sort *sort, char *items, size_t left_count,
                       size_t count) {
  size_t size = sort->item_size;
  size_t left_bytes = left_count * size;
  char *right = items + left_bytes;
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

static void merge_sort(const struct merge_sort *sort, char *items, size_t count) {
  if (count < 2)
    return;
  merge_sort(sort, items, count / 2);
  merge_sort(sort, items + count / 2 * sort->item_size, count - count / 2);
  merge_runs(sort, items, count / 2, count);
}

void sort_stable(void *items, size_t count, size_t item_size, sort_comparison *compare,
                 void *context) {
  if (count < 2)
    return;
  struct merge_sort sort = {item_size, compare, context, allocate(count / 2, item_size)};
  merge_sort(&sort, items, count);
  free(sort.spare);
}

/* One level of a parallel merge sort, which makes sorted runs of LENGTH items. */
struct merge_level {
  struct merge_sort sort; /* With spare room for all of the items. */
  char *items;
  size_t count, length;
};

static void make_run(void *context, size_t index) {
  const struct merge_level *level = context;
  size_t first = index * level->length;
  size_t count = min_u64(level->length, level->count - first);
  struct merge_sort sort = level->sort;
  char *items = level->items + first * sort.item_size;
  sort.spare += first * sort.item_size;
  if (level->length == FIRST_RUN_LENGTH)
    merge_sort(&sort, items, count);
  else if (count > level->length / 2)
    merge_runs(&sort, items, level->length / 2, count);
}

void sort_in_parallel(void *items, size_t count, size_t item_size, sort_comparison *compare,
                      void *context) {
  struct merge_level level = {{item_size, compare, context, allocate(count, item_size)},
                              items,
                              count,
                              FIRST_RUN_LENGTH / 2};
  do {
    level.length *= 2;
    parallel_for((count + level.length - 1) / level.length, make_run, &level);
  } while (level.length < count);
  free(level.sort.spare);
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
