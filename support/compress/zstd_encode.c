/* The zstd encoder. It writes one frame, whose blocks each describe their own tables. */
#include "support/compress/zstd.h"

#include "support/compress/matcher.h"
#include "support/compress/window.h"
#include "support/compress/zstd_format.h"
#include "support/compress/zstd_literals.h"

enum {
  WINDOW_LOG = 20,
  MIN_WINDOW_LOG = 10,
  FEWEST_WORTH_A_TABLE = 48, /* Sequences. */
  MAX_SEQUENCE_SIZE = 12,
  SMALL_VALUES = 256,
  LEAST_LENGTH = 3,
};

struct coded_sequence {
  uint32_t offset;  /* Its extra bits, below a set bit whose position is the symbol. */
  uint32_t lengths; /* The extra bits of the literals' count, and above them the match length's. */
  uint8_t symbol[FIELD_COUNT];
  uint8_t lengths_width;
};

/* A number as a symbol and its extra bits. */
struct coded_number {
  uint16_t extra;
  uint8_t symbol, width;
};

struct field_coder {
  struct coded_number small_numbers[SMALL_VALUES]; /* From the field's least. */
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
  uint32_t bases[FSE_MAX_SYMBOLS];
  zstd_field_bases(field, bases);
  uint8_t symbol = 0;
  for (unsigned value = field->least; value < field->least + SMALL_VALUES; value++) {
    symbol += value == bases[symbol + 1];
    coder->small_numbers[value - field->least] =
        (struct coded_number){(uint16_t)(value - bases[symbol]), symbol, field->extra_bits[symbol]};
  }
}

/* RANK counts from the field's least. Past the table, each symbol's range is twice the last. */
static ALWAYS_INLINE struct coded_number code_number(const struct field_coder *coder,
                                                     uint32_t rank) {
  if (LIKELY(rank < SMALL_VALUES))
    return coder->small_numbers[rank];
  unsigned width = bit_width(rank) - 1;
  unsigned symbol = coder->small_numbers[SMALL_VALUES - 1].symbol + bit_width(rank / SMALL_VALUES);
  return (struct coded_number){(uint16_t)(rank - (1U << width)), (uint8_t)symbol, (uint8_t)width};
}

/* The inverse of resolve_offset. Which case applies cannot be predicted, so it has no branch. */
static ALWAYS_INLINE uint32_t choose_offset(struct recent_distances *recent,
                                            struct sequence sequence) {
  uint32_t has_literals = sequence.literals != 0;
  bool is_first = (sequence.distance == recent->first) & has_literals;
  bool is_second = sequence.distance == recent->second;
  uint32_t offset = select_u32(sequence.distance == recent->third, 2 + has_literals,
                               sequence.distance + RECENT_DISTANCES);
  offset = select_u32(is_first, 1, select_u32(is_second, 1 + has_literals, offset));
  *recent = (struct recent_distances){
      sequence.distance, select_u32(is_first, recent->second, recent->first),
      select_u32(is_first | is_second, recent->third, recent->second)};
  return offset;
}

static void gather_literals(const struct block *block, struct buffer *literals) {
  literals->size = 0;
  uint8_t *to = buffer_reserve(literals, block->bytes.size + COPY_STEP);
  const uint8_t *from = block->bytes.data;
  const uint8_t *end = from + block->bytes.size;
  const struct sequence *last = VECTOR_END(&block->sequences);
  for (const struct sequence *sequence = block->sequences.items; sequence != last; sequence++) {
    size_t count = sequence->literals;
    if (LIKELY(count <= COPY_STEP && end - from >= COPY_STEP))
      memcpy(to, from, COPY_STEP);
    else
      memcpy(to, from, count);
    to += count;
    from += count + sequence->length;
  }
  literals->size = (size_t)(to - literals->data);
  buffer_append(literals, from, (size_t)(end - from));
}

