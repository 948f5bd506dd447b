/* The order in which functions and arcs are shown. */
#include "binutils/gprof/reports.h"
#include "support/bits.h"
#include "support/sort.h"

static int compare_times(double a, double b) { return (a > b) - (a < b); }

static double total_of(const struct function *function) {
  return function->graph_self_time + function->graph_child_time;
}

static int by_self_time(const void *left, const void *right, void *context) {
  (void)context;
  const struct function *a = *(struct function *const *)left, *b = *(struct function *const *)right;
  int order = compare_times(b->self_time, a->self_time);
  order = order ? order : compare_u64(b->calls, a->calls);
  return order ? order : strcmp(a->symbol, b->symbol);
}

/* On equal times, cycles come first and the system's names last. */
static int kind_of(const struct function *function) {
  return !function->symbol ? 0 : function->symbol[0] != '_' ? 1 : 2;
}

static int by_total_time(const void *left, const void *right, void *context) {
  (void)context;
  const struct function *a = *(struct function *const *)left, *b = *(struct function *const *)right;
  int order = compare_times(total_of(b), total_of(a));
  order = order ? order : kind_of(a) - kind_of(b);
  if (order || !a->symbol)
    return order;
  order = compare_u64(b->calls, a->calls);
  return order ? order : strcmp(a->symbol, b->symbol);
}

static int by_member_time(const void *left, const void *right, void *context) {
  (void)context;
  const struct function *a = *(struct function *const *)left, *b = *(struct function *const *)right;
  int order = compare_times(total_of(b), total_of(a));
  return order ? order : compare_u64(b->calls + b->recursive_calls, a->calls + a->recursive_calls);
}

/* Recursion weighs least, then calls within a cycle, which carry no time. */
static int kind_of_arc(const struct arc *arc) {
  return arc->caller == arc->callee ? 0 : arc_is_internal(arc) ? 1 : 2;
}

static int by_rising_weight(const void *left, const void *right, void *context) {
  (void)context;
  const struct arc *a = *(struct arc *const *)left, *b = *(struct arc *const *)right;
  int order = kind_of_arc(a) - kind_of_arc(b);
  order = order ? order : compare_times(a->self_time + a->child_time, b->self_time + b->child_time);
  return order ? order : compare_u64(a->count, b->count);
}

static int by_falling_weight(const void *left, const void *right, void *context) {
  return -by_rising_weight(left, right, context);
}

static void sort_functions(struct function_list list, sort_comparison *compare) {
  sort_stable((void *)list.items, list.count, sizeof(struct function *), compare, NULL);
}

static void sort_arcs(struct arc_list list, sort_comparison *compare) {
  sort_stable((void *)list.items, list.count, sizeof(struct arc *), compare, NULL);
}

struct function_list flat_order(const struct profile *profile, const struct report_style *style) {
  struct function_list list = {0};
  for (size_t i = 0; i < profile->function_count; i++) {
    struct function *function = &profile->functions[i];
    if (function->in_flat_profile && (style->shows_unused || !function_is_unused(function)))
      VECTOR_PUSH(&list, function);
  }
  sort_functions(list, by_self_time);
  return list;
}

struct function_list graph_order(struct profile *profile, const struct report_style *style) {
  struct function_list list = {0};
  for (size_t i = 0; i < profile->function_count; i++)
    VECTOR_PUSH(&list, &profile->functions[i]);
  for (size_t i = 0; i < profile->cycles.count; i++)
    VECTOR_PUSH(&list, profile->cycles.items[i]);
  sort_functions(list, by_total_time);

  size_t shown = 0;
  for (size_t i = 0; i < list.count; i++) {
    struct function *function = list.items[i];
    function->index = (unsigned)i + 1;
    /* The heaviest arcs are nearest to the function's own line. */
    sort_arcs(function->callers, by_rising_weight);
    sort_arcs(function->callees, by_falling_weight);
    sort_functions(function->members, by_member_time);
    bool took_part = function->calls || function->recursive_calls || total_of(function) > 0;
    if (function->in_graph && (took_part || style->shows_unused))
      list.items[shown++] = function;
  }
  list.count = shown;
  return list;
}
