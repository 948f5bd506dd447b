#include "support/vector.h"

#include "support/bits.h"
#include "support/memory.h"

enum { FIRST_CAPACITY = 8 };

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
  *capacity = max_u64(needed, *capacity ? *capacity * 2 : FIRST_CAPACITY);
  return reallocate(items, *capacity, item_size);
}
