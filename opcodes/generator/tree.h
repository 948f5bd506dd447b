/* Builds decoding trees, and prints them as C. opcodes/decision_tree.h walks them. */
#ifndef BINLITE_OPCODES_GENERATOR_TREE_H
#define BINLITE_OPCODES_GENERATOR_TREE_H

#include "opcodes/decision_tree.h"

#include <stddef.h>

enum { TREE_MAX_FIELDS = 20, TREE_MAX_CANDIDATES = 2048, TREE_MAX_CELLS = 1 << 17 };

struct tree_field {
  uint8_t shift, width;
};

struct tree_candidate {
  uint32_t result;
  uint16_t refused[TREE_MAX_FIELDS]; /* For each field, a bit for each value that rules it out. */
};

struct tree {
  const struct tree_field *fields; /* In the order in which they are best tested. */
  size_t field_count;
  /* The decoder checks the result itself, so the tree does not test a lone candidate. */
  bool trusts_last_candidate;
  uint32_t cells[TREE_MAX_CELLS];
  size_t root_count; /* The first cells are the caller's to set. */
  size_t cell_count; /* It starts as the number of roots. */
};

/* Returns a cell that leads to the first of the candidates that a key does not rule out. */
uint32_t tree_build(struct tree *tree, const struct tree_candidate *candidates, size_t count);

void tree_print(const char *variable, const struct tree *tree);

#endif
