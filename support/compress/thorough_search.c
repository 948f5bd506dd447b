/* Finds matches along hash chains, and puts one off when the next byte starts a better one. */
#include "support/compress/match_search.h"

#include "support/bits.h"

enum {
  MIN_LENGTH = 4,
  GOOD_LENGTH = 32, /* A match this long ends the search. */
  SKIP_SHIFT = 7,   /* After each 128 bytes without a match, the search takes longer steps. */
  BYTE_WORTH = 6,   /* About what a literal costs, in bits. */
  MATCH_COST = 6,   /* About what a match costs, without the bits of its distance. */
};

#define HASH_MULTIPLIER UINT32_C(0x9e3779b1)

struct match {
  uint32_t length, distance;
  int gain; /* Bits saved, roughly. */
};

/* Neither format has a match of fewer than three bytes. */
static ALWAYS_INLINE bool same_triple(const uint8_t *a, const uint8_t *b) {
  return (load_le32(a) ^ load_le32(b)) << 8 == 0;
}

static ALWAYS_INLINE uint16_t *triple_slot(struct matcher *matcher, uint32_t at) {
  return &matcher->triples[(load_le32(matcher->bytes + at) << 8) * HASH_MULTIPLIER >>
                           (32 - TRIPLE_HASH_BITS)];
}

/* Chains every position up to and including LAST. */
static ALWAYS_INLINE void index_through(struct matcher *matcher, uint32_t last) {
  const uint8_t *bytes = matcher->bytes;
  uint32_t mask = matcher->format->window - 1;
  unsigned shift = 32 - matcher->hash_bits;
  for (uint32_t at = matcher->indexed; at <= last; at++) {
    uint32_t *newest = &matcher->newest[load_le32(bytes + at) * HASH_MULTIPLIER >> shift];
    matcher->previous[at & mask] = *newest;
    *newest = at;
    if (at < last)
      *triple_slot(matcher, at) = (uint16_t)at;
  }
  matcher->indexed = last + 1;
}

static ALWAYS_INLINE void keep_better(struct match *best, uint32_t length, uint32_t distance,
                                      unsigned distance_cost) {
  int gain = (int)(length * BYTE_WORTH) - (int)(MATCH_COST + distance_cost);
  if (gain > best->gain)
    *best = (struct match){length, distance, gain};
}

/* The best match at AT that stops by END and gains more than GAIN. Its length is zero if none. */
static ALWAYS_INLINE struct match find_match(struct matcher *matcher, uint32_t at, uint32_t end,
                                             int gain, unsigned attempts) {
  const struct match_format *format = matcher->format;
  const uint8_t *here = matcher->bytes + at;
  uint32_t limit = (uint32_t)min_u64(end - at, format->max_length);
  uint32_t enough = (uint32_t)min_u64(limit, GOOD_LENGTH);
  uint32_t repeat = matcher->last_distance;
  struct match best = {0, 0, gain};
  if (format->repeats_are_cheaper && repeat && same_triple(here, here - repeat))
    keep_better(&best, common_length(here, here - repeat, limit), repeat, MATCH_COST / 2);

  index_through(matcher, at);
  uint32_t mask = format->window - 1;
  uint32_t too_far = at > mask ? at - mask : 0;
  uint32_t earlier = matcher->previous[at & mask];
  for (; attempts && earlier > too_far && best.length < enough; attempts--) {
    /* To be longer than the best so far, a match must agree on the bytes where that one ends. */
    uint32_t probe = best.length < MIN_LENGTH ? 0 : best.length + 1 - MIN_LENGTH;
    const uint8_t *there = matcher->bytes + earlier;
    if (load_le32(there + probe) == load_le32(here + probe))
      keep_better(&best, common_length(here, there, limit), at - earlier, bit_width(at - earlier));
    earlier = matcher->previous[earlier & mask];
  }
  uint16_t *triple = triple_slot(matcher, at);
  uint32_t distance = (uint16_t)(at - *triple);
  *triple = (uint16_t)at;
  if (!best.length && distance - 1 < at - too_far && same_triple(here, here - distance))
    keep_better(&best, 3, distance, bit_width(distance));
  return best;
}

void search_thoroughly(struct matcher *matcher, uint32_t end, struct sequence_list *sequences) {
  unsigned attempts = matcher->format->attempts;
  uint32_t literals_start = matcher->position;
  uint32_t at = literals_start;
  while (at + MIN_LENGTH < end) {
    struct match match = find_match(matcher, at, end, 0, attempts);
    if (!match.length) {
      at += 1 + ((at - literals_start) >> SKIP_SHIFT);
      continue;
    }
    for (; match.length < GOOD_LENGTH && at + MIN_LENGTH < end; at++) {
      struct match later = find_match(matcher, at + 1, end, match.gain + 2, attempts / 2);
      if (!later.length)
        break;
      match = later;
    }
    VECTOR_PUSH(sequences, (struct sequence){at - literals_start, match.length, match.distance});
    matcher->last_distance = match.distance;
    at += match.length;
    literals_start = at;
  }
}
