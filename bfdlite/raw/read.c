/* Reading raw memory images. */
#include "bfdlite/raw/raw.h"

#include "bfdlite/raw/records.h"
#include "support/byte_order.h"
#include "support/input_file.h"

#include <ctype.h>

enum { HEX = 16, DOS_END_OF_FILE = 0x1a, LARGEST_VERILOG_WORD = 16 };

static const char *const format_names[RAW_FORMAT_COUNT] = {
    [RAW_SREC] = "srec", [RAW_VERILOG] = "verilog", [RAW_BINARY] = "binary", [RAW_IHEX] = "ihex"};

struct block_list VECTOR(struct raw_block);

struct reader {
  const char *start, *pos, *end;
  unsigned line;
  uint64_t record_offset;
  struct block_list blocks;
  uint8_t *next_byte;                 /* All the blocks' bytes lie one after another. */
  bool starts_a_block;                /* Even if the next data continues the last. */
  uint64_t segment_base, linear_base; /* Of Intel HEX. */
  uint64_t word_address, words_since; /* Of Verilog: the last "@ADDRESS", and the words after it. */
  uint64_t entry;
  bool has_ended;
  struct error *error;
};

const char *raw_format_name(enum raw_format format) { return format_names[format]; }

enum raw_format raw_format_named(const char *name) {
  for (enum raw_format format = RAW_NONE + 1; format < RAW_FORMAT_COUNT; format++)
    if (same_text(format_names[format], name))
      return format;
  return RAW_NONE;
}

static void skip_space(struct reader *reader) {
  for (; reader->pos < reader->end && isspace((unsigned char)*reader->pos); reader->pos++)
    reader->line += *reader->pos == '\n';
}

static struct reader start_reading(struct span bytes) {
  struct string text =
      without_byte_order_mark((struct string){(const char *)bytes.data, bytes.size});
  struct reader reader = {(const char *)bytes.data, text.data, text.data + text.length, .line = 1};
  skip_space(&reader);
  return reader;
}

static size_t count_digits(const char *start, const char *end) {
  const char *pos = start;
  while (pos < end && digit_value(*pos) < HEX)
    pos++;
  return (size_t)(pos - start);
}

enum raw_format raw_recognise(struct span bytes) {
  enum { SHORTEST_RECORD_DIGITS = 9 };
  struct reader reader = start_reading(bytes);
  if (reader.pos == reader.end || count_digits(reader.pos + 1, reader.end) < SHORTEST_RECORD_DIGITS)
    return RAW_NONE;
  if (*reader.pos == ':')
    return RAW_IHEX;
  return *reader.pos == 'S' ? RAW_SREC : RAW_NONE;
}

static bool refuse(const struct reader *reader, const char *fault) {
  return FAIL(reader->error, "line %u: %s", reader->line, fault);
}

static void add_data(struct reader *reader, uint64_t address, const uint8_t *data, size_t size) {
  if (size == 0)
    return;
  const struct raw_block *last = reader->blocks.count ? &VECTOR_LAST(&reader->blocks) : NULL;
  if (!last || reader->starts_a_block || last->address + last->bytes.size != address)
    VECTOR_PUSH(&reader->blocks,
                (struct raw_block){NULL, address, {reader->next_byte, 0}, reader->record_offset});
  reader->starts_a_block = false;
  memcpy(reader->next_byte, data, size);
  reader->next_byte += size;
  VECTOR_LAST(&reader->blocks).bytes.size += size;
}

/* Takes pairs of hex digits for as long as there are any, and returns how many. */
static size_t take_bytes(struct reader *reader, uint8_t *bytes, size_t most) {
  size_t count = 0;
  for (; count < most && reader->end - reader->pos >= 2; reader->pos += 2) {
    unsigned high = digit_value(reader->pos[0]);
    unsigned low = digit_value(reader->pos[1]);
    if ((high | low) >= HEX)
      break;
    bytes[count++] = (uint8_t)(high << 4 | low);
  }
  return count;
}

static bool read_ihex_record(struct reader *reader) {
  static const uint8_t data_sizes[] = {[IHEX_SEGMENT_BASE] = 2,
                                       [IHEX_SEGMENT_ENTRY] = 4,
                                       [IHEX_LINEAR_BASE] = 2,
                                       [IHEX_LINEAR_ENTRY] = 4};
  uint8_t record[RECORD_MOST_BYTES];
  if (*reader->pos++ != ':')
    return refuse(reader, "an Intel HEX record must start with ':'");
  size_t size = take_bytes(reader, record, sizeof record);
  if (size <= IHEX_HEADER_SIZE || size != IHEX_HEADER_SIZE + record[0] + 1U)
    return refuse(reader, "the record is not as long as it says");
  if (record_sum(record, size) != 0)
    return refuse(reader, "bad checksum");
  unsigned type = record[3];
  if (type > IHEX_LINEAR_ENTRY || (type > IHEX_END && record[0] != data_sizes[type]))
    return refuse(reader, "unknown kind of record");

  const uint8_t *data = record + IHEX_HEADER_SIZE;
  uint64_t offset = load_uint(record + 1, 2, true);
  uint64_t value = load_uint(data, data_sizes[type], true);
  reader->starts_a_block |= type != IHEX_DATA;
  reader->has_ended = type == IHEX_END;
  if (type == IHEX_DATA)
    add_data(reader, reader->linear_base + reader->segment_base + offset, data, record[0]);
  else if (type == IHEX_END)
    reader->entry = reader->entry ? reader->entry : offset;
  else if (type == IHEX_SEGMENT_BASE)
    reader->segment_base = value << 4;
  else if (type == IHEX_LINEAR_BASE)
    reader->linear_base = value << 16;
  else
    reader->entry = type == IHEX_LINEAR_ENTRY ? value : (value >> 16 << 4) + (uint16_t)value;
  return true;
}

