/* Finding the cycles of the call graph, by Tarjan's algorithm. It keeps its own stack, since a
   chain of calls can be as long as the program. */
#include "binutils/gprof/profile.h"
#include "support/bits.h"
#include "support/memory.h"

struct visit {
  size_t order;  /* From 1, as functions are first reached. */
  size_t lowest; /* The earliest unfinished function that can be reached from here. */
  size_t arcs_left;
  bool is_finished;
};

struct walk {
  struct profile *profile;
  struct visit *visits;
  size_t visit_count;
  struct function_list path, unfinished;
};

static struct visit *visit_of(const struct walk *walk, const struct function *function) {
  return &walk->visits[function - walk->profile->functions];
}

static void enter(struct walk *walk, struct function *function) {
  struct visit *visit = visit_of(walk, function);
  visit->order = visit->lowest = ++walk->visit_count;
  visit->arcs_left = function->callees.count;
  VECTOR_PUSH(&walk->path, function);
  VECTOR_PUSH(&walk->unfinished, function);
}

static void count_cycle_calls(struct function *cycle) {
  for (size_t i = 0; i < cycle->members.count; i++) {
    const struct function *member = cycle->members.items[i];
    for (size_t j = 0; j < member->callers.count; j++) {
      const struct arc *arc = member->callers.items[j];
      if (!arc_is_internal(arc))
        cycle->calls += arc->count;
      else if (arc->caller != member)
        cycle->recursive_calls += arc->count;
    }
  }
}

/* HEAD and all that is unfinished after it can reach each other. */
static void finish(struct walk *walk, struct function *head) {
  size_t first = walk->unfinished.count;
  do
    visit_of(walk, walk->unfinished.items[--first])->is_finished = true;
  while (walk->unfinished.items[first] != head);

  if (walk->unfinished.count - first > 1) {
    struct function *cycle = ARENA_NEW(&walk->profile->arena, struct function);
    for (size_t i = first; i < walk->unfinished.count; i++) {
      walk->unfinished.items[i]->cycle = cycle;
      VECTOR_PUSH(&cycle->members, walk->unfinished.items[i]);
    }
    count_cycle_calls(cycle);
  }
  walk->unfinished.count = first;
  VECTOR_PUSH(&walk->profile->callees_first, whole_of(head));
}

static void walk_from(struct walk *walk, struct function *root) {
  for (enter(walk, root); walk->path.count;) {
    struct function *function = VECTOR_LAST(&walk->path);
    struct visit *visit = visit_of(walk, function);
    if (visit->arcs_left == 0) {
      walk->path.count--;
      if (visit->lowest == visit->order)
        finish(walk, function);
      continue;
    }
    struct function *callee = function->callees.items[visit->arcs_left - 1]->callee;
    const struct visit *callee_visit = visit_of(walk, callee);
    if (!callee_visit->order) {
      enter(walk, callee);
      continue;
    }
    if (!callee_visit->is_finished)
      visit->lowest = min_u64(visit->lowest, callee_visit->lowest);
    visit->arcs_left--;
  }
}

/* Cycles are numbered by the address of the member through which each was entered. */
static void number_cycles(struct profile *profile) {
  for (size_t i = 0; i < profile->function_count; i++) {
    struct function *cycle = profile->functions[i].cycle;
    if (cycle && cycle->members.items[0] == &profile->functions[i]) {
      VECTOR_PUSH(&profile->cycles, cycle);
      cycle->cycle_number = (unsigned)profile->cycles.count;
      cycle->name = arena_printf(&profile->arena, "<cycle %u>", cycle->cycle_number);
    }
  }
}

void find_cycles(struct profile *profile) {
  struct walk walk = {.profile = profile,
                      .visits = allocate_zeroed(profile->function_count, sizeof *walk.visits)};
  for (size_t i = 0; i < profile->function_count; i++)
    if (!walk.visits[i].order)
      walk_from(&walk, &profile->functions[i]);
  number_cycles(profile);
  free(walk.visits);
  VECTOR_RELEASE(&walk.path);
  VECTOR_RELEASE(&walk.unfinished);
}
