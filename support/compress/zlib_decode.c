/* The zlib decoder. One table lookup gives a symbol's length and its meaning together. */
#include "support/compress/zlib.h"

#include "support/compress/bit_stream.h"
#include "support/compress/checksums.h"
#include "support/compress/deflate_format.h"
#include "support/compress/window.h"
#include "support/cursor.h"

/* A table is indexed by the next ROOT_BITS bits. Longer codes share an entry there, which links
   to a smaller table that the remaining bits index. */
enum {
  ROOT_BITS = 10,
  ROOT_SIZE = 1 << ROOT_BITS,
  LINKED_BITS = DEFLATE_MAX_CODE_LENGTH - ROOT_BITS,
  LINKED_SIZE = 1 << LINKED_BITS,
};

/* An entry holds the code's length in its low byte, then the number of extra bits, then these
   flags, and a value in its upper half. An entry of zero is no code at all. */
enum {
  ENTRY_EXTRA_SHIFT = 8,
  ENTRY_EXTRA_MASK = 0xf,
  ENTRY_LITERAL = 1 << 12,
  ENTRY_RANGE = 1 << 13,
  ENTRY_END = 1 << 14,
  ENTRY_LINK = 1 << 15,
  ENTRY_VALUE_SHIFT = 16,
};

struct inflater {
  struct bit_reader in;
  struct window out;
  uint32_t main[ROOT_SIZE + MAIN_SYMBOLS * LINKED_SIZE];
  uint32_t distance[ROOT_SIZE + DISTANCE_SYMBOLS * LINKED_SIZE];
};

typedef uint32_t symbol_meaning(unsigned symbol);

static uint32_t range_entry(struct symbol_range range) {
  return (uint32_t)range.base << ENTRY_VALUE_SHIFT | range.extra_bits << ENTRY_EXTRA_SHIFT |
         ENTRY_RANGE;
}

static uint32_t plain_meaning(unsigned symbol) {
  return symbol << ENTRY_VALUE_SHIFT | ENTRY_LITERAL;
}

static uint32_t main_meaning(unsigned symbol) {
  if (symbol <= END_OF_BLOCK)
    return symbol == END_OF_BLOCK ? ENTRY_END : plain_meaning(symbol);
  return symbol <= LONGEST_MATCH_SYMBOL ? range_entry(deflate_length_range(symbol)) : 0;
}

static uint32_t distance_meaning(unsigned symbol) {
  return symbol <= LAST_DISTANCE_SYMBOL ? range_entry(deflate_distance_range(symbol)) : 0;
}

static void fill_entries(uint32_t *table, unsigned size, unsigned code, unsigned length,
                         uint32_t entry) {
  for (unsigned index = code; index < size; index += 1U << length)
    table[index] = entry;
}

static bool build_table(uint32_t *table, const uint8_t *lengths, unsigned symbols,
                        symbol_meaning *meaning) {
  uint16_t codes[MAIN_SYMBOLS];
  if (!deflate_assign_codes(lengths, symbols, codes))
    return false;
  memset(table, 0, ROOT_SIZE * sizeof *table);
  uint32_t used = ROOT_SIZE;
  for (unsigned symbol = 0; symbol < symbols; symbol++) {
    unsigned length = lengths[symbol];
    uint32_t *root = &table[codes[symbol] % ROOT_SIZE];
    if (length > ROOT_BITS && !*root) {
      *root = used << ENTRY_VALUE_SHIFT | ENTRY_LINK;
      memset(table + used, 0, LINKED_SIZE * sizeof *table);
      used += LINKED_SIZE;
    }
    if (length > ROOT_BITS)
      fill_entries(table + (*root >> ENTRY_VALUE_SHIFT), LINKED_SIZE, codes[symbol] >> ROOT_BITS,
                   length - ROOT_BITS, meaning(symbol) | length);
    else if (length)
      fill_entries(table, ROOT_SIZE, codes[symbol], length, meaning(symbol) | length);
  }
  return true;
}

static ALWAYS_INLINE uint32_t look_up(const struct bit_reader *in, const uint32_t *table) {
  uint32_t entry = table[in->bits % ROOT_SIZE];
  if (UNLIKELY(entry & ENTRY_LINK))
    entry = table[(entry >> ENTRY_VALUE_SHIFT) + (in->bits >> ROOT_BITS) % LINKED_SIZE];
  return entry;
}

/* Steps over ENTRY's code and its extra bits. */
static ALWAYS_INLINE uint32_t take_value(struct bit_reader *in, uint32_t entry) {
  bits_take(in, (uint8_t)entry);
  return (entry >> ENTRY_VALUE_SHIFT) +
         bits_take(in, entry >> ENTRY_EXTRA_SHIFT & ENTRY_EXTRA_MASK);
}

/* The hot loop. It works on copies of the reader and window, which then stay in registers, and
   looks each symbol up early, so that the lookup overlaps the refill and the copy. */
