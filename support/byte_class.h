/* Testing many bytes at once for membership of a set. The vector version is chosen at run time. */
#ifndef BINLITE_SUPPORT_BYTE_CLASS_H
#define BINLITE_SUPPORT_BYTE_CLASS_H

#include "support/span.h"

enum { BYTES_PER_MASK = 64 };

/* A zeroed class is empty. */
struct byte_class {
  bool holds[UINT8_MAX + 1];
  /* The same as bits, for byte shuffles: indexed by a byte's top bit and its low four bits. */
  uint8_t columns[2][16];
};

/* Adds the bytes from FIRST to LAST. */
void byte_class_add(struct byte_class *set, uint8_t first, uint8_t last);

/* Fills one mask for every BYTES_PER_MASK bytes, or part thereof. Bit N is set if byte N is in SET.
   Bits past the end of BYTES are clear. */
void byte_class_masks(const struct byte_class *set, struct span bytes, uint64_t *masks);

/* The version for a processor without vectors. */
void byte_class_masks_plain(const struct byte_class *set, struct span bytes, uint64_t *masks);

#endif
