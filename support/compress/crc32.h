/* The CRC-32 of gzip, PNG and .gnu_debuglink. */
#ifndef BINLITE_SUPPORT_COMPRESS_CRC32_H
#define BINLITE_SUPPORT_COMPRESS_CRC32_H

#include "support/span.h"

uint32_t crc32_of(struct span data);

/* For a file that is written in any order: start with the CRC of its SIZE zeros. Then, for each
   PIECE that replaces zeros and has FOLLOWING bytes after it, apply the change with XOR. */
uint32_t crc32_of_zeros(uint64_t size);
uint32_t crc32_change(struct span piece, uint64_t following);

#endif
