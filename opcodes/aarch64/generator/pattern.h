/* The bit patterns of the table, for one choice of element size and vector length. */
#ifndef BINLITE_OPCODES_AARCH64_GENERATOR_PATTERN_H
#define BINLITE_OPCODES_AARCH64_GENERATOR_PATTERN_H

#include "opcodes/aarch64/form.h"

enum { WORD_BITS = 32 };
enum element_size { SIZE_B, SIZE_H, SIZE_S, SIZE_D, SIZE_Q, SIZE_COUNT };

struct variant {
  enum element_size size;
  bool is_full; /* Vectors have 128 bits, not 64. */
};

/* A character for each bit, from the top one down. */
struct pattern {
  char bits[WORD_BITS + 1];
};

struct pattern pattern_read(const char *text);

/* A bit for each size that the pattern's own size bits can stand for. */
unsigned pattern_sizes(const struct pattern *pattern);

/* Puts in the bits of OPCODE, and those that follow from VARIANT. */
void pattern_settle(struct pattern *pattern, const char *opcode, struct variant variant);

/* Where the bits with LETTERS are, in that order. A letter that the pattern lacks has none. */
struct aarch64_bits pattern_find(const struct pattern *pattern, struct string letters);

/* A mask of the bits that are one of CHARACTERS. */
uint32_t pattern_mask(const struct pattern *pattern, const char *characters);

#endif
