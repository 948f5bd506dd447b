/* Stacks for flame-graph tools: "main;parse;read 1200", in microseconds. A profile records calls
   and no stacks, so each path gets the share of time that its counts of calls imply. */
#include "binutils/gprof/reports.h"

/* The paths through a graph can be too many to list. One that is deeper than this, or holds less
   than this part of all time, ends in the function that it has reached. */
enum { MOST_FRAMES = 500 };
static const double least_part = 1e-5;

struct folding {
  struct writer *out, stack;
  const struct profile *profile;
  unsigned depth;
};

static void fold(struct folding *folding, const struct function *function, double share);

static void fold_callees(struct folding *folding, const struct function *function, double share) {
  for (size_t i = 0; i < function->callees.count; i++) {
    const struct arc *arc = function->callees.items[i];
    const struct function *callee = whole_of(arc->callee);
    if (arc->count && !arc_is_internal(arc))
      fold(folding, callee, share * (double)arc->count / (double)callee->calls);
  }
  for (size_t i = 0; i < function->members.count; i++)
    fold(folding, function->members.items[i], share);
}

static void write_stack(struct folding *folding, double time) {
  uint64_t microseconds = (uint64_t)(time / folding->profile->samples_per_unit * 1e6 + 0.5);
  if (microseconds)
    write_format(folding->out, "%s %ju\n", writer_c_string(&folding->stack),
                 (uintmax_t)microseconds);
}

/* SHARE is the part of the function's time that came by the current path. */
static void fold(struct folding *folding, const struct function *function, double share) {
  double time = share * (function->self_time + function->child_time);
  if (time <= 0)
    return;
  size_t parent_length = writer_text(&folding->stack).length;
  if (folding->depth++)
    write_char(&folding->stack, ';');
  for (const char *letter = function->name; *letter; letter++)
    write_char(&folding->stack, (char)(*letter == ';' ? ',' : *letter));

  if (folding->depth == MOST_FRAMES || time < folding->profile->total_time * least_part) {
    write_stack(folding, time);
  } else {
    write_stack(folding, function->symbol ? share * function->self_time : 0);
    fold_callees(folding, function, share);
  }
  folding->depth--;
  writer_commit(&folding->stack, folding->stack.start + parent_length);
}

void write_folded_stacks(struct writer *out, const struct profile *profile) {
  struct folding folding = {.out = out, .profile = profile};
  for (size_t i = 0; i < profile->callees_first.count; i++)
    if (profile->callees_first.items[i]->calls == 0)
      fold(&folding, profile->callees_first.items[i], 1);
  writer_release(&folding.stack);
}
