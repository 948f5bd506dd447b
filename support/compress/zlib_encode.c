/* The zlib encoder. Each block is written in whichever of deflate's three forms is smallest. */
#include "support/compress/zlib.h"

#include "support/compress/bit_stream.h"
#include "support/compress/checksums.h"
#include "support/compress/crc32.h"
#include "support/compress/deflate_format.h"
#include "support/compress/huffman.h"
#include "support/compress/matcher.h"

enum {
  ZLIB_HEADER = 0x789c,
  BLOCK_SIZE = 1 << 15,
  STORED_OVERHEAD = 6,
  MAX_PART_SIZE = MATCHER_PART_SIZE + (MATCHER_PART_SIZE / BLOCK_SIZE + 2) * STORED_OVERHEAD,
};

struct symbol_counts {
  uint32_t main[MAIN_SYMBOLS], distance[DISTANCE_SYMBOLS];
  size_t extra_bits;
};

/* A symbol, and the bits that follow its code. */
struct coded_value {
  unsigned symbol, extra, extra_bits;
};

/* A dynamic block's description of its codes. */
struct block_header {
  unsigned main_count, distance_count, header_count, run_count;
  struct coded_value runs[MAIN_SYMBOLS + DISTANCE_SYMBOLS];
  uint8_t lengths[HEADER_SYMBOLS];
};

static ALWAYS_INLINE struct coded_value code_floating(unsigned value, unsigned mantissa_bits) {
  unsigned extra_bits = bit_width(value | 1U << mantissa_bits) - mantissa_bits - 1;
  return (struct coded_value){(extra_bits << mantissa_bits) + (value >> extra_bits),
                              value & ((1U << extra_bits) - 1), extra_bits};
}

static ALWAYS_INLINE struct coded_value code_length(unsigned length) {
  if (length == DEFLATE_MAX_MATCH)
    return (struct coded_value){LONGEST_MATCH_SYMBOL, 0, 0};
  struct coded_value coded = code_floating(length - DEFLATE_MIN_MATCH, 2);
  coded.symbol += FIRST_LENGTH_SYMBOL;
  return coded;
}

static ALWAYS_INLINE struct coded_value code_distance(unsigned distance) {
  return code_floating(distance - 1, 1);
}

static void count_symbols(const struct block *block, struct symbol_counts *counts) {
  const uint8_t *at = block->bytes.data;
  for (size_t i = 0; i < block->sequences.count; i++) {
    struct sequence sequence = block->sequences.items[i];
    for (const uint8_t *match = at + sequence.literals; at < match; at++)
      counts->main[*at]++;
    struct coded_value length = code_length(sequence.length);
    struct coded_value distance = code_distance(sequence.distance);
    counts->main[length.symbol]++;
    counts->distance[distance.symbol]++;
    counts->extra_bits += length.extra_bits + distance.extra_bits;
    at += sequence.length;
  }
  for (; at < block->bytes.data + block->bytes.size; at++)
    counts->main[*at]++;
  counts->main[END_OF_BLOCK] = 1;
}

static size_t symbol_bits(const struct symbol_counts *counts,
                          const struct deflate_lengths *lengths) {
  size_t bits = counts->extra_bits;
  for (unsigned i = 0; i < MAIN_SYMBOLS; i++)
    bits += counts->main[i] * lengths->main[i];
  for (unsigned i = 0; i < DISTANCE_SYMBOLS; i++)
    bits += counts->distance[i] * lengths->distance[i];
  return bits;
}

