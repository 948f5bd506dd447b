/* Sequential reading of bytes from outside, with a sticky error: after the first overrun every
   read gives zero. Read a whole record, then test `failed` once. Loops stop on cursor_at_end. */
#ifndef BINLITE_SUPPORT_CURSOR_H
#define BINLITE_SUPPORT_CURSOR_H

#include "support/byte_order.h"
#include "support/span.h"

struct cursor {
  const uint8_t *pos, *end;
  bool big_endian, failed;
};

static inline struct cursor cursor_over(struct span bytes, bool big_endian) {
  return (struct cursor){bytes.data, bytes_after(bytes.data, bytes.size), big_endian, false};
}

static inline size_t cursor_remaining(const struct cursor *cursor) {
  return (size_t)(cursor->end - cursor->pos);
}

/* Also true for a cursor that has failed. */
static inline bool cursor_at_end(const struct cursor *cursor) { return cursor->pos == cursor->end; }

static inline void cursor_fail(struct cursor *cursor) {
  cursor->failed = true;
  cursor->pos = cursor->end;
}

/* Steps over SIZE bytes and returns where they start, or null if they are not all there. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t size) {
  if (UNLIKELY(size > cursor_remaining(cursor))) {
    cursor_fail(cursor);
    return NULL;
  }
  const uint8_t *start = cursor->pos;
  cursor->pos = bytes_after(start, size);
  return start;
}

/* A cursor over BYTES that starts at OFFSET. It has failed if OFFSET is past the end. */
static inline struct cursor cursor_at(struct span bytes, uint64_t offset, bool big_endian) {
  struct cursor cursor = cursor_over(bytes, big_endian);
  cursor_take(&cursor, offset);
  return cursor;
}

static inline struct span cursor_span(struct cursor *cursor, uint64_t size) {
  const uint8_t *bytes = cursor_take(cursor, size);
  return bytes ? (struct span){bytes, size} : (struct span){cursor->end, 0};
}

/* Steps over SIZE bytes and returns a cursor confined to them. */
static inline struct cursor cursor_split(struct cursor *cursor, uint64_t size) {
  struct cursor part = cursor_over(cursor_span(cursor, size), cursor->big_endian);
  part.failed = cursor->failed;
  return part;
}

/* SIZE is from 0 to 8. */
static ALWAYS_INLINE uint64_t cursor_uint(struct cursor *cursor, unsigned size) {
  const uint8_t *bytes = cursor_take(cursor, size);
  return bytes ? load_uint(bytes, size, cursor->big_endian) : 0;
}

static inline uint8_t cursor_u8(struct cursor *cursor) { return (uint8_t)cursor_uint(cursor, 1); }
static inline uint16_t cursor_u16(struct cursor *cursor) {
  return (uint16_t)cursor_uint(cursor, 2);
}
static inline uint32_t cursor_u32(struct cursor *cursor) {
  return (uint32_t)cursor_uint(cursor, 4);
}
static inline uint64_t cursor_u64(struct cursor *cursor) { return cursor_uint(cursor, 8); }

/* LEB128 numbers of any length. Bits beyond the 64th are dropped. */
uint64_t cursor_long_uleb(struct cursor *cursor);
int64_t cursor_sleb(struct cursor *cursor);

static inline uint64_t cursor_uleb(struct cursor *cursor) {
  if (LIKELY(!cursor_at_end(cursor) && *cursor->pos < 0x80))
    return *cursor->pos++;
  return cursor_long_uleb(cursor);
}

/* A NUL-terminated string. One that does not end fails the cursor and reads as "". */
const char *cursor_string(struct cursor *cursor);

#endif
