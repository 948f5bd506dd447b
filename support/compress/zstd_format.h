/* The facts of the zstd format that the decoder and the encoder share. */
#ifndef BINLITE_SUPPORT_COMPRESS_ZSTD_FORMAT_H
#define BINLITE_SUPPORT_COMPRESS_ZSTD_FORMAT_H

#include "support/compress/fse.h"

#define ZSTD_MAGIC UINT32_C(0xfd2fb528)

/* The first byte of a frame's header. */
enum {
  FRAME_DICTIONARY_MASK = 3,
  FRAME_HAS_CHECKSUM = 1 << 2,
  FRAME_RESERVED = 1 << 3,
  FRAME_SINGLE_SEGMENT = 1 << 5,
  FRAME_SIZE_SHIFT = 6,
};

enum zstd_block_type { BLOCK_RAW, BLOCK_RUN, BLOCK_COMPRESSED };
enum { BLOCK_HEADER_SIZE = 3, ZSTD_MAX_BLOCK_SIZE = 1 << 17 };

/* A count of sequences takes one byte, two, or a marker and two more. */
enum { TWO_BYTE_COUNT = 0x80, THREE_BYTE_COUNT = 0xff, THREE_BYTE_COUNT_BASE = 0x7f00 };

enum table_mode { TABLE_PREDEFINED, TABLE_SINGLE_SYMBOL, TABLE_DESCRIBED, TABLE_REPEATED };

/* The three numbers of a sequence, in the order of their tables. */
enum sequence_field { FIELD_LITERALS, FIELD_OFFSET, FIELD_LENGTH, FIELD_COUNT };

/* Where a field's mode is, in the byte that holds all three. */
static inline unsigned table_mode_shift(enum sequence_field field) { return 6 - 2 * field; }

/* The symbols stand for consecutive ranges of numbers, from LEAST up. */
struct field_format {
  unsigned symbols, max_log, least;
  uint8_t extra_bits[FSE_MAX_SYMBOLS];
  struct fse_distribution predefined;
};

extern const struct field_format zstd_fields[FIELD_COUNT];

/* The first number of each symbol's range. */
void zstd_field_bases(const struct field_format *field, uint32_t *bases);

/* Offsets up to this number name a recent distance. Larger ones are a distance plus this. */
enum { RECENT_DISTANCES = 3 };

struct recent_distances {
  uint32_t first, second, third;
};

/* The distance that OFFSET stands for, which becomes the most recent. */
static ALWAYS_INLINE uint32_t resolve_offset(struct recent_distances *recent, uint32_t offset,
                                             bool has_literals) {
  /* Straight after a match, the same distance would be pointless, so the choices shift. */
  uint32_t choice =
      select_u32(offset <= RECENT_DISTANCES, offset - has_literals, RECENT_DISTANCES + 1);
  const uint32_t choices[] = {recent->first, recent->second, recent->third, recent->first - 1,
                              offset - RECENT_DISTANCES};
  *recent =
      (struct recent_distances){choices[choice], choices[choice == 0], choices[1 + (choice <= 1)]};
  return recent->first;
}

#endif
