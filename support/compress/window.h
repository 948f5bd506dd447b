/* A decoder's output, which is also the history that matches copy from. */
#ifndef BINLITE_SUPPORT_COMPRESS_WINDOW_H
#define BINLITE_SUPPORT_COMPRESS_WINDOW_H

#include "support/compiler.h"
#include "support/span.h"

struct window {
  uint8_t *start, *pos, *end;
};

/* Copies go in whole steps, and so may touch this many bytes too many. */
enum { COPY_STEP = 16 };

static inline size_t window_room(const struct window *window) {
  return (size_t)(window->end - window->pos);
}

static inline struct span window_contents(const struct window *window) {
  return (struct span){window->start, (size_t)(window->pos - window->start)};
}

static inline bool window_append(struct window *window, struct span bytes) {
  if (bytes.size > window_room(window))
    return false;
  if (bytes.size)
    memcpy(window->pos, bytes.data, bytes.size);
  window->pos += bytes.size;
  return true;
}

static ALWAYS_INLINE void copy_in_steps(uint8_t *to, const uint8_t *from, size_t size,
                                        size_t step) {
  size_t done = 0;
  do {
    memcpy(to + done, from + done, step);
    done += step;
  } while (done < size);
}

/* Appends LENGTH bytes from DISTANCE back. They may overlap their own copy. */
static ALWAYS_INLINE bool window_repeat(struct window *window, size_t distance, size_t length) {
  size_t room = window_room(window);
  if (UNLIKELY(distance - 1 >= window_contents(window).size || length > room))
    return false;
  uint8_t *to = window->pos;
  const uint8_t *from = to - distance;
  window->pos += length;
  bool roomy = room - length >= COPY_STEP;
  if (LIKELY(roomy && distance >= COPY_STEP))
    copy_in_steps(to, from, length, COPY_STEP);
  else if (roomy && distance >= sizeof(uint32_t))
    copy_in_steps(to, from, length, sizeof(uint32_t));
  else if (distance == 1)
    memset(to, *from, length);
  else
    for (size_t i = 0; i < length; i++)
      to[i] = from[i];
  return true;
}

#endif
