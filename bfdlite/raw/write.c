/* Writing raw memory images. */
#include "bfdlite/raw/raw.h"

#include "bfdlite/raw/records.h"
#include "support/bits.h"
#include "support/format.h"
#include "support/sort.h"
#include "support/string.h"

#include <inttypes.h>

enum {
  USUAL_RECORD_SIZE = 16,
  SREC_TITLE_LIMIT = 40,
  IHEX_WINDOW = 1 << 16,        /* What a record's offset can reach. */
  IHEX_SEGMENT_REACH = 1 << 20, /* What a segment base and an offset can. */
  TEXT_PER_BYTE = 3,            /* A little more than the usual records take. */
  SMALLEST_CHUNK = 4 << 10,
  LARGEST_CHUNK = 64 << 20,
  LONGEST_LINE = 2 * RECORD_MOST_BYTES + 8,
};

/* No memory is this large, so a binary that would be has a section at a stray address. */
#define LARGEST_BINARY (UINT64_C(1) << 40)

struct emitter {
  const struct raw_memory *memory;
  const struct sort_key *order; /* The blocks by address. */
  const struct raw_style *style;
  struct arena *arena;
  struct piece_list *pieces;
  char *pos, *end;   /* The free part of the newest chunk of text. */
  size_t chunk_size; /* Enough for all the text, as a rule, so that it gets huge pages. */
  struct error *error;
};

static const struct raw_block *block_at(const struct emitter *emitter, size_t rank) {
  return &emitter->memory->blocks[emitter->order[rank].item];
}

/* For no more than a record's worth of bytes. */
static const uint8_t *bytes_at(const struct raw_block *block, size_t offset) {
  static const uint8_t zeros[RECORD_MOST_BYTES];
  return block->bytes.data ? block->bytes.data + offset : zeros;
}

/* The COUNT blocks from rank FIRST overlap, and make SIZE bytes together. */
static const uint8_t *overlay(const struct emitter *emitter, size_t first, size_t count,
                              uint64_t size) {
  struct sort_key *in_file_order = ARENA_ARRAY(emitter->arena, struct sort_key, count);
  for (size_t i = 0; i < count; i++)
    in_file_order[i] = (struct sort_key){emitter->order[first + i].item, first + i};
  sort_keys(in_file_order, count);
  uint8_t *merged = arena_allocate(emitter->arena, size);
  for (size_t i = 0; i < count; i++) {
    const struct raw_block *block = block_at(emitter, in_file_order[i].item);
    if (block->bytes.data)
      memcpy(merged + (block->address - block_at(emitter, first)->address), block->bytes.data,
             block->bytes.size);
  }
  return merged;
}

static bool write_binary(struct emitter *emitter) {
  size_t count = emitter->memory->count;
  for (size_t first = 0, next; first < count; first = next) {
    const struct raw_block *block = block_at(emitter, first);
    uint64_t offset = block->address - block_at(emitter, 0)->address;
    uint64_t size = block->bytes.size;
    for (next = first + 1; next < count && block_at(emitter, next)->address - block->address < size;
         next++) {
      const struct raw_block *other = block_at(emitter, next);
      size = max_u64(size, other->address - block->address + other->bytes.size);
    }
    if (offset > LARGEST_BINARY || size > LARGEST_BINARY)
      return FAIL(emitter->error,
                  "section '%s' at %#" PRIx64 " would take the file past the limit of 1 TiB",
                  block->name, block->address);
    pieces_pad_to(emitter->pieces, offset);
    pieces_append(
        emitter->pieces,
        next == first + 1 ? block->bytes.data : overlay(emitter, first, next - first, size), size);
  }
  return true;
}

static inline char *start_line(struct emitter *emitter) {
  if (emitter->end - emitter->pos < LONGEST_LINE) {
    emitter->pos = arena_allocate(emitter->arena, emitter->chunk_size);
    emitter->end = emitter->pos + emitter->chunk_size;
  }
  return emitter->pos;
}

static inline void end_line(struct emitter *emitter, char *end) {
  end = format_text(end, "\r\n");
  pieces_append(emitter->pieces, emitter->pos, (size_t)(end - emitter->pos));
  emitter->pos = end;
}

#define HEX_ROW(high)                                                                              \
  high "0" high "1" high "2" high "3" high "4" high "5" high "6" high "7" high "8" high "9" high   \
       "A" high "B" high "C" high "D" high "E" high "F"

static ALWAYS_INLINE char *format_upper_byte(char *to, uint8_t byte) {
  static const char pairs[] = HEX_ROW("0") HEX_ROW("1") HEX_ROW("2") HEX_ROW("3") HEX_ROW("4")
      HEX_ROW("5") HEX_ROW("6") HEX_ROW("7") HEX_ROW("8") HEX_ROW("9") HEX_ROW("A") HEX_ROW("B")
          HEX_ROW("C") HEX_ROW("D") HEX_ROW("E") HEX_ROW("F");
  return format_bytes(to, &pairs[2 * (size_t)byte], 2);
}

