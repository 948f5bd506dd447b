#include "bfdlite/coff/encode.h"

#include "support/bits.h"
#include "support/format.h"

enum { BIG_OBJECT_VERSION = 2, STRINGS_SIZE_FIELD = 4, DIRECTORY_SIZE = 8 };

/* A section's header has room for "/" and seven decimal digits. */
enum { LARGEST_DECIMAL_NAME_OFFSET = 9999999 };

/* Stores a field, and moves on to the next. */
static void put(uint8_t **at, uint64_t value, unsigned size) {
  store_uint(*at, value, size, false);
  *at += size;
}

static void put_bytes(uint8_t **at, const void *bytes, size_t size) {
  memcpy(*at, bytes, size);
  *at += size;
}

static void put_small_header(uint8_t **at, const struct coff_header *header, size_t optional_size) {
  put(at, header->target->coff.machine, 2);
  put(at, header->section_count, 2);
  put(at, header->time, 4);
  put(at, header->symbols_offset, 4);
  put(at, header->symbol_count, 4);
  put(at, optional_size, 2);
  put(at, header->flags, 2);
}

static void put_big_header(uint8_t **at, const struct coff_header *header) {
  put(at, 0, 2); /* No machine, and an impossible count of sections. */
  put(at, UINT16_MAX, 2);
  put(at, BIG_OBJECT_VERSION, 2);
  put(at, header->target->coff.machine, 2);
  put(at, header->time, 4);
  put_bytes(at, coff_big_object_class, sizeof coff_big_object_class);
  put(at, 0, 8); /* Four fields that only .NET's objects use. */
  put(at, 0, 8);
  put(at, header->section_count, 4);
  put(at, header->symbols_offset, 4);
  put(at, header->symbol_count, 4);
}

void coff_encode_header(const struct coff_header *header, uint8_t *at) {
  if (header->kind == COFF_BIG_OBJECT)
    put_big_header(&at, header);
  else
    put_small_header(&at, header, 0);
}

struct span pe_usual_dos_program(void) {
  static const char program[128] =
      /* The header: sizes, the stack, and in its last word the offset of the PE signature. */
      "MZ\x90\0\3\0\0\0\4\0\0\0\xff\xff\0\0\xb8\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\0"
      "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80\0\0\0"
      /* The code prints the text that follows it, and exits with status 1. */
      "\x0e\x1f\xba\x0e\0\xb4\x09\xcd\x21\xb8\x01\x4c\xcd\x21"
      "This program cannot be run in DOS mode.\r\r\n$";
  return (struct span){(const uint8_t *)program, sizeof program};
}

static uint32_t directory_count_of(const struct pe_header *optional) {
  return optional->directory_count - 1 < PE_DIRECTORY_COUNT ? optional->directory_count
                                                            : PE_DIRECTORY_COUNT;
}

static size_t optional_header_size(const struct target *target, uint32_t directory_count) {
  size_t whole = target->encoding.is_64 ? PE64_OPTIONAL_HEADER_SIZE : PE32_OPTIONAL_HEADER_SIZE;
  return whole - (size_t)(PE_DIRECTORY_COUNT - directory_count) * DIRECTORY_SIZE;
}

size_t pe_headers_size(const struct target *target, struct span dos_program) {
  return pe_section_table_offset(target, dos_program, &(struct pe_header){0});
}

size_t pe_section_table_offset(const struct target *target, struct span dos_program,
                               const struct pe_header *optional) {
  return dos_program.size + sizeof PE_SIGNATURE + COFF_HEADER_SIZE +
         optional_header_size(target, directory_count_of(optional));
}

static void put_version(uint8_t **at, struct pe_version version, unsigned part_size) {
  put(at, version.major, part_size);
  put(at, version.minor, part_size);
}

static void put_optional_header(uint8_t **at, const struct pe_header *header, bool is_64) {
  unsigned word_size = is_64 ? 8 : 4;
  put(at, is_64 ? PE64_MAGIC : PE32_MAGIC, 2);
  put_version(at, header->linker, 1);
  put(at, header->code_size, 4);
  put(at, header->data_size, 4);
  put(at, header->zeros_size, 4);
  put(at, header->entry, 4);
  put(at, header->code_base, 4);
  put(at, header->data_base, is_64 ? 0 : 4);
  put(at, header->image_base, word_size);
  put(at, header->section_alignment, 4);
  put(at, header->file_alignment, 4);
  put_version(at, header->system, 2);
  put_version(at, header->image, 2);
  put_version(at, header->subsystem_version, 2);
  put(at, header->win32_version, 4);
  put(at, header->image_size, 4);
  put(at, header->headers_size, 4);
  put(at, 0, 4); /* For pe_set_checksum. */
  put(at, header->subsystem, 2);
  put(at, header->dll_flags, 2);
  put(at, header->stack_reserve, word_size);
  put(at, header->stack_commit, word_size);
  put(at, header->heap_reserve, word_size);
  put(at, header->heap_commit, word_size);
  put(at, header->loader_flags, 4);
  put(at, directory_count_of(header), 4);
  for (size_t i = 0; i < directory_count_of(header); i++) {
    put(at, header->directories[i].address, 4);
    put(at, header->directories[i].size, 4);
  }
}