static bool decode_symbols(struct inflater *inflater) {
  struct bit_reader in = inflater->in;
  struct window out = inflater->out;
  bits_refill(&in);
  uint32_t entry = look_up(&in, inflater->main);
  while (entry & (ENTRY_LITERAL | ENTRY_RANGE)) {
    bits_refill(&in);
    if (UNLIKELY(in.count < 0 || out.pos == out.end))
      return false;
    if (entry & ENTRY_LITERAL) {
      *out.pos++ = (uint8_t)(entry >> ENTRY_VALUE_SHIFT);
      bits_take(&in, (uint8_t)entry);
      entry = look_up(&in, inflater->main);
      continue;
    }
    uint32_t length = take_value(&in, entry);
    uint32_t distance = take_value(&in, look_up(&in, inflater->distance));
    bits_refill(&in);
    entry = look_up(&in, inflater->main);
    if (!window_repeat(&out, distance, length))
      return false;
  }
  bits_take(&in, (uint8_t)entry);
  inflater->in = in;
  inflater->out = out;
  return entry & ENTRY_END;
}

/* Reads COUNT code lengths, which are run-length coded with the code in TABLE. */
static bool read_length_runs(struct bit_reader *in, const uint32_t *table, uint8_t *lengths,
                             unsigned count) {
  for (unsigned done = 0; done < count;) {
    bits_refill(in);
    uint32_t entry = look_up(in, table);
    unsigned symbol = take_value(in, entry);
    if (!entry || (symbol == REPEAT_LENGTH && done == 0))
      return false;
    if (symbol < REPEAT_LENGTH) {
      lengths[done++] = (uint8_t)symbol;
      continue;
    }
    struct symbol_range range = deflate_run_range(symbol);
    unsigned run = range.base + bits_take(in, range.extra_bits);
    if (run > count - done)
      return false;
    memset(lengths + done, symbol == REPEAT_LENGTH ? lengths[done - 1] : 0, run);
    done += run;
  }
  return true;
}

static bool read_dynamic_lengths(struct bit_reader *in, struct deflate_lengths *lengths) {
  unsigned main_count = FIRST_LENGTH_SYMBOL + bits_read(in, 5);
  unsigned distance_count = 1 + bits_read(in, 5);
  unsigned header_count = MIN_HEADER_SYMBOLS + bits_read(in, 4);
  uint8_t header_lengths[HEADER_SYMBOLS] = {0};
  for (unsigned i = 0; i < header_count; i++)
    header_lengths[deflate_header_order[i]] = (uint8_t)bits_read(in, 3);

  uint32_t table[ROOT_SIZE];
  uint8_t both[MAIN_SYMBOLS + DISTANCE_SYMBOLS];
  if (!build_table(table, header_lengths, HEADER_SYMBOLS, plain_meaning) ||
      !read_length_runs(in, table, both, main_count + distance_count))
    return false;
  memcpy(lengths->main, both, main_count);
  memcpy(lengths->distance, both + main_count, distance_count);
  return true;
}

static bool copy_stored_block(struct inflater *inflater) {
  struct cursor bytes = cursor_over(bits_unread_bytes(&inflater->in), false);
  uint16_t size = cursor_u16(&bytes);
  uint16_t complement = cursor_u16(&bytes);
  struct span contents = cursor_span(&bytes, size);
  inflater->in = bit_reader_over(cursor_span(&bytes, cursor_remaining(&bytes)));
  return !bytes.failed && (size ^ complement) == UINT16_MAX &&
         window_append(&inflater->out, contents);
}

static bool decode_block(struct inflater *inflater) {
  struct deflate_lengths lengths = {{0}, {0}};
  unsigned type = bits_read(&inflater->in, 2);
  if (type == DEFLATE_STORED)
    return copy_stored_block(inflater);
  if (type == DEFLATE_FIXED)
    deflate_fixed_lengths(&lengths);
  else if (type != DEFLATE_DYNAMIC || !read_dynamic_lengths(&inflater->in, &lengths))
    return false;
  return build_table(inflater->main, lengths.main, MAIN_SYMBOLS, main_meaning) &&
         build_table(inflater->distance, lengths.distance, DISTANCE_SYMBOLS, distance_meaning) &&
         decode_symbols(inflater);
}

/* The method is deflate, the window at most 32 KiB, and there is no preset dictionary. */
static bool is_zlib_header(uint16_t header) {
  enum { FIXED_BITS = 0x8f20, EXPECTED = 0x0800, CHECK_DIVISOR = 31 };
  return (header & FIXED_BITS) == EXPECTED && header % CHECK_DIVISOR == 0;
}

static bool decode_stream(struct inflater *inflater, struct cursor *stream, struct error *error) {
  if (!is_zlib_header(cursor_u16(stream)))
    return FAIL(error, "zlib data has a bad header");
  inflater->in = bit_reader_over((struct span){stream->pos, cursor_remaining(stream)});
  inflater->out.start = inflater->out.pos;
  for (bool last = false; !last;) {
    last = bits_read(&inflater->in, 1);
    if (!decode_block(inflater))
      return FAIL(error, "zlib data is damaged, or longer than its stated size");
  }
  *stream = cursor_over(bits_unread_bytes(&inflater->in), true);
  uint32_t checksum = cursor_u32(stream);
  if (stream->failed)
    return FAIL(error, "zlib data is cut short");
  return checksum == adler32_of(window_contents(&inflater->out)) ||
         FAIL(error, "zlib data fails its checksum");
}

bool zlib_decompress(struct span stream, uint8_t *out, size_t size, struct error *error) {
  struct inflater inflater;
  struct cursor rest = cursor_over(stream, true);
  inflater.out.pos = out;
  inflater.out.end = out + size;
  do {
    if (!decode_stream(&inflater, &rest, error))
      return false;
  } while (window_room(&inflater.out) && !cursor_at_end(&rest));
  return !window_room(&inflater.out) || FAIL(error, "zlib data is shorter than its stated size");
}
