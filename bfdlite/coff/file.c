#include "bfdlite/coff/file.h"

#include "support/bits.h"
#include "support/cursor.h"

const uint8_t coff_big_object_class[16] = {0xc7, 0xa1, 0xba, 0xd1, 0xee, 0xba, 0xa9, 0x4b,
                                           0xaf, 0x20, 0xfa, 0xf6, 0x6a, 0xa4, 0xdc, 0xb8};

enum { BIG_MACHINE_OFFSET = 6, BIG_CLASS_OFFSET = 12, BIG_COUNTS_OFFSET = 44 };

/* Where the header says that the tables are. */
struct layout {
  uint64_t sections_offset, symbols_offset;
  struct span optional_header;
};

static bool read_big_header(struct coff_file *file, struct layout *layout) {
  struct cursor cursor = cursor_at(file->bytes, BIG_MACHINE_OFFSET, false);
  file->target = coff_target_for_machine(cursor_u16(&cursor));
  file->time = cursor_u32(&cursor);
  cursor = cursor_at(file->bytes, BIG_COUNTS_OFFSET, false);
  file->section_count = cursor_u32(&cursor);
  layout->symbols_offset = cursor_u32(&cursor);
  file->symbol_count = cursor_u32(&cursor);
  layout->sections_offset = COFF_BIG_HEADER_SIZE;
  return file->target && coff_target_has_objects(file->target) && !cursor.failed;
}

static bool read_small_header(struct coff_file *file, uint64_t offset, struct layout *layout) {
  struct cursor cursor = cursor_at(file->bytes, offset, false);
  file->target = coff_target_for_machine(cursor_u16(&cursor));
  file->section_count = cursor_u16(&cursor);
  file->time = cursor_u32(&cursor);
  layout->symbols_offset = cursor_u32(&cursor);
  file->symbol_count = cursor_u32(&cursor);
  uint16_t optional_size = cursor_u16(&cursor);
  file->flags = cursor_u16(&cursor);
  layout->sections_offset = offset + COFF_HEADER_SIZE + optional_size;
  /* An object has no magic number, so its header has to look right in other ways. */
  return file->target && !cursor.failed &&
         (file->is_image || (optional_size == 0 && coff_target_has_objects(file->target))) &&
         span_slice(file->bytes, offset + COFF_HEADER_SIZE, optional_size,
                    &layout->optional_header);
}

static bool read_header(struct coff_file *file, struct span bytes, struct layout *layout) {
  *file = (struct coff_file){.bytes = bytes};
  *layout = (struct layout){0};
  file->is_image = span_starts_with(bytes, PE_DOS_MAGIC, strlen(PE_DOS_MAGIC));
  file->is_big = span_starts_with(span_from(bytes, BIG_CLASS_OFFSET), coff_big_object_class,
                                  sizeof coff_big_object_class);
  if (!file->is_image)
    return file->is_big ? read_big_header(file, layout) : read_small_header(file, 0, layout);
  struct cursor cursor = cursor_at(bytes, PE_DOS_HEADER_SIZE - 4, false);
  uint64_t offset = cursor_u32(&cursor);
  return span_starts_with(span_from(bytes, offset), PE_SIGNATURE, sizeof PE_SIGNATURE) &&
         read_small_header(file, offset + sizeof PE_SIGNATURE, layout);
}

const struct target *coff_target_of(struct span bytes) {
  struct coff_file file;
  return read_header(&file, bytes, &(struct layout){0}) ? file.target : NULL;
}

bool coff_is_recognised(struct span bytes) { return coff_target_of(bytes); }

static struct pe_version read_version(struct cursor *cursor, unsigned part_size) {
  struct pe_version version;
  version.major = (uint16_t)cursor_uint(cursor, part_size);
  version.minor = (uint16_t)cursor_uint(cursor, part_size);
  return version;
}

