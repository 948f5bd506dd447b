/* Records that will be walked in order are cut from runs of their own, so that the processor can
   fetch them ahead. Runs start short, since most sections are small. */
#ifndef BINLITE_GAS_POOL_H
#define BINLITE_GAS_POOL_H

#include "support/arena.h"

enum { LONGEST_POOL_RUN = 512 };

/* A zeroed pool is empty and ready. All its records have one size. */
struct pool {
  char *next;
  uint32_t left, taken;
};

#define POOL_NEW(pool, arena, type) ((type *)pool_take(pool, arena, sizeof(type)))

/* A zeroed record. */
static ALWAYS_INLINE void *pool_take(struct pool *pool, struct arena *arena, size_t size) {
  if (UNLIKELY(pool->left == 0)) {
    pool->left = pool->taken / 4 < LONGEST_POOL_RUN ? pool->taken / 4 + 1 : LONGEST_POOL_RUN;
    pool->taken += pool->left;
    pool->next = arena_allocate(arena, pool->left * size);
  }
  pool->left--;
  pool->next += size;
  return pool->next - size;
}

#endif
