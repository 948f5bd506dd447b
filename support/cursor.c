#include "support/cursor.h"

#include "support/bits.h"

/* Sets WIDTH to the number of bits that were stored, up to 64. */
static inline uint64_t read_leb128(struct cursor *cursor, unsigned *width) {
  uint64_t value = 0;
  unsigned shift = 0;
  for (const uint8_t *at = cursor->pos; at < cursor->end; at++) {
    if (shift < 64) {
      value |= (uint64_t)(*at & 0x7f) << shift;
      shift += 7;
    }
    if (*at < 0x80) {
      cursor->pos = at + 1;
      *width = shift < 64 ? shift : 64;
      return value;
    }
  }
  cursor_fail(cursor);
  *width = 64;
  return 0;
}

uint64_t cursor_long_uleb(struct cursor *cursor) {
  unsigned width;
  return read_leb128(cursor, &width);
}

int64_t cursor_sleb(struct cursor *cursor) {
  unsigned width;
  uint64_t value = read_leb128(cursor, &width);
  return sign_extend(value, width);
}

const char *cursor_string(struct cursor *cursor) {
  const uint8_t *nul =
      cursor_at_end(cursor) ? NULL : memchr(cursor->pos, 0, cursor_remaining(cursor));
  if (!nul) {
    cursor_fail(cursor);
    return "";
  }
  const char *text = (const char *)cursor->pos;
  cursor->pos = nul + 1;
  return text;
}
