/* Bump allocation for things that live and die together. One thread uses an arena at a time. */
#ifndef BINLITE_SUPPORT_ARENA_H
#define BINLITE_SUPPORT_ARENA_H

#include "support/compiler.h"
#include "support/string.h"

#include <stddef.h>

/* A zeroed arena is empty and ready. */
struct arena {
  char *next, *end;
  struct arena_block *blocks; /* Newest first. */
};

enum { ARENA_ALIGNMENT = 8 };

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate_array(arena, count, sizeof(type)))

void *arena_allocate_in_new_block(struct arena *arena, size_t size);

/* Zeroed memory, aligned to ARENA_ALIGNMENT. Never null. */
static inline void *arena_allocate(struct arena *arena, size_t size) {
  if (UNLIKELY(size >= (size_t)(arena->end - arena->next)))
    return arena_allocate_in_new_block(arena, size);
  void *block = arena->next;
  arena->next += (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  return block;
}

void *arena_allocate_array(struct arena *arena, size_t count, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size);

/* These give NUL-terminated strings. */
char *arena_copy_string(struct arena *arena, struct string text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Cuts the next SIZE bytes or so, which is megabytes, from one run of pages. */
void arena_reserve(struct arena *arena, size_t size);

/* Forgets every allocation but keeps the newest block, for an arena that is used over and over. */
void arena_reset(struct arena *arena);
void arena_release(struct arena *arena);

#endif
