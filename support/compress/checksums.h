/* The checksums that end zlib and zstd streams. */
#ifndef BINLITE_SUPPORT_COMPRESS_CHECKSUMS_H
#define BINLITE_SUPPORT_COMPRESS_CHECKSUMS_H

#include "support/span.h"

uint32_t adler32_of(struct span data);
uint64_t xxh64_of(struct span data); /* With a seed of zero. */

#endif
