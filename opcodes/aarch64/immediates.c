#include "opcodes/aarch64/immediates.h"

#include "opcodes/byte_mask.h"
#include "support/bits.h"
#include "support/compiler.h"

enum { HALFWORD_BITS = 16, IMMS_BITS = 6, IMMS_MASK = 0x3f };

static uint64_t replicate(uint64_t element, unsigned size) {
  for (; size < 64; size *= 2)
    element |= element << size;
  return element;
}

static uint64_t rotate_right(uint64_t value, unsigned count) {
  return count ? value >> count | value << (64 - count) : value;
}

/* The size of the shortest element of which VALUE is all copies, but no less than LEAST. */
static unsigned period(uint64_t value, unsigned least) {
  unsigned size = 64;
  while (size > least && rotate_right(value, size / 2) == value)
    size /= 2;
  return size;
}

/* A bitmask is copies of an element, which is a rotated run of ones. The leading ones of NOT N:imms
   give the element's size, the rest of imms the run's length, and immr the rotation. */
static bool expand_bitmask(uint32_t field, unsigned size, uint64_t *value) {
  unsigned length_bits = bit_width((field >> 2 * IMMS_BITS) << IMMS_BITS | (~field & IMMS_MASK));
  if (length_bits < 2)
    return false;
  unsigned element_size = 1U << (length_bits - 1);
  unsigned ones = (field & (element_size - 1)) + 1;
  unsigned rotation = field >> IMMS_BITS & (element_size - 1);
  *value = rotate_right(replicate(low_bits(ones), element_size), rotation) & low_bits(size);
  return element_size <= size && ones < element_size;
}

static bool compress_bitmask(uint64_t value, unsigned size, uint32_t *field) {
  value = replicate(value, size);
  if (value == 0 || value == UINT64_MAX)
    return false;
  unsigned element_size = period(value, 2);
  unsigned start = lowest_set_bit(value & ~rotate_right(value, 63));
  uint64_t run = rotate_right(value, start) & low_bits(element_size);
  *field = (element_size == 64) << 2 * IMMS_BITS | ((0 - start) & (element_size - 1)) << IMMS_BITS |
           (((0 - 2 * element_size) | (bit_width(run) - 1)) & IMMS_MASK);
  return is_power_of_two(run + 1);
}

static bool compress_wide(uint64_t value, uint32_t *field) {
  unsigned halfword = value ? lowest_set_bit(value) / HALFWORD_BITS : 0;
  value >>= halfword * HALFWORD_BITS;
  *field = halfword << HALFWORD_BITS | (uint16_t)value;
  return value <= UINT16_MAX;
}

static bool is_wide(uint64_t value, unsigned size) {
  uint32_t field;
  return compress_wide(value, &field) || compress_wide(~value & low_bits(size), &field);
}

/* Only the one encoding that an assembler would choose for the value counts as a mov. */
static bool expand_wide(const struct aarch64_operand *operand, uint32_t field, uint64_t *value) {
  unsigned shift = (field >> HALFWORD_BITS) * HALFWORD_BITS;
  if (shift >= operand->size || (shift && !(uint16_t)field))
    return false;
  *value = (uint64_t)(uint16_t)field << shift;
  if (operand->scale > 0)
    return true;
  *value = ~*value & low_bits(operand->size);
  return !compress_wide(*value, &field);
}

/* Whether SVE's dup could make it, from a signed byte that may be shifted by eight. */
static bool is_spread_byte(uint64_t value, unsigned size) {
  value = replicate(value, size);
  int64_t element = sign_extend(value, period(value, 8));
  return fits_signed(element, 8) || (element % 256 == 0 && fits_signed(element, 16));
}

static int64_t expand_float(uint32_t field) {
  int64_t parts = (int64_t)(16 + (field & 0xf)) << ((field >> 4 & 7) ^ 4);
  return field & 0x80 ? -parts : parts;
}

