/* An element for an array that has an arena for each thread. Threads whose arenas shared a cache
   line would take it from each other at every allocation. */
#ifndef BINLITE_SUPPORT_THREAD_ARENA_H
#define BINLITE_SUPPORT_THREAD_ARENA_H

#include "support/arena.h"

struct thread_arena {
  struct arena arena;
  char apart[128];
};

#endif
