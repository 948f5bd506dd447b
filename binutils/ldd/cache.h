/* ld.so.cache, the index of the system's libraries that ldconfig writes. */
#ifndef BINLITE_BINUTILS_LDD_CACHE_H
#define BINLITE_BINUTILS_LDD_CACHE_H

#include "support/span.h"
#include "support/vector.h"

struct library_cache {
  struct span bytes; /* From the header on, which is where offsets count from. */
  uint32_t count;
};

/* A cache that is damaged is empty, as it is for the loader. */
struct library_cache open_library_cache(struct span bytes);

/* The path for NAME among the entries with FLAGS, or null. An entry for special hardware counts
   if it lies in one of SUBFOLDERS, of which the first is best. */
const char *find_in_cache(const struct library_cache *cache, const char *name, uint32_t flags,
                          struct string_list subfolders);

#endif
