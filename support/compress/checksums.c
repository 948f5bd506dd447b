/* Adler-32 and XXH64. */
#include "support/compress/checksums.h"

#include "support/bits.h"
#include "support/byte_order.h"

/* ADLER_MAX_ROWS keeps a lane's sum of sums within 32 bits. */
enum { ADLER_MODULUS = 65521, ADLER_LANES = 16, ADLER_MAX_ROWS = 4096 };

struct adler {
  uint64_t sum, sum_of_sums;
};

/* Each lane is summed on its own, which compilers turn into vector code. */
static void add_rows(struct adler *adler, const uint8_t *bytes, size_t rows) {
  uint32_t sums[ADLER_LANES] = {0};
  uint32_t earlier_sums[ADLER_LANES] = {0};
  for (size_t row = 0; row < rows; row++, bytes += ADLER_LANES)
    for (unsigned lane = 0; lane < ADLER_LANES; lane++) {
      earlier_sums[lane] += sums[lane];
      sums[lane] += bytes[lane];
    }
  adler->sum_of_sums += adler->sum * rows * ADLER_LANES;
  for (unsigned lane = 0; lane < ADLER_LANES; lane++) {
    adler->sum += sums[lane];
    adler->sum_of_sums +=
        (uint64_t)earlier_sums[lane] * ADLER_LANES + (uint64_t)sums[lane] * (ADLER_LANES - lane);
  }
  adler->sum %= ADLER_MODULUS;
  adler->sum_of_sums %= ADLER_MODULUS;
}

uint32_t adler32_of(struct span data) {
  struct adler adler = {1, 0};
  while (data.size >= ADLER_LANES) {
    size_t rows = min_u64(data.size / ADLER_LANES, ADLER_MAX_ROWS);
    add_rows(&adler, data.data, rows);
    data = span_from(data, rows * ADLER_LANES);
  }
  for (size_t i = 0; i < data.size; i++) {
    adler.sum += data.data[i];
    adler.sum_of_sums += adler.sum;
  }
  return (uint32_t)(adler.sum_of_sums % ADLER_MODULUS << 16 | adler.sum % ADLER_MODULUS);
}

#define PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define PRIME_3 UINT64_C(0x165667b19e3779f9)
#define PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define PRIME_5 UINT64_C(0x27d4eb2f165667c5)

enum { XXH_LANES = 4, XXH_STRIPE = 8 * XXH_LANES };

static uint64_t rotate_left(uint64_t value, unsigned count) {
  return value << count | value >> (64 - count);
}

static uint64_t xxh_round(uint64_t lane, uint64_t word) {
  return rotate_left(lane + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t xxh_stripes(const uint8_t *bytes, size_t count) {
  uint64_t lanes[XXH_LANES] = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1};
  for (; count; count--, bytes += XXH_STRIPE) {
    lanes[0] = xxh_round(lanes[0], load_le64(bytes));
    lanes[1] = xxh_round(lanes[1], load_le64(bytes + 8));
    lanes[2] = xxh_round(lanes[2], load_le64(bytes + 16));
    lanes[3] = xxh_round(lanes[3], load_le64(bytes + 24));
  }
  uint64_t hash = rotate_left(lanes[0], 1) + rotate_left(lanes[1], 7) + rotate_left(lanes[2], 12) +
                  rotate_left(lanes[3], 18);
  for (unsigned lane = 0; lane < XXH_LANES; lane++)
    hash = (hash ^ xxh_round(0, lanes[lane])) * PRIME_1 + PRIME_4;
  return hash;
}

uint64_t xxh64_of(struct span data) {
  size_t stripes = data.size / XXH_STRIPE;
  uint64_t hash = (stripes ? xxh_stripes(data.data, stripes) : PRIME_5) + data.size;
  size_t at = stripes * XXH_STRIPE;
  for (; data.size - at >= 8; at += 8)
    hash = rotate_left(hash ^ xxh_round(0, load_le64(data.data + at)), 27) * PRIME_1 + PRIME_4;
  for (; data.size - at >= 4; at += 4)
    hash = rotate_left(hash ^ load_le32(data.data + at) * PRIME_1, 23) * PRIME_2 + PRIME_3;
  for (; at < data.size; at++)
    hash = rotate_left(hash ^ data.data[at] * PRIME_5, 11) * PRIME_1;
  hash = (hash ^ hash >> 33) * PRIME_2;
  hash = (hash ^ hash >> 29) * PRIME_3;
  return hash ^ hash >> 32;
}
