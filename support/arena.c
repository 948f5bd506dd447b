#include "support/arena.h"

#include "support/bits.h"
#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Blocks grow fourfold, so a small arena stays cheap and a large one soon gets huge pages. */
enum { FIRST_BLOCK_SIZE = 8 << 10, LARGEST_HEAP_BLOCK = 512 << 10, LARGEST_BLOCK_SIZE = 4 << 20 };

struct arena_block {
  struct arena_block *older;
  size_t size; /* With this header. */
};

static struct arena_block *new_block(size_t size, struct arena_block *older) {
  struct arena_block *block =
      size > LARGEST_HEAP_BLOCK ? allocate_pages(size) : allocate_zeroed(1, size);
  *block = (struct arena_block){older, size};
  return block;
}

static void release_blocks(struct arena_block *block) {
  while (block) {
    struct arena_block *older = block->older;
    if (block->size > LARGEST_HEAP_BLOCK)
      release_pages(block, block->size);
    else
      free(block);
    block = older;
  }
}

static void start_block(struct arena *arena, size_t size) {
  arena->blocks = new_block(size, arena->blocks);
  arena->next = (char *)(arena->blocks + 1);
  arena->end = (char *)arena->blocks + size;
}

void arena_reserve(struct arena *arena, size_t size) { start_block(arena, size); }

void *arena_allocate_in_new_block(struct arena *arena, size_t size) {
  if (size > PTRDIFF_MAX)
    out_of_memory();
#ifdef FUZZING
  /* Each request fills a block of its own, so that ASan sees an overrun. */
  start_block(arena, sizeof(struct arena_block) + align_up(size, ARENA_ALIGNMENT));
  arena->next = arena->end;
  return arena->blocks + 1;
#endif
  size_t next_size =
      arena->blocks ? min_u64(arena->blocks->size * 4, LARGEST_BLOCK_SIZE) : FIRST_BLOCK_SIZE;
  if (size < next_size / 2 || !arena->blocks) {
    start_block(arena, next_size);
    return arena_allocate(arena, size);
  }
  /* A large request gets a block of its own, and the current block stays in use. */
  struct arena_block *own = new_block(sizeof *own + size, arena->blocks->older);
  arena->blocks->older = own;
  return own + 1;
}

void *arena_allocate_array(struct arena *arena, size_t count, size_t size) {
  if (size && count > PTRDIFF_MAX / size)
    out_of_memory();
  return arena_allocate(arena, count * size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size) {
  void *copy = arena_allocate(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

char *arena_copy_string(struct arena *arena, struct string text) {
  char *copy = arena_allocate(arena, text.length + 1);
  return text.length ? memcpy(copy, text.data, text.length) : copy;
}

char *arena_printf(struct arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  if (length < 0)
    out_of_memory();

  char *text = arena_allocate(arena, (size_t)length + 1);
  va_start(arguments, format);
  vsnprintf(text, (size_t)length + 1, format, arguments);
  va_end(arguments);
  return text;
}

void arena_reset(struct arena *arena) {
  if (!arena->blocks)
    return;
  release_blocks(arena->blocks->older);
  arena->blocks->older = NULL;
  char *start = (char *)(arena->blocks + 1);
  memset(start, 0, (size_t)(arena->next - start));
  arena->next = start;
}

void arena_release(struct arena *arena) {
  release_blocks(arena->blocks);
  *arena = (struct arena){0};
}