static ALWAYS_INLINE char *format_and_sum(char *to, struct span bytes, uint8_t *sum) {
  for (size_t i = 0; i < bytes.size; i++) {
    uint8_t byte = bytes.data[i];
    *sum += byte;
    to = format_upper_byte(to, byte);
  }
  return to;
}

/* With a constant size, the loop is unrolled. */
static ALWAYS_INLINE char *format_data(char *to, struct span data, uint8_t *sum) {
  if (data.size != USUAL_RECORD_SIZE)
    return format_and_sum(to, data, sum);
  UNROLLED
  for (size_t i = 0; i < USUAL_RECORD_SIZE; i++)
    to = format_and_sum(to, (struct span){data.data + i, 1}, sum);
  return to;
}

/* The checksum brings the sum of the record's bytes to TOTAL. */
static ALWAYS_INLINE void write_record(struct emitter *emitter, struct string mark,
                                       struct span header, struct span data, uint8_t total) {
  uint8_t sum = 0;
  char *to = format_bytes(start_line(emitter), mark.data, mark.length);
  to = format_data(format_and_sum(to, header, &sum), data, &sum);
  end_line(emitter, format_upper_byte(to, total - sum));
}

/* A 64-bit file may give a 32-bit address with its sign extended. */
static bool check_32_bits(const struct emitter *emitter, const struct raw_block *block) {
  if (fits_either_way(block->address, 32) &&
      block->bytes.size <= (UINT64_C(1) << 32) - (uint32_t)block->address)
    return true;
  return FAIL(emitter->error, "section '%s' at %#" PRIx64 " is out of range for 32-bit records",
              block->name, block->address);
}

static void write_ihex_record(struct emitter *emitter, enum ihex_type type, uint16_t offset,
                              struct span data) {
  uint8_t header[IHEX_HEADER_SIZE] = {data.size, offset >> 8, offset, type};
  write_record(emitter, string_of(":"), (struct span){header, sizeof header}, data, 0);
}

static void write_ihex_value(struct emitter *emitter, enum ihex_type type, uint32_t value,
                             unsigned size) {
  uint8_t bytes[sizeof value];
  store_uint(bytes, value, size, true);
  write_ihex_record(emitter, type, 0, (struct span){bytes, size});
}

struct ihex_base {
  uint32_t segment, linear;
};

/* Segment records serve the first megabyte, since the oldest loaders know no others. */
static void reach_address(struct emitter *emitter, struct ihex_base *base, uint32_t address) {
  uint32_t wanted = align_down(address, IHEX_WINDOW);
  if (wanted == base->segment + base->linear)
    return;
  bool by_segment = !base->linear && address < IHEX_SEGMENT_REACH;
  if (by_segment || base->segment) {
    base->segment = by_segment ? wanted : 0;
    write_ihex_value(emitter, IHEX_SEGMENT_BASE, base->segment >> 4, 2);
  }
  if (!by_segment) {
    base->linear = wanted;
    write_ihex_value(emitter, IHEX_LINEAR_BASE, wanted >> 16, 2);
  }
}

static bool write_ihex(struct emitter *emitter) {
  struct ihex_base base = {0};
  for (size_t rank = 0; rank < emitter->memory->count; rank++) {
    const struct raw_block *block = block_at(emitter, rank);
    if (!check_32_bits(emitter, block))
      return false;
    for (size_t done = 0, size; done < block->bytes.size; done += size) {
      uint32_t address = (uint32_t)(block->address + done);
      size = min_u64(min_u64(block->bytes.size - done, USUAL_RECORD_SIZE),
                     IHEX_WINDOW - address % IHEX_WINDOW);
      reach_address(emitter, &base, address);
      write_ihex_record(emitter, IHEX_DATA, (uint16_t)address,
                        (struct span){bytes_at(block, done), size});
    }
  }
  uint32_t entry = (uint32_t)emitter->memory->entry;
  if (emitter->memory->entry >= IHEX_SEGMENT_REACH)
    write_ihex_value(emitter, IHEX_LINEAR_ENTRY, entry, 4);
  else if (entry)
    write_ihex_value(emitter, IHEX_SEGMENT_ENTRY, entry >> 16 << 28 | (uint16_t)entry, 4);
  write_ihex_record(emitter, IHEX_END, 0, (struct span){0});
  return true;
}

