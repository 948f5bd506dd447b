/* A view of bytes from outside. Check a table's extent once here, then loop over it freely. */
#ifndef BINLITE_SUPPORT_SPAN_H
#define BINLITE_SUPPORT_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
  const uint8_t *data;
  size_t size;
};

/* An empty span may be null, and C11 allows no sum with a null pointer, not even of zero. */
static inline const uint8_t *bytes_after(const uint8_t *start, uint64_t count) {
  return count ? start + count : start;
}

static inline bool span_holds(struct span whole, uint64_t offset, uint64_t size) {
  return offset <= whole.size && size <= whole.size - offset;
}

/* Sets PART to SIZE bytes at OFFSET. If they are not all there, PART is empty and this fails. */
static inline bool span_slice(struct span whole, uint64_t offset, uint64_t size,
                              struct span *part) {
  bool inside = span_holds(whole, offset, size);
  *part =
      inside ? (struct span){bytes_after(whole.data, offset), size} : (struct span){whole.data, 0};
  return inside;
}

/* Like span_slice, for COUNT entries of ENTRY_SIZE bytes. */
static inline bool span_table(struct span whole, uint64_t offset, uint64_t count,
                              uint64_t entry_size, struct span *part) {
  bool overflows = entry_size && count > UINT64_MAX / entry_size;
  return span_slice(whole, offset, overflows ? UINT64_MAX : count * entry_size, part);
}

/* Everything from OFFSET on; empty if OFFSET is past the end. */
static inline struct span span_from(struct span whole, uint64_t offset) {
  size_t skipped = offset < whole.size ? offset : whole.size;
  return (struct span){bytes_after(whole.data, skipped), whole.size - skipped};
}

/* The NUL-terminated string at OFFSET, or null if it does not end inside TABLE.
   This takes constant time for a table that ends in NUL, as every sound one does. */
static inline const char *span_string(struct span table, uint64_t offset) {
  if (offset >= table.size)
    return NULL;
  if (table.data[table.size - 1] && !memchr(table.data + offset, 0, table.size - offset))
    return NULL;
  return (const char *)table.data + offset;
}

static inline bool span_starts_with(struct span whole, const void *magic, size_t size) {
  return whole.size >= size && memcmp(whole.data, magic, size) == 0;
}

#endif
