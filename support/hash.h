/* The hash for names and contents in in-memory tables: fast, the same on every host and run,
   and not cryptographic. */
#ifndef BINLITE_SUPPORT_HASH_H
#define BINLITE_SUPPORT_HASH_H

#include "support/byte_order.h"
#include "support/string.h"

/* Odd constants with well-spread bits: the fractions of the golden ratio, pi and e. */
#define HASH_GOLDEN UINT64_C(0x9e3779b97f4a7c15)
#define HASH_PI UINT64_C(0x243f6a8885a308d3)
#define HASH_E UINT64_C(0xb7e151628aed2a6b)

static inline uint64_t hash_combine(uint64_t hash, uint64_t value) {
  return multiply_and_fold(hash ^ HASH_PI, value ^ HASH_E);
}

/* Takes 16 bytes a step. The last step overlaps the one before it, in place of a byte loop. */
static inline uint64_t hash_bytes(const void *data, size_t size) {
  const uint8_t *bytes = data;
  uint64_t hash = size * HASH_GOLDEN;
  if (size >= 8) {
    for (size_t at = 0; at + 16 < size; at += 16)
      hash = hash_combine(hash ^ load_le64(bytes + at), load_le64(bytes + at + 8));
    uint64_t next_to_last = load_le64(bytes + (size > 16 ? size - 16 : 0));
    return hash_combine(hash ^ next_to_last, load_le64(bytes + size - 8));
  }
  if (size >= 4)
    return hash_combine(hash, load_le32(bytes) | (uint64_t)load_le32(bytes + size - 4) << 32);
  return size ? hash_combine(hash,
                             (uint64_t)(bytes[0] | bytes[size / 2] << 8 | bytes[size - 1] << 16))
              : 0;
}

static inline uint64_t hash_string(struct string text) {
  return hash_bytes(text.data, text.length);
}

#endif
