#include "support/buffer.h"

#include "support/bits.h"
#include "support/memory.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

void buffer_grow(struct buffer *buffer, size_t extra) {
  if (extra > PTRDIFF_MAX)
    out_of_memory();
  buffer->capacity =
      max_u64(buffer->size + extra + 1, max_u64(buffer->capacity * 2, FIRST_CAPACITY));
  buffer->data = reallocate(buffer->data, buffer->capacity, 1);
}

void buffer_append_string(struct buffer *buffer, const char *text) {
  buffer_append(buffer, text, strlen(text) + 1);
}

void buffer_append_uleb(struct buffer *buffer, uint64_t value) {
  buffer->size += store_uleb(buffer_reserve(buffer, LEB128_MAX_SIZE), value);
}

void buffer_append_sleb(struct buffer *buffer, int64_t value) {
  buffer->size += store_sleb(buffer_reserve(buffer, LEB128_MAX_SIZE), value);
}

void buffer_fill(struct buffer *buffer, uint8_t byte, size_t count) {
  memset(buffer_extend(buffer, count), byte, count);
}

void buffer_align(struct buffer *buffer, size_t alignment) {
  buffer_fill(buffer, 0, align_up(buffer->size, alignment) - buffer->size);
}

void buffer_release(struct buffer *buffer) {
  free(buffer->data);
  *buffer = (struct buffer){0};
}

unsigned store_uleb(uint8_t *at, uint64_t value) {
  unsigned size = 0;
  for (; value >= 0x80; value >>= 7)
    at[size++] = (uint8_t)(value | 0x80);
  at[size++] = (uint8_t)value;
  return size;
}

unsigned store_sleb(uint8_t *at, int64_t value) {
  unsigned size = 0;
  for (; !fits_signed(value, 7); value >>= 7)
    at[size++] = (uint8_t)(value | 0x80);
  at[size++] = (uint8_t)(value & 0x7f);
  return size;
}
