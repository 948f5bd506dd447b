/* A short way to create many small files, where it works. The file has no name until it is whole,
   so there is no temporary to rename or to remove, and threads do not wait for their folder. */
#ifndef BINLITE_SUPPORT_NEW_FILE_H
#define BINLITE_SUPPORT_NEW_FILE_H

#include "support/span.h"

#include <sys/stat.h>

/* DATE may be null. This fails, leaving nothing, if PATH exists or on a file system such as NFS.
   The caller then uses output_open, which also finds the cause of any real failure. */
bool try_to_create_file(const char *path, struct span contents, mode_t permissions,
                        const struct timespec *date);

#endif