static bool compress_float(int64_t parts, uint32_t *field) {
  uint64_t magnitude = parts < 0 ? 0 - (uint64_t)parts : (uint64_t)parts;
  unsigned exponent = (bit_width(magnitude) - 5) & 7;
  *field = (parts < 0 ? 0x80 : 0) | (exponent ^ 4) << 4 | (magnitude >> exponent & 0xf);
  return expand_float(*field) == parts;
}

static bool expand_bit_field(const struct aarch64_operand *operand, uint32_t field,
                             uint64_t *value) {
  unsigned immr = field >> IMMS_BITS;
  unsigned imms = field & IMMS_MASK;
  if (immr >= operand->size || imms >= operand->size)
    return false;
  if (operand->codec == AARCH64_CODEC_EXTRACTED_WIDTH) {
    *value = imms + 1 - immr;
    return imms >= immr;
  }
  *value = operand->codec == AARCH64_CODEC_INSERTED_WIDTH ? imms + 1 : operand->size - immr;
  return operand->codec == AARCH64_CODEC_LEFT_SHIFT ? imms + 1 == immr : imms < immr;
}

static bool compress_bit_field(const struct aarch64_operand *operand, uint64_t value,
                               uint32_t *field) {
  unsigned last = operand->size - 1U;
  unsigned immr = *field >> IMMS_BITS;
  switch (operand->codec) {
  case AARCH64_CODEC_LEFT_SHIFT:
    *field = (uint32_t)(((0 - value) & last) << IMMS_BITS | (last - value));
    return value <= last;
  case AARCH64_CODEC_INSERTED_AT:
    *field = (uint32_t)((0 - value) & last) << IMMS_BITS;
    return value <= last;
  case AARCH64_CODEC_INSERTED_WIDTH:
    *field |= (uint32_t)(value - 1);
    return value - 1 <= ((immr - 1) & last);
  default:
    *field |= (uint32_t)(immr + value - 1);
    return value - 1 <= last - immr;
  }
}

static bool expand(const struct aarch64_operand *operand, uint32_t field, uint64_t *value) {
  switch (operand->codec) {
  case AARCH64_CODEC_BITMASK:
    return expand_bitmask(field, operand->size, value);
  case AARCH64_CODEC_MOVED_BITMASK:
    return expand_bitmask(field, operand->size, value) && !is_wide(*value, operand->size);
  case AARCH64_CODEC_SPREAD_BITMASK:
    return expand_bitmask(field, operand->size, value) && !is_spread_byte(*value, operand->size);
  case AARCH64_CODEC_WIDE:
    return expand_wide(operand, field, value);
  case AARCH64_CODEC_BYTE_MASK:
    *value = expand_byte_mask(field);
    return true;
  case AARCH64_CODEC_FLOAT:
    *value = (uint64_t)expand_float(field);
    return true;
  default:
    return expand_bit_field(operand, field, value);
  }
}

bool aarch64_expand_immediate(const struct aarch64_operand *operand, uint32_t field,
                              int64_t *value) {
  uint64_t bits = 0;
  bool is_valid = expand(operand, field, &bits);
  *value = (int64_t)bits;
  return is_valid;
}

bool aarch64_compress_immediate(const struct aarch64_operand *operand, int64_t value,
                                uint32_t *field) {
  uint64_t bits = operand->scale < 0 ? ~(uint64_t)value & low_bits(operand->size) : (uint64_t)value;
  switch (operand->codec) {
  case AARCH64_CODEC_BITMASK:
  case AARCH64_CODEC_MOVED_BITMASK:
  case AARCH64_CODEC_SPREAD_BITMASK:
    return compress_bitmask(bits, operand->size, field);
  case AARCH64_CODEC_WIDE:
    return compress_wide(bits, field);
  case AARCH64_CODEC_BYTE_MASK:
    return pack_byte_mask(bits, field);
  case AARCH64_CODEC_FLOAT:
    return compress_float(value, field);
  default:
    return compress_bit_field(operand, bits, field);
  }
}
