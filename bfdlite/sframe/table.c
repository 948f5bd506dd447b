/* The header of an SFrame section, and its list of functions. */
#include "bfdlite/elf/constants.h"
#include "bfdlite/sframe/sframe.h"
#include "support/bits.h"

enum {
  MAGIC = 0xdee2,
  HEADER_SIZE = 28,
  ATTRIBUTES_SIZE = 5,       /* In version 3, these come before each function's rows. */
  VERSION_1_BLOCK_SIZE = 16, /* That version has no field for it. */
};

/* The bits of a function's first and second info bytes. */
enum {
  ROW_START_SIZE_MASK = 0xf,
  REPEATS = 1 << 4,
  B_KEY = 1 << 5,
  SIGNAL_FRAME = 1 << 7,
  TYPE_MASK = 0x1f,
  TYPE_FLEXIBLE = 1,
};

static const struct sframe_abi abis[] = {
    {1, EM_AARCH64, true, 31, 29, 0, 1, 0, true},
    {2, EM_AARCH64, false, 31, 29, 0, 1, 0, true},
    {3, EM_X86_64, false, 7, 6, -8, 1, 0, false},
    {4, EM_S390, true, 15, 11, 0, 8, 160, false},
};

static const uint8_t function_sizes[] = {[1] = 17, [2] = 20, [3] = 16};

const struct sframe_abi *sframe_abi_for(uint16_t machine, struct elf_encoding encoding) {
  for (size_t i = 0; i < COUNT_OF(abis) && elf_word_size(encoding) == 8; i++)
    if (abis[i].machine == machine && abis[i].big_endian == encoding.big_endian)
      return &abis[i];
  return NULL;
}

static bool read_header(struct cursor *cursor, struct sframe_header *header, struct error *error) {
  uint16_t magic = cursor_u16(cursor);
  header->version = cursor_u8(cursor);
  header->flags = cursor_u8(cursor);
  uint8_t id = cursor_u8(cursor);
  header->fixed_frame_offset = (int8_t)cursor_u8(cursor);
  header->fixed_return_offset = (int8_t)cursor_u8(cursor);
  if (magic != MAGIC)
    return FAIL(error, "this is not SFrame data");
  if (header->version < 1 || header->version > SFRAME_VERSION)
    return FAIL(error, "SFrame version %u is not known", header->version);
  if (id < 1 || id > COUNT_OF(abis) || abis[id - 1].big_endian != cursor->big_endian)
    return FAIL(error, "SFrame ABI %u is not known", id);
  header->abi = &abis[id - 1];
  return true;
}

bool sframe_open(struct sframe_table *table, struct span bytes, uint64_t address,
                 struct error *error) {
  struct cursor cursor = cursor_over(bytes, bytes.size && bytes.data[0] == MAGIC >> 8);
  *table = (struct sframe_table){.address = address};
  if (!read_header(&cursor, &table->header, error))
    return false;
  uint64_t header_end = HEADER_SIZE + (uint64_t)cursor_u8(&cursor);
  table->function_count = cursor_u32(&cursor);
  table->row_count = cursor_u32(&cursor);
  uint32_t rows_size = cursor_u32(&cursor);
  table->functions_offset = header_end + cursor_u32(&cursor);
  uint64_t rows_offset = header_end + cursor_u32(&cursor);
  if (cursor.failed ||
      !span_table(bytes, table->functions_offset, table->function_count,
                  function_sizes[table->header.version], &table->functions) ||
      !span_slice(bytes, rows_offset, rows_size, &table->rows))
    return FAIL(error, "the SFrame data is cut short");
  return true;
}

uint64_t sframe_start_field(const struct sframe_table *table, uint32_t index) {
  return table->functions_offset + (uint64_t)index * function_sizes[table->header.version];
}

/* ENTRY is past the fields that all versions have in the list. Returns false for an unknown kind
   of function. */
static bool read_attributes(uint8_t version, struct cursor *entry, struct cursor *rows,
                            struct sframe_function *function) {
  struct cursor *source = version < 3 ? entry : rows;
  function->row_count = (uint32_t)cursor_uint(source, version < 3 ? 4 : 2);
  uint8_t info = cursor_u8(source);
  uint8_t type = version < 3 ? 0 : cursor_u8(source) & TYPE_MASK;
  function->repeats = info & REPEATS;
  function->block_size = version > 1 ? cursor_u8(source) : function->repeats * VERSION_1_BLOCK_SIZE;
  function->uses_b_key = info & B_KEY;
  function->is_signal_frame = version >= 3 && (info & SIGNAL_FRAME);
  function->is_flexible = type == TYPE_FLEXIBLE;
  function->row_start_size = (uint8_t)(1U << (info & ROW_START_SIZE_MASK));
  return type <= TYPE_FLEXIBLE && (info & ROW_START_SIZE_MASK) <= 2;
}

