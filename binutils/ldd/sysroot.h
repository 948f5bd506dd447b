/* Another machine's files, kept under a folder of this one. */
#ifndef BINLITE_BINUTILS_LDD_SYSROOT_H
#define BINLITE_BINUTILS_LDD_SYSROOT_H

#include "support/arena.h"
#include "support/span.h"

/* ROOT has no final slash, and is empty for this machine's own files. */

/* An absolute PATH of the other machine as a path here. A relative one stays as it is. */
const char *path_in_sysroot(const char *root, const char *path, struct arena *arena);

/* The file that PATH leads to when links are followed as they would be on the other machine:
   neither an absolute link nor ".." leaves ROOT. */
const char *follow_links_in_sysroot(const char *root, const char *path, struct arena *arena);

/* The file at the absolute PATH under ROOT, which stays mapped. Empty if there is none. */
struct span read_system_file(const char *root, const char *path, struct arena *arena);

#endif
