/* The Zstandard format (RFC 8878), without dictionaries. */
#ifndef BINLITE_SUPPORT_COMPRESS_ZSTD_H
#define BINLITE_SUPPORT_COMPRESS_ZSTD_H

#include "support/buffer.h"
#include "support/error.h"

/* Decodes STREAM, which may be several streams in a row, and must give exactly SIZE bytes. */
bool zstd_decompress(struct span stream, uint8_t *out, size_t size, struct error *error);

/* Appends one stream that holds DATA. The bytes do not depend on the number of threads. */
void zstd_compress(struct span data, struct buffer *out);

#endif
