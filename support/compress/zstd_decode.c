/* The zstd decoder: frames, blocks and sequences. */
#include "support/compress/zstd.h"

#include "support/compress/checksums.h"
#include "support/compress/window.h"
#include "support/compress/zstd_format.h"
#include "support/compress/zstd_literals.h"
#include "support/memory.h"

#include <stdlib.h>

/* The low four bits of a skippable frame's magic number are free. */
#define SKIPPABLE_MAGIC UINT32_C(0x184d2a50)

/* An FSE state, together with the range of numbers that its symbol stands for. */
struct field_state {
  uint32_t least;
  uint16_t next_base;
  uint8_t next_width, extra_bits;
};

struct field_table {
  bool defined;
  unsigned log;
  struct field_state states[FSE_MAX_STATES];
};

struct decoder {
  struct window out;
  struct recent_distances recent;
  struct field_table fields[FIELD_COUNT];
  struct literal_table literal_table;
  size_t literal_count;
  uint8_t literals[ZSTD_MAX_BLOCK_SIZE + COPY_STEP];
};

static void build_field_table(struct field_table *table, const struct field_format *field,
                              const struct fse_distribution *distribution) {
  struct fse_state states[FSE_MAX_STATES];
  uint32_t bases[FSE_MAX_SYMBOLS];
  fse_build_states(distribution, states);
  zstd_field_bases(field, bases);
  table->defined = true;
  table->log = distribution->log;
  for (unsigned i = 0; i < 1U << table->log; i++)
    table->states[i] = (struct field_state){bases[states[i].symbol], states[i].base,
                                            states[i].width, field->extra_bits[states[i].symbol]};
}

static bool read_field_table(struct cursor *in, enum table_mode mode,
                             const struct field_format *field, struct field_table *table) {
  struct fse_distribution distribution = field->predefined;
  if (mode == TABLE_REPEATED)
    return table->defined;
  if (mode == TABLE_DESCRIBED &&
      !fse_read_distribution(in, field->max_log, field->symbols, &distribution))
    return false;
  if (mode == TABLE_SINGLE_SYMBOL) {
    unsigned symbol = cursor_u8(in);
    if (symbol >= field->symbols)
      return false;
    distribution = fse_single_symbol(symbol);
  }
  build_field_table(table, field, &distribution);
  return true;
}

static ALWAYS_INLINE const struct field_state *take_state(struct backward_reader *in,
                                                          const struct field_table *table,
                                                          unsigned base, unsigned width) {
  return &table->states[base + backward_take(in, width)];
}

static ALWAYS_INLINE uint32_t take_field(struct backward_reader *in,
                                         const struct field_state *state) {
  return state->least + backward_take(in, state->extra_bits);
}

static ALWAYS_INLINE bool copy_literals(struct window *out, struct span *literals, size_t count) {
  if (UNLIKELY(count > literals->size))
    return false;
  const uint8_t *from = literals->data;
  *literals = (struct span){from + count, literals->size - count};
  if (UNLIKELY(window_room(out) < count + COPY_STEP))
    return window_append(out, (struct span){from, count});
  copy_in_steps(out->pos, from, count, COPY_STEP);
  out->pos += count;
  return true;
}

/* The hot loop. It works on copies of the decoder's state, which then stay in registers. */
static bool run_sequences(struct decoder *decoder, struct span stream, unsigned count) {
  const struct field_table *runs = &decoder->fields[FIELD_LITERALS];
  const struct field_table *offsets = &decoder->fields[FIELD_OFFSET];
  const struct field_table *lengths = &decoder->fields[FIELD_LENGTH];
  struct backward_reader in = backward_reader_over(stream);
  struct window out = decoder->out;
  struct recent_distances recent = decoder->recent;
  struct span literals = {decoder->literals, decoder->literal_count};
  backward_refill(&in);
  const struct field_state *run = take_state(&in, runs, 0, runs->log);
  const struct field_state *offset = take_state(&in, offsets, 0, offsets->log);
  const struct field_state *length = take_state(&in, lengths, 0, lengths->log);
  while (count--) {
    backward_refill(&in);
    uint32_t offset_value = take_field(&in, offset);
    uint32_t match_length = take_field(&in, length);
    if (UNLIKELY(offset->extra_bits + length->extra_bits + run->extra_bits >
                 MOST_BITS_PER_FLUSH - 3 * FSE_MAX_LOG))
      backward_refill(&in);
    uint32_t run_length = take_field(&in, run);
    if (LIKELY(count)) {
      run = take_state(&in, runs, run->next_base, run->next_width);
      length = take_state(&in, lengths, length->next_base, length->next_width);
      offset = take_state(&in, offsets, offset->next_base, offset->next_width);
    }
    uint32_t distance = resolve_offset(&recent, offset_value, run_length != 0);
    if (!copy_literals(&out, &literals, run_length) || !window_repeat(&out, distance, match_length))
      return false;
  }
  decoder->out = out;
  decoder->recent = recent;
  return in.remaining == 0 && window_append(&decoder->out, literals);
}

