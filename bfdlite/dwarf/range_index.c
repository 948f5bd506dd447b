/* Ranges are sorted by their start, and each points to the last one that is still open there.
   Every range that holds an address is then on the chain from the last that starts at or before
   it, so a question costs a binary search and the depth of the nesting. */
#include "bfdlite/dwarf/range_index.h"

#include "support/bits.h"
#include "support/sort.h"

static int compare_starts(const void *a, const void *b, void *context) {
  (void)context;
  const struct indexed_range *first = a;
  const struct indexed_range *second = b;
  return compare_u64(first->low, second->low);
}

/* The first range on the chain from LINK that ends after ADDRESS, as a link. */
static uint32_t first_open(const struct range_index *index, uint32_t link, uint64_t address) {
  while (link && index->items[link - 1].high <= address)
    link = index->items[link - 1].outer;
  return link;
}

void range_index_finish(struct range_index *index) {
  sort_stable(index->items, index->count, sizeof *index->items, compare_starts, NULL);
  for (uint32_t i = 0; i < index->count; i++)
    index->items[i].outer = first_open(index, i, index->items[i].low);
}

static const struct indexed_range *linked_range(const struct range_index *index, uint32_t link) {
  return link ? &index->items[link - 1] : NULL;
}

const struct indexed_range *range_index_first(const struct range_index *index, uint64_t address) {
  size_t low = 0;
  size_t high = index->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (index->items[middle].low <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return linked_range(index, first_open(index, (uint32_t)low, address));
}

const struct indexed_range *range_index_next(const struct range_index *index,
                                             const struct indexed_range *range, uint64_t address) {
  return linked_range(index, first_open(index, range->outer, address));
}
