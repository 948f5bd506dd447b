/* Reading and writing the fields of Arm and Thumb instructions that relocations fill. */
#include "bfdlite/target/arm.h"
#include "support/bits.h"
#include "support/byte_order.h"

enum {
  UP_BIT = 1 << 23, /* A load adds its offset. */
  ALU_ADD = 1 << 23,
  ALU_SUB = 1 << 22,
  THUMB_SUBW = 0xa << 20, /* The bits that turn addw into subw. */
};

/* WIDTH bits of a number from bit FROM up, which an instruction has from bit TO up. */
struct piece {
  uint8_t from, width, to;
};

enum number_form {
  UNSIGNED,
  SIGNED,
  /* The pieces hold the magnitude. The instruction has the `negative` or the `positive` bits. */
  MAGNITUDE,
  /* Unsigned, but as an addend it wraps, so that it can be -4: the usual distance to the PC. */
  FORWARD,
};

static const struct field {
  bool is_thumb;
  enum number_form form;
  uint8_t width, scale; /* The number's bits, of which the lowest `scale` must be zero. */
  struct piece pieces[5];
  uint32_t positive, negative;
} fields[] = {
    [ARM_PLACE_DATA] = {false, SIGNED, 32, 0, .pieces = {{0, 32, 0}}},
    [ARM_PLACE_PREL31] = {false, SIGNED, 31, 0, .pieces = {{0, 31, 0}}},
    [ARM_PLACE_BRANCH] = {false, SIGNED, 26, 2, .pieces = {{2, 24, 0}}},
    [ARM_PLACE_MOVE] = {false, SIGNED, 16, 0, .pieces = {{0, 12, 0}, {12, 4, 16}}},
    [ARM_PLACE_ALU] = {false, MAGNITUDE, 12, 0, .pieces = {{0, 12, 0}}, ALU_ADD, ALU_SUB},
    [ARM_PLACE_LDR] = {false, MAGNITUDE, 12, 0, .pieces = {{0, 12, 0}}, UP_BIT},
    [ARM_PLACE_LDRS] = {false, MAGNITUDE, 8, 0, .pieces = {{0, 4, 0}, {4, 4, 8}}, UP_BIT},
    [ARM_PLACE_LDC] = {false, MAGNITUDE, 10, 2, .pieces = {{2, 8, 0}}, UP_BIT},
    [ARM_PLACE_THUMB_BRANCH24] =
        {true, SIGNED, 25, 1,
         .pieces = {{1, 11, 0}, {12, 10, 16}, {22, 1, 11}, {23, 1, 13}, {24, 1, 26}}},
    [ARM_PLACE_THUMB_BRANCH19] =
        {true, SIGNED, 21, 1,
         .pieces = {{1, 11, 0}, {12, 6, 16}, {18, 1, 13}, {19, 1, 11}, {20, 1, 26}}},
    [ARM_PLACE_THUMB_BRANCH11] = {true, SIGNED, 12, 1, .pieces = {{1, 11, 0}}},
    [ARM_PLACE_THUMB_BRANCH8] = {true, SIGNED, 9, 1, .pieces = {{1, 8, 0}}},
    [ARM_PLACE_THUMB_CBZ] = {true, FORWARD, 7, 1, .pieces = {{1, 5, 3}, {6, 1, 9}}},
    [ARM_PLACE_THUMB_MOVE] = {true, SIGNED, 16, 0,
                              .pieces = {{0, 8, 0}, {8, 3, 12}, {11, 1, 26}, {12, 4, 16}}},
    [ARM_PLACE_THUMB_BYTE] = {true, UNSIGNED, 8, 0, .pieces = {{0, 8, 0}}},
    [ARM_PLACE_THUMB_ADR] = {true, MAGNITUDE, 12, 0, .pieces = {{0, 8, 0}, {8, 3, 12}, {11, 1, 26}},
                             0, THUMB_SUBW},
    [ARM_PLACE_THUMB_LDR12] = {true, MAGNITUDE, 12, 0, .pieces = {{0, 12, 0}}, UP_BIT},
    [ARM_PLACE_THUMB_LDR8] = {true, FORWARD, 10, 2, .pieces = {{2, 8, 0}}},
    [ARM_PLACE_THUMB_LDR5] = {true, UNSIGNED, 7, 2, .pieces = {{2, 5, 6}}},
    [ARM_PLACE_THUMB_BF12] = {true, SIGNED, 13, 1, .pieces = {{1, 1, 11}, {2, 10, 1}, {12, 1, 16}}},
    [ARM_PLACE_THUMB_BF16] = {true, SIGNED, 17, 1, .pieces = {{1, 1, 11}, {2, 10, 1}, {12, 5, 16}}},
    [ARM_PLACE_THUMB_BF18] = {true, SIGNED, 19, 1, .pieces = {{1, 1, 11}, {2, 10, 1}, {12, 7, 16}}},
};

