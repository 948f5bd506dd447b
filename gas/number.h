/* Numbers as they are written: integers in four bases, references to numbered labels, and
   floating-point constants. */
#ifndef BINLITE_GAS_NUMBER_H
#define BINLITE_GAS_NUMBER_H

#include "gas/assembler.h"

/* A digit is next. */
bool parse_number_operand(struct assembler *as, struct expression *result);

/* All the bits of a constant, or of the wide literal that was read last. */
struct wide_number exact_number(const struct assembler *as, const struct expression *number);

enum float_format { FLOAT_HALF, FLOAT_BRAIN, FLOAT_SINGLE, FLOAT_DOUBLE, FLOAT_EXTENDED };

enum { FLOAT_MAX_SIZE = 10 };

unsigned float_size(enum float_format format);

/* Reads a floating-point constant into BYTES, in the machine's byte order. */
bool parse_float(struct assembler *as, enum float_format format, uint8_t bytes[FLOAT_MAX_SIZE]);

#endif
