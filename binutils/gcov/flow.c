#include "binutils/gcov/flow.h"

#include "support/bits.h"
#include "support/sort.h"

/* What the solver knows of a block. */
struct node {
  uint64_t surplus; /* The known flow in, less the known flow out. */
  /* The open arcs, in and out, each as its source block and its index there. They are combined
     with XOR, so when one is left this names it. */
  uint64_t open_arcs;
  uint32_t open_count, entry_count;
};

static uint64_t arc_name(uint32_t source, uint32_t index) { return (uint64_t)source << 32 | index; }

static void start_nodes(const struct function *function, struct node *nodes) {
  for (uint32_t id = 0; id < function->block_count; id++) {
    const struct block *block = &function->blocks[id];
    for (uint32_t i = 0; i < block->arc_count; i++) {
      const struct arc *arc = &block->arcs[i];
      struct node *target = &nodes[arc->target];
      target->entry_count++;
      target->surplus += arc->count;
      nodes[id].surplus -= arc->count;
      if (arc->flags & ARC_ON_TREE) {
        target->open_count++;
        target->open_arcs ^= arc_name(id, i);
        nodes[id].open_count++;
        nodes[id].open_arcs ^= arc_name(id, i);
      }
    }
  }
}

/* As much flows out of block ID as into it, which gives its one open arc. Returns the block at the
   arc's other end. */
static uint32_t close_last_arc(const struct function *function, struct node *nodes, uint32_t id) {
  struct node *node = &nodes[id];
  uint32_t source = (uint32_t)(node->open_arcs >> 32);
  struct arc *arc = &function->blocks[source].arcs[(uint32_t)node->open_arcs];
  arc->count = source == id ? node->surplus : 0 - node->surplus;
  uint32_t other = source == id ? arc->target : source;
  nodes[other].surplus += node->surplus;
  nodes[other].open_arcs ^= node->open_arcs;
  nodes[other].open_count--;
  node->open_count = 0;
  return other;
}

/* The arcs without counters are a spanning tree whose root is the entry and the exit together.
   It is taken apart from its leaves. */
static bool close_arcs(const struct function *function, struct node *nodes) {
  for (uint32_t leaf = FIRST_CODE_BLOCK; leaf < function->block_count; leaf++)
    for (uint32_t id = leaf; id >= FIRST_CODE_BLOCK && nodes[id].open_count == 1;)
      id = close_last_arc(function, nodes, id);
  for (uint32_t id = 0; id < function->block_count; id++)
    if (nodes[id].open_count)
      return false;
  return true;
}

/* Returns whether an exception can leave the block for a handler. */
static bool classify_arcs(struct function *function, uint32_t id, const struct node *nodes) {
  const struct block *block = &function->blocks[id];
  uint32_t real_count = 0;
  for (uint32_t i = 0; i < block->arc_count; i++)
    real_count += !(block->arcs[i].flags & ARC_FAKE);
  bool is_call = id != ENTRY_BLOCK && real_count < block->arc_count;
  bool throws = false;
  for (struct arc *arc = block->arcs, *end = arc + block->arc_count; arc < end; arc++) {
    if (arc->flags & ARC_FAKE)
      continue;
    if (real_count == 1)
      arc->flags |= ARC_UNCONDITIONAL;
    if (is_call && !(arc->flags & ARC_FALLS_THROUGH)) {
      arc->flags |= ARC_THROWS;
      throws = true;
    } else if (is_call && real_count == 1 && nodes[arc->target].entry_count == 1) {
      function->blocks[arc->target].follows_call = true;
    }
  }
  return throws;
}

static void mark_exceptional_blocks(const struct function *function, struct arena *scratch) {
  for (uint32_t id = ENTRY_BLOCK + 1; id < function->block_count; id++)
    function->blocks[id].is_exceptional = true;
  uint32_t *pending = ARENA_ARRAY(scratch, uint32_t, function->block_count);
  pending[0] = ENTRY_BLOCK;
  for (size_t count = 1; count;) {
    const struct block *block = &function->blocks[pending[--count]];
    for (uint32_t i = 0; i < block->arc_count; i++) {
      struct block *target = &function->blocks[block->arcs[i].target];
      if (target->is_exceptional && !(block->arcs[i].flags & (ARC_FAKE | ARC_THROWS))) {
        target->is_exceptional = false;
        pending[count++] = block->arcs[i].target;
      }
    }
  }
}

static int compare_targets(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct arc *)a)->target, ((const struct arc *)b)->target);
}

static void add_up_blocks(struct function *function) {
  for (uint32_t id = 0; id < function->block_count; id++) {
    struct block *block = &function->blocks[id];
    for (uint32_t i = 0; i < block->arc_count; i++) {
      const struct arc *arc = &block->arcs[i];
      function->blocks[arc->target].count += arc->count;
      if (id == ENTRY_BLOCK)
        block->count += arc->count;
      if (arc->target == EXIT_BLOCK && !arc_is_call(arc))
        function->returns += arc->count;
    }
  }
  /* Like gcc's gcov, this counts the exit block in place of the function's last block. */
  for (uint32_t id = EXIT_BLOCK; id + 1 < function->block_count; id++)
    function->executed_blocks += function->blocks[id].count != 0;
}

bool solve_flow(struct function *function, struct arena *scratch) {
  struct node *nodes = ARENA_ARRAY(scratch, struct node, function->block_count);
  start_nodes(function, nodes);
  bool is_solved = close_arcs(function, nodes);
  add_up_blocks(function);
  bool has_handlers = false;
  for (uint32_t id = 0; id < function->block_count; id++) {
    struct block *block = &function->blocks[id];
    if (block->arc_count)
      has_handlers |= classify_arcs(function, id, nodes);
    if (block->arc_count > 1)
      sort_stable(block->arcs, block->arc_count, sizeof *block->arcs, compare_targets, NULL);
  }
  if (has_handlers)
    mark_exceptional_blocks(function, scratch);
  return is_solved;
}
