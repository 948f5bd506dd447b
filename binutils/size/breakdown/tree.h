/* The sums of a breakdown. Each level of --by is a level of the tree. */
#ifndef BINLITE_BINUTILS_SIZE_BREAKDOWN_TREE_H
#define BINLITE_BINUTILS_SIZE_BREAKDOWN_TREE_H

#include "binutils/size/size.h"
#include "support/name_map.h"

struct cost {
  uint64_t file, memory;
};

/* Without --diff, everything is new. */
enum side { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

struct node {
  struct string name;
  struct node *parent;           /* Null in the root, and in a sum of other rows. */
  struct cost costs[SIDE_COUNT]; /* These include the children's. */
  struct name_map children;
};

/* A zeroed tree is empty, and charges the old side. */
struct tree {
  struct node root;
  enum side side;
  struct arena arena;
};

/* The child with that name, which is made if it is new. NAME is copied. */
struct node *child_named(struct tree *tree, struct node *parent, struct string name);

/* Adds COST to NODE and to all that hold it. */
void charge_node(const struct tree *tree, struct node *node, struct cost cost);

/* Charges COST to NAME at every level: for what is part of no object. */
void charge_overhead(struct tree *tree, const char *name, struct cost cost);

void clear_tree(struct tree *tree);

/* The size that the report is about: in the file, or with --memory in memory. */
static inline uint64_t measure(struct cost cost) {
  return options.by_memory ? cost.memory : cost.file;
}

static inline int64_t growth(const struct node *node) {
  return (int64_t)(measure(node->costs[SIDE_NEW]) - measure(node->costs[SIDE_OLD]));
}

static inline uint64_t magnitude(int64_t change) {
  return change < 0 ? 0 - (uint64_t)change : (uint64_t)change;
}

/* Whether the node holds only one of its own name, as "[.text]" holds ".text". */
bool repeats_itself(const struct node *node);

struct rows {
  const struct node **items;
  size_t count;
};

/* The children to show, largest first. Those beyond --top are summed in a last row, and with
   --diff those in which nothing has changed are left out. */
struct rows rows_of(struct tree *tree, const struct node *node);

#endif