/* What a short header leaves out is zero. */
static void read_optional_header(struct pe_header *header, struct span bytes, unsigned word_size) {
  struct cursor cursor = cursor_over(bytes, false);
  header->magic = cursor_u16(&cursor);
  header->linker = read_version(&cursor, 1);
  header->code_size = cursor_u32(&cursor);
  header->data_size = cursor_u32(&cursor);
  header->zeros_size = cursor_u32(&cursor);
  header->entry = cursor_u32(&cursor);
  header->code_base = cursor_u32(&cursor);
  header->data_base = word_size == 4 ? cursor_u32(&cursor) : 0;
  header->image_base = cursor_uint(&cursor, word_size);
  header->section_alignment = cursor_u32(&cursor);
  header->file_alignment = cursor_u32(&cursor);
  header->system = read_version(&cursor, 2);
  header->image = read_version(&cursor, 2);
  header->subsystem_version = read_version(&cursor, 2);
  header->win32_version = cursor_u32(&cursor);
  header->image_size = cursor_u32(&cursor);
  header->headers_size = cursor_u32(&cursor);
  header->checksum = cursor_u32(&cursor);
  header->subsystem = cursor_u16(&cursor);
  header->dll_flags = cursor_u16(&cursor);
  header->stack_reserve = cursor_uint(&cursor, word_size);
  header->stack_commit = cursor_uint(&cursor, word_size);
  header->heap_reserve = cursor_uint(&cursor, word_size);
  header->heap_commit = cursor_uint(&cursor, word_size);
  header->loader_flags = cursor_u32(&cursor);
  header->directory_count = cursor_u32(&cursor);
  for (size_t i = 0; i < min_u64(header->directory_count, PE_DIRECTORY_COUNT); i++) {
    uint32_t address = cursor_u32(&cursor), size = cursor_u32(&cursor);
    header->directories[i] = (struct pe_extent){size ? address : 0, size};
  }
}

bool coff_open(struct coff_file *file, struct span bytes, struct error *error) {
  struct layout layout;
  if (!read_header(file, bytes, &layout))
    return FAIL(error, "file format not recognized");
  if (file->is_image)
    read_optional_header(&file->header, layout.optional_header,
                         file->target->encoding.is_64 ? 8 : 4);
  if (!span_table(bytes, layout.sections_offset, file->section_count, COFF_SECTION_SIZE,
                  &file->sections))
    return FAIL(error, "file truncated: the section table runs past its end");
  if (!layout.symbols_offset) {
    file->symbol_count = 0;
    return true;
  }
  if (!span_table(bytes, layout.symbols_offset, file->symbol_count, coff_symbol_size(file),
                  &file->symbols))
    return FAIL(error, "file truncated: the symbol table runs past its end");
  /* The strings follow the symbols, and start with their own size. */
  file->strings = span_from(bytes, layout.symbols_offset + file->symbols.size);
  struct cursor size = cursor_over(file->strings, false);
  file->strings.size = min_u64(file->strings.size, cursor_u32(&size));
  return true;
}

static struct string long_name(const struct coff_file *file, uint64_t offset) {
  const char *name = span_string(file->strings, offset);
  return name ? string_of(name) : (struct string){0};
}

/* 64 if it is no digit. */
static unsigned base_64_digit(char character) {
  static const char digits[] = COFF_BASE_64_DIGITS;
  return (unsigned)(strchrnul(digits, character) - digits);
}

/* A long name is "/" and its offset in decimal, or "//" and its offset in base 64. */
static struct string section_name(const struct coff_file *file, const uint8_t *field) {
  struct string name = string_in_field(field, COFF_SHORT_NAME_SIZE);
  if (name.length < 2 || name.data[0] != '/')
    return name;
  bool is_base_64 = name.data[1] == '/';
  unsigned base = is_base_64 ? 64 : 10;
  uint64_t offset = 0;
  for (size_t i = is_base_64 ? 2 : 1; i < name.length; i++) {
    unsigned digit = is_base_64 ? base_64_digit(name.data[i]) : digit_value(name.data[i]);
    if (digit >= base)
      return name;
    offset = offset * base + digit;
  }
  struct string found = long_name(file, offset);
  return found.data ? found : name;
}

struct coff_section coff_nameless_section_at(const struct coff_file *file, uint32_t index) {
  const uint8_t *at = file->sections.data + (size_t)index * COFF_SECTION_SIZE;
  return (struct coff_section){
      .memory_size = (uint32_t)load_uint(at + 8, 4, false),
      .address = (uint32_t)load_uint(at + 12, 4, false),
      .file_size = (uint32_t)load_uint(at + 16, 4, false),
      .offset = (uint32_t)load_uint(at + 20, 4, false),
      .relocations_offset = (uint32_t)load_uint(at + 24, 4, false),
      .relocation_count = (uint32_t)load_uint(at + 32, 2, false),
      .flags = coff_section_flags(file, index),
  };
}

struct coff_section coff_section_at(const struct coff_file *file, uint32_t index) {
  struct coff_section section = coff_nameless_section_at(file, index);
  section.name = section_name(file, file->sections.data + (size_t)index * COFF_SECTION_SIZE);
  return section;
}

