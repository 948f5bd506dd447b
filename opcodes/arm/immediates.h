/* The constants that A32 and T32 pack into a few bits. Each packer fails if there are no bits for
   the value, and otherwise gives those that GNU as chooses. */
#ifndef BINLITE_OPCODES_ARM_IMMEDIATES_H
#define BINLITE_OPCODES_ARM_IMMEDIATES_H

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t arm_rotate_right(uint32_t value, unsigned amount) {
  return value >> amount % 32 | value << (32 - amount % 32) % 32;
}

/* A byte, rotated by an even amount. */
uint32_t arm_expand_a32_constant(uint32_t bits);
bool arm_pack_a32_constant(uint32_t value, uint32_t *bits);

/* A byte, shifted or repeated. */
uint32_t arm_expand_t32_constant(uint32_t bits);
bool arm_pack_t32_constant(uint32_t value, uint32_t *bits);

/* A sign, three bits of exponent and four of fraction. The value is the bits of a double. */
uint64_t arm_expand_float(uint32_t bits);
bool arm_pack_float(uint64_t value, uint32_t *bits);

#endif
