/* gcc's gcov keeps up to 16 functions that tie in the order of the notes, and shuffles more in the
   way of Musser's introsort. Reports are compared by diff, so this does the same.
 */
#include "binutils/gcov/order.h"

#include "support/bits.h"
#include "support/sort.h"

enum { LONGEST_STABLE_RUN = 16 };

static uint64_t start_of(const struct function *function) {
  return (uint64_t)function->start_line << 32 | function->start_column;
}

static void swap(struct function **a, struct function **b) {
  struct function *first = *a;
  *a = *b;
  *b = first;
}

static struct function **median(struct function **a, struct function **b, struct function **c) {
  if (start_of(*a) < start_of(*b))
    return start_of(*b) < start_of(*c) ? b : start_of(*a) < start_of(*c) ? c : a;
  return start_of(*a) < start_of(*c) ? a : start_of(*b) < start_of(*c) ? c : b;
}

/* Hoare's partition, around a pivot that is kept in front. Returns the size of the lower part. */
static size_t partition(struct function **functions, size_t count) {
  swap(functions, median(functions + 1, functions + count / 2, functions + count - 1));
  uint64_t pivot = start_of(functions[0]);
  for (size_t low = 1, high = count - 1;; swap(&functions[low++], &functions[high--])) {
    while (start_of(functions[low]) < pivot)
      low++;
    while (pivot < start_of(functions[high]))
      high--;
    if (low >= high)
      return low;
  }
}

/* Fills the HOLE in a heap with ITEM, in Floyd's way: the hole sinks to a leaf, and the item rises.
 */
static void sift(struct function **heap, size_t count, size_t hole, struct function *item) {
  size_t top = hole;
  for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
    child += child + 1 < count && start_of(heap[child + 1]) >= start_of(heap[child]);
    heap[hole] = heap[child];
  }
  for (; hole > top && start_of(heap[(hole - 1) / 2]) < start_of(item); hole = (hole - 1) / 2)
    heap[hole] = heap[(hole - 1) / 2];
  heap[hole] = item;
}

static void heap_sort(struct function **functions, size_t count) {
  for (size_t parent = count / 2; parent--;)
    sift(functions, count, parent, functions[parent]);
  while (--count) {
    struct function *last = functions[count];
    functions[count] = functions[0];
    sift(functions, count, 0, last);
  }
}

static void split_into_runs(struct function **functions, size_t count, unsigned depth) {
  for (; count > LONGEST_STABLE_RUN && depth; depth--) {
    size_t lower = partition(functions, count);
    split_into_runs(functions + lower, count - lower, depth - 1);
    count = lower;
  }
  if (count > LONGEST_STABLE_RUN)
    heap_sort(functions, count);
}

static int compare_starts(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(start_of(*(struct function *const *)a),
                     start_of(*(struct function *const *)b));
}

void sort_functions(struct function **functions, size_t count) {
  split_into_runs(functions, count, 2 * bit_width(count / 2));
  sort_stable((void *)functions, count, sizeof *functions, compare_starts, NULL);
}
