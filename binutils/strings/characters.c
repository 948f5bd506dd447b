#include "binutils/strings/characters.h"

#include "support/bits.h"

static const struct {
  unsigned unit_size, low_byte;
} layouts[] = {
    [ENCODING_7_BIT] = {1, 0},     [ENCODING_8_BIT] = {1, 0},  [ENCODING_16_BIG] = {2, 1},
    [ENCODING_16_LITTLE] = {2, 0}, [ENCODING_32_BIG] = {4, 3}, [ENCODING_32_LITTLE] = {4, 0},
};

void alphabet_build(struct alphabet *alphabet, enum encoding encoding, enum unicode_display unicode,
                    bool all_whitespace) {
  if (unicode != UNICODE_DEFAULT)
    encoding = ENCODING_7_BIT;
  *alphabet = (struct alphabet){.unit_size = layouts[encoding].unit_size,
                                .low_byte = layouts[encoding].low_byte,
                                .unicode = unicode};
  byte_class_add(&alphabet->printable, ' ', '~');
  byte_class_add(&alphabet->printable, '\t', all_whitespace ? '\r' : '\t');
  if (encoding == ENCODING_8_BIT)
    byte_class_add(&alphabet->printable, 0x80, 0xff);

  byte_class_add(&alphabet->zero, 0, 0);
  alphabet->in_strings = alphabet->printable;
  if (alphabet->unit_size > 1)
    byte_class_add(&alphabet->in_strings, 0, 0);
  else if (unicode >= UNICODE_RAW)
    byte_class_add(&alphabet->in_strings, 0x80, 0xff);
  else
    alphabet->is_bytewise = true;
}

/* Only the shape of a sequence is checked, so overlong forms and surrogates are shown too. */
static unsigned sequence_size(struct span bytes) {
  uint8_t lead = bytes.data[0];
  unsigned size = 2U + (lead >= 0xe0) + (lead >= 0xf0);
  if (lead < 0xc0 || bytes.size < size)
    return 0;
  for (unsigned i = 1; i < size; i++)
    if ((bytes.data[i] & 0xc0) != 0x80)
      return 0;
  return size;
}

/* The size of the printable character that starts BYTES, or zero. */
static inline unsigned character_size(const struct alphabet *alphabet, struct span bytes) {
  if (bytes.size < alphabet->unit_size)
    return 0;
  uint8_t value = bytes.data[alphabet->low_byte];
  if (!alphabet->printable.holds[value])
    return alphabet->unicode >= UNICODE_RAW ? sequence_size(bytes) : 0;
  bool fits = load_uint(bytes.data, alphabet->unit_size, alphabet->low_byte != 0) == value;
  return fits ? alphabet->unit_size : 0;
}

struct stretch leading_characters(const struct alphabet *alphabet, struct span bytes,
                                  size_t limit) {
  struct stretch stretch = {.bytes = {bytes.data, 0}};
  for (; stretch.characters < limit; stretch.characters++) {
    unsigned size = character_size(alphabet, span_from(bytes, stretch.bytes.size));
    if (!size)
      break;
    stretch.bytes.size += size;
  }
  return stretch;
}

static void write_escape(struct writer *out, const uint8_t *sequence, unsigned size) {
  uint64_t code_point = sequence[0] & low_bits(7 - size);
  for (unsigned i = 1; i < size; i++)
    code_point = code_point << 6 | (sequence[i] & 0x3f);
  write_text(out, "\\u");
  write_hex_zeros(out, code_point, size == 4 ? 6 : 4);
}

static void write_sequence(struct writer *out, enum unicode_display unicode,
                           const uint8_t *sequence, unsigned size) {
  if (unicode == UNICODE_HEX) {
    write_text(out, "<0x");
    write_hex(out, load_uint(sequence, size, true));
    write_char(out, '>');
  } else if (unicode == UNICODE_HIGHLIGHT) {
    write_text(out, "\033[31;47m");
    write_escape(out, sequence, size);
    write_text(out, "\033[0m");
  } else if (unicode == UNICODE_ESCAPE) {
    write_escape(out, sequence, size);
  } else {
    write_bytes(out, sequence, size);
  }
}

void write_characters(struct writer *out, const struct alphabet *alphabet, struct span bytes) {
  while (bytes.size) {
    uint8_t value = bytes.data[alphabet->low_byte];
    unsigned size = alphabet->unit_size;
    if (alphabet->printable.holds[value]) {
      write_char(out, (char)value);
    } else {
      /* A mapped file can change after it was measured. */
      size = (unsigned)max_u64(sequence_size(bytes), 1);
      write_sequence(out, alphabet->unicode, bytes.data, size);
    }
    bytes = span_from(bytes, size);
  }
}