static bool read_srec_record(struct reader *reader) {
  uint8_t record[RECORD_MOST_BYTES];
  if (reader->end - reader->pos < 2 || reader->pos[0] != 'S')
    return refuse(reader, "an S-record must start with 'S' and its type");
  unsigned type = digit_value(reader->pos[1]);
  if (type >= SREC_TYPE_COUNT || !srec_address_size(type))
    return refuse(reader, "unknown kind of record");
  reader->pos += 2;
  unsigned address_size = srec_address_size(type);
  size_t size = take_bytes(reader, record, sizeof record);
  if (size < address_size + 2 || size != record[0] + 1U)
    return refuse(reader, "the record is not as long as it says");
  if (record_sum(record, size) != UINT8_MAX)
    return refuse(reader, "bad checksum");

  uint64_t address = load_uint(record + 1, address_size, true);
  reader->has_ended = type >= SREC_FIRST_END;
  if (reader->has_ended)
    reader->entry = address;
  else if (type == SREC_HEADER || type > SREC_LAST_DATA)
    reader->starts_a_block = true;
  else
    add_data(reader, address, record + 1 + address_size, size - address_size - 2);
  return true;
}

/* "@ADDRESS", a comment, or a word. An address counts words, which are read as big-endian. */
static bool read_verilog_item(struct reader *reader) {
  if (string_starts_with(string_between(reader->pos, reader->end), "//")) {
    const char *line_end = memchr(reader->pos, '\n', (size_t)(reader->end - reader->pos));
    reader->pos = line_end ? line_end : reader->end;
    return true;
  }
  bool is_address = *reader->pos == '@';
  reader->pos += is_address;
  size_t digits = count_digits(reader->pos, reader->end);
  if (is_address) {
    if (digits == 0 || digits > 2 * sizeof(uint64_t))
      return refuse(reader, "bad address");
    for (reader->word_address = reader->words_since = 0; digits--;)
      reader->word_address = reader->word_address * HEX + digit_value(*reader->pos++);
    return true;
  }
  uint8_t word[LARGEST_VERILOG_WORD];
  if (digits == 0 || digits % 2 || digits > 2 * sizeof word)
    return refuse(reader, "a word must be 1 to 16 pairs of hex digits");
  size_t size = take_bytes(reader, word, sizeof word);
  const struct raw_block *last = reader->words_since++ ? &VECTOR_LAST(&reader->blocks) : NULL;
  add_data(reader, last ? last->address + last->bytes.size : reader->word_address * size, word,
           size);
  return true;
}

static bool read_text(struct reader *reader, enum raw_format format) {
  static bool (*const read_next[RAW_FORMAT_COUNT])(struct reader *) = {
      [RAW_SREC] = read_srec_record,
      [RAW_VERILOG] = read_verilog_item,
      [RAW_IHEX] = read_ihex_record};
  while (reader->pos < reader->end && !reader->has_ended && *reader->pos != DOS_END_OF_FILE) {
    reader->record_offset = (uint64_t)(reader->pos - reader->start);
    if (!read_next[format](reader))
      return false;
    skip_space(reader);
  }
  return true;
}

bool raw_read(enum raw_format format, struct span bytes, struct arena *arena,
              struct raw_memory *memory, struct error *error) {
  if (format == RAW_BINARY) {
    struct raw_block whole = {.name = ".data", .bytes = bytes};
    *memory = (struct raw_memory){arena_copy(arena, &whole, sizeof whole), 1, 0};
    return true;
  }
  if (format != RAW_VERILOG && raw_recognise(bytes) != format)
    return FAIL(error, "file format not recognized");
  struct reader reader = start_reading(bytes);
  reader.error = error;
  reader.next_byte = arena_allocate(arena, bytes.size / 2);
  bool is_sound = read_text(&reader, format);
  size_t count = reader.blocks.count;
  *memory =
      (struct raw_memory){arena_copy(arena, reader.blocks.items, count * sizeof(struct raw_block)),
                          count, reader.entry};
  for (size_t i = 0; i < count; i++)
    memory->blocks[i].name = arena_printf(arena, ".sec%zu", i + 1);
  VECTOR_RELEASE(&reader.blocks);
  return is_sound;
}

void raw_prefixed_symbols(const char *prefix, uint64_t size, struct arena *arena,
                          struct raw_symbol symbols[RAW_BINARY_SYMBOL_COUNT]) {
  enum { LARGEST_DIGIT = 35 };
  char *stem = arena_copy_string(arena, string_of(prefix));
  for (char *character = stem; *character; character++)
    if (digit_value(*character) > LARGEST_DIGIT)
      *character = '_';
  symbols[0] = (struct raw_symbol){arena_printf(arena, "%s_start", stem), 0, false};
  symbols[1] = (struct raw_symbol){arena_printf(arena, "%s_end", stem), size, false};
  symbols[2] = (struct raw_symbol){arena_printf(arena, "%s_size", stem), size, true};
}

void raw_binary_symbols(const char *file_name, uint64_t size, struct arena *arena,
                        struct raw_symbol symbols[RAW_BINARY_SYMBOL_COUNT]) {
  raw_prefixed_symbols(arena_printf(arena, "_binary_%s", file_name), size, arena, symbols);
}
