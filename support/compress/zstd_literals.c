/* Literals are stored raw, as a run, or Huffman-coded in one stream or four. A code is described
   by weights: a byte of weight W > 0 fills 1 << (W - 1) entries of the decoding table. */
#include "support/compress/zstd_literals.h"

#include "support/compress/huffman.h"
#include "support/compress/zstd_format.h"

enum literals_type { LITERALS_RAW, LITERALS_RUN, LITERALS_CODED, LITERALS_CODED_AS_BEFORE };

enum {
  BYTE_VALUES = 256,
  LITERAL_MAX_CODE_LENGTH = 11,
  WEIGHTS_MAX_LOG = 6,
  DIRECT_WEIGHTS = 128, /* From here on, a description's first byte counts four-bit weights. */
  STREAMS = 4,
  JUMP_TABLE_SIZE = 2 * (STREAMS - 1),
  CODES_PER_REFILL = 5,
  FEWEST_WORTH_CODING = 32,
};

/* Indexed by the next bits of a stream. */
struct literal_table {
  struct literal_entry {
    uint8_t byte, length;
  } entries[1 << LITERAL_MAX_CODE_LENGTH];
};

/* A section starts with two bits of type and two of format, which select one of these. */
struct header_layout {
  uint8_t size, count_shift, count_bits;
};

static const struct header_layout plain_layouts[] = {{1, 3, 5}, {2, 4, 12}, {1, 3, 5}, {3, 4, 20}};

/* Here the coded size follows the count. Format 0 has one stream, and the others four. */
static const struct header_layout coded_layouts[] = {
    {3, 4, 10}, {3, 4, 10}, {4, 4, 14}, {5, 4, 18}};

/* Gives each byte its first entry in a table whose lightest bytes come first. */
static void place_by_weight(const uint8_t *weights, unsigned count, uint16_t *places) {
  unsigned next[LITERAL_MAX_CODE_LENGTH + 2] = {0};
  for (unsigned byte = 0; byte < count; byte++)
    next[weights[byte] + 1] += 1U << weights[byte] >> 1;
  for (unsigned weight = 1; weight <= LITERAL_MAX_CODE_LENGTH; weight++)
    next[weight] += next[weight - 1];
  for (unsigned byte = 0; byte < count; byte++) {
    places[byte] = (uint16_t)next[weights[byte]];
    next[weights[byte]] += 1U << weights[byte] >> 1;
  }
}

/* Two states take turns, until one of them reads past the start. Returns the count, or zero. */
static unsigned read_coded_weights(struct cursor in, uint8_t *weights) {
  struct fse_distribution distribution;
  struct fse_state states[1 << WEIGHTS_MAX_LOG];
  if (!fse_read_distribution(&in, WEIGHTS_MAX_LOG, LITERAL_MAX_CODE_LENGTH + 1, &distribution))
    return 0;
  fse_build_states(&distribution, states);
  struct backward_reader bits = backward_reader_over(cursor_span(&in, cursor_remaining(&in)));
  struct fse_state turns[2];
  backward_refill(&bits);
  turns[0] = states[backward_take(&bits, distribution.log)];
  turns[1] = states[backward_take(&bits, distribution.log)];
  for (unsigned count = 0; count < BYTE_VALUES - 1; count++) {
    struct fse_state *turn = &turns[count % 2];
    weights[count] = turn->symbol;
    if (bits.remaining < 0)
      return count ? count + 1 : 0;
    backward_refill(&bits);
    *turn = states[turn->base + backward_take(&bits, turn->width)];
  }
  return 0;
}

static unsigned read_weights(struct cursor *in, uint8_t *weights) {
  unsigned first = cursor_u8(in);
  if (first < DIRECT_WEIGHTS)
    return read_coded_weights(cursor_split(in, first), weights);
  unsigned count = first - DIRECT_WEIGHTS + 1;
  for (unsigned i = 0; i < count; i += 2) {
    uint8_t pair = cursor_u8(in);
    weights[i] = pair >> 4;
    weights[i + 1] = pair & 0xf;
  }
  return count;
}

static bool read_table(struct cursor *in, struct literal_table *table) {
  uint8_t weights[BYTE_VALUES];
  unsigned count = read_weights(in, weights);
  uint32_t total = 0;
  for (unsigned byte = 0; byte < count; byte++)
    total += 1U << weights[byte] >> 1;
  /* The last weight is not stored: it brings the total to a power of two. */
  unsigned longest = bit_width(total);
  uint32_t rest = (1U << longest) - total;
  if (!total || longest > LITERAL_MAX_CODE_LENGTH || !is_power_of_two(rest))
    return false;
  weights[count++] = (uint8_t)bit_width(rest);

  uint16_t places[BYTE_VALUES];
  place_by_weight(weights, count, places);
  unsigned scale = LITERAL_MAX_CODE_LENGTH - longest;
  for (unsigned byte = 0; byte < count; byte++) {
    struct literal_entry entry = {(uint8_t)byte, (uint8_t)(longest + 1 - weights[byte])};
    for (unsigned i = 0; i < (1U << weights[byte] >> 1) << scale; i++)
      table->entries[(places[byte] << scale) + i] = entry;
  }
  return true;
}