static void code_sequences(struct encoder *encoder, const struct sequence_list *sequences) {
  struct field_coder *fields = encoder->fields;
  size_t count = sequences->count;
  encoder->sequences.count = 0;
  VECTOR_RESERVE(&encoder->sequences, count);
  encoder->sequences.count = count;
  for (unsigned field = 0; field < FIELD_COUNT; field++)
    memset(fields[field].counts, 0, sizeof fields[field].counts);
  struct recent_distances recent = encoder->recent;
  const struct sequence *plain = sequences->items;
  struct coded_sequence *coded = encoder->sequences.items;
  for (size_t i = 0; i < count; i++) {
    struct sequence sequence = plain[i];
    uint32_t offset = choose_offset(&recent, sequence);
    uint8_t offset_symbol = (uint8_t)(bit_width(offset | 1) - 1);
    struct coded_number run = code_number(&fields[FIELD_LITERALS], sequence.literals);
    struct coded_number length = code_number(&fields[FIELD_LENGTH], sequence.length - LEAST_LENGTH);
    fields[FIELD_LITERALS].counts[run.symbol]++;
    fields[FIELD_OFFSET].counts[offset_symbol]++;
    fields[FIELD_LENGTH].counts[length.symbol]++;
    coded[i] = (struct coded_sequence){offset,
                                       run.extra | (uint32_t)length.extra << run.width,
                                       {run.symbol, offset_symbol, length.symbol},
                                       run.width + length.width};
  }
  encoder->recent = recent;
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

/* The bits of the states are still waiting, and long lengths leave no room for the offset's. */
static ALWAYS_INLINE void write_extra_bits(struct bit_writer *out,
                                           const struct coded_sequence *sequence) {
  unsigned offset_width = sequence->symbol[FIELD_OFFSET];
  bool is_wide = sequence->lengths_width > MOST_BITS_PER_FLUSH - 3 * FSE_MAX_LOG - WINDOW_LOG;
  if (UNLIKELY(is_wide))
    bits_flush(out);
  bits_write(out,
             (uint64_t)(sequence->offset ^ 1U << offset_width) << sequence->lengths_width |
                 sequence->lengths,
             offset_width + sequence->lengths_width);
}

/* Everything is written in the reverse of the order in which the decoder reads it. */
static void write_sequences(struct buffer *out, const struct encoder *encoder) {
  const struct fse_encoder *runs = &encoder->fields[FIELD_LITERALS].fse;
  const struct fse_encoder *offsets = &encoder->fields[FIELD_OFFSET].fse;
  const struct fse_encoder *lengths = &encoder->fields[FIELD_LENGTH].fse;
  const struct coded_sequence *first = encoder->sequences.items;
  const struct coded_sequence *sequence = &VECTOR_LAST(&encoder->sequences);
  struct bit_writer bits = bit_writer_start(out, encoder->sequences.count * MAX_SEQUENCE_SIZE);
  unsigned run = fse_final_state(runs, sequence->symbol[FIELD_LITERALS]);
  unsigned offset = fse_final_state(offsets, sequence->symbol[FIELD_OFFSET]);
  unsigned length = fse_final_state(lengths, sequence->symbol[FIELD_LENGTH]);
  for (;;) {
    write_extra_bits(&bits, sequence);
    if (sequence == first)
      break;
    sequence--;
    offset = fse_encode(offsets, &bits, sequence->symbol[FIELD_OFFSET], offset);
    length = fse_encode(lengths, &bits, sequence->symbol[FIELD_LENGTH], length);
    run = fse_encode(runs, &bits, sequence->symbol[FIELD_LITERALS], run);
  }
  fse_put_state(lengths, &bits, length);
  fse_put_state(offsets, &bits, offset);
  fse_put_state(runs, &bits, run);
  bit_writer_finish_marked(&bits, out);
}

static void write_block(struct buffer *out, struct encoder *encoder, const struct block *block) {
  struct recent_distances before = encoder->recent;
  enum zstd_block_type type = BLOCK_COMPRESSED;
  buffer_extend(out, BLOCK_HEADER_SIZE);
  size_t start = out->size;
  gather_literals(block, &encoder->literals);
  code_sequences(encoder, &block->sequences);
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
  start_field(&encoder.fields[FIELD_LITERALS], &zstd_fields[FIELD_LITERALS]);
  start_field(&encoder.fields[FIELD_LENGTH], &zstd_fields[FIELD_LENGTH]);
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
    .hashed_bytes = 5,
    .repeats_are_cheaper = true,
    .encode_part = encode_blocks,
};

void zstd_compress(struct span data, struct buffer *out) {
  unsigned size_log = fits_unsigned(data.size, 32) ? 2 : 3;
  buffer_append_uint(out, ZSTD_MAGIC, 4, false);
  buffer_append_byte(out, (uint8_t)(size_log << FRAME_SIZE_SHIFT));
  buffer_append_byte(out, (WINDOW_LOG - MIN_WINDOW_LOG) << 3);
  buffer_append_uint(out, data.size, 1U << size_log, false);
  encode_parts(&zstd_matches, COMPRESS_QUICKLY, data, out);
}
