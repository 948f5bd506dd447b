/* Finding every range that holds an address, among ranges that may nest and overlap. */
#ifndef BINLITE_BFDLITE_DWARF_RANGE_INDEX_H
#define BINLITE_BFDLITE_DWARF_RANGE_INDEX_H

#include "support/vector.h"

#include <stdint.h>

struct indexed_range {
  uint64_t low, high;
  uint32_t item;  /* What the range stands for: an index into the caller's array. */
  uint32_t outer; /* One more than the index of the last range still open at `low`, or zero. */
};

/* Add the ranges, finish, then ask. A zeroed index is empty and ready. */
struct range_index VECTOR(struct indexed_range);

static inline void range_index_add(struct range_index *index, uint64_t low, uint64_t high,
                                   size_t item) {
  VECTOR_PUSH(index, (struct indexed_range){low, high, (uint32_t)item, 0});
}

void range_index_finish(struct range_index *index);

/* The ranges that hold ADDRESS, from the one that starts last to the one that starts first, and
   then null. Of those that start together, the one added last comes first. */
const struct indexed_range *range_index_first(const struct range_index *index, uint64_t address);
const struct indexed_range *range_index_next(const struct range_index *index,
                                             const struct indexed_range *range, uint64_t address);

#endif
