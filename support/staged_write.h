/* Writing a large file on several cores. A file takes one writer at a time, and a writer that reads
   from cold memory, or faults on a mapped input, holds it twice as long. So each thread first
   gathers a block in its own cache, and only then writes. */
#ifndef BINLITE_SUPPORT_STAGED_WRITE_H
#define BINLITE_SUPPORT_STAGED_WRITE_H

#include "support/span.h"

bool is_worth_staging(uint64_t size);

/* Appends PIECES to the regular file at DESCRIPTOR. Null data stands for zeros. A failure leaves
   its cause in errno. */
bool write_staged(int descriptor, const struct span *pieces, size_t count);

#endif
