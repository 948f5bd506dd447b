/* Passing each function's time up to its callers. Sums run from the newest arc to the oldest:
   rounding decides the order of functions whose times are equal, and so it falls as in GNU's. */
#include "binutils/gprof/profile.h"

static void gather_from_callees(struct function *caller) {
  for (size_t i = caller->callees.count; i-- > 0;) {
    struct arc *arc = caller->callees.items[i];
    const struct function *callee = whole_of(arc->callee);
    if (arc->count == 0 || arc_is_internal(arc) || callee->weight == 0)
      continue;
    double share = (double)arc->count / (double)callee->calls;
    double self_time = callee->self_time * share, child_time = callee->child_time * share;
    double time = self_time + child_time;
    arc->self_time = self_time * caller->weight;
    arc->child_time = child_time * caller->weight;
    caller->child_time += time;
    caller->graph_child_time += time * caller->weight;
    if (caller->cycle) {
      caller->cycle->child_time += time;
      caller->cycle->graph_child_time += time * caller->weight;
    }
  }
}

static void propagate_to(struct function *function) {
  function->graph_self_time = function->self_time * function->weight;
  if (function->weight != 0)
    gather_from_callees(function);
}

void propagate_time(struct profile *profile) {
  for (size_t i = 0; i < profile->callees_first.count; i++) {
    struct function *whole = profile->callees_first.items[i];
    for (size_t j = 0; j < whole->members.count; j++) {
      whole->self_time += whole->members.items[j]->self_time;
      propagate_to(whole->members.items[j]);
    }
    propagate_to(whole);
  }
}