uint32_t coff_section_flags(const struct coff_file *file, uint32_t index) {
  return load_le32(file->sections.data + (size_t)index * COFF_SECTION_SIZE + 36);
}

/* An image stores nothing for a section that is all zeros. */
uint32_t coff_section_size(const struct coff_file *file, const struct coff_section *section) {
  bool is_unstored = section->flags & COFF_SECTION_ZEROS && !(file->is_image && section->file_size);
  bool is_padded = file->is_image && section->file_size > section->memory_size;
  return section->memory_size && (is_unstored || is_padded) ? section->memory_size
                                                            : section->file_size;
}

bool coff_section_is_debugging(const char *name) {
  static const char *const prefixes[] = {".debug", ".zdebug", ".gnu.linkonce.w", ".gnu_debug",
                                         ".stab"};
  for (size_t i = 0; name[0] == '.' && i < COUNT_OF(prefixes); i++)
    if (name[1] == prefixes[i][1] && starts_with(name, prefixes[i]))
      return true;
  return false;
}

/* A long name is four zeros and its offset. */
static struct string symbol_name(const struct coff_file *file, const uint8_t *field, size_t size) {
  if (load_uint(field, 4, false) || !load_uint(field + 4, 4, false))
    return string_in_field(field, size);
  return long_name(file, load_uint(field + 4, 4, false));
}

struct coff_symbol coff_symbol_at(const struct coff_file *file, uint32_t index) {
  size_t size = coff_symbol_size(file);
  const uint8_t *at = file->symbols.data + index * size;
  uint32_t section = (uint32_t)load_uint(at + 12, file->is_big ? 4 : 2, false);
  struct coff_symbol symbol = {
      .value = (uint32_t)load_uint(at + 8, 4, false),
      .section =
          !file->is_big && section > COFF_MOST_SMALL_SECTIONS ? (int16_t)section : (int32_t)section,
      .type = (uint16_t)load_uint(at + size - 4, 2, false),
      .storage_class = at[size - 2],
      .extra_count = (uint8_t)min_u64(at[size - 1], file->symbol_count - index - 1),
  };
  symbol.extra = (struct span){at + size, symbol.extra_count * size};
  symbol.name = symbol.storage_class == COFF_CLASS_FILE && symbol.extra_count
                    ? symbol_name(file, symbol.extra.data, symbol.extra.size)
                    : symbol_name(file, at, COFF_SHORT_NAME_SIZE);
  return symbol;
}

uint32_t coff_next_global(const struct coff_file *file, uint32_t index) {
  size_t size = coff_symbol_size(file);
  while (index < file->symbol_count) {
    const uint8_t *end = file->symbols.data + ((size_t)index + 1) * size;
    if (end[-2] == COFF_CLASS_EXTERNAL || end[-2] == COFF_CLASS_WEAK)
      break;
    index += 1U + end[-1];
  }
  return index;
}

struct coff_section_definition coff_decode_section_definition(struct span record) {
  struct cursor cursor = cursor_over(record, false);
  struct coff_section_definition definition;
  definition.size = cursor_u32(&cursor);
  definition.relocation_count = cursor_u16(&cursor);
  definition.line_count = cursor_u16(&cursor);
  definition.checksum = cursor_u32(&cursor);
  definition.associate = cursor_u16(&cursor);
  definition.selection = cursor_u8(&cursor);
  cursor_u8(&cursor);
  if (record.size % COFF_BIG_SYMBOL_SIZE == 0)
    definition.associate |= (uint32_t)cursor_u16(&cursor) << 16;
  return definition;
}

bool coff_relocation_table(const struct coff_file *file, const struct coff_section *section,
                           struct span *table, struct error *error) {
  uint64_t offset = section->relocations_offset, count = section->relocation_count;
  /* A count that outgrows the header is in a first, dummy relocation, which it includes. */
  if (section->flags & COFF_SECTION_MANY_RELOCATIONS) {
    struct cursor first = cursor_at(file->bytes, offset, false);
    count = (uint32_t)(cursor_u32(&first) - 1);
    offset += COFF_RELOCATION_SIZE;
  }
  return span_table(file->bytes, offset, count, COFF_RELOCATION_SIZE, table) ||
         FAIL(error, "file truncated: the relocations of %.*s run past its end",
              STRING_ARGUMENTS(section->name));
}
