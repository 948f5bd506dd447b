/* Hopcroft's method: when a class splits, its largest part keeps its number, so that only the
   nodes that point into the smaller parts have to be looked at again. */
#include "ld/sections/partition.h"

#include "support/hash.h"
#include "support/memory.h"
#include "support/sort.h"
#include "support/vector.h"

/* A run of `members`. Those before `touched_end` may no longer agree with the rest. */
struct class_run {
  uint32_t start, touched_end, end;
};

struct edge {
  uint32_t source, position;
};

struct move {
  uint32_t node, old_class;
};

struct partition {
  /* Each node's look, plus a term for each edge. One term can change without the others. */
  uint64_t *signatures;
  uint32_t *classes, *places; /* Of each node: its class, and its index in `members`. */
  uint32_t *members;
  struct VECTOR(struct class_run) runs;
  struct VECTOR(uint32_t) touched_classes;
  struct VECTOR(struct move) moves;
  struct sort_key *keys;
  struct edge *incoming; /* By target. */
  size_t *incoming_starts;
};

static uint64_t term_of(uint32_t position, uint32_t target_class) {
  return hash_combine(position, target_class);
}

static void list_incoming(struct partition *partition, const struct graph_node *nodes,
                          uint32_t count) {
  size_t *starts = partition->incoming_starts = allocate_zeroed((size_t)count + 1, sizeof *starts);
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t j = 0; j < nodes[i].edge_count; j++)
      starts[nodes[i].targets[j]]++;
  for (uint32_t i = 0; i < count; i++)
    starts[i + 1] += starts[i];
  partition->incoming = allocate(starts[count] + 1, sizeof *partition->incoming);
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t j = 0; j < nodes[i].edge_count; j++)
      partition->incoming[--starts[nodes[i].targets[j]]] = (struct edge){i, j};
}

static void put_member(struct partition *partition, uint32_t node, uint32_t place) {
  partition->members[place] = node;
  partition->places[node] = place;
}

static void touch(struct partition *partition, uint32_t node) {
  struct class_run *run = &partition->runs.items[partition->classes[node]];
  uint32_t place = partition->places[node];
  if (place < run->touched_end || run->end - run->start == 1)
    return;
  if (run->touched_end == run->start)
    VECTOR_PUSH(&partition->touched_classes, partition->classes[node]);
  put_member(partition, partition->members[run->touched_end], place);
  put_member(partition, node, run->touched_end++);
}

static void sort_touched(struct partition *partition, struct class_run run) {
  uint32_t count = run.touched_end - run.start;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = partition->members[run.start + i];
    partition->keys[i] = (struct sort_key){partition->signatures[node], node};
  }
  sort_keys(partition->keys, count);
  for (uint32_t i = 0; i < count; i++)
    put_member(partition, (uint32_t)partition->keys[i].item, run.start + i);
}

/* The members from START on that agree. Those that were not touched still do. */
static struct class_run part_at(const struct partition *partition, struct class_run run,
                                uint32_t start) {
  const struct sort_key *keys = partition->keys;
  uint32_t end = start < run.touched_end ? start + 1 : run.end;
  while (end < run.touched_end && keys[end - run.start].key == keys[start - run.start].key)
    end++;
  return (struct class_run){start, start, end};
}

static void add_class(struct partition *partition, struct class_run part) {
  for (uint32_t i = part.start; i < part.end; i++) {
    uint32_t node = partition->members[i];
    VECTOR_PUSH(&partition->moves, (struct move){node, partition->classes[node]});
    partition->classes[node] = (uint32_t)partition->runs.count;
  }
  VECTOR_PUSH(&partition->runs, part);
}

static void split_class(struct partition *partition, uint32_t number) {
  struct class_run run = partition->runs.items[number];
  sort_touched(partition, run);
  struct class_run largest = part_at(partition, run, run.start);
  for (uint32_t start = largest.end; start < run.end;) {
    struct class_run part = part_at(partition, run, start);
    bool is_larger = part.end - part.start > largest.end - largest.start;
    start = part.end;
    add_class(partition, is_larger ? largest : part);
    largest = is_larger ? part : largest;
  }
  partition->runs.items[number] = largest;
}

static void tell_sources(struct partition *partition, struct move move) {
  for (size_t i = partition->incoming_starts[move.node];
       i < partition->incoming_starts[move.node + 1]; i++) {
    struct edge edge = partition->incoming[i];
    partition->signatures[edge.source] += term_of(edge.position, partition->classes[move.node]) -
                                          term_of(edge.position, move.old_class);
    touch(partition, edge.source);
  }
}

static void refine(struct partition *partition) {
  while (partition->touched_classes.count) {
    for (size_t i = 0; i < partition->touched_classes.count; i++)
      split_class(partition, partition->touched_classes.items[i]);
    partition->touched_classes.count = 0;
    for (size_t i = 0; i < partition->moves.count; i++)
      tell_sources(partition, partition->moves.items[i]);
    partition->moves.count = 0;
  }
}

uint32_t *partition_graph(const struct graph_node *nodes, uint32_t count) {
  struct partition partition = {
      .signatures = allocate(count, sizeof *partition.signatures),
      .classes = allocate_zeroed(count, sizeof *partition.classes),
      .places = allocate(count, sizeof *partition.places),
      .members = allocate(count, sizeof *partition.members),
      .keys = allocate(count, sizeof *partition.keys),
  };
  list_incoming(&partition, nodes, count);
  VECTOR_PUSH(&partition.runs, (struct class_run){0, count, count});
  VECTOR_PUSH(&partition.touched_classes, 0);
  for (uint32_t i = 0; i < count; i++) {
    partition.signatures[i] = nodes[i].look;
    put_member(&partition, i, i);
  }
  refine(&partition);
  void *scratch[] = {partition.signatures, partition.places,   partition.members,
                     partition.keys,       partition.incoming, partition.incoming_starts};
  for (size_t i = 0; i < COUNT_OF(scratch); i++)
    free(scratch[i]);
  VECTOR_RELEASE(&partition.runs);
  VECTOR_RELEASE(&partition.touched_classes);
  VECTOR_RELEASE(&partition.moves);
  return partition.classes;
}
