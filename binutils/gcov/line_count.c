#include "binutils/gcov/line_count.h"

#include "support/bits.h"

/* An arc between two blocks of the line. */
struct edge {
  size_t target;
  int64_t unspent; /* The part of its count that no loop has been credited with. */
};

struct vertex {
  struct edge *edges, *end;
  struct edge *next; /* The edge that the search is following. */
  uint64_t entries;  /* From blocks that are not on the line. */
  size_t search;     /* The last one that came here. */
  bool ends_back_edge;
};

/* The blocks that one function has on the line. */
struct graph {
  struct block *const *blocks;
  struct vertex *vertices;
  size_t count;
  size_t *path; /* Of the current search. */
  size_t search;
};

/* The first place of BLOCK in the graph, or the graph's count. */
static size_t find_vertex(const struct graph *graph, const struct block *block) {
  size_t low = 0;
  for (size_t high = graph->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (graph->blocks[middle] < block)
      low = middle + 1;
    else
      high = middle;
  }
  return low < graph->count && graph->blocks[low] == block ? low : graph->count;
}

static bool is_repeat(const struct graph *graph, size_t index) {
  return index && graph->blocks[index] == graph->blocks[index - 1];
}

static void add_edges(const struct graph *graph, size_t index, struct arena *scratch) {
  const struct block *block = graph->blocks[index];
  struct vertex *vertex = &graph->vertices[index];
  vertex->entries += block->count;
  vertex->edges = vertex->end = ARENA_ARRAY(scratch, struct edge, block->arc_count);
  for (uint32_t i = 0; i < block->arc_count; i++) {
    const struct arc *arc = &block->arcs[i];
    size_t target = find_vertex(graph, &block->function->blocks[arc->target]);
    if (target == graph->count)
      continue;
    graph->vertices[target].entries -= arc->count;
    if ((int64_t)arc->count > 0) {
      *vertex->end++ = (struct edge){target, (int64_t)arc->count};
      graph->vertices[target].ends_back_edge |= target <= index;
    }
  }
}

static void enter(struct graph *graph, size_t index, size_t depth) {
  graph->vertices[index].search = graph->search;
  graph->vertices[index].next = graph->vertices[index].edges;
  graph->path[depth] = index;
}

/* Looks, depth first, for a loop of unspent edges whose lowest block is START. Returns its length,
   with its blocks in the graph's path, or zero. */
static size_t find_loop(struct graph *graph, size_t start) {
  graph->search++;
  enter(graph, start, 0);
  size_t depth = 1;
  while (depth) {
    struct vertex *vertex = &graph->vertices[graph->path[depth - 1]];
    const struct edge *edge = vertex->next;
    if (edge == vertex->end)
      depth--;
    else if (edge->unspent && edge->target == start)
      break;
    else if (edge->unspent && edge->target > start &&
             graph->vertices[edge->target].search != graph->search)
      enter(graph, edge->target, depth++);
    else
      vertex->next++;
  }
  return depth;
}

/* A loop has turned as often as its least used edge was taken. */
static uint64_t spend_loop(const struct graph *graph, size_t length) {
  uint64_t turns = UINT64_MAX;
  for (size_t i = 0; i < length; i++)
    turns = min_u64(turns, (uint64_t)graph->vertices[graph->path[i]].next->unspent);
  for (size_t i = 0; i < length; i++)
    graph->vertices[graph->path[i]].next->unspent -= (int64_t)turns;
  return turns;
}

static uint64_t count_in_function(struct block *const *blocks, size_t count,
                                  struct arena *scratch) {
  struct graph graph = {blocks, ARENA_ARRAY(scratch, struct vertex, count), count,
                        ARENA_ARRAY(scratch, size_t, count), 0};
  for (size_t i = 0; i < count; i++)
    if (!is_repeat(&graph, i))
      add_edges(&graph, i, scratch);
  uint64_t total = 0;
  for (size_t i = 0; i < count; i++) {
    /* A block that leaves the line for inlined code and comes back enters it again. */
    if (is_repeat(&graph, i))
      graph.vertices[i].entries = graph.vertices[i - 1].entries;
    total += graph.vertices[i].entries;
    for (size_t length; graph.vertices[i].ends_back_edge && (length = find_loop(&graph, i));)
      total += spend_loop(&graph, length);
  }
  arena_reset(scratch);
  return total;
}

uint64_t count_line(struct block *const *blocks, size_t count, struct arena *scratch) {
  uint64_t total = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && blocks[end]->function == blocks[first]->function)
      end++;
    total += end - first == 1 ? blocks[first]->count
                              : count_in_function(blocks + first, end - first, scratch);
  }
  return total;
}
