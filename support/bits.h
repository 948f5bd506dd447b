/* Integer arithmetic on addresses, alignments and bit fields. */
#ifndef BINLITE_SUPPORT_BITS_H
#define BINLITE_SUPPORT_BITS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }

static inline uint64_t max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* -1, 0 or 1, as a sort comparison returns. */
static inline int compare_u64(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static inline bool is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }

/* ALIGNMENT is a power of two. As in ELF, zero asks for no alignment. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
  return alignment ? (value + alignment - 1) & ~(alignment - 1) : value;
}

static inline uint64_t align_down(uint64_t value, uint64_t alignment) {
  return alignment ? value & ~(alignment - 1) : value;
}

/* A mask of the lowest WIDTH bits, for a width from 0 to 64. */
static inline uint64_t low_bits(unsigned width) {
  return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

/* Adds up pairs of bits, then fours, then bytes. Not every processor has an instruction for it. */
static inline unsigned count_set_bits(uint64_t value) {
  value -= value >> 1 & UINT64_C(0x5555555555555555);
  value = (value & UINT64_C(0x3333333333333333)) + (value >> 2 & UINT64_C(0x3333333333333333));
  value = (value + (value >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
  return (unsigned)(value * UINT64_C(0x0101010101010101) >> 56);
}

/* Reads the lowest WIDTH bits as a signed number, for a width from 1 to 64. */
static inline int64_t sign_extend(uint64_t value, unsigned width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  return (int64_t)(((value & low_bits(width)) ^ sign) - sign);
}

static inline bool fits_signed(int64_t value, unsigned width) {
  return sign_extend((uint64_t)value, width) == value;
}

static inline bool fits_unsigned(uint64_t value, unsigned width) {
  return value <= low_bits(width);
}

/* Whether VALUE fits WIDTH bits as a signed number or as an unsigned one. */
static inline bool fits_either_way(uint64_t value, unsigned width) {
  return fits_signed((int64_t)value, width) || fits_unsigned(value, width);
}

#endif
