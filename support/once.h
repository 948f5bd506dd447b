/* Work that is done by the first thread to need its result, while any others wait:
     if (once_begin(&thing->building)) { build(thing); once_end(&thing->building); }
   Unlike pthread_once, this serves a value that lives in an object. */
#ifndef BINLITE_SUPPORT_ONCE_H
#define BINLITE_SUPPORT_ONCE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* A zeroed one is ready, since on Linux so is a zeroed mutex. */
struct once {
  atomic_bool is_done;
  pthread_mutex_t lock;
};

/* Whether the caller is to do the work. If not, it has been done. */
static inline bool once_begin(struct once *once) {
  if (atomic_load(&once->is_done))
    return false;
  pthread_mutex_lock(&once->lock);
  if (!atomic_load(&once->is_done))
    return true;
  pthread_mutex_unlock(&once->lock);
  return false;
}

static inline void once_end(struct once *once) {
  atomic_store(&once->is_done, true);
  pthread_mutex_unlock(&once->lock);
}

#endif
