/* Some work is faster with memory that is reserved on a guess. Under a tight `ulimit -v`, such a
   guess could take the room that the work itself needs. */
#ifndef BINLITE_SUPPORT_ADDRESS_SPACE_H
#define BINLITE_SUPPORT_ADDRESS_SPACE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

/* Whether SIZE bytes are only a small part of the address space that this process may use. */
static inline bool can_spare_address_space(uint64_t size) {
  enum { SMALL_PART = 16 };
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && size <= limit.rlim_cur / SMALL_PART &&
         size <= SIZE_MAX / SMALL_PART;
}

#endif
