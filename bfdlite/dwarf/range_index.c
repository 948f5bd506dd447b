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
  if (!index->count || address < index->items[0].low)
    return NULL;
  /* The outcome of each step cannot be predicted, so the search is written without branches. */
  size_t last = 0;
  for (size_t count = index->count; count > 1; count -= count / 2)
    last += index->items[last + count / 2].low <= address ? count / 2 : 0;
  return linked_range(index, first_open(index, (uint32_t)last + 1, address));
}

const struct indexed_range *range_index_next(const struct range_index *index,
                                             const struct indexed_range *range, uint64_t address) {
  return linked_range(index, first_open(index, range->outer, address));
}
