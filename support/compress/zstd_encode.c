/* The zstd encoder. It writes one frame, whose blocks each describe their own tables. */
#include "support/compress/zstd.h"

#include "support/compress/matcher.h"
#include "support/compress/zstd_format.h"
#include "support/compress/zstd_literals.h"

enum {
  WINDOW_LOG = 18,
  MIN_WINDOW_LOG = 10,
  FEWEST_WORTH_A_TABLE = 48, /* Sequences. */
  MAX_SEQUENCE_SIZE = 12,
  SMALL_VALUES = 256,
};

struct coded_sequence {
  uint32_t extra[FIELD_COUNT];
  uint8_t symbol[FIELD_COUNT];
};

struct field_coder {
  uint32_t bases[FSE_MAX_SYMBOLS];
  uint8_t small_symbols[SMALL_VALUES];
  uint32_t counts[FSE_MAX_SYMBOLS];
  struct fse_encoder fse;
};

struct encoder {
  struct recent_distances recent; /* Zero where the previous part has left one that is unknown. */
  struct field_coder fields[FIELD_COUNT];
  struct buffer literals;
  struct coded_sequence_list VECTOR(struct coded_sequence) sequences;
};

static void start_field(struct field_coder *coder, const struct field_format *field) {
  zstd_field_bases(field, coder->bases);
  uint8_t symbol = 0;
  for (unsigned value = 0; value < SMALL_VALUES; value++) {
    symbol += field->least + value == coder->bases[symbol + 1];
    coder->small_symbols[value] = symbol;
  }
}

static ALWAYS_INLINE void code_field(struct encoder *encoder, enum sequence_field field,
                                     uint32_t value, struct coded_sequence *coded) {
  struct field_coder *coder = &encoder->fields[field];
  uint32_t rank = value - coder->bases[0];
  unsigned symbol = coder->small_symbols[min_u64(rank, SMALL_VALUES - 1)];
  if (field == FIELD_OFFSET)
    symbol = bit_width(value) - 1;
  else if (rank >= SMALL_VALUES) /* From here on, each symbol's range is twice the last. */
    symbol += bit_width(rank / SMALL_VALUES);
  coder->counts[symbol]++;
  coded->symbol[field] = (uint8_t)symbol;
  coded->extra[field] = value - coder->bases[symbol];
}

static uint32_t choose_offset(const struct recent_distances *recent, struct sequence sequence) {
  bool has_literals = sequence.literals != 0;
  if (sequence.distance == recent->first && has_literals)
    return 1;
  if (sequence.distance == recent->second)
    return 1 + has_literals;
  return sequence.distance == recent->third ? 2U + has_literals
                                            : sequence.distance + RECENT_DISTANCES;
}

/* Separates the block into its literals and the symbols of its sequences. */
static void code_block(struct encoder *encoder, const struct block *block) {
  struct span rest = block->bytes;
  encoder->literals.size = 0;
  encoder->sequences.count = 0;
  VECTOR_RESERVE(&encoder->sequences, block->sequences.count);
  for (unsigned field = 0; field < FIELD_COUNT; field++)
    memset(encoder->fields[field].counts, 0, sizeof encoder->fields[field].counts);
  for (size_t i = 0; i < block->sequences.count; i++) {
    struct sequence sequence = block->sequences.items[i];
    struct coded_sequence *coded = &encoder->sequences.items[encoder->sequences.count++];
    uint32_t offset = choose_offset(&encoder->recent, sequence);
    resolve_offset(&encoder->recent, offset, sequence.literals != 0);
    code_field(encoder, FIELD_LITERALS, sequence.literals, coded);
    code_field(encoder, FIELD_OFFSET, offset, coded);
    code_field(encoder, FIELD_LENGTH, sequence.length, coded);
    buffer_append(&encoder->literals, rest.data, sequence.literals);
    rest = span_from(rest, sequence.literals + sequence.length);
  }
  buffer_append(&encoder->literals, rest.data, rest.size);
}

static void write_sequence_count(struct buffer *out, size_t count) {
  if (count < TWO_BYTE_COUNT)
    buffer_append_byte(out, (uint8_t)count);
  else if (count < THREE_BYTE_COUNT_BASE)
    buffer_append_uint(out, TWO_BYTE_COUNT << 8 | count, 2, true);
  else
    buffer_append_uint(out, THREE_BYTE_COUNT | (count - THREE_BYTE_COUNT_BASE) << 8, 3, false);
}

static enum table_mode write_table(struct buffer *out, struct field_coder *coder,
                                   const struct field_format *field, size_t count) {
  if (count < FEWEST_WORTH_A_TABLE) {
    fse_build_encoder(&field->predefined, &coder->fse);
    return TABLE_PREDEFINED;
  }
  struct fse_distribution fitted = fse_fit(coder->counts, field->symbols, field->max_log);
  fse_build_encoder(&fitted, &coder->fse);
  if (!fitted.log) {
    buffer_append_byte(out, (uint8_t)(fitted.symbols - 1));
    return TABLE_SINGLE_SYMBOL;
  }
  fse_write_distribution(out, &fitted);
  return TABLE_DESCRIBED;
}

