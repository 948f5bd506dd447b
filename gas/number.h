/* Numbers as they are written: integers in four bases, references to numbered labels, and
   floating-point constants. */
#ifndef BINLITE_GAS_NUMBER_H
#define BINLITE_GAS_NUMBER_H

#include "gas/lexer.h"

/* Reads a number in a form that compilers write: up to seven decimal or hex digits. TEXT is at a
   digit. Returns what follows the number, or null for any other form. */
static ALWAYS_INLINE const char *read_short_number(const uint8_t *character_classes,
                                                   const char *text, uint32_t *value) {
  unsigned count;
  if (text[0] != '0' || !(character_classes[(unsigned char)text[1]] & CLASS_NAME))
    count = read_decimal_digits(text, value);
  else if (text[1] != 'x' || !(count = read_hex_digits(text += 2, value)))
    return NULL;
  return character_classes[(unsigned char)text[count]] & CLASS_NAME ? NULL : text + count;
}

/* Takes such a number. A digit is next. Returns false, and takes nothing, for any other form. */
static ALWAYS_INLINE bool take_short_number(struct assembler *as, uint32_t *value) {
  const char *end = read_short_number(as->character_classes, as->pos, value);
  if (end)
    as->pos = end;
  return end != NULL;
}

/* The same where a whole expression is next, and only if the number is all of it. */
static ALWAYS_INLINE bool take_lone_number(struct assembler *as, uint32_t *value) {
  const char *start = as->pos;
  if (is_digit(*start) && take_short_number(as, value) && !has_class(as, peek(as), CLASS_OPERATOR))
    return true;
  as->pos = start;
  return false;
}

/* A digit is next. */
bool parse_number_operand(struct assembler *as, struct expression *result);

/* All the bits of a constant, or of the wide literal that was read last. */
struct wide_number exact_number(const struct assembler *as, const struct expression *number);

enum float_format {
  FLOAT_HALF,
  FLOAT_FINITE_HALF, /* Arm's alternative format, whose largest exponent is an ordinary one. */
  FLOAT_BRAIN,
  FLOAT_SINGLE,
  FLOAT_DOUBLE,
  FLOAT_EXTENDED,
};

enum { FLOAT_MAX_SIZE = 10 };

unsigned float_size(enum float_format format);

/* Reads a floating-point constant into BYTES, in the machine's byte order. */
bool parse_float(struct assembler *as, enum float_format format, uint8_t bytes[FLOAT_MAX_SIZE]);

#endif
