/* The CRC-32 of gzip, PNG and .gnu_debuglink. */
#ifndef BINLITE_SUPPORT_COMPRESS_CRC32_H
#define BINLITE_SUPPORT_COMPRESS_CRC32_H

#include "support/span.h"

uint32_t crc32_of(struct span data);

#endif