static void add_length_runs(struct block_header *header, const uint8_t *lengths, unsigned count) {
  for (unsigned at = 0; at < count;) {
    unsigned run = 1;
    while (at + run < count && lengths[at + run] == lengths[at])
      run++;
    unsigned zeros = run < deflate_run_range(LONG_ZERO_RUN).base ? SHORT_ZERO_RUN : LONG_ZERO_RUN;
    unsigned symbol = lengths[at] ? REPEAT_LENGTH : zeros;
    struct symbol_range range = deflate_run_range(symbol);
    if (run < range.base || (lengths[at] && (at == 0 || lengths[at - 1] != lengths[at]))) {
      header->runs[header->run_count++] = (struct coded_value){lengths[at++], 0, 0};
      continue;
    }
    unsigned extra = (unsigned)min_u64(run - range.base, low_bits(range.extra_bits));
    header->runs[header->run_count++] = (struct coded_value){symbol, extra, range.extra_bits};
    at += range.base + extra;
  }
}

static unsigned without_final_zeros(const uint8_t *lengths, unsigned count) {
  while (!lengths[count - 1])
    count--;
  return count;
}

/* Returns the header's size in bits. */
static size_t plan_header(struct block_header *header, const struct deflate_lengths *lengths) {
  header->main_count = without_final_zeros(lengths->main, MAIN_SYMBOLS);
  header->distance_count = without_final_zeros(lengths->distance, DISTANCE_SYMBOLS);
  header->run_count = 0;
  add_length_runs(header, lengths->main, header->main_count);
  add_length_runs(header, lengths->distance, header->distance_count);

  uint32_t counts[HEADER_SYMBOLS] = {0};
  for (unsigned i = 0; i < header->run_count; i++)
    counts[header->runs[i].symbol]++;
  huffman_lengths(counts, HEADER_SYMBOLS, HEADER_MAX_CODE_LENGTH, header->lengths);
  header->header_count = HEADER_SYMBOLS;
  while (header->header_count > MIN_HEADER_SYMBOLS &&
         !header->lengths[deflate_header_order[header->header_count - 1]])
    header->header_count--;

  size_t bits = 5 + 5 + 4 + 3 * header->header_count;
  for (unsigned i = 0; i < header->run_count; i++)
    bits += header->lengths[header->runs[i].symbol] + header->runs[i].extra_bits;
  return bits;
}

static ALWAYS_INLINE void put_coded(struct bit_writer *out, const uint16_t *codes,
                                    const uint8_t *lengths, struct coded_value value) {
  bits_put(out, codes[value.symbol], lengths[value.symbol]);
  bits_put(out, value.extra, value.extra_bits);
}

static void write_header(struct bit_writer *out, const struct block_header *header) {
  bits_write(out, header->main_count - FIRST_LENGTH_SYMBOL, 5);
  bits_write(out, header->distance_count - 1, 5);
  bits_write(out, header->header_count - MIN_HEADER_SYMBOLS, 4);
  for (unsigned i = 0; i < header->header_count; i++)
    bits_write(out, header->lengths[deflate_header_order[i]], 3);
  uint16_t codes[HEADER_SYMBOLS];
  deflate_assign_codes(header->lengths, HEADER_SYMBOLS, codes);
  for (unsigned i = 0; i < header->run_count; i++) {
    put_coded(out, codes, header->lengths, header->runs[i]);
    bits_flush(out);
  }
}

static void write_symbols(struct bit_writer *writer, const struct block *block,
                          const struct deflate_lengths *lengths) {
  uint16_t main_codes[MAIN_SYMBOLS];
  uint16_t distance_codes[DISTANCE_SYMBOLS];
  deflate_assign_codes(lengths->main, MAIN_SYMBOLS, main_codes);
  deflate_assign_codes(lengths->distance, DISTANCE_SYMBOLS, distance_codes);
  struct bit_writer out = *writer;
  const uint8_t *at = block->bytes.data;
  for (size_t i = 0; i < block->sequences.count; i++) {
    struct sequence sequence = block->sequences.items[i];
    for (const uint8_t *match = at + sequence.literals; at < match; at++)
      bits_write(&out, main_codes[*at], lengths->main[*at]);
    put_coded(&out, main_codes, lengths->main, code_length(sequence.length));
    put_coded(&out, distance_codes, lengths->distance, code_distance(sequence.distance));
    bits_flush(&out);
    at += sequence.length;
  }
  for (; at < block->bytes.data + block->bytes.size; at++)
    bits_write(&out, main_codes[*at], lengths->main[*at]);
  bits_write(&out, main_codes[END_OF_BLOCK], lengths->main[END_OF_BLOCK]);
  *writer = out;
}

