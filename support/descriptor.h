/* System calls on descriptors, with the retries and care that every use needs. Each fails with
   errno set. */
#ifndef BINLITE_SUPPORT_DESCRIPTOR_H
#define BINLITE_SUPPORT_DESCRIPTOR_H

#include "support/span.h"

#include <sys/types.h>

/* Like open, but never gives the number of a standard stream that the caller has closed, since a
   message would then end up in the file. */
int open_for_writing(const char *path, int flags, mode_t mode);

bool write_fully(int descriptor, const void *data, size_t size);
bool write_fully_at(int descriptor, uint64_t offset, struct span bytes);

/* Whether the last failure means only that this user cannot set such a mode, owner or date, or
   that the file system keeps none. That is no reason to lose the file. */
bool attribute_was_refused(void);

#endif
