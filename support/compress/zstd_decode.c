/* The zstd decoder. A block is read in three steps. Its headers say which tables it uses, and are
   read in order. Its literals and sequences are then decoded on any core, which is most of the
   work. Last, the sequences are run in order, since they copy from what came before. */
#include "support/compress/zstd.h"

#include "support/compress/checksums.h"
#include "support/compress/window.h"
#include "support/compress/zstd_format.h"
#include "support/compress/zstd_literals.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/vector.h"

#include <pthread.h>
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
  unsigned log;
  struct field_state states[FSE_MAX_STATES];
};

enum { FEWEST_SHARED_BLOCKS = 4, MOST_BLOCKS_AT_ONCE = 32 };

/* What a block's headers say. The next block may use its Huffman code and distributions again. */
struct block_header {
  enum zstd_block_type type;
  size_t size;          /* Of a raw block or a run. */
  struct span contents; /* Their bytes, or the stream of sequences. */
  struct literals_section literals;
  unsigned sequence_count;
  struct fse_distribution distributions[FIELD_COUNT]; /* One with no symbols is not defined. */
};

struct coded_sequence {
  uint32_t run_length, match_length, offset_value;
};

struct block_room {
  struct VECTOR(uint8_t) literals;
  struct VECTOR(struct coded_sequence) sequences;
};

struct block {
  struct block_header header;
  struct block_room room;
  bool is_sound;
};

struct decoder {
  struct window out;
  struct recent_distances recent;
  bool has_failed;
  struct block_header latest;
  struct block blocks[MOST_BLOCKS_AT_ONCE];
  /* A block has its room only until it is finished, so a few serve all and stay in the cache. */
  pthread_mutex_t lock;
  struct block_room spare_rooms[MOST_BLOCKS_AT_ONCE];
  size_t spare_count;
};

static void build_field_table(struct field_table *table, const struct field_format *field,
                              const struct fse_distribution *distribution) {
  struct fse_state states[FSE_MAX_STATES];
  uint32_t bases[FSE_MAX_SYMBOLS];
  fse_build_states(distribution, states);
  zstd_field_bases(field, bases);
  table->log = distribution->log;
  for (unsigned i = 0; i < 1U << table->log; i++)
    table->states[i] = (struct field_state){bases[states[i].symbol], states[i].base,
                                            states[i].width, field->extra_bits[states[i].symbol]};
}

static bool read_distribution(struct cursor *in, enum table_mode mode,
                              const struct field_format *field,
                              struct fse_distribution *distribution) {
  if (mode == TABLE_REPEATED)
    return distribution->symbols != 0;
  if (mode == TABLE_DESCRIBED)
    return fse_read_distribution(in, field->max_log, field->symbols, distribution);
  if (mode != TABLE_SINGLE_SYMBOL) {
    *distribution = field->predefined;
    return true;
  }
  unsigned symbol = cursor_u8(in);
  if (symbol < field->symbols)
    *distribution = fse_single_symbol(symbol);
  return symbol < field->symbols;
}

static unsigned read_sequence_count(struct cursor *in) {
  unsigned first = cursor_u8(in);
  if (first == THREE_BYTE_COUNT)
    return THREE_BYTE_COUNT_BASE + cursor_u16(in);
  return first < TWO_BYTE_COUNT ? first : (first - TWO_BYTE_COUNT) << 8 | cursor_u8(in);
}

static bool read_compressed_header(struct cursor in, struct block_header *header) {
  if (!zstd_next_literals(&in, &header->literals))
    return false;
  header->sequence_count = read_sequence_count(&in);
  if (!header->sequence_count)
    return !in.failed;
  unsigned modes = cursor_u8(&in);
  for (unsigned field = 0; field < FIELD_COUNT; field++)
    if (!read_distribution(&in, modes >> table_mode_shift(field) & 3, &zstd_fields[field],
                           &header->distributions[field]))
      return false;
  header->contents = cursor_span(&in, cursor_remaining(&in));
  return !in.failed;
}

