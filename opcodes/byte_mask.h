/* The 64-bit vector constant of Arm and AArch64 in which each of eight bits stands for a byte of
   all zeros or all ones. */
#ifndef BINLITE_OPCODES_BYTE_MASK_H
#define BINLITE_OPCODES_BYTE_MASK_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t expand_byte_mask(uint32_t bits) {
  uint64_t value = 0;
  for (unsigned i = 0; i < 8; i++)
    value |= (uint64_t)(bits >> i & 1) * UINT8_MAX << 8 * i;
  return value;
}

/* Fails if some byte of VALUE is neither. */
static inline bool pack_byte_mask(uint64_t value, uint32_t *bits) {
  *bits = 0;
  for (unsigned i = 0; i < 8; i++)
    *bits |= (uint32_t)(value >> 8 * i & 1) << i;
  return expand_byte_mask(*bits) == value;
}

#endif