static ALWAYS_INLINE uint8_t take_literal(struct backward_reader *in,
                                          const struct literal_table *table) {
  struct literal_entry entry = table->entries[in->bits >> (64 - LITERAL_MAX_CODE_LENGTH)];
  backward_skip(in, entry.length);
  return entry.byte;
}

static ALWAYS_INLINE void take_batch(struct backward_reader *in, const struct literal_table *table,
                                     uint8_t *out) {
  backward_refill(in);
  UNROLLED
  for (unsigned i = 0; i < CODES_PER_REFILL; i++)
    out[i] = take_literal(in, table);
}

static bool finish_stream(struct backward_reader in, const struct literal_table *table,
                          uint8_t *out, size_t count) {
  for (size_t i = 0; i < count; i++) {
    backward_refill(&in);
    out[i] = take_literal(&in, table);
  }
  return in.remaining == 0;
}

/* The streams advance together, so that the processor overlaps their lookups. */
static bool read_four_streams(struct cursor *in, const struct literal_table *table, uint8_t *out,
                              size_t count) {
  struct cursor sizes = cursor_split(in, JUMP_TABLE_SIZE);
  struct backward_reader first = backward_reader_over(cursor_span(in, cursor_u16(&sizes)));
  struct backward_reader second = backward_reader_over(cursor_span(in, cursor_u16(&sizes)));
  struct backward_reader third = backward_reader_over(cursor_span(in, cursor_u16(&sizes)));
  struct backward_reader last = backward_reader_over(cursor_span(in, cursor_remaining(in)));
  size_t each = (count + STREAMS - 1) / STREAMS;
  if (3 * each > count)
    return false;
  size_t done = 0;
  for (; 3 * each + done + CODES_PER_REFILL <= count; done += CODES_PER_REFILL) {
    take_batch(&first, table, out + done);
    take_batch(&second, table, out + each + done);
    take_batch(&third, table, out + 2 * each + done);
    take_batch(&last, table, out + 3 * each + done);
  }
  return finish_stream(first, table, out + done, each - done) &&
         finish_stream(second, table, out + each + done, each - done) &&
         finish_stream(third, table, out + 2 * each + done, each - done) &&
         finish_stream(last, table, out + 3 * each + done, count - 3 * each - done);
}

bool zstd_next_literals(struct cursor *in, struct literals_section *section) {
  uint64_t header = cursor_u8(in);
  section->type = header & 3;
  section->format = header >> 2 & 3;
  bool is_coded = section->type >= LITERALS_CODED;
  struct header_layout layout = (is_coded ? coded_layouts : plain_layouts)[section->format];
  header = (header | cursor_uint(in, layout.size - 1U) << 8) >> layout.count_shift;
  section->count = header & low_bits(layout.count_bits);
  uint64_t plain_size = section->type == LITERALS_RUN ? 1 : section->count;
  section->body = cursor_split(in, is_coded ? header >> layout.count_bits : plain_size);
  if (section->type == LITERALS_CODED)
    section->code = section->body;
  return !in->failed && section->count <= ZSTD_MAX_BLOCK_SIZE && (!is_coded || section->code.pos);
}

static bool decode_coded_literals(const struct literals_section *section, uint8_t *out) {
  struct literal_table table;
  struct cursor code = section->code;
  if (!read_table(&code, &table))
    return false;
  struct cursor streams = section->type == LITERALS_CODED ? code : section->body;
  if (section->format != 0)
    return read_four_streams(&streams, &table, out, section->count);
  struct span stream = cursor_span(&streams, cursor_remaining(&streams));
  return finish_stream(backward_reader_over(stream), &table, out, section->count);
}

bool zstd_decode_literals(const struct literals_section *section, uint8_t *out) {
  if (section->type >= LITERALS_CODED)
    return decode_coded_literals(section, out);
  if (section->type == LITERALS_RUN)
    memset(out, *section->body.pos, section->count);
  else
    memcpy(out, section->body.pos, section->count);
  return true;
}

struct literal_code {
  uint8_t lengths[BYTE_VALUES], weights[BYTE_VALUES];
  uint16_t codes[BYTE_VALUES];
  unsigned stored_weights;
};

static void choose_code(struct span literals, struct literal_code *code) {
  uint32_t counts[BYTE_VALUES] = {0};
  for (size_t i = 0; i < literals.size; i++)
    counts[literals.data[i]]++;
  huffman_lengths(counts, BYTE_VALUES, LITERAL_MAX_CODE_LENGTH, code->lengths);
  unsigned longest = 0;
  for (unsigned byte = 0; byte < BYTE_VALUES; byte++)
    longest = (unsigned)max_u64(longest, code->lengths[byte]);
  for (unsigned byte = 0; byte < BYTE_VALUES; byte++)
    code->weights[byte] = (uint8_t)(code->lengths[byte] ? longest + 1 - code->lengths[byte] : 0);
  place_by_weight(code->weights, BYTE_VALUES, code->codes);
  for (unsigned byte = 0; byte < BYTE_VALUES; byte++)
    if (code->weights[byte]) {
      code->codes[byte] >>= code->weights[byte] - 1;
      code->stored_weights = byte;
    }
}

