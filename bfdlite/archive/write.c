/* Laying out an archive: the index, the long names, then the members. */
#include "bfdlite/archive/write.h"

#include "bfdlite/archive/format.h"
#include "support/bits.h"
#include "support/buffer.h"
#include "support/format.h"

#define SET_NUMBER(header, field, value, base)                                                     \
  set_number((header)->field, sizeof(header)->field, value, base)

/* The most that the ten digits of a header's size can say. */
#define LARGEST_MEMBER UINT64_C(9999999999)

/* A number too wide for its field is stored as zero, which readers take for "not known". */
static void set_number(char *field, size_t width, uint64_t value, unsigned base) {
  char text[FORMAT_NUMBER_ROOM];
  size_t length = (size_t)(format_padded(text, value, base, 1, '0') - text);
  if (length <= width)
    memcpy(field, text, length);
  else
    *field = '0';
}

static void start_header(struct archive_header *header, const char *name, uint64_t size) {
  memset(header, ' ', sizeof *header);
  format_text(header->name, name);
  SET_NUMBER(header, size, size, 10);
  format_text(header->end, ARCHIVE_HEADER_END);
}

static void set_attributes(struct archive_header *header, struct archive_attributes attributes) {
  SET_NUMBER(header, time, (uint64_t)attributes.time, 10);
  SET_NUMBER(header, owner, attributes.owner, 10);
  SET_NUMBER(header, group, attributes.group, 10);
  SET_NUMBER(header, mode, attributes.mode, 8);
}

/* In a header, a slash would end the name. */
static bool fits_in_header(struct string name) {
  return name.length > 0 && name.length <= ARCHIVE_SHORT_NAME_LIMIT &&
         !memchr(name.data, '/', name.length);
}

static bool refer_to_long_name(struct archive_header *header, size_t offset,
                               uint64_t nested_offset) {
  char text[3 * FORMAT_NUMBER_ROOM] = "/";
  char *end = format_decimal(text + 1, offset);
  if (nested_offset)
    end = format_decimal(format_text(end, ":"), nested_offset);
  size_t length = (size_t)(end - text);
  memcpy(header->name, text, min_u64(length, sizeof header->name));
  return length <= sizeof header->name;
}

static bool refuse(const struct archive_entry *entry, const char *fault, struct error *error) {
  return FAIL(error, "member '%.*s' %s", STRING_ARGUMENTS(entry->name), fault);
}

static bool make_headers(const struct archive_description *archive, struct archive_header *headers,
                         struct buffer *long_names, struct error *error) {
  size_t name_offset = 0;
  for (size_t i = 0; i < archive->count; i++) {
    const struct archive_entry *entry = &archive->entries[i];
    if (entry->size > LARGEST_MEMBER)
      return refuse(entry, "exceeds the limit of 9999999999 bytes", error);
    start_header(&headers[i], "", entry->size);
    set_attributes(&headers[i], entry->attributes);
    if (!archive->is_thin && fits_in_header(entry->name)) {
      *format_bytes(headers[i].name, entry->name.data, entry->name.length) = '/';
      continue;
    }
    if (memchr(entry->name.data, '\n', entry->name.length))
      return refuse(entry, "has a line break in its name", error);
    if (!archive->is_thin || i == 0 || !string_equal(entry->name, entry[-1].name)) {
      name_offset = long_names->size;
      buffer_append(long_names, entry->name.data, entry->name.length);
      buffer_append(long_names, "/\n", 2);
    }
    /* GNU's ar leaves the slash that would have ended a short name of the greatest length.
       It means nothing, but caches and reproducible builds compare bytes. */
    if (archive->is_thin && entry->plain_name_length == ARCHIVE_SHORT_NAME_LIMIT)
      headers[i].name[ARCHIVE_SHORT_NAME_LIMIT] = '/';
    if (!refer_to_long_name(&headers[i], name_offset, entry->nested_offset))
      return refuse(entry, "is too large for a thin archive to refer into", error);
  }
  return true;
}

/* The table of long names with its header, or nothing if there are none. */
static struct span make_name_table(struct span names, struct arena *arena) {
  if (names.size == 0)
    return names;
  size_t size = align_up(names.size, ARCHIVE_MEMBER_ALIGNMENT);
  struct archive_header *header = arena_allocate(arena, sizeof *header + size);
  start_header(header, ARCHIVE_LONG_NAMES_NAME, size);
  memset(format_bytes((char *)(header + 1), names.data, names.size), '\n', size - names.size);
  return (struct span){(const uint8_t *)header, sizeof *header + size};
}

