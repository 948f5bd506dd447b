/* An archive member's header as text, for `ar tv` and `objdump -a`. */
#ifndef BINLITE_BFDLITE_ARCHIVE_DESCRIBE_H
#define BINLITE_BFDLITE_ARCHIVE_DESCRIBE_H

#include "bfdlite/archive/archive.h"
#include "support/writer.h"

/* The mode, owner, size and local time, and a space for the name to follow. */
void archive_describe_member(struct writer *out, struct archive_attributes attributes,
                             uint64_t size);

#endif