/* Arm's blx goes to Thumb code, so it has one more bit of offset than bl. */
static const struct field blx_field = {false, SIGNED, 26, 1, .pieces = {{2, 24, 0}, {1, 1, 24}}};

bool arm_place_is_thumb(enum arm_place field) { return fields[field].is_thumb; }

static uint32_t rotate_right(uint32_t bits, unsigned count) {
  return count % 32 ? bits >> count % 32 | bits << (32 - count % 32) : bits;
}

/* A wide Thumb instruction is two halfwords, each in the file's byte order. */
static bool swaps_halves(const struct relocation_type *type, bool big_endian) {
  return fields[type->field].is_thumb && type->size == 4 && !big_endian;
}

static ALWAYS_INLINE uint32_t load_place(const struct relocation_type *type, const uint8_t *place,
                                         bool big_endian) {
  uint32_t bits = (uint32_t)load_uint(place, type->size, big_endian);
  return swaps_halves(type, big_endian) ? rotate_right(bits, 16) : bits;
}

uint32_t arm_load_place(const struct relocation_type *type, const uint8_t *place, bool big_endian) {
  return load_place(type, place, big_endian);
}

void arm_store_place(const struct relocation_type *type, uint8_t *place, bool big_endian,
                     uint32_t bits) {
  store_uint(place, swaps_halves(type, big_endian) ? rotate_right(bits, 16) : bits, type->size,
             big_endian);
}

static const struct field *field_of(const struct relocation_type *type, uint32_t instruction) {
  bool is_blx = type->field == ARM_PLACE_BRANCH && instruction >> 28 == 0xf;
  return is_blx ? &blx_field : &fields[type->field];
}

/* Thumb's longest branches invert bits 22 and 23 of a positive offset, so that the older encoding,
   which has both set, keeps its meaning. This converts in either direction. */
static uint32_t flip_j_bits(const struct relocation_type *type, uint32_t number) {
  return type->field == ARM_PLACE_THUMB_BRANCH24 && !(number >> 24 & 1) ? number ^ 3U << 22
                                                                        : number;
}

int64_t arm_read_addend(const struct relocation_type *type, const uint8_t *place, bool big_endian) {
  uint32_t instruction = load_place(type, place, big_endian), number = 0;
  if (type->field == ARM_PLACE_THUMB_BRANCH24 && instruction == ARM_THUMB_BL_TO_ITSELF)
    return -4;
  const struct field *field = field_of(type, instruction);
  for (size_t i = 0; i < COUNT_OF(field->pieces) && field->pieces[i].width; i++) {
    struct piece piece = field->pieces[i];
    number |= (uint32_t)(instruction >> piece.to & low_bits(piece.width)) << piece.from;
  }
  if (type->field == ARM_PLACE_ALU)
    number = rotate_right(number & 0xff, 2 * (number >> 8));
  switch (field->form) {
  case SIGNED:
    return sign_extend(flip_j_bits(type, number), type->field ? field->width : 8U * type->size);
  case MAGNITUDE:
    return (instruction & (field->positive | field->negative)) == field->negative ? -(int64_t)number
                                                                                  : number;
  case FORWARD:
    return (int64_t)((number + 4) & low_bits(field->width)) - 4;
  default:
    return number;
  }
}

