/* Growable arrays of any type. A zeroed vector is empty and ready.
   The macros evaluate their VECTOR argument more than once. */
#ifndef BINLITE_SUPPORT_VECTOR_H
#define BINLITE_SUPPORT_VECTOR_H

#include <stddef.h>
#include <stdlib.h>

/* The body of a vector type: `struct symbol_list VECTOR(struct symbol);`. */
#define VECTOR(type)                                                                               \
  {                                                                                                \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

/* Makes room for EXTRA more items. */
#define VECTOR_RESERVE(vector, extra)                                                              \
  ((vector)->capacity - (vector)->count < (size_t)(extra)                                          \
       ? (void)((vector)->items = vector_grow((vector)->items, &(vector)->capacity,                \
                                              (vector)->count + (extra), sizeof *(vector)->items)) \
       : (void)0)

/* Appends an item. The item's expression must not use or change the vector. */
#define VECTOR_PUSH(vector, ...)                                                                   \
  (VECTOR_RESERVE(vector, 1), (void)((vector)->items[(vector)->count++] = (__VA_ARGS__)))

/* An empty vector may have no memory, and C allows no arithmetic on a null pointer. */
#define VECTOR_AT(vector, index) ((index) ? (vector)->items + (index) : (vector)->items)
#define VECTOR_END(vector) VECTOR_AT(vector, (vector)->count)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

#define VECTOR_RELEASE(vector)                                                                     \
  (free((void *)(vector)->items), (vector)->items = NULL,                                          \
   (void)((vector)->count = (vector)->capacity = 0))

struct string_list VECTOR(const char *);

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

#endif
