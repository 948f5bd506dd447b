/* The facts of the zlib and deflate formats that the decoder and the encoder share. */
#ifndef BINLITE_SUPPORT_COMPRESS_DEFLATE_FORMAT_H
#define BINLITE_SUPPORT_COMPRESS_DEFLATE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum deflate_block_type { DEFLATE_STORED, DEFLATE_FIXED, DEFLATE_DYNAMIC };

enum {
  DEFLATE_WINDOW = 1 << 15,
  DEFLATE_MIN_MATCH = 3,
  DEFLATE_MAX_MATCH = 258,
  DEFLATE_MAX_CODE_LENGTH = 15,

  /* The main alphabet: 256 literals, the end of the block, then the lengths of matches. */
  END_OF_BLOCK = 256,
  FIRST_LENGTH_SYMBOL = 257,
  LONGEST_MATCH_SYMBOL = 285,
  MAIN_SYMBOLS = 288,
  LAST_DISTANCE_SYMBOL = 29,
  DISTANCE_SYMBOLS = 32,

  /* The alphabet in which a block's header gives the lengths of its codes. */
  REPEAT_LENGTH = 16,
  SHORT_ZERO_RUN = 17,
  LONG_ZERO_RUN = 18,
  HEADER_SYMBOLS = 19,
  MIN_HEADER_SYMBOLS = 4,
  HEADER_MAX_CODE_LENGTH = 7,
};

/* A symbol stands for BASE plus a number of EXTRA_BITS bits that follows it. */
struct symbol_range {
  uint16_t base;
  uint8_t extra_bits;
};

struct symbol_range deflate_length_range(unsigned symbol);
struct symbol_range deflate_distance_range(unsigned symbol);
struct symbol_range deflate_run_range(unsigned symbol); /* From REPEAT_LENGTH on. */

/* The order in which a header gives the lengths of its own code. */
extern const uint8_t deflate_header_order[HEADER_SYMBOLS];

struct deflate_lengths {
  uint8_t main[MAIN_SYMBOLS], distance[DISTANCE_SYMBOLS];
};

void deflate_fixed_lengths(struct deflate_lengths *lengths);

/* Gives each symbol its code, with the first bit lowest. Fails if the codes do not all fit. */
bool deflate_assign_codes(const uint8_t *lengths, unsigned symbols, uint16_t *codes);

#endif
