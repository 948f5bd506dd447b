#include "binutils/gprof/selection.h"

/* The profiler's own functions are left out unless they are asked for. */
static const char *profiler_names[] = {"_gprof_mcount",     "mcount",    "_mcount", "__mcount",
                                       "__mcount_internal", "__mcleanup"};

static bool is_named(const struct function *function, struct string_list names) {
  for (size_t i = 0; function->symbol && i < names.count; i++) {
    /* A leading colon marks a function's name that has a dot in it. */
    const char *name = names.items[i] + (names.items[i][0] == ':');
    if (same_text(name, function->symbol) || same_text(name, function->name))
      return true;
  }
  return false;
}

static bool is_excluded(const struct function *function, const struct selection *selection) {
  struct string_list profiler = {.items = profiler_names, .count = COUNT_OF(profiler_names)};
  return is_named(function, selection->excluded) || is_named(function, profiler);
}

void select_flat_profile(struct profile *profile, const struct selection *selection) {
  for (size_t i = 0; i < profile->function_count; i++) {
    struct function *function = &profile->functions[i];
    function->in_flat_profile = selection->included.count ? is_named(function, selection->included)
                                                          : !is_excluded(function, selection);
  }
}

static bool has_shown_caller(const struct function *function) {
  for (size_t i = 0; i < function->callers.count; i++)
    if (!arc_is_internal(function->callers.items[i]) &&
        function->callers.items[i]->caller->in_graph)
      return true;
  for (size_t i = 0; i < function->members.count; i++)
    if (has_shown_caller(function->members.items[i]))
      return true;
  return false;
}

static void select_function(struct function *function, bool is_inherited,
                            const struct selection *selection) {
  if (is_named(function, selection->included))
    function->in_graph = true;
  else if (selection->included.count || (!function->symbol && function->calls))
    function->in_graph = is_inherited;
  else
    function->in_graph = !is_excluded(function, selection);
}

void select_call_graph(struct profile *profile, const struct selection *selection) {
  for (size_t i = profile->callees_first.count; i-- > 0;) {
    struct function *whole = profile->callees_first.items[i];
    select_function(whole, has_shown_caller(whole), selection);
    for (size_t j = 0; j < whole->members.count; j++)
      select_function(whole->members.items[j], whole->in_graph, selection);
  }
}

static void add_weight_of_callers(const struct function *function, struct function *whole) {
  for (size_t i = function->callers.count; i-- > 0 && whole->calls;) {
    const struct arc *arc = function->callers.items[i];
    if (!arc_is_internal(arc))
      whole->weight += arc->caller->weight * ((double)arc->count / (double)whole->calls);
  }
}

static void weigh_function(struct function *function, const struct selection *selection) {
  if (is_named(function, selection->included))
    function->weight = 1;
  else if (is_excluded(function, selection))
    function->weight = 0;
}

void select_counted_time(struct profile *profile, const struct selection *selection) {
  for (size_t i = profile->callees_first.count; i-- > 0;) {
    struct function *whole = profile->callees_first.items[i];
    whole->weight = whole->calls == 0 && selection->included.count == 0;
    add_weight_of_callers(whole, whole);
    for (size_t j = 0; j < whole->members.count; j++)
      add_weight_of_callers(whole->members.items[j], whole);
    weigh_function(whole, selection);
    for (size_t j = 0; j < whole->members.count; j++) {
      whole->members.items[j]->weight = whole->weight;
      weigh_function(whole->members.items[j], selection);
    }
  }
}
