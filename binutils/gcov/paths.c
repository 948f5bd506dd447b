#include "binutils/gcov/paths.h"

#include "support/bits.h"
#include "support/diagnostics.h"

enum { PATHS_PER_WORD = 64, MOST_PATHS = 16 << 20 };

struct vertex {
  uint32_t entry_count; /* Arcs that lead here. */
  uint32_t next_arc;    /* The next that the search will try. */
  bool is_on_path;
};

struct search {
  const struct function *function;
  path_visitor *visit;
  void *context;
  struct vertex *vertices;
  struct path_step *steps;
  size_t length;
  uint32_t found;
  uint32_t entries_on_path; /* Arcs to the path's first block from blocks of the path. */
  uint64_t spare_steps;     /* Bounds the search if a damaged graph has far more paths. */
};

static bool is_covered(const struct function *function, uint32_t id) {
  return function->path_bits && function->path_bits[id / PATHS_PER_WORD] >> id % PATHS_PER_WORD & 1;
}

struct ratio path_coverage(const struct function *function) {
  struct ratio paths = {0, function->path_count};
  for (uint64_t id = 0; function->path_bits && id < paths.total; id += PATHS_PER_WORD)
    paths.covered += count_set_bits(function->path_bits[id / PATHS_PER_WORD]);
  return paths;
}

static bool is_on_graph(const struct arc *arc) {
  return !(arc->flags & ARC_FAKE) && arc->target >= FIRST_CODE_BLOCK;
}

static uint32_t arcs_between(const struct block *from, const struct block *to) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < from->arc_count; i++)
    count += is_on_graph(&from->arcs[i]) && from->arcs[i].target == block_id(to);
  return count;
}

static void found_path(struct search *search, size_t length) {
  uint32_t id = search->found++;
  search->steps[length - 1].arc = NULL;
  if (id < search->function->path_count)
    search->visit(search->context, &(struct prime_path){id, is_covered(search->function, id),
                                                        search->steps, length});
}

static bool can_go_on(const struct search *search, const struct block *block) {
  for (uint32_t i = 0; i < block->arc_count; i++) {
    uint32_t target = block->arcs[i].target;
    if (is_on_graph(&block->arcs[i]) &&
        (!search->vertices[target].is_on_path || target == block_id(search->steps[0].block)))
      return true;
  }
  return false;
}

/* Adds block ID to the path, which is prime if no block can then be added at either end. */
static void push(struct search *search, uint32_t id) {
  const struct block *block = &search->function->blocks[id];
  search->steps[search->length++].block = block;
  search->vertices[id].is_on_path = true;
  search->vertices[id].next_arc = 0;
  const struct block *first = search->steps[0].block;
  search->entries_on_path += arcs_between(block, first);
  if (search->entries_on_path == search->vertices[block_id(first)].entry_count &&
      !can_go_on(search, block))
    found_path(search, search->length);
}

static void pop(struct search *search) {
  const struct block *block = search->steps[--search->length].block;
  search->vertices[block_id(block)].is_on_path = false;
  search->entries_on_path -= arcs_between(block, search->steps[0].block);
}

static void search_from(struct search *search, uint32_t start) {
  push(search, start);
  for (; search->length && search->spare_steps; search->spare_steps--) {
    struct path_step *last = &search->steps[search->length - 1];
    struct vertex *vertex = &search->vertices[block_id(last->block)];
    if (vertex->next_arc == last->block->arc_count) {
      pop(search);
      continue;
    }
    const struct arc *arc = last->arc = &last->block->arcs[vertex->next_arc++];
    if (is_on_graph(arc) && arc->target == start) {
      last[1].block = search->steps[0].block;
      found_path(search, search->length + 1);
    } else if (is_on_graph(arc) && !search->vertices[arc->target].is_on_path) {
      push(search, arc->target);
    }
  }
}

static bool has_real_arc(const struct block *block) {
  for (uint32_t i = 0; i < block->arc_count; i++)
    if (!(block->arcs[i].flags & ARC_FAKE))
      return true;
  return false;
}

/* A path can start only where no arc leads, or on a loop. Any other block has a way in that no path
   from it can use up, so searching there would be work for nothing. A block that only
   fake arcs touch is on no path. */
static bool can_start_path(const struct search *search, uint32_t start, struct arena *scratch) {
  const struct function *function = search->function;
  if (search->vertices[start].entry_count == 0)
    return start == FIRST_CODE_BLOCK || has_real_arc(&function->blocks[start]);
  bool *is_reached = ARENA_ARRAY(scratch, bool, function->block_count);
  uint32_t *pending = ARENA_ARRAY(scratch, uint32_t, function->block_count + 1);
  pending[0] = start;
  for (size_t count = 1; count && !is_reached[start];) {
    const struct block *block = &function->blocks[pending[--count]];
    for (uint32_t i = 0; i < block->arc_count; i++) {
      uint32_t target = block->arcs[i].target;
      if (is_on_graph(&block->arcs[i]) && !is_reached[target]) {
        is_reached[target] = true;
        pending[count++] = target;
      }
    }
  }
  bool is_on_loop = is_reached[start];
  arena_reset(scratch);
  return is_on_loop;
}

void visit_prime_paths(const struct function *function, path_visitor *visit, void *context) {
  if (function->path_count == 0)
    return;
  struct arena arena = {0};
  struct arena scratch = {0};
  uint64_t size = function->block_count;
  struct search search = {.function = function, .visit = visit, .context = context};
  search.vertices = ARENA_ARRAY(&arena, struct vertex, size);
  search.steps = ARENA_ARRAY(&arena, struct path_step, size + 1);
  uint64_t arc_count = 0;
  for (uint32_t id = FIRST_CODE_BLOCK; id < size; id++)
    for (uint32_t i = 0; i < function->blocks[id].arc_count; i++, arc_count++)
      search.vertices[function->blocks[id].arcs[i].target].entry_count +=
          is_on_graph(&function->blocks[id].arcs[i]);
  /* Every path that the search tries is a part of some prime path. */
  search.spare_steps =
      function->path_count > MOST_PATHS ? 0 : function->path_count * size * (size + arc_count);
  for (uint32_t id = FIRST_CODE_BLOCK; id < size && search.spare_steps; id++)
    if (can_start_path(&search, id, &scratch))
      search_from(&search, id);
  if (search.found != function->path_count)
    report_error("the notes of '%.*s' count %u prime paths, which its graph does not have",
                 STRING_ARGUMENTS(function->name), function->path_count);
  arena_release(&arena);
  arena_release(&scratch);
}