/* The place of the highest 8 bits of NUMBER that a rotation by an even count can reach. */
static unsigned top_group_shift(uint32_t number) {
  unsigned shift = 0;
  while (number >> shift > 0xff)
    shift += 2;
  return shift;
}

/* NUMBER as a byte and a rotation, or UINT32_MAX if it has no such form. */
static uint32_t rotated_byte(uint32_t number) {
  for (unsigned rotation = 0; rotation < 16; rotation++) {
    uint32_t byte = rotate_right(number, 32 - 2 * rotation);
    if (byte <= 0xff)
      return rotation << 8 | byte;
  }
  return UINT32_MAX;
}

/* VALUE less the groups that earlier instructions of a sequence take, and for an ALU instruction
   that is not the last, less those that later ones take. */
static int64_t own_groups(const struct relocation_type *type, int64_t value) {
  uint32_t rest = (uint32_t)(value < 0 ? -value : value);
  for (unsigned group = 0; group < type->shift; group++)
    rest &= (uint32_t)low_bits(top_group_shift(rest));
  if (type->range == RANGE_ANY)
    rest &= ~(uint32_t)low_bits(top_group_shift(rest));
  return value < 0 ? -(int64_t)rest : rest;
}

static enum arm_fit write_number(const struct relocation_type *type, uint8_t *place,
                                 bool big_endian, int64_t value) {
  uint32_t instruction = load_place(type, place, big_endian);
  const struct field *field = field_of(type, instruction);
  if (field->form == MAGNITUDE) {
    instruction &= ~(field->positive | field->negative);
    instruction |= value < 0 ? field->negative : field->positive;
    value = value < 0 ? -value : value;
  }
  if (type->field == ARM_PLACE_ALU)
    value = rotated_byte((uint32_t)value);
  uint32_t number = flip_j_bits(type, (uint32_t)value);
  for (size_t i = 0; i < COUNT_OF(field->pieces) && field->pieces[i].width; i++) {
    struct piece piece = field->pieces[i];
    uint32_t mask = (uint32_t)low_bits(piece.width) << piece.to;
    instruction = (instruction & ~mask) | (number >> piece.from << piece.to & mask);
  }
  arm_store_place(type, place, big_endian, instruction);
  if (field->form == SIGNED ? !fits_signed(value, field->width)
                            : !fits_unsigned((uint64_t)value, field->width))
    return ARM_OUT_OF_RANGE;
  return number & low_bits(field->scale) ? ARM_MISALIGNED : ARM_FITS;
}

enum arm_fit arm_write_addend(const struct relocation_type *type, uint8_t *place, bool big_endian,
                              int64_t addend) {
  const struct field *field = &fields[type->field];
  if (field->form == FORWARD) {
    if (!fits_unsigned((uint64_t)addend + 4, field->width))
      return ARM_OUT_OF_RANGE;
    addend &= (int64_t)low_bits(field->width);
  }
  return write_number(type, place, big_endian, sign_extend((uint64_t)addend, 32));
}

enum arm_fit arm_relocate(const struct relocation_type *type, uint8_t *place, bool big_endian,
                          int64_t value) {
  value = sign_extend((uint64_t)value, 32); /* Addresses wrap around. */
  switch (type->field) {
  case ARM_PLACE_MOVE:
  case ARM_PLACE_THUMB_MOVE:
  case ARM_PLACE_THUMB_BYTE:
    write_number(type, place, big_endian, (uint32_t)value >> type->shift);
    return type->range == RANGE_ANY || fits_unsigned((uint64_t)value, 16) ? ARM_FITS
                                                                          : ARM_OUT_OF_RANGE;
  case ARM_PLACE_ALU:
  case ARM_PLACE_LDR:
  case ARM_PLACE_LDRS:
  case ARM_PLACE_LDC:
    return write_number(type, place, big_endian, own_groups(type, value));
  default:
    return write_number(type, place, big_endian, value);
  }
}