static unsigned read_sequence_count(struct cursor *in) {
  unsigned first = cursor_u8(in);
  if (first == THREE_BYTE_COUNT)
    return THREE_BYTE_COUNT_BASE + cursor_u16(in);
  return first < TWO_BYTE_COUNT ? first : (first - TWO_BYTE_COUNT) << 8 | cursor_u8(in);
}

static bool decode_compressed_block(struct decoder *decoder, struct cursor in) {
  if (!zstd_read_literals(&in, &decoder->literal_table, decoder->literals, &decoder->literal_count))
    return false;
  unsigned count = read_sequence_count(&in);
  if (!count)
    return !in.failed &&
           window_append(&decoder->out, (struct span){decoder->literals, decoder->literal_count});
  unsigned modes = cursor_u8(&in);
  for (unsigned field = 0; field < FIELD_COUNT; field++)
    if (!read_field_table(&in, modes >> table_mode_shift(field) & 3, &zstd_fields[field],
                          &decoder->fields[field]))
      return false;
  return run_sequences(decoder, cursor_span(&in, cursor_remaining(&in)), count);
}

static bool append_run(struct window *out, uint8_t byte, size_t count) {
  if (count > window_room(out))
    return false;
  memset(out->pos, byte, count);
  out->pos += count;
  return true;
}

static bool decode_block(struct decoder *decoder, struct cursor *in, enum zstd_block_type type,
                         size_t size) {
  switch (type) {
  case BLOCK_RAW:
    return window_append(&decoder->out, cursor_span(in, size));
  case BLOCK_RUN:
    return append_run(&decoder->out, cursor_u8(in), size);
  case BLOCK_COMPRESSED:
    return decode_compressed_block(decoder, cursor_split(in, size));
  default:
    return false;
  }
}

/* The sizes of the window and the contents are skipped, since the whole output is at hand. */
static bool read_frame_header(struct cursor *in, unsigned flags, struct error *error) {
  static const uint8_t dictionary_sizes[] = {0, 1, 2, 4};
  bool single_segment = flags & FRAME_SINGLE_SEGMENT;
  unsigned size_log = flags >> FRAME_SIZE_SHIFT;
  cursor_take(in, !single_segment);
  if (cursor_uint(in, dictionary_sizes[flags & FRAME_DICTIONARY_MASK]))
    return FAIL(error, "zstd data needs a dictionary");
  cursor_take(in, size_log ? 1U << size_log : single_segment);
  return !(flags & FRAME_RESERVED) || FAIL(error, "zstd data has a bad header");
}

static void start_frame(struct decoder *decoder) {
  decoder->out.start = decoder->out.pos;
  decoder->recent = (struct recent_distances){1, 4, 8};
  decoder->literal_table.defined = false;
  for (unsigned field = 0; field < FIELD_COUNT; field++)
    decoder->fields[field].defined = false;
}

static bool decode_frame(struct decoder *decoder, struct cursor *in, struct error *error) {
  unsigned flags = cursor_u8(in);
  if (!read_frame_header(in, flags, error))
    return false;
  start_frame(decoder);
  for (bool last = false; !last;) {
    uint32_t header = (uint32_t)cursor_uint(in, BLOCK_HEADER_SIZE);
    bool decoded = decode_block(decoder, in, header >> 1 & 3, header >> 3);
    if (in->failed)
      return FAIL(error, "zstd data is cut short");
    if (!decoded)
      return FAIL(error, "zstd data is damaged, or longer than its stated size");
    last = header & 1;
  }
  return !(flags & FRAME_HAS_CHECKSUM) ||
         cursor_u32(in) == (uint32_t)xxh64_of(window_contents(&decoder->out)) ||
         FAIL(error, "zstd data fails its checksum");
}

static bool decode_frames(struct decoder *decoder, struct cursor *in, struct error *error) {
  do {
    uint32_t magic = cursor_u32(in);
    if (magic >> 4 == SKIPPABLE_MAGIC >> 4)
      cursor_take(in, cursor_u32(in));
    else if (magic != ZSTD_MAGIC)
      return FAIL(error, "zstd data has a bad header");
    else if (!decode_frame(decoder, in, error))
      return false;
  } while (window_room(&decoder->out) && !cursor_at_end(in));
  return !window_room(&decoder->out) || FAIL(error, "zstd data is shorter than its stated size");
}

bool zstd_decompress(struct span stream, uint8_t *out, size_t size, struct error *error) {
  struct decoder *decoder = allocate(1, sizeof *decoder);
  struct cursor in = cursor_over(stream, false);
  decoder->out.pos = out;
  decoder->out.end = out + size;
  bool decoded = decode_frames(decoder, &in, error);
  free(decoder);
  return decoded;
}
