/* Finding the files that a script names. Scripts are written on Windows, so a name may have
   backslashes, and its letters may be in another case than the file's. */
#ifndef BINLITE_BINUTILS_WINDRES_SEARCH_H
#define BINLITE_BINUTILS_WINDRES_SEARCH_H

#include "support/arena.h"

struct found_file {
  const char *path; /* Null if there is none. */
  bool is_exact;    /* The name needed no change. */
};

/* Looks in FIRST, in the folders of -I, and in LAST. A folder is empty or ends in a slash. */
struct found_file find_file(struct arena *arena, struct string name, struct string first,
                            struct string last);

#endif
