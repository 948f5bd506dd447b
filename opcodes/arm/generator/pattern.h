/* The pattern of a row: a character for each bit of the instruction, from the top. */
#ifndef BINLITE_OPCODES_ARM_GENERATOR_PATTERN_H
#define BINLITE_OPCODES_ARM_GENERATOR_PATTERN_H

#include "opcodes/arm/form.h"

enum { PATTERN_ROOM = 32 };

struct pattern {
  char bits[PATTERN_ROOM + 1];
  unsigned size; /* 16 or 32. */
};

struct pattern pattern_read(const char *text);

/* The bits of the instruction that LETTER marks. */
uint32_t pattern_mask(const struct pattern *pattern, char letter);

/* Makes the bits that LETTER marks the constant VALUE. Fails if they cannot hold it. */
bool pattern_fix(struct pattern *pattern, char letter, unsigned value);

/* The T32 twin of an A32 instruction for a coprocessor, floating point or NEON. */
struct pattern pattern_for_thumb(struct pattern pattern);

/* FIELD lists the parts of a number from the top: letters of PATTERN, and constant bits. */
struct arm_bits pattern_field(const struct pattern *pattern, struct string field);

#endif
