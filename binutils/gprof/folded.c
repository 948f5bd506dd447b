/* Stacks for flame-graph tools: "main;parse;read 1200", in microseconds. A profile records calls
   and no stacks, so each path gets the share of time that its counts of calls imply. */
#include "binutils/gprof/reports.h"

/* The paths through a graph can be too many to list. One that is deeper than this, or holds less
   than this part of all time, ends in the function that it has reached. */
enum { MOST_FRAMES = 500 };
static const double least_part = 1e-5;

struct folder {
  struct writer *out, stack;
  const struct profile *profile;
  unsigned depth;
};

static void fold(struct folder *folder, const struct function *function, double share);

static void fold_callees(struct folder *folder, const struct function *function, double share) {
  for (size_t i = 0; i < function->callees.count; i++) {
    const struct arc *arc = function->callees.items[i];
    const struct function *callee = whole_of(arc->callee);
    if (arc->count && !arc_is_internal(arc))
      fold(folder, callee, share * (double)arc->count / (double)callee->calls);
  }
  for (size_t i = 0; i < function->members.count; i++)
    fold(folder, function->members.items[i], share);
}

static void write_stack(struct folder *folder, double time) {
  uint64_t microseconds = (uint64_t)(time / folder->profile->samples_per_unit * 1e6 + 0.5);
  if (microseconds)
    write_format(folder->out, "%s %ju\n", writer_c_string(&folder->stack), (uintmax_t)microseconds);
}

/* SHARE is the part of the function's time that came by the current path. */
static void fold(struct folder *folder, const struct function *function, double share) {
  double time = share * (function->self_time + function->child_time);
  if (time <= 0)
    return;
  size_t parent_length = writer_text(&folder->stack).length;
  if (folder->depth++)
    write_char(&folder->stack, ';');
  for (const char *letter = function->name; *letter; letter++)
    write_char(&folder->stack, (char)(*letter == ';' ? ',' : *letter));

  if (folder->depth == MOST_FRAMES || time < folder->profile->total_time * least_part) {
    write_stack(folder, time);
  } else {
    write_stack(folder, function->symbol ? share * function->self_time : 0);
    fold_callees(folder, function, share);
  }
  folder->depth--;
  writer_commit(&folder->stack, folder->stack.start + parent_length);
}

void write_folded_stacks(struct writer *out, const struct profile *profile) {
  struct folder folder = {.out = out, .profile = profile};
  for (size_t i = 0; i < profile->callees_first.count; i++)
    if (profile->callees_first.items[i]->calls == 0)
      fold(&folder, profile->callees_first.items[i], 1);
  writer_release(&folder.stack);
}