static bool write_coded_weights(struct buffer *out, const uint8_t *weights, unsigned count) {
  uint32_t counts[LITERAL_MAX_CODE_LENGTH + 1] = {0};
  for (unsigned i = 0; i < count; i++)
    counts[weights[i]]++;
  struct fse_distribution distribution = fse_fit(counts, COUNT_OF(counts), WEIGHTS_MAX_LOG);
  if (!distribution.log)
    return false;
  struct fse_encoder encoder;
  fse_build_encoder(&distribution, &encoder);
  fse_write_distribution(out, &distribution);
  struct bit_writer bits = bit_writer_start(out, BYTE_VALUES);
  unsigned turns[2] = {0};
  for (unsigned i = count; i-- > 0; bits_flush(&bits))
    turns[i % 2] = i + 2 >= count ? fse_final_state(&encoder, weights[i])
                                  : fse_encode(&encoder, &bits, weights[i], turns[i % 2]);
  fse_put_state(&encoder, &bits, turns[1]);
  fse_put_state(&encoder, &bits, turns[0]);
  bit_writer_finish_marked(&bits, out);
  return true;
}

/* Writes the shorter of the two forms. A few codes fit neither. */
static bool write_weights(struct buffer *out, const uint8_t *weights, unsigned count) {
  buffer_append_byte(out, 0);
  size_t start = out->size;
  if (write_coded_weights(out, weights, count) && out->size - start <= count / 2) {
    out->data[start - 1] = (uint8_t)(out->size - start);
    return true;
  }
  out->size = start;
  out->data[start - 1] = (uint8_t)(DIRECT_WEIGHTS + count - 1);
  for (unsigned i = 0; i < count; i += 2)
    buffer_append_byte(out, (uint8_t)(weights[i] << 4 | (i + 1 < count ? weights[i + 1] : 0)));
  return count <= DIRECT_WEIGHTS;
}

static void write_stream(struct buffer *out, const struct literal_code *code, struct span bytes) {
  struct bit_writer bits = bit_writer_start(out, 2 * bytes.size + 1);
  const uint8_t *at = bytes.data + bytes.size;
  for (size_t odd = bytes.size % CODES_PER_REFILL; odd; odd--, at--)
    bits_write(&bits, code->codes[at[-1]], code->lengths[at[-1]]);
  for (; at > bytes.data; at -= CODES_PER_REFILL) {
    uint64_t batch = 0;
    unsigned width = 0;
    UNROLLED
    for (int i = -CODES_PER_REFILL; i < 0; i++) {
      batch = batch << code->lengths[at[i]] | code->codes[at[i]];
      width += code->lengths[at[i]];
    }
    bits_write(&bits, batch, width);
  }
  bit_writer_finish_marked(&bits, out);
}

static void write_four_streams(struct buffer *out, const struct literal_code *code,
                               struct span bytes) {
  size_t each = (bytes.size + STREAMS - 1) / STREAMS;
  size_t jump_table = out->size;
  buffer_extend(out, JUMP_TABLE_SIZE);
  for (size_t i = 0; i < STREAMS - 1; i++) {
    size_t start = out->size;
    write_stream(out, code, (struct span){bytes.data + i * each, each});
    store_le16(out->data + jump_table + 2 * i, (uint16_t)(out->size - start));
  }
  write_stream(out, code, span_from(bytes, (STREAMS - 1) * each));
}

static unsigned smallest_format(const struct header_layout *layouts, size_t count) {
  unsigned format = 0;
  while (!fits_unsigned(count, layouts[format].count_bits))
    format++;
  return format;
}

/* Fails if coding does not make the literals smaller. */
static bool write_coded_literals(struct buffer *out, struct span literals) {
  unsigned format = smallest_format(coded_layouts, literals.size);
  struct header_layout layout = coded_layouts[format];
  struct literal_code code;
  choose_code(literals, &code);
  buffer_extend(out, layout.size);
  size_t start = out->size;
  if (!write_weights(out, code.weights, code.stored_weights))
    return false;
  (format == 0 ? write_stream : write_four_streams)(out, &code, literals);
  uint64_t size = out->size - start;
  uint64_t sizes = literals.size | size << layout.count_bits;
  store_uint(out->data + start - layout.size,
             LITERALS_CODED | format << 2 | sizes << layout.count_shift, layout.size, false);
  return size < literals.size;
}

void zstd_write_literals(struct buffer *out, struct span literals) {
  size_t start = out->size;
  if (literals.size >= FEWEST_WORTH_CODING && write_coded_literals(out, literals))
    return;
  out->size = start;
  unsigned format = smallest_format(plain_layouts, literals.size);
  struct header_layout layout = plain_layouts[format];
  buffer_append_uint(out, LITERALS_RAW | format << 2 | literals.size << layout.count_shift,
                     layout.size, false);
  buffer_append(out, literals.data, literals.size);
}