bool sframe_function_at(const struct sframe_table *table, uint32_t index,
                        struct sframe_function *function, struct error *error) {
  const struct sframe_header *header = &table->header;
  uint64_t field = sframe_start_field(table, index);
  struct cursor entry =
      cursor_at(table->functions, field - table->functions_offset, header->abi->big_endian);
  unsigned start_size = sframe_start_size(header->version);
  function->start = table->address + (header->flags & SFRAME_PC_RELATIVE ? field : 0) +
                    (uint64_t)sign_extend(cursor_uint(&entry, start_size), start_size * 8);
  function->size = cursor_u32(&entry);
  struct cursor rows = cursor_at(table->rows, cursor_u32(&entry), header->abi->big_endian);
  if (!read_attributes(header->version, &entry, &rows, function))
    return FAIL(error, "SFrame function %u is of an unknown kind", index);
  const uint8_t *first = rows.pos;
  for (uint32_t i = 0; i < function->row_count && !rows.failed; i++)
    sframe_read_row(&rows, header, function);
  function->rows = (struct span){first, (size_t)(rows.pos - first)};
  return !rows.failed || FAIL(error, "the rows of SFrame function %u are damaged", index);
}

struct sframe_header sframe_new_header(const struct sframe_abi *abi, uint8_t version) {
  return (struct sframe_header){.abi = abi,
                                .version = version,
                                .flags = version > 1 ? SFRAME_PC_RELATIVE : 0,
                                .fixed_return_offset = abi->fixed_return_offset};
}

uint64_t sframe_written_start_field(uint8_t version, size_t index) {
  return HEADER_SIZE + (uint64_t)index * function_sizes[version];
}

uint64_t sframe_size(uint8_t version, size_t count, uint64_t rows_size) {
  uint64_t attributes_size = version < 3 ? 0 : (uint64_t)count * ATTRIBUTES_SIZE;
  return sframe_written_start_field(version, count) + attributes_size + rows_size;
}

static void put(const struct sframe_header *header, uint8_t **at, uint64_t value, unsigned size) {
  store_uint(*at, value, size, header->abi->big_endian);
  *at += size;
}

static void write_attributes(const struct sframe_header *header, uint8_t **at,
                             const struct sframe_function *function) {
  unsigned info = lowest_set_bit(function->row_start_size) | (function->repeats ? REPEATS : 0) |
                  (function->uses_b_key ? B_KEY : 0) |
                  (function->is_signal_frame ? SIGNAL_FRAME : 0);
  put(header, at, function->row_count, header->version < 3 ? 4 : 2);
  put(header, at, info, 1);
  if (header->version >= 3)
    put(header, at, function->is_flexible ? TYPE_FLEXIBLE : 0, 1);
  if (header->version >= 2)
    put(header, at, function->block_size, 1);
  if (header->version == 2)
    put(header, at, 0, 2);
}

static void write_header(uint8_t *at, const struct sframe_header *header, size_t function_count,
                         uint64_t row_count, uint64_t rows_size) {
  put(header, &at, MAGIC, 2);
  put(header, &at, header->version, 1);
  put(header, &at, header->flags, 1);
  put(header, &at, header->abi->id, 1);
  put(header, &at, (uint8_t)header->fixed_frame_offset, 1);
  put(header, &at, (uint8_t)header->fixed_return_offset, 1);
  put(header, &at, 0, 1); /* No auxiliary header. */
  put(header, &at, function_count, 4);
  put(header, &at, row_count, 4);
  put(header, &at, rows_size, 4);
  put(header, &at, 0, 4); /* The functions come first. */
  put(header, &at, function_count * function_sizes[header->version], 4);
}

bool sframe_write(uint8_t *at, uint64_t address, const struct sframe_header *header,
                  const struct sframe_function *functions, size_t count, struct error *error) {
  uint8_t *entry = at + HEADER_SIZE;
  uint8_t *const first_row = at + sframe_written_start_field(header->version, count);
  uint8_t *row = first_row;
  uint64_t row_count = 0;
  unsigned start_size = sframe_start_size(header->version);
  for (size_t i = 0; i < count; i++) {
    const struct sframe_function *function = &functions[i];
    uint64_t base = address + sframe_start_base(header, i);
    if (!fits_signed((int64_t)(function->start - base), start_size * 8) ||
        (header->version >= 3 && function->row_count > UINT16_MAX))
      return FAIL(error, "the function at 0x%llx does not fit SFrame version %u",
                  (unsigned long long)function->start, header->version);
    put(header, &entry, function->start - base, start_size);
    put(header, &entry, function->size, 4);
    put(header, &entry, (uint64_t)(row - first_row), 4);
    write_attributes(header, header->version < 3 ? &entry : &row, function);
    if (function->rows.size)
      memcpy(row, function->rows.data, function->rows.size);
    row += function->rows.size;
    row_count += function->row_count;
  }
  write_header(at, header, count, row_count, (uint64_t)(row - first_row));
  return (uint64_t)(row - at) <= UINT32_MAX || FAIL(error, "SFrame data has a limit of 4 GiB");
}
