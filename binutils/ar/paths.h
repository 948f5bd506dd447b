/* The paths by which a thin archive refers to its members. */
#ifndef BINLITE_BINUTILS_AR_PATHS_H
#define BINLITE_BINUTILS_AR_PATHS_H

#include "support/arena.h"

/* PATH from the root, without links or dots. The file need not exist. If its folder does not
   either, this is PATH itself. */
const char *resolved_path(const char *path, struct arena *arena);

/* The way to PATH from the folder of BASE, which is resolved. An absolute PATH stays as it is. */
const char *path_seen_from(const char *base, const char *path, struct arena *arena);

#endif