static uint64_t stored_size(const struct archive_description *archive, size_t index) {
  uint64_t contents = archive->is_thin ? 0 : archive->entries[index].size;
  return sizeof(struct archive_header) + align_up(contents, ARCHIVE_MEMBER_ALIGNMENT);
}

struct index_shape {
  bool is_needed;
  unsigned word_size;
  uint64_t symbol_count, names_size;
};

static uint64_t index_size(const struct index_shape *shape) {
  uint64_t size = (shape->symbol_count + 1) * shape->word_size + shape->names_size;
  return align_up(size, shape->word_size == 8 ? 8 : ARCHIVE_MEMBER_ALIGNMENT);
}

static uint64_t first_member_offset(const struct index_shape *shape, size_t name_table_size) {
  return ARCHIVE_MAGIC_SIZE + sizeof(struct archive_header) + index_size(shape) + name_table_size;
}

static struct index_shape measure_index(const struct archive_description *archive,
                                        size_t name_table_size) {
  struct index_shape shape = {.word_size = 4};
  uint64_t offset = 0;
  uint64_t last_indexed = 0;
  for (size_t i = 0; i < archive->count; i++) {
    const struct archive_definitions *definitions = &archive->entries[i].definitions;
    shape.is_needed |= definitions->is_object;
    shape.symbol_count += definitions->count;
    shape.names_size += definitions->names.size;
    if (definitions->count)
      last_indexed = offset;
    offset += stored_size(archive, i);
  }
  if (first_member_offset(&shape, name_table_size) + last_indexed > UINT32_MAX)
    shape.word_size = 8;
  return shape;
}

static void append_index(const struct archive_description *archive, size_t name_table_size,
                         struct arena *arena, struct piece_list *pieces) {
  struct index_shape shape = measure_index(archive, name_table_size);
  if (!shape.is_needed)
    return;
  unsigned word_size = shape.word_size;
  size_t size = sizeof(struct archive_header) + (shape.symbol_count + 1) * word_size;
  struct archive_header *header = arena_allocate(arena, size);
  start_header(header, word_size == 8 ? ARCHIVE_INDEX_64_NAME : ARCHIVE_INDEX_32_NAME,
               index_size(&shape));
  set_attributes(header, (struct archive_attributes){.time = archive->index_time});
  pieces_append(pieces, header, size);

  uint8_t *word = (uint8_t *)(header + 1);
  store_uint(word, shape.symbol_count, word_size, true);
  uint64_t offset = first_member_offset(&shape, name_table_size);
  for (size_t i = 0; i < archive->count; i++) {
    const struct archive_definitions *definitions = &archive->entries[i].definitions;
    for (size_t symbol = 0; symbol < definitions->count; symbol++)
      store_uint(word += word_size, offset, word_size, true);
    pieces_append(pieces, definitions->names.data, definitions->names.size);
    offset += stored_size(archive, i);
  }
  pieces_pad_to(pieces, first_member_offset(&shape, 0));
}

static void append_contents(const struct archive_entry *entry, struct piece_list *pieces) {
  for (size_t i = 0; i < entry->piece_count; i++)
    pieces_append(pieces, entry->pieces[i].data, entry->pieces[i].size);
  pieces_append(pieces, "\n", entry->size % ARCHIVE_MEMBER_ALIGNMENT);
}

bool archive_write(const struct archive_description *archive, struct arena *arena,
                   struct piece_list *pieces, struct error *error) {
  struct archive_header *headers = ARENA_ARRAY(arena, struct archive_header, archive->count);
  struct buffer long_names = {0};
  bool named = make_headers(archive, headers, &long_names, error);
  struct span name_table = make_name_table(buffer_span(&long_names), arena);
  buffer_release(&long_names);
  if (!named)
    return false;

  pieces_append(pieces, archive->is_thin ? ARCHIVE_THIN_MAGIC : ARCHIVE_MAGIC, ARCHIVE_MAGIC_SIZE);
  if (archive->has_index)
    append_index(archive, name_table.size, arena, pieces);
  pieces_append(pieces, name_table.data, name_table.size);
  for (size_t i = 0; i < archive->count; i++) {
    pieces_append(pieces, &headers[i], sizeof headers[i]);
    if (!archive->is_thin)
      append_contents(&archive->entries[i], pieces);
  }
  return true;
}
