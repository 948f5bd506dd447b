/* A file as a list of views of its bytes, ready for output_write. Contents that already exist
   somewhere in memory are never copied. */
#ifndef BINLITE_BFDLITE_IMAGE_PIECES_H
#define BINLITE_BFDLITE_IMAGE_PIECES_H

#include "support/arena.h"
#include "support/span.h"
#include "support/vector.h"

/* A zeroed list is empty and ready. A piece with null data stands for zeros. */
struct piece_list {
  struct span *items;
  size_t count, capacity;
  uint64_t size; /* Of all the pieces together. */
};

/* A piece that continues the last one in memory is joined to it. */
static inline void pieces_append(struct piece_list *list, const void *data, size_t size) {
  if (size == 0)
    return;
  list->size += size;
  struct span *last = list->count ? &VECTOR_LAST(list) : NULL;
  if (last && (last->data ? last->data + last->size == data : !data))
    last->size += size;
  else
    VECTOR_PUSH(list, (struct span){data, size});
}

/* A copy of all the bytes, in ARENA. */
static inline struct span pieces_join(const struct piece_list *list, struct arena *arena) {
  uint8_t *whole = arena_allocate(arena, list->size);
  for (size_t i = 0, offset = 0; i < list->count; offset += list->items[i++].size)
    if (list->items[i].data)
      memcpy(whole + offset, list->items[i].data, list->items[i].size);
  return (struct span){whole, list->size};
}

/* Adds zeros until the list has SIZE bytes. */
static inline void pieces_pad_to(struct piece_list *list, uint64_t size) {
  if (size > list->size)
    pieces_append(list, NULL, size - list->size);
}

#endif