static void write_srec_record(struct emitter *emitter, unsigned type, uint64_t address,
                              struct span data) {
  unsigned address_size = srec_address_size(type);
  uint8_t header[1 + sizeof(uint32_t)] = {address_size + data.size + 1};
  store_uint(header + 1, address, address_size, true);
  char mark[] = {'S', (char)('0' + type)};
  write_record(emitter, (struct string){mark, sizeof mark}, (struct span){header, 1 + address_size},
               data, UINT8_MAX);
}

/* The narrowest kind of data record that reaches every address, and whose end record holds the
 * entry. */
static unsigned choose_srec_type(const struct emitter *emitter) {
  uint64_t highest = emitter->style->forces_s3 ? UINT32_MAX : emitter->memory->entry;
  for (size_t i = 0; i < emitter->memory->count; i++) {
    const struct raw_block *block = &emitter->memory->blocks[i];
    highest = max_u64(highest, block->address + block->bytes.size - 1);
  }
  unsigned type = 1;
  while (type < SREC_LAST_DATA && !fits_unsigned(highest, 8 * srec_address_size(type)))
    type++;
  return type;
}

static bool write_srec(struct emitter *emitter) {
  const struct raw_style *style = emitter->style;
  unsigned type = choose_srec_type(emitter);
  size_t most = min_u64(style->record_size ? style->record_size : USUAL_RECORD_SIZE,
                        UINT8_MAX - srec_address_size(type) - 1);
  struct span title = {(const uint8_t *)style->title, strnlen(style->title, SREC_TITLE_LIMIT)};
  write_srec_record(emitter, SREC_HEADER, 0, title);
  for (size_t rank = 0; rank < emitter->memory->count; rank++) {
    const struct raw_block *block = block_at(emitter, rank);
    if (!check_32_bits(emitter, block))
      return false;
    for (size_t done = 0; done < block->bytes.size; done += most)
      write_srec_record(
          emitter, type, block->address + done,
          (struct span){bytes_at(block, done), min_u64(block->bytes.size - done, most)});
  }
  write_srec_record(emitter, SREC_TYPE_COUNT - type, emitter->memory->entry, (struct span){0});
  return true;
}

static void write_verilog_line(struct emitter *emitter, struct span bytes, size_t word_size) {
  char *to = start_line(emitter);
  for (size_t done = 0; done < bytes.size; done += word_size) {
    size_t size = min_u64(word_size, bytes.size - done);
    if (done)
      *to++ = ' ';
    for (size_t i = 0; i < size; i++)
      to = format_upper_byte(
          to, bytes.data[done + (emitter->style->is_little_endian ? size - 1 - i : i)]);
  }
  end_line(emitter, to);
}

static bool write_verilog(struct emitter *emitter) {
  size_t word_size = max_u64(emitter->style->word_size, 1);
  for (size_t rank = 0; rank < emitter->memory->count; rank++) {
    const struct raw_block *block = block_at(emitter, rank);
    if (block->address % word_size)
      return FAIL(emitter->error, "section '%s' at %#" PRIx64 " does not start on a %zu-byte word",
                  block->name, block->address, word_size);
    uint8_t address[sizeof(uint64_t)];
    unsigned address_size = fits_unsigned(block->address / word_size, 32) ? 4 : 8;
    store_uint(address, block->address / word_size, address_size, true);
    end_line(emitter, format_and_sum(format_text(start_line(emitter), "@"),
                                     (struct span){address, address_size}, &(uint8_t){0}));
    for (size_t done = 0; done < block->bytes.size; done += USUAL_RECORD_SIZE) {
      struct span line = {bytes_at(block, done),
                          min_u64(block->bytes.size - done, USUAL_RECORD_SIZE)};
      write_verilog_line(emitter, line, word_size);
    }
  }
  return true;
}

bool raw_write(enum raw_format format, const struct raw_memory *memory,
               const struct raw_style *style, struct arena *arena, struct piece_list *pieces,
               struct error *error) {
  static bool (*const writers[RAW_FORMAT_COUNT])(struct emitter *) = {
      [RAW_SREC] = write_srec,
      [RAW_VERILOG] = write_verilog,
      [RAW_BINARY] = write_binary,
      [RAW_IHEX] = write_ihex,
  };
  struct sort_key *order = ARENA_ARRAY(arena, struct sort_key, memory->count);
  uint64_t text_size = SMALLEST_CHUNK;
  for (size_t i = 0; i < memory->count; i++) {
    order[i] = (struct sort_key){memory->blocks[i].address, i};
    text_size += TEXT_PER_BYTE * min_u64(memory->blocks[i].bytes.size, LARGEST_CHUNK);
  }
  sort_keys(order, memory->count);
  struct emitter emitter = {memory,        order,  style,
                            arena,         pieces, .chunk_size = min_u64(text_size, LARGEST_CHUNK),
                            .error = error};
  return writers[format](&emitter);
}
