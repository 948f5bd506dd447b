/* A growable run of bytes, for building binary data. A zeroed buffer is empty and ready. */
#ifndef BINLITE_SUPPORT_BUFFER_H
#define BINLITE_SUPPORT_BUFFER_H

#include "support/byte_order.h"
#include "support/span.h"

struct buffer {
  uint8_t *data;
  size_t size, capacity;
};

enum { LEB128_MAX_SIZE = 10 };

void buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for EXTRA more bytes and returns where they go. The size stays as it was. */
static inline uint8_t *buffer_reserve(struct buffer *buffer, size_t extra) {
  if (UNLIKELY(buffer->capacity - buffer->size <= extra))
    buffer_grow(buffer, extra);
  return buffer->data + buffer->size;
}

/* Adds SIZE bytes, for the caller to fill, and returns where they start. */
static inline uint8_t *buffer_extend(struct buffer *buffer, size_t size) {
  uint8_t *added = buffer_reserve(buffer, size);
  buffer->size += size;
  return added;
}

static inline void buffer_append(struct buffer *buffer, const void *data, size_t size) {
  if (size)
    memcpy(buffer_extend(buffer, size), data, size);
}

static inline void buffer_append_byte(struct buffer *buffer, uint8_t byte) {
  *buffer_extend(buffer, 1) = byte;
}

static inline void buffer_append_uint(struct buffer *buffer, uint64_t value, unsigned size,
                                      bool big_endian) {
  store_uint(buffer_extend(buffer, size), value, size, big_endian);
}

static inline struct span buffer_span(const struct buffer *buffer) {
  return (struct span){buffer->data, buffer->size};
}

void buffer_append_string(struct buffer *buffer, const char *text); /* With its NUL. */
void buffer_append_uleb(struct buffer *buffer, uint64_t value);
void buffer_append_sleb(struct buffer *buffer, int64_t value);
void buffer_fill(struct buffer *buffer, uint8_t byte, size_t count);
void buffer_align(struct buffer *buffer, size_t alignment); /* Pads with zeros. */
void buffer_release(struct buffer *buffer);

/* These write at most LEB128_MAX_SIZE bytes and return how many. */
unsigned store_uleb(uint8_t *at, uint64_t value);
unsigned store_sleb(uint8_t *at, int64_t value);

#endif