/* HEADER is that of the frame's previous block, or zeros. This moves it on to the block at IN. */
static bool read_block_header(struct cursor *in, struct block_header *header, bool *is_last) {
  uint32_t word = (uint32_t)cursor_uint(in, BLOCK_HEADER_SIZE);
  *is_last = word & 1;
  header->type = word >> 1 & 3;
  header->size = word >> 3;
  if (header->type == BLOCK_COMPRESSED)
    return read_compressed_header(cursor_split(in, header->size), header);
  header->contents = cursor_span(in, header->type == BLOCK_RUN ? 1 : header->size);
  return !in->failed && (header->type == BLOCK_RAW || header->type == BLOCK_RUN);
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

static bool decode_sequences(const struct block_header *header, struct coded_sequence *out) {
  struct field_table tables[FIELD_COUNT];
  for (unsigned field = 0; field < FIELD_COUNT; field++)
    build_field_table(&tables[field], &zstd_fields[field], &header->distributions[field]);
  const struct field_table *runs = &tables[FIELD_LITERALS];
  const struct field_table *offsets = &tables[FIELD_OFFSET];
  const struct field_table *lengths = &tables[FIELD_LENGTH];
  struct backward_reader in = backward_reader_over(header->contents);
  backward_refill(&in);
  const struct field_state *run = take_state(&in, runs, 0, runs->log);
  const struct field_state *offset = take_state(&in, offsets, 0, offsets->log);
  const struct field_state *length = take_state(&in, lengths, 0, lengths->log);
  for (unsigned count = header->sequence_count; count--; out++) {
    backward_refill(&in);
    out->offset_value = take_field(&in, offset);
    out->match_length = take_field(&in, length);
    if (UNLIKELY(offset->extra_bits + length->extra_bits + run->extra_bits >
                 MOST_BITS_PER_FLUSH - 3 * FSE_MAX_LOG))
      backward_refill(&in);
    out->run_length = take_field(&in, run);
    if (LIKELY(count)) {
      run = take_state(&in, runs, run->next_base, run->next_width);
      length = take_state(&in, lengths, length->next_base, length->next_width);
      offset = take_state(&in, offsets, offset->next_base, offset->next_width);
    }
  }
  return in.remaining == 0;
}

static struct block_room borrow_room(struct decoder *decoder) {
  pthread_mutex_lock(&decoder->lock);
  struct block_room room =
      decoder->spare_count ? decoder->spare_rooms[--decoder->spare_count] : (struct block_room){0};
  pthread_mutex_unlock(&decoder->lock);
  return room;
}

static void return_room(struct decoder *decoder, struct block_room room) {
  pthread_mutex_lock(&decoder->lock);
  decoder->spare_rooms[decoder->spare_count++] = room;
  pthread_mutex_unlock(&decoder->lock);
}

static void decode_block(void *context, size_t index) {
  struct decoder *decoder = context;
  struct block *block = &decoder->blocks[index];
  const struct block_header *header = &block->header;
  block->room = borrow_room(decoder);
  if (header->type != BLOCK_COMPRESSED)
    return;
  VECTOR_RESERVE(&block->room.literals, header->literals.count + COPY_STEP);
  VECTOR_RESERVE(&block->room.sequences, header->sequence_count);
  block->is_sound =
      zstd_decode_literals(&header->literals, block->room.literals.items) &&
      (!header->sequence_count || decode_sequences(header, block->room.sequences.items));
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

/* It works on copies of the decoder's state, which then stay in registers. */
static bool run_sequences(struct decoder *decoder, const struct block *block) {
  struct window out = decoder->out;
  struct recent_distances recent = decoder->recent;
  struct span literals = {block->room.literals.items, block->header.literals.count};
  const struct coded_sequence *next = block->room.sequences.items;
  for (unsigned count = block->header.sequence_count; count--;) {
    struct coded_sequence sequence = *next++;
    uint32_t distance = resolve_offset(&recent, sequence.offset_value, sequence.run_length != 0);
    if (!copy_literals(&out, &literals, sequence.run_length) ||
        !window_repeat(&out, distance, sequence.match_length))
      return false;
  }
  decoder->out = out;
  decoder->recent = recent;
  return window_append(&decoder->out, literals);
}

static bool append_run(struct window *out, uint8_t byte, size_t count) {
  if (count > window_room(out))
    return false;
  memset(out->pos, byte, count);
  out->pos += count;
  return true;
}

static bool append_block(struct decoder *decoder, const struct block *block) {
  const struct block_header *header = &block->header;
  if (header->type == BLOCK_RAW)
    return window_append(&decoder->out, header->contents);
  if (header->type == BLOCK_RUN)
    return append_run(&decoder->out, header->contents.data[0], header->size);
  return block->is_sound && run_sequences(decoder, block);
}

static void finish_block(void *context, size_t index) {
  struct decoder *decoder = context;
  decoder->has_failed = decoder->has_failed || !append_block(decoder, &decoder->blocks[index]);
  return_room(decoder, decoder->blocks[index].room);
}

/* How many blocks to take at a time. A short stream is not worth a thread. */
static size_t batch_size(const struct decoder *decoder) {
  size_t size = window_contents(&decoder->out).size + window_room(&decoder->out);
  return size < (size_t)FEWEST_SHARED_BLOCKS * ZSTD_MAX_BLOCK_SIZE ? 1 : MOST_BLOCKS_AT_ONCE;
}

static bool decode_blocks(struct decoder *decoder, struct cursor *in) {
  size_t most = batch_size(decoder);
  for (bool is_last = false; !is_last && !decoder->has_failed;) {
    size_t count = 0;
    while (count < most && !is_last) {
      if (!read_block_header(in, &decoder->latest, &is_last))
        return false;
      decoder->blocks[count++].header = decoder->latest;
    }
    parallel_in_turn(count, decode_block, finish_block, decoder);
  }
  return !decoder->has_failed;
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
  decoder->latest = (struct block_header){0};
}

static bool decode_frame(struct decoder *decoder, struct cursor *in, struct error *error) {
  unsigned flags = cursor_u8(in);
  if (!read_frame_header(in, flags, error))
    return false;
  start_frame(decoder);
  if (!decode_blocks(decoder, in))
    return FAIL(error, in->failed ? "zstd data is cut short"
                                  : "zstd data is damaged, or longer than its stated size");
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
  struct decoder *decoder = allocate_zeroed(1, sizeof *decoder);
  struct cursor in = cursor_over(stream, false);
  pthread_mutex_init(&decoder->lock, NULL);
  decoder->out.pos = out;
  decoder->out.end = out + size;
  bool decoded = decode_frames(decoder, &in, error);
  for (size_t i = 0; i < decoder->spare_count; i++) {
    VECTOR_RELEASE(&decoder->spare_rooms[i].literals);
    VECTOR_RELEASE(&decoder->spare_rooms[i].sequences);
  }
  free(decoder);
  return decoded;
}
