/* Cutting the input into parts for the threads, and each part into blocks. */
#include "support/compress/match_search.h"

#include "support/address_space.h"
#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
  MIN_HASH_BITS = 8,
  LARGEST_WHOLE_INPUT = 192 << 10,
  MAX_HISTORY = 1 << 16,         /* How much of the previous part is searched. */
  SMALLEST_QUICK_PART = 1 << 12, /* The quick search passes over a block's last bytes. */
};

bool next_block(struct matcher *matcher, struct block *block) {
  if (matcher->finished)
    return false;
  uint32_t end = (uint32_t)min_u64(matcher->size, matcher->position + matcher->format->block_size);
  block->bytes = (struct span){matcher->bytes + matcher->position, end - matcher->position};
  block->sequences.count = 0;
  (matcher->previous ? search_thoroughly : search_quickly)(matcher, end, &block->sequences);
  matcher->position = end;
  matcher->finished = end == matcher->size;
  block->ends_input = matcher->finished && matcher->ends_input;
  return true;
}

struct encoding {
  const struct match_format *format;
  enum compression_effort effort;
  struct span data;
  size_t part_size;
  struct buffer *parts, *out;
};

static void encode_part(void *context, size_t index) {
  const struct encoding *encoding = context;
  const struct match_format *format = encoding->format;
  size_t start = index * encoding->part_size;
  size_t end = min_u64(start + encoding->part_size, encoding->data.size);
  uint32_t history = (uint32_t)min_u64(start, min_u64(format->window, MAX_HISTORY));
  uint32_t size = (uint32_t)(end - start) + history;
  unsigned hash_bits = (unsigned)min_u64(max_u64(bit_width(size), MIN_HASH_BITS), MAX_HASH_BITS);
  bool is_quick = encoding->effort == COMPRESS_QUICKLY && size >= SMALLEST_QUICK_PART;
  struct matcher matcher = {
      .format = format,
      .bytes = span_from(encoding->data, start - history).data,
      .position = history,
      .size = size,
      .newest = allocate_cleared((size_t)1 << hash_bits, sizeof(uint32_t)),
      .previous = is_quick ? NULL : allocate(min_u64(size + 1, format->window), sizeof(uint32_t)),
      .hash_bits = hash_bits,
      .ends_input = end == encoding->data.size,
  };
  format->encode_part(&matcher, &encoding->parts[index]);
  free(matcher.newest);
  free(matcher.previous);
}

static void append_part(void *context, size_t index) {
  const struct encoding *encoding = context;
  buffer_append(encoding->out, encoding->parts[index].data, encoding->parts[index].size);
  buffer_release(&encoding->parts[index]);
}

/* The parts are equal and even in number, so that two threads finish together. The bytes must not
   depend on how many threads there really are. */
static size_t count_parts(size_t size) {
  return size <= LARGEST_WHOLE_INPUT ? 1 : align_up((size - 1) / MATCHER_PART_SIZE + 1, 2);
}

void encode_parts(const struct match_format *format, enum compression_effort effort,
                  struct span data, struct buffer *out) {
  size_t count = count_parts(data.size);
  struct encoding encoding = {.format = format,
                              .effort = effort,
                              .data = data,
                              .part_size = (data.size + count - 1) / count,
                              .parts = allocate_zeroed(count, sizeof(struct buffer)),
                              .out = out};
  /* Most data shrinks by half or more, so the output seldom has to grow and be copied. */
  if (count == 1 || can_spare_address_space(data.size / 2))
    buffer_reserve(out, data.size / 2);
  parallel_in_turn(count, encode_part, append_part, &encoding);
  free(encoding.parts);
}