static void write_tables(struct buffer *out, struct encoder *encoder) {
  size_t modes = out->size;
  buffer_append_byte(out, 0);
  for (unsigned field = 0; field < FIELD_COUNT; field++) {
    enum table_mode mode =
        write_table(out, &encoder->fields[field], &zstd_fields[field], encoder->sequences.count);
    out->data[modes] |= (uint8_t)(mode << table_mode_shift(field));
  }
}

static ALWAYS_INLINE void put_extra(struct bit_writer *out, const struct coded_sequence *sequence,
                                    enum sequence_field field) {
  bits_put(out, sequence->extra[field], zstd_fields[field].extra_bits[sequence->symbol[field]]);
}

/* Everything is written in the reverse of the order in which the decoder reads it. */
static void write_sequences(struct buffer *out, const struct encoder *encoder) {
  const struct fse_encoder *runs = &encoder->fields[FIELD_LITERALS].fse;
  const struct fse_encoder *offsets = &encoder->fields[FIELD_OFFSET].fse;
  const struct fse_encoder *lengths = &encoder->fields[FIELD_LENGTH].fse;
  const struct coded_sequence *sequence = &VECTOR_LAST(&encoder->sequences);
  struct bit_writer bits = bit_writer_start(out, encoder->sequences.count * MAX_SEQUENCE_SIZE);
  unsigned run = fse_final_state(runs, sequence->symbol[FIELD_LITERALS]);
  unsigned offset = fse_final_state(offsets, sequence->symbol[FIELD_OFFSET]);
  unsigned length = fse_final_state(lengths, sequence->symbol[FIELD_LENGTH]);
  for (;;) {
    put_extra(&bits, sequence, FIELD_LITERALS);
    bits_flush(&bits);
    put_extra(&bits, sequence, FIELD_LENGTH);
    put_extra(&bits, sequence, FIELD_OFFSET);
    bits_flush(&bits);
    if (sequence == encoder->sequences.items)
      break;
    sequence--;
    offset = fse_encode(offsets, &bits, sequence->symbol[FIELD_OFFSET], offset);
    length = fse_encode(lengths, &bits, sequence->symbol[FIELD_LENGTH], length);
    run = fse_encode(runs, &bits, sequence->symbol[FIELD_LITERALS], run);
  }
  bits_put(&bits, length, lengths->log);
  bits_put(&bits, offset, offsets->log);
  bits_put(&bits, run, runs->log);
  bit_writer_finish_marked(&bits, out);
}

static void write_block(struct buffer *out, struct encoder *encoder, const struct block *block) {
  struct recent_distances before = encoder->recent;
  enum zstd_block_type type = BLOCK_COMPRESSED;
  buffer_extend(out, BLOCK_HEADER_SIZE);
  size_t start = out->size;
  code_block(encoder, block);
  zstd_write_literals(out, buffer_span(&encoder->literals));
  write_sequence_count(out, encoder->sequences.count);
  if (encoder->sequences.count) {
    write_tables(out, encoder);
    write_sequences(out, encoder);
  }
  if (out->size - start >= block->bytes.size) {
    type = BLOCK_RAW;
    encoder->recent = before;
    out->size = start;
    buffer_append(out, block->bytes.data, block->bytes.size);
  }
  store_uint(out->data + start - BLOCK_HEADER_SIZE,
             block->ends_input | type << 1 | (out->size - start) << 3, BLOCK_HEADER_SIZE, false);
}

static void encode_blocks(struct matcher *matcher, struct buffer *out) {
  struct encoder encoder = {0};
  struct block block = {0};
  for (unsigned field = 0; field < FIELD_COUNT; field++)
    start_field(&encoder.fields[field], &zstd_fields[field]);
  while (next_block(matcher, &block))
    write_block(out, &encoder, &block);
  VECTOR_RELEASE(&block.sequences);
  VECTOR_RELEASE(&encoder.sequences);
  buffer_release(&encoder.literals);
}

static const struct match_format zstd_matches = {
    .window = 1 << WINDOW_LOG,
    .max_length = ZSTD_MAX_BLOCK_SIZE,
    .block_size = ZSTD_MAX_BLOCK_SIZE,
    .attempts = 4,
    .repeats_are_cheaper = true,
    .encode_part = encode_blocks,
};

void zstd_compress(struct span data, struct buffer *out) {
  unsigned size_log = fits_unsigned(data.size, 32) ? 2 : 3;
  buffer_append_uint(out, ZSTD_MAGIC, 4, false);
  buffer_append_byte(out, (uint8_t)(size_log << FRAME_SIZE_SHIFT));
  buffer_append_byte(out, (WINDOW_LOG - MIN_WINDOW_LOG) << 3);
  buffer_append_uint(out, data.size, 1U << size_log, false);
  encode_parts(&zstd_matches, data, out);
}
