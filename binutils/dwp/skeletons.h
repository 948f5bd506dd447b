/* The skeleton units of a linked program, each of which names a .dwo file. */
#ifndef BINLITE_BINUTILS_DWP_SKELETONS_H
#define BINLITE_BINUTILS_DWP_SKELETONS_H

#include "support/arena.h"
#include "support/vector.h"

struct skeleton {
  uint64_t id;
  const char *program;
  const char *path; /* Of the .dwo file: the first place where it is, or else where it was made. */
};

struct skeleton_list VECTOR(struct skeleton);

/* Appends those of PROGRAM. It is fatal if there are none. */
void find_skeletons(const char *program, struct skeleton_list *skeletons, struct arena *arena);

#endif
