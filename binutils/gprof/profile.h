/* A program's functions, with the time and the calls that a profile gives each. The method is that
   of Graham, Kessler and McKusick (1982): a function's time is shared among its callers by their
   counts of calls, and functions that call each other in a cycle count as one. */
#ifndef BINLITE_BINUTILS_GPROF_PROFILE_H
#define BINLITE_BINUTILS_GPROF_PROFILE_H

#include "bfdlite/demangle/demangle.h"
#include "bfdlite/object/object.h"
#include "binutils/gprof/gmon.h"

/* All calls from one function to another. Times are in samples, here and below. */
struct arc {
  struct function *caller, *callee;
  uint64_t count;
  double self_time, child_time; /* The caller's share of the callee's. */
};

struct arc_list VECTOR(struct arc *);
struct function_list VECTOR(struct function *);

/* A function, or a cycle as a whole. */
struct function {
  const char *symbol; /* Null for a cycle. */
  const char *name;   /* As it is shown. */
  const char *file;   /* For a static function, if the program has debug information. */
  uint64_t address, end;
  bool is_static;

  double self_time, child_time;
  /* The part of its time that the call graph counts, which is all unless the user names functions,
     and the two times scaled by that. */
  double weight, graph_self_time, graph_child_time;
  uint64_t calls;           /* From other functions or, for a cycle, from outside it. */
  uint64_t recursive_calls; /* From itself or, for a cycle, from its members. */
  struct arc_list callers, callees;

  struct function *cycle;       /* The cycle that it is a member of, or null. */
  struct function_list members; /* Of a cycle. */
  unsigned cycle_number;        /* Of a cycle, from 1. */
  unsigned index;               /* Its place in the call graph, from 1. */
  bool in_flat_profile, in_graph;
};

struct profile {
  struct function *functions; /* By rising address. */
  size_t function_count;
  struct function_list cycles;
  struct function_list callees_first; /* Each cycle, and each function that is in none. */

  double total_time;
  double samples_per_unit;
  uint64_t bin_size; /* In bytes. */
  const char *unit;  /* "seconds". */
  char unit_letter;
  bool has_histogram;
  struct arena arena;
};

/* What a function's callers see: its cycle, or else itself. */
static inline struct function *whole_of(struct function *function) {
  return function->cycle ? function->cycle : function;
}

static inline bool arc_is_internal(const struct arc *arc) {
  return whole_of(arc->caller) == whole_of(arc->callee);
}

static inline bool function_is_unused(const struct function *function) {
  return function->calls == 0 && function->self_time == 0;
}

/* functions.c */

struct naming {
  const struct demangle_options *demangle;
  bool merges_static; /* A static function counts as part of the function before it. */
};

bool read_functions(struct profile *profile, struct object *program, const struct naming *naming,
                    struct error *error);

/* Null if ADDRESS is in no function. */
struct function *function_at(const struct profile *profile, uint64_t address);

/* Sets the file of each static function. */
void find_source_files(struct profile *profile, const struct object *program, const char *path);

/* tally.c */

/* Only a function that is in the flat profile is given time. */
void tally_samples(struct profile *profile, const struct gmon *gmon);

/* OMITTED holds pairs of names such as "main/parse". */
void tally_calls(struct profile *profile, const struct gmon *gmon, struct string_list omitted);

/* Leaves GMON with one record for each arc. */
void condense_calls(const struct profile *profile, struct gmon *gmon);

/* cycles.c */

void find_cycles(struct profile *profile);

/* propagate.c */

void propagate_time(struct profile *profile);

#endif
