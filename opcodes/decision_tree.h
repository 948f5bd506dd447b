/* Walks the decoding trees that opcodes/generator/tree.h builds. A tree is an array of cells, and
   chooses by the bit fields of a key. A cell is a leaf, which holds a result (zero for none), or a
   branch, which says what field to look at and where the cells for its values start. */
#ifndef BINLITE_OPCODES_DECISION_TREE_H
#define BINLITE_OPCODES_DECISION_TREE_H

#include <stdbool.h>
#include <stdint.h>

enum {
  TREE_MAX_FIELD_WIDTH = 4,
  TREE_SHIFT_BITS = 6,
  TREE_INDEX_POSITION = TREE_SHIFT_BITS + TREE_MAX_FIELD_WIDTH,
};

static inline uint32_t tree_leaf(uint32_t result) { return result << TREE_INDEX_POSITION; }

static inline uint32_t tree_branch(uint32_t first_cell, unsigned shift, unsigned width) {
  return first_cell << TREE_INDEX_POSITION | ((1U << width) - 1) << TREE_SHIFT_BITS | shift;
}

static inline unsigned tree_field_shift(uint32_t cell) {
  return cell & ((1U << TREE_SHIFT_BITS) - 1);
}

static inline unsigned tree_field_mask(uint32_t cell) {
  return cell >> TREE_SHIFT_BITS & ((1U << TREE_MAX_FIELD_WIDTH) - 1);
}

static inline bool tree_is_branch(uint32_t cell) { return tree_field_mask(cell) != 0; }

static inline uint32_t tree_result(uint32_t leaf) { return leaf >> TREE_INDEX_POSITION; }

static inline uint32_t tree_follow(const uint32_t *cells, uint32_t branch, uint64_t key) {
  unsigned value = key >> tree_field_shift(branch) & tree_field_mask(branch);
  return cells[(branch >> TREE_INDEX_POSITION) + value];
}

#endif
