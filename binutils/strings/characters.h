/* What counts as a printable character in each encoding, and how it is shown. */
#ifndef BINLITE_BINUTILS_STRINGS_CHARACTERS_H
#define BINLITE_BINUTILS_STRINGS_CHARACTERS_H

#include "support/byte_class.h"
#include "support/writer.h"

enum { LONGEST_CHARACTER = 4 };

enum encoding {
  ENCODING_7_BIT,
  ENCODING_8_BIT,
  ENCODING_16_BIG,
  ENCODING_16_LITTLE,
  ENCODING_32_BIG,
  ENCODING_32_LITTLE,
};

/* What becomes of a UTF-8 sequence. From UNICODE_RAW on, it is one printable character. */
enum unicode_display {
  UNICODE_DEFAULT,
  UNICODE_INVALID,
  UNICODE_RAW,
  UNICODE_HEX,
  UNICODE_ESCAPE,
  UNICODE_HIGHLIGHT,
};

struct alphabet {
  struct byte_class printable;
  struct byte_class in_strings; /* Every byte that can be part of a printable character. */
  struct byte_class zero;
  unsigned unit_size, low_byte; /* The size of a code unit, and where its value lies in it. */
  enum unicode_display unicode;
  bool is_bytewise; /* Each byte of `in_strings` is a character, and is shown as it is. */
};

void alphabet_build(struct alphabet *alphabet, enum encoding encoding, enum unicode_display unicode,
                    bool all_whitespace);

/* Printable characters in a row. */
struct stretch {
  struct span bytes;
  size_t characters;
};

/* The stretch that starts BYTES, of at most LIMIT characters. It may be empty. */
struct stretch leading_characters(const struct alphabet *alphabet, struct span bytes, size_t limit);

/* BYTES are those of a stretch. */
void write_characters(struct writer *out, const struct alphabet *alphabet, struct span bytes);

#endif
