#include "opcodes/arm/generator/pattern.h"

#include "opcodes/generator/table.h"

struct pattern pattern_read(const char *text) {
  struct pattern pattern = {0};
  for (const char *at = text; *at; at++) {
    if (*at == '_')
      continue;
    table_check_room(pattern.size + 1, PATTERN_ROOM, "bits in a pattern");
    pattern.bits[pattern.size++] = *at;
  }
  if (pattern.size != PATTERN_ROOM && pattern.size != PATTERN_ROOM / 2)
    table_fail("%s has %u bits", text, pattern.size);
  return pattern;
}

uint32_t pattern_mask(const struct pattern *pattern, char letter) {
  uint32_t mask = 0;
  for (unsigned i = 0; i < pattern->size; i++)
    mask = mask << 1 | (pattern->bits[i] == letter);
  return mask;
}

bool pattern_fix(struct pattern *pattern, char letter, unsigned value) {
  for (unsigned i = pattern->size; i-- > 0;) {
    if (pattern->bits[i] == letter) {
      pattern->bits[i] = value & 1 ? '1' : '0';
      value >>= 1;
    }
  }
  return value == 0;
}

struct pattern pattern_for_thumb(struct pattern pattern) {
  enum { U_IN_A32 = 7, U_IN_T32 = 3, TOP_BYTE = 8 };
  if (starts_with(pattern.bits, "1111001")) {
    char u = pattern.bits[U_IN_A32];
    memset(pattern.bits, '1', TOP_BYTE);
    pattern.bits[U_IN_T32] = u;
  } else if (starts_with(pattern.bits, "11110100")) {
    memcpy(pattern.bits, "11111001", TOP_BYTE);
  } else {
    pattern_fix(&pattern, 'c', ARM_AL);
  }
  return pattern;
}

/* Adds one bit above those that BITS has. */
static void add_bit(struct arm_bits *bits, unsigned in_word) {
  bool continues = bits->width && bits->variable >> (bits->width - 1) & 1;
  unsigned last = bits->piece_count - 1U;
  if (continues && in_word - bits->pieces[last].in_word ==
                       (unsigned)(bits->width - bits->pieces[last].in_number)) {
    bits->pieces[last].mask = bits->pieces[last].mask << 1 | 1;
  } else {
    table_check_room(bits->piece_count + 1U, ARM_MAX_PIECES, "pieces of a field");
    bits->pieces[bits->piece_count].in_word = (uint8_t)in_word;
    bits->pieces[bits->piece_count].in_number = bits->width;
    bits->pieces[bits->piece_count++].mask = 1;
  }
  bits->place |= 1U << in_word;
  bits->variable |= 1U << bits->width++;
}

struct arm_bits pattern_field(const struct pattern *pattern, struct string field) {
  struct arm_bits bits = {0};
  for (size_t i = field.length; i-- > 0;) {
    char letter = field.data[i];
    if (letter == '0' || letter == '1') {
      bits.constant |= (uint32_t)(letter == '1') << bits.width++;
      continue;
    }
    uint32_t mask = pattern_mask(pattern, letter);
    if (!mask)
      table_fail("the pattern has no %c", letter);
    for (unsigned in_word = 0; in_word < pattern->size; in_word++)
      if (mask >> in_word & 1)
        add_bit(&bits, in_word);
  }
  return bits;
}
