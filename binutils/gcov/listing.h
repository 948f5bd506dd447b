/* The text of a .gcov file: a source's lines, each with its count, blocks and branches. */
#ifndef BINLITE_BINUTILS_GCOV_LISTING_H
#define BINLITE_BINUTILS_GCOV_LISTING_H

#include "binutils/gcov/source.h"
#include "support/writer.h"

#define LISTING_RULE "------------------\n"

void write_listing(struct writer *out, const struct coverage *coverage, struct source *source);

/* The part of a listing that tells of FUNCTION's prime paths. */
void write_paths(struct writer *out, const struct function *function);

#endif
