/* Takes the first match that it sees. In debug information a match comes every few bytes, and the
   usual search spends most of its time on branches that the processor has guessed wrong. This one
   surveys every position of a stretch without any branch, and then picks matches by bit masks. */
#include "support/compress/match_search.h"

#include "support/bits.h"
#include "support/byte_match.h"
#include "support/compress/bit_stream.h"

enum {
  SHORTEST_MATCH = 3,
  POSITION_BITS = 20, /* Of an entry in the hash table. The bits above hold more of the hash. */
  STRETCH_SIZE = 1024,
  SURVEY_STEP = 8,
  LOOKAHEAD = 2 * BYTES_PER_MATCH,
};

_Static_assert(2 * MATCHER_PART_SIZE <= 1 << POSITION_BITS, "a part and its history must fit");

#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

/* For each position of a stretch, how far back the same bytes seem to have been. */
struct survey {
  uint32_t distances[STRETCH_SIZE + BYTES_PER_MATCH]; /* Beyond any window if they have not. */
  uint8_t misses[STRETCH_SIZE + BYTES_PER_MATCH];     /* Zero where the distance is usable. */
  size_t start, size, done;
};

/* A copy of what the hot loop needs, which then stays in registers. */
struct search {
  const uint8_t *bytes;
  uint32_t *table;
  size_t slot_mask;
  uint64_t multiplier; /* Shifted so that the bytes past those to be hashed fall off. */
  size_t at, literals_start;
  uint32_t last_distance, distance_before;
  uint32_t repeat_mask; /* Zero for a format in which those two are no cheaper. */
  struct sequence *next;
};

/* Enters a position in the table. Subtracting the entry that it replaces gives the distance if the
   spare bits of their hashes agree, and otherwise a huge number. */
static ALWAYS_INLINE uint32_t enter(const struct search *search, size_t at) {
  uint64_t hash = load_le64(search->bytes + at) * search->multiplier >> 32;
  uint32_t *slot = &search->table[hash >> (32 - MAX_HASH_BITS) & search->slot_mask];
  uint32_t entry = (uint32_t)((hash << POSITION_BITS) + at);
  uint32_t distance = entry - *slot;
  *slot = entry;
  return distance;
}

static ALWAYS_INLINE void advance_survey(const struct search *search, struct survey *survey) {
  size_t done = survey->done;
  size_t at = survey->start + done;
  UNROLLED
  for (size_t i = 0; i < SURVEY_STEP; i++)
    survey->distances[done + i] = enter(search, at + i);
  survey->done = done + SURVEY_STEP;
}

static ALWAYS_INLINE void finish_survey(const struct search *search, struct survey *survey,
                                        uint32_t window) {
  while (survey->done < survey->size)
    advance_survey(search, survey);
  for (size_t i = 0; i < STRETCH_SIZE; i++)
    survey->misses[i] = (survey->distances[i] & (0 - window)) != 0;
  memset(survey->misses + survey->size, 1, BYTES_PER_MATCH);
}

/* A bit for each of the next places where a match at DISTANCE starts. */
static ALWAYS_INLINE uint32_t find_repeats(const uint8_t *here, size_t distance) {
  uint32_t equal = equal_bytes(here, here - distance);
  return equal & equal >> 1 & equal >> 2;
}

static ALWAYS_INLINE uint32_t bits_through_lowest(uint32_t mask) { return mask ^ (mask - 1); }

/* Moves on to where the next match seems to start, and returns its distance, or else zero. The two
   last distances are cheap to code, so they win even if they start one byte later. */
static ALWAYS_INLINE uint32_t find_start(struct search *search, const struct survey *survey) {
  static const uint8_t zeros[BYTES_PER_MATCH];
  const uint8_t *here = search->bytes + search->at;
  size_t index = search->at - survey->start;
  uint32_t by_last = find_repeats(here, search->last_distance);
  uint32_t repeats = (by_last | find_repeats(here, search->distance_before)) & search->repeat_mask;
  uint32_t hits = equal_bytes(survey->misses + index, zeros);
  if (!(repeats | hits)) {
    search->at += BYTES_PER_MATCH - SHORTEST_MATCH;
    return 0;
  }
  repeats &= bits_through_lowest(hits) << 1 | 1;
  search->at += lowest_set_bit(select_u32(repeats, repeats, hits));
  uint32_t recent = select_u32(by_last & bits_through_lowest(repeats), search->last_distance,
                               search->distance_before);
  return select_u32(repeats, recent,
                    survey->distances[index + lowest_set_bit(hits | 1U << BYTES_PER_MATCH)]);
}

static ALWAYS_INLINE void take_match(struct search *search, const struct survey *survey,
                                     uint32_t end, uint32_t max_length) {
  uint32_t distance = find_start(search, survey);
  const uint8_t *here = search->bytes + search->at;
  uint32_t length = distance ? lowest_set_bit(~equal_bytes(here, here - distance)) : 0;
  if (length < SHORTEST_MATCH) {
    search->at++;
    return;
  }
  if (length == BYTES_PER_MATCH)
    length += common_length(here + length, here + length - distance,
                            (uint32_t)min_u64(end - search->at, max_length) - length);
  *search->next++ =
      (struct sequence){(uint32_t)(search->at - search->literals_start), length, distance};
  search->distance_before =
      select_u32(distance == search->last_distance, search->distance_before, search->last_distance);
  search->last_distance = distance;
  search->literals_start = search->at += length;
}

static void start_survey(struct survey *survey, size_t start, size_t stop) {
  survey->start = start;
  survey->size = min_u64(stop - min_u64(start, stop), STRETCH_SIZE);
  survey->done = 0;
}

/* Each match waits for the one before it, so the next stretch is surveyed in the meantime. */
void search_quickly(struct matcher *matcher, uint32_t end, struct sequence_list *sequences) {
  VECTOR_RESERVE(sequences, (end - matcher->position) / SHORTEST_MATCH + 1);
  uint32_t distance = (uint32_t)max_u64(matcher->last_distance, 1);
  struct search search = {
      .bytes = matcher->bytes,
      .table = matcher->newest,
      .slot_mask = low_bits(matcher->hash_bits),
      .multiplier = HASH_MULTIPLIER << (64 - 8 * matcher->format->hashed_bytes),
      .at = max_u64(matcher->position, 1),
      .literals_start = matcher->position,
      .last_distance = distance,
      .distance_before = distance,
      .repeat_mask = matcher->format->repeats_are_cheaper ? UINT32_MAX : 0,
      .next = sequences->items,
  };
  size_t stop = end - min_u64(end, LOOKAHEAD);
  for (size_t at = matcher->indexed; at < min_u64(matcher->position, stop); at++)
    enter(&search, at);
  matcher->indexed = end;

  struct survey surveys[2] = {0};
  start_survey(&surveys[0], search.at, stop);
  for (unsigned turn = 0; search.at < stop; turn ^= 1) {
    struct survey *survey = &surveys[turn];
    struct survey *next = &surveys[turn ^ 1];
    size_t stretch_end = survey->start + survey->size;
    finish_survey(&search, survey, matcher->format->window);
    start_survey(next, max_u64(stretch_end, search.at), stop);
    while (search.at < stretch_end) {
      if (next->done < next->size)
        advance_survey(&search, next);
      take_match(&search, survey, end, matcher->format->max_length);
    }
  }
  matcher->last_distance = search.last_distance;
  sequences->count = (size_t)(search.next - sequences->items);
}
