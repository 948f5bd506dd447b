/* Finds matches along hash chains, and puts one off when the next byte starts a better one. */
#include "support/compress/matcher.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
  MIN_LENGTH = 4,
  GOOD_LENGTH = 32, /* A match this long ends the search. */
  MIN_HASH_BITS = 8,
  MAX_HASH_BITS = 16,
  MAX_HISTORY = 1 << 16, /* How much of the previous part is searched. */
  SKIP_SHIFT = 7,        /* After each 128 bytes without a match, the search takes longer steps. */
  BYTE_WORTH = 6,        /* About what a literal costs, in bits. */
  MATCH_COST = 8,        /* About what a match costs, without the bits of its distance. */
};

#define HASH_MULTIPLIER UINT32_C(0x9e3779b1)

/* Positions count from the start of the history. */
struct matcher {
  const struct match_format *format;
  const uint8_t *bytes;
  uint32_t position, size;
  uint32_t indexed; /* The positions before this one are in the chains. */
  uint32_t last_distance;
  uint32_t *newest, *previous; /* By hash, and by position within the window. */
  unsigned hash_shift;
  bool ends_input, finished;
};

struct match {
  uint32_t length, distance;
  int gain; /* Bits saved, roughly. */
};

static ALWAYS_INLINE uint32_t common_length(const uint8_t *a, const uint8_t *b, uint32_t limit) {
  uint32_t length = 0;
  for (; length + 8 <= limit; length += 8) {
    uint64_t difference = load_le64(a + length) ^ load_le64(b + length);
    if (difference)
      return length + lowest_set_bit(difference) / 8;
  }
  while (length < limit && a[length] == b[length])
    length++;
  return length;
}

/* Chains every position up to and including LAST. */
static ALWAYS_INLINE void index_through(struct matcher *matcher, uint32_t last) {
  const uint8_t *bytes = matcher->bytes;
  uint32_t mask = matcher->format->window - 1;
  unsigned shift = matcher->hash_shift;
  for (uint32_t at = matcher->indexed; at <= last; at++) {
    uint32_t *newest = &matcher->newest[load_le32(bytes + at) * HASH_MULTIPLIER >> shift];
    matcher->previous[at & mask] = *newest;
    *newest = at;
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
  if (format->repeats_are_cheaper && repeat && load_le16(here) == load_le16(here - repeat))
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
  return best;
}

static void find_sequences(struct matcher *matcher, uint32_t end, struct sequence_list *sequences) {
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

bool next_block(struct matcher *matcher, struct block *block) {
  if (matcher->finished)
    return false;
  uint32_t end = (uint32_t)min_u64(matcher->size, matcher->position + matcher->format->block_size);
  block->bytes = (struct span){matcher->bytes + matcher->position, end - matcher->position};
  block->sequences.count = 0;
  find_sequences(matcher, end, &block->sequences);
  matcher->position = end;
  matcher->finished = end == matcher->size;
  block->ends_input = matcher->finished && matcher->ends_input;
  return true;
}

struct encoding {
  const struct match_format *format;
  struct span data;
  struct buffer *parts;
};

static void encode_part(void *context, size_t index) {
  const struct encoding *encoding = context;
  const struct match_format *format = encoding->format;
  size_t start = index * MATCHER_PART_SIZE;
  size_t end = min_u64(start + MATCHER_PART_SIZE, encoding->data.size);
  uint32_t history = (uint32_t)min_u64(start, min_u64(format->window, MAX_HISTORY));
  uint32_t size = (uint32_t)(end - start) + history;
  unsigned hash_bits = (unsigned)min_u64(max_u64(bit_width(size), MIN_HASH_BITS), MAX_HASH_BITS);
  struct matcher matcher = {
      .format = format,
      .bytes = span_from(encoding->data, start - history).data,
      .position = history,
      .size = size,
      .newest = allocate_zeroed((size_t)1 << hash_bits, sizeof(uint32_t)),
      .previous = allocate(min_u64(size + 1, format->window), sizeof(uint32_t)),
      .hash_shift = 32 - hash_bits,
      .ends_input = end == encoding->data.size,
  };
  format->encode_part(&matcher, &encoding->parts[index]);
  free(matcher.newest);
  free(matcher.previous);
}

void encode_parts(const struct match_format *format, struct span data, struct buffer *out) {
  size_t count = data.size ? (data.size - 1) / MATCHER_PART_SIZE + 1 : 1;
  struct encoding encoding = {format, data, allocate_zeroed(count, sizeof(struct buffer))};
  parallel_for(count, encode_part, &encoding);
  for (size_t i = 0; i < count; i++) {
    buffer_append(out, encoding.parts[i].data, encoding.parts[i].size);
    buffer_release(&encoding.parts[i]);
  }
  free(encoding.parts);
}
