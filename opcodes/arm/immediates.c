#include "opcodes/arm/immediates.h"

#include "support/byte_order.h"

enum { BYTE_BITS = 8, T32_ROTATION_SHIFT = 7, T32_LEADING_ONE = 0x80 };

static const uint32_t t32_repetitions[] = {0x00000001, 0x00010001, 0x01000100, 0x01010101};

uint32_t arm_expand_a32_constant(uint32_t bits) {
  return arm_rotate_right(bits & UINT8_MAX, 2 * (bits >> BYTE_BITS));
}

bool arm_pack_a32_constant(uint32_t value, uint32_t *bits) {
  for (unsigned rotation = 0; rotation < 32; rotation += 2) {
    uint32_t byte = arm_rotate_right(value, 32 - rotation);
    *bits = rotation / 2 << BYTE_BITS | byte;
    if (byte <= UINT8_MAX)
      return true;
  }
  return false;
}

uint32_t arm_expand_t32_constant(uint32_t bits) {
  if (bits >> BYTE_BITS < COUNT_OF(t32_repetitions))
    return (bits & UINT8_MAX) * t32_repetitions[bits >> BYTE_BITS];
  return arm_rotate_right((bits & UINT8_MAX) | T32_LEADING_ONE, bits >> T32_ROTATION_SHIFT);
}

bool arm_pack_t32_constant(uint32_t value, uint32_t *bits) {
  unsigned shift = value > UINT8_MAX ? bit_width(value) - BYTE_BITS : 0;
  uint32_t byte = value >> shift;
  if (byte << shift == value) {
    *bits = shift ? (32 - shift) << T32_ROTATION_SHIFT | (byte - T32_LEADING_ONE) : byte;
    return true;
  }
  byte = (value | value >> BYTE_BITS) & UINT8_MAX;
  for (uint32_t choice = 1; choice < COUNT_OF(t32_repetitions); choice++) {
    *bits = choice << BYTE_BITS | byte;
    if (byte * t32_repetitions[choice] == value)
      return true;
  }
  return false;
}

/* The bits aBbbbbbb bbcdefgh 0..., where B is the opposite of b. */
uint64_t arm_expand_float(uint32_t bits) {
  uint64_t top = (bits & 0x80) << 8 | (bits & 0x40 ? 0x3fc0 : 0x4000) | (bits & 0x3f);
  return top << 48;
}

bool arm_pack_float(uint64_t value, uint32_t *bits) {
  *bits = (uint32_t)((value >> 56 & 0x80) | (value >> 48 & 0x7f));
  return arm_expand_float(*bits) == value;
}
