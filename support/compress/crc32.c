/* CRC-32, sixteen bytes a step: table K gives the effect of a byte that K more bytes follow. */
#include "support/compress/crc32.h"

#include "support/byte_order.h"

#define REVERSED_POLYNOMIAL UINT32_C(0xedb88320)

enum { STEP = 16 };

struct crc_tables {
  uint32_t effect[STEP][256];
};

/* This takes a few microseconds, and a program sums few files, so the tables are not kept. */
static void build_tables(struct crc_tables *tables) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (unsigned bit = 0; bit < 8; bit++)
      crc = crc >> 1 ^ (crc & 1 ? REVERSED_POLYNOMIAL : 0);
    tables->effect[0][byte] = crc;
  }
  for (unsigned following = 1; following < STEP; following++)
    for (unsigned byte = 0; byte < 256; byte++) {
      uint32_t crc = tables->effect[following - 1][byte];
      tables->effect[following][byte] = crc >> 8 ^ tables->effect[0][crc & 0xff];
    }
}

static ALWAYS_INLINE uint32_t word_effect(const struct crc_tables *tables, uint32_t word,
                                          unsigned following) {
  return tables->effect[following + 3][word & 0xff] ^
         tables->effect[following + 2][word >> 8 & 0xff] ^
         tables->effect[following + 1][word >> 16 & 0xff] ^ tables->effect[following][word >> 24];
}

uint32_t crc32_of(struct span data) {
  struct crc_tables tables;
  build_tables(&tables);
  uint32_t crc = UINT32_MAX;
  size_t done = 0;
  for (; data.size - done >= STEP; done += STEP) {
    const uint8_t *at = data.data + done;
    crc = word_effect(&tables, load_le32(at + 12), 0) ^ word_effect(&tables, load_le32(at + 8), 4) ^
          word_effect(&tables, load_le32(at + 4), 8) ^
          word_effect(&tables, load_le32(at) ^ crc, 12);
  }
  for (; done < data.size; done++)
    crc = crc >> 8 ^ tables.effect[0][(crc ^ data.data[done]) & 0xff];
  return ~crc;
}

/* The product of two polynomials, modulo the CRC's. The top bit stands for 1. */
static uint32_t multiply(uint32_t a, uint32_t b) {
  uint32_t product = 0;
  for (; a; a <<= 1) {
    product ^= a >> 31 ? b : 0;
    b = b >> 1 ^ (b & 1 ? REVERSED_POLYNOMIAL : 0);
  }
  return product;
}

/* What COUNT zero bytes make of the register. */
static uint32_t after_zeros(uint32_t crc, uint64_t count) {
  for (uint32_t power = UINT32_C(1) << (31 - 8); count; count >>= 1, power = multiply(power, power))
    if (count & 1)
      crc = multiply(crc, power);
  return crc;
}

uint32_t crc32_of_zeros(uint64_t size) { return ~after_zeros(UINT32_MAX, size); }

uint32_t crc32_change(struct span piece, uint64_t following) {
  return after_zeros(crc32_of(piece) ^ crc32_of_zeros(piece.size), following);
}
