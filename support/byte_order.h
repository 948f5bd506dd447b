/* Unaligned loads and stores in either byte order. The caller has checked the bounds.
   Optimising compilers turn each of these into a single move. */
#ifndef BINLITE_SUPPORT_BYTE_ORDER_H
#define BINLITE_SUPPORT_BYTE_ORDER_H

#include "support/compiler.h"

#include <stdbool.h>
#include <stdint.h>

static ALWAYS_INLINE uint16_t load_le16(const uint8_t *at) {
  return (uint16_t)(at[0] | at[1] << 8);
}

static ALWAYS_INLINE uint32_t load_le32(const uint8_t *at) {
  return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static ALWAYS_INLINE uint64_t load_le64(const uint8_t *at) {
  return load_le32(at) | (uint64_t)load_le32(at + 4) << 32;
}

static ALWAYS_INLINE uint32_t load_be32(const uint8_t *at) {
  return at[3] | (uint32_t)at[2] << 8 | (uint32_t)at[1] << 16 | (uint32_t)at[0] << 24;
}

static ALWAYS_INLINE uint64_t load_be64(const uint8_t *at) {
  return (uint64_t)load_be32(at) << 32 | load_be32(at + 4);
}

/* SIZE is from 0 to 8. */
static ALWAYS_INLINE uint64_t load_uint(const uint8_t *at, unsigned size, bool big_endian) {
  if (size == 4)
    return big_endian ? load_be32(at) : load_le32(at);
  if (size == 8)
    return big_endian ? load_be64(at) : load_le64(at);
  uint64_t value = 0;
  for (unsigned i = 0; i < size; i++)
    value = value << 8 | at[big_endian ? i : size - 1 - i];
  return value;
}

static ALWAYS_INLINE void store_le16(uint8_t *at, uint16_t value) {
  at[0] = (uint8_t)value;
  at[1] = (uint8_t)(value >> 8);
}

static ALWAYS_INLINE void store_le32(uint8_t *at, uint32_t value) {
  store_le16(at, (uint16_t)value);
  store_le16(at + 2, (uint16_t)(value >> 16));
}

static ALWAYS_INLINE void store_le64(uint8_t *at, uint64_t value) {
  store_le32(at, (uint32_t)value);
  store_le32(at + 4, (uint32_t)(value >> 32));
}

/* SIZE is from 0 to 8. */
static ALWAYS_INLINE void store_uint(uint8_t *at, uint64_t value, unsigned size, bool big_endian) {
  if (size == 4 && !big_endian) {
    store_le32(at, (uint32_t)value);
  } else if (size == 8 && !big_endian) {
    store_le64(at, value);
  } else {
    for (unsigned i = 0; i < size; i++)
      at[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
  }
}

#endif
