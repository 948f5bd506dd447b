/* The zlib format (RFC 1950), and the deflate streams inside it (RFC 1951). */
#ifndef BINLITE_SUPPORT_COMPRESS_ZLIB_H
#define BINLITE_SUPPORT_COMPRESS_ZLIB_H

#include "support/buffer.h"
#include "support/error.h"

/* Decodes STREAM, which may be several streams in a row, and must give exactly SIZE bytes. */
bool zlib_decompress(struct span stream, uint8_t *out, size_t size, struct error *error);

/* Appends one stream that holds DATA. The bytes do not depend on the number of threads. */
void zlib_compress(struct span data, struct buffer *out);

/* The same in less time and more bytes: it stands to the other as zlib's level 1 does to 6. */
void zlib_compress_quickly(struct span data, struct buffer *out);

/* The same deflate stream as a gzip file (RFC 1952), with no name or date. */
void gzip_compress_quickly(struct span data, struct buffer *out);

#endif