void pe_encode_headers(struct span dos_program, const struct coff_header *header,
                       const struct pe_header *optional, uint8_t *at) {
  put_bytes(&at, dos_program.data, dos_program.size);
  put_bytes(&at, PE_SIGNATURE, sizeof PE_SIGNATURE);
  put_small_header(&at, header, optional_header_size(header->target, directory_count_of(optional)));
  put_optional_header(&at, optional, header->target->encoding.is_64);
}

/* Adds the carries back in. That also joins the 16-bit halves of any wider words in the sum. */
static uint32_t fold_to_16_bits(uint64_t sum) {
  while (sum > UINT16_MAX)
    sum = (sum & UINT16_MAX) + (sum >> 16);
  return (uint32_t)sum;
}

uint64_t pe_checksum_part(struct span bytes, uint64_t offset) {
  uint64_t sums[2] = {0}, carries[2] = {0};
  size_t i = 0;
  for (; bytes.size - i >= sizeof sums; i += sizeof sums) {
    uint64_t first = load_le64(bytes.data + i), second = load_le64(bytes.data + i + 8);
    sums[0] += first;
    carries[0] += sums[0] < first;
    sums[1] += second;
    carries[1] += sums[1] < second;
  }
  uint64_t sum = carries[0] + carries[1] + fold_to_16_bits(sums[0]) + fold_to_16_bits(sums[1]);
  for (; i < bytes.size; i++)
    sum += (uint64_t)bytes.data[i] << i % 2 * 8;
  return (uint64_t)fold_to_16_bits(sum) << offset % 2 * 8;
}

/* The checksum is the sum of all 16-bit words, with the carries added in, plus the file's size. */
void pe_set_checksum(uint8_t *headers, uint64_t sum, uint64_t size) {
  enum { CHECKSUM_OFFSET = sizeof PE_SIGNATURE + COFF_HEADER_SIZE + 64 };
  uint32_t signature_offset = load_le32(headers + PE_DOS_HEADER_SIZE - 4);
  store_le32(headers + signature_offset + CHECKSUM_OFFSET, (uint32_t)(fold_to_16_bits(sum) + size));
}

void coff_start_strings(struct buffer *strings) {
  if (strings->size == 0)
    buffer_fill(strings, 0, STRINGS_SIZE_FIELD);
}

static uint32_t coff_add_string(struct buffer *strings, struct string text) {
  coff_start_strings(strings);
  uint32_t offset = (uint32_t)strings->size;
  buffer_append(strings, text.data, text.length);
  buffer_append_byte(strings, 0);
  return offset;
}

struct span coff_finish_strings(struct buffer *strings) {
  coff_start_strings(strings);
  store_le32(strings->data, (uint32_t)strings->size);
  return buffer_span(strings);
}

static void encode_short_name(struct string name, uint8_t *at) {
  memset(at, 0, COFF_SHORT_NAME_SIZE);
  if (name.length)
    memcpy(at, name.data, name.length);
}

void coff_encode_long_section_name(uint32_t offset, uint8_t *at) {
  char text[1 + FORMAT_NUMBER_ROOM] = "//";
  const char *end = text + COFF_SHORT_NAME_SIZE;
  if (offset <= LARGEST_DECIMAL_NAME_OFFSET)
    end = format_decimal(text + 1, offset);
  else
    for (size_t i = COFF_SHORT_NAME_SIZE; i-- > 2; offset /= 64)
      text[i] = COFF_BASE_64_DIGITS[offset % 64];
  encode_short_name(string_between(text, end), at);
}

void coff_encode_section(const struct coff_section *section, struct buffer *strings, uint8_t *at) {
  if (section->name.length > COFF_SHORT_NAME_SIZE)
    coff_encode_long_section_name(coff_add_string(strings, section->name), at);
  else
    encode_short_name(section->name, at);
  at += COFF_SHORT_NAME_SIZE;
  put(&at, section->memory_size, 4);
  put(&at, section->address, 4);
  put(&at, section->file_size, 4);
  put(&at, section->offset, 4);
  put(&at, section->relocations_offset, 4);
  put(&at, 0, 4); /* Where COFF's own line numbers would be. */
  put(&at, min_u64(section->relocation_count, UINT16_MAX), 2);
  put(&at, 0, 2); /* Their count. */
  put(&at, section->flags, 4);
}

void coff_encode_symbol(const struct coff_symbol *symbol, enum coff_kind kind,
                        struct buffer *strings, uint8_t *at) {
  if (symbol->name.length > COFF_SHORT_NAME_SIZE)
    coff_encode_long_symbol_name(coff_add_string(strings, symbol->name), at);
  else
    encode_short_name(symbol->name, at);
  store_le32(at + 8, symbol->value);
  store_le32(at + 12, (uint32_t)symbol->section); /* The type follows after 2 bytes, or after 4. */
  at += kind == COFF_BIG_OBJECT ? 16 : 14;
  store_le16(at, symbol->type);
  at[2] = symbol->storage_class;
  at[3] = symbol->extra_count;
}

void coff_encode_section_definition(const struct coff_section_definition *definition, uint8_t *at) {
  put(&at, definition->size, 4);
  put(&at, definition->relocation_count, 2);
  put(&at, definition->line_count, 2);
  put(&at, definition->checksum, 4);
  put(&at, definition->associate, 2);
  put(&at, definition->selection, 2);
  put(&at, definition->associate >> 16, 2);
}