static void write_stored(struct bit_writer *out, struct span bytes) {
  bits_write(out, DEFLATE_STORED, 2);
  bits_pad_to_byte(out);
  bits_write(out, bytes.size | (bytes.size ^ UINT16_MAX) << 16, 32);
  memcpy(out->pos, bytes.data, bytes.size);
  out->pos += bytes.size;
}

static void write_block(struct bit_writer *out, const struct block *block) {
  struct symbol_counts counts = {{0}, {0}, 0};
  struct deflate_lengths fixed;
  struct deflate_lengths fitted;
  struct block_header header;
  count_symbols(block, &counts);
  deflate_fixed_lengths(&fixed);
  huffman_lengths(counts.main, MAIN_SYMBOLS, DEFLATE_MAX_CODE_LENGTH, fitted.main);
  huffman_lengths(counts.distance, DISTANCE_SYMBOLS, DEFLATE_MAX_CODE_LENGTH, fitted.distance);
  size_t fixed_bits = symbol_bits(&counts, &fixed);
  size_t fitted_bits = plan_header(&header, &fitted) + symbol_bits(&counts, &fitted);

  bits_write(out, block->ends_input, 1);
  if (min_u64(fixed_bits, fitted_bits) / 8 >= block->bytes.size + STORED_OVERHEAD - 1) {
    write_stored(out, block->bytes);
  } else if (fixed_bits <= fitted_bits) {
    bits_write(out, DEFLATE_FIXED, 2);
    write_symbols(out, block, &fixed);
  } else {
    bits_write(out, DEFLATE_DYNAMIC, 2);
    write_header(out, &header);
    write_symbols(out, block, &fitted);
  }
}

static void deflate_part(struct matcher *matcher, struct buffer *out) {
  struct bit_writer bits = bit_writer_start(out, MAX_PART_SIZE);
  struct block block = {0};
  while (next_block(matcher, &block))
    write_block(&bits, &block);
  if (!block.ends_input) {
    /* An empty stored block ends on a byte boundary, where the next part can start. */
    bits_write(&bits, 0, 1);
    write_stored(&bits, span_from(block.bytes, block.bytes.size));
  }
  bit_writer_finish(&bits, out);
  VECTOR_RELEASE(&block.sequences);
}

static const struct match_format deflate_matches = {
    .window = DEFLATE_WINDOW,
    .max_length = DEFLATE_MAX_MATCH,
    .block_size = BLOCK_SIZE,
    .attempts = 8,
    .hashed_bytes = 4,
    .encode_part = deflate_part,
};

static void compress(enum compression_effort effort, struct span data, struct buffer *out) {
  buffer_append_uint(out, ZLIB_HEADER, 2, true);
  encode_parts(&deflate_matches, effort, data, out);
  buffer_append_uint(out, adler32_of(data), 4, true);
}

void zlib_compress(struct span data, struct buffer *out) {
  compress(COMPRESS_THOROUGHLY, data, out);
}

void zlib_compress_quickly(struct span data, struct buffer *out) {
  compress(COMPRESS_QUICKLY, data, out);
}

void gzip_compress_quickly(struct span data, struct buffer *out) {
  enum { METHOD_DEFLATE = 8, SYSTEM_UNIX = 3 };
  static const uint8_t header[] = {0x1f, 0x8b, METHOD_DEFLATE, 0, 0, 0, 0, 0, 0, SYSTEM_UNIX};
  buffer_append(out, header, sizeof header);
  encode_parts(&deflate_matches, COMPRESS_QUICKLY, data, out);
  buffer_append_uint(out, crc32_of(data), 4, false);
  buffer_append_uint(out, (uint32_t)data.size, 4, false);
}
