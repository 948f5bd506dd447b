/* Splitting the nodes of a graph into the largest classes whose members look alike and point,
   edge by edge, to the same classes. It takes O(E log N) time, however long the chains are. */
#ifndef BINLITE_LD_SECTIONS_PARTITION_H
#define BINLITE_LD_SECTIONS_PARTITION_H

#include <stddef.h>
#include <stdint.h>

struct graph_node {
  uint64_t look;           /* A hash of all that matters, but for where its edges lead. */
  const uint32_t *targets; /* The index of the node that each edge leads to. */
  uint32_t edge_count;
};

/* Returns the class of each of the COUNT nodes, as a number below COUNT, which is not zero.
   The caller frees them. */
uint32_t *partition_graph(const struct graph_node *nodes, uint32_t count);

#endif
