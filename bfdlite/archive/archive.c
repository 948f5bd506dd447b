/* Reading an archive's member headers, names and symbol index. */
#include "bfdlite/archive/archive.h"

#include "bfdlite/archive/format.h"
#include "support/bits.h"
#include "support/cursor.h"
#include "support/memory.h"

#include <inttypes.h>

#define FIELD(header, field) ((struct string){(header)->field, sizeof(header)->field})

/* BSD puts a long name at the start of the contents, and its length after this. */
#define BSD_NAME_PREFIX "#1/"

/* A thin archive may name a member of another thin archive, and so even itself. */
enum { NESTING_LIMIT = 16 };

static const struct {
  const char *name;
  enum archive_index_kind kind;
} index_names[] = {
    {ARCHIVE_INDEX_32_NAME, ARCHIVE_INDEX_32}, {ARCHIVE_INDEX_64_NAME, ARCHIVE_INDEX_64},
    {"__.SYMDEF", ARCHIVE_INDEX_BSD_32},       {"__.SYMDEF SORTED", ARCHIVE_INDEX_BSD_32},
    {"__.SYMDEF_64", ARCHIVE_INDEX_BSD_64},    {"__.SYMDEF_64 SORTED", ARCHIVE_INDEX_BSD_64},
};

bool archive_has_magic(struct span bytes) {
  return span_starts_with(bytes, ARCHIVE_MAGIC, ARCHIVE_MAGIC_SIZE) ||
         span_starts_with(bytes, ARCHIVE_THIN_MAGIC, ARCHIVE_MAGIC_SIZE);
}

static struct string after(struct string text, size_t skipped) {
  return (struct string){text.data + skipped, text.length - skipped};
}

static struct string without_trailing(struct string text, char padding) {
  while (text.length && text.data[text.length - 1] == padding)
    text.length--;
  return text;
}

/* Takes a number from the front of FIELD. No field is wide enough to overflow. */
static bool take_number(struct string *field, unsigned base, uint64_t *value) {
  while (field->length && field->data[0] == ' ')
    *field = after(*field, 1);
  size_t length = 0;
  for (*value = 0; length < field->length && digit_value(field->data[length]) < base; length++)
    *value = *value * base + digit_value(field->data[length]);
  *field = after(*field, length);
  return length > 0;
}

static uint64_t number_or_zero(struct string field, unsigned base) {
  uint64_t value;
  take_number(&field, base, &value);
  return value;
}

/* REFERENCE is "OFFSET" into the table of long names, or in a thin archive "OFFSET:NESTED". */
static bool read_long_name(const struct archive *archive, struct string reference,
                           struct archive_member *member) {
  uint64_t offset;
  if (!take_number(&reference, 10, &offset) || offset >= archive->long_names.size)
    return false;
  if (archive->is_thin && string_starts_with(reference, ":"))
    member->nested_offset = number_or_zero(after(reference, 1), 10);

  struct span rest = span_from(archive->long_names, offset);
  const char *start = (const char *)rest.data;
  /* GNU's names end in a line break and Microsoft's in a NUL. A search for either alone could go
     through the whole table for each member. */
  size_t length = 0;
  while (length < rest.size && start[length] && start[length] != '\n')
    length++;
  member->name = (struct string){start, length && start[length - 1] == '/' ? length - 1 : length};
  return true;
}

static bool read_bsd_name(struct string length_field, struct archive_member *member) {
  uint64_t length;
  if (!take_number(&length_field, 10, &length) || length > member->bytes.size)
    return false;
  member->name = string_in_field(member->bytes.data, length);
  member->bytes = span_from(member->bytes, length);
  member->size -= length;
  return true;
}

static bool refers_to_long_name(struct string field) {
  return field.length > 1 && field.data[0] == '/' && digit_value(field.data[1]) < 10;
}

/* The archive's own tables have names that start with a slash, and keep it. */
static bool names_a_table(struct string field) {
  return string_starts_with(field, "/") && !refers_to_long_name(field);
}

static bool announces_bsd_name(struct string field) {
  return string_starts_with(field, BSD_NAME_PREFIX) && field.length > strlen(BSD_NAME_PREFIX);
}

static struct string name_field_of(const struct archive_header *header) {
  return without_trailing(FIELD(header, name), ' ');
}

static bool read_name(const struct archive *archive, struct string field,
                      struct archive_member *member) {
  if (refers_to_long_name(field))
    return read_long_name(archive, after(field, 1), member);
  if (announces_bsd_name(field))
    return read_bsd_name(after(field, strlen(BSD_NAME_PREFIX)), member);
  member->name = string_in_field(field.data, field.length);
  const char *slash = memchr(member->name.data, '/', member->name.length);
  if (slash && !names_a_table(field))
    member->name = string_between(field.data, slash);
  return true;
}

static bool damaged(struct error *error, uint64_t offset, const char *fault) {
  return FAIL(error, "malformed archive: the member at offset %" PRIu64 " %s", offset, fault);
}

bool archive_member_at(const struct archive *archive, uint64_t offset,
                       struct archive_member *member, struct error *error) {
  struct span stored;
  if (!span_slice(archive->bytes, offset, sizeof(struct archive_header), &stored))
    return damaged(error, offset, "has a truncated header");
  const struct archive_header *header = (const struct archive_header *)stored.data;
  *member = (struct archive_member){.offset = offset, .header = stored.data};
  struct string size_field = FIELD(header, size);
  if (!string_is(FIELD(header, end), ARCHIVE_HEADER_END) ||
      !take_number(&size_field, 10, &member->size))
    return damaged(error, offset, "has a damaged header");

  struct string name_field = name_field_of(header);
  uint64_t stored_size = !archive->is_thin || names_a_table(name_field) ? member->size : 0;
  if (!span_slice(archive->bytes, offset + stored.size, stored_size, &member->bytes))
    return damaged(error, offset, "is truncated");
  member->next_offset = align_up(offset + stored.size + stored_size, ARCHIVE_MEMBER_ALIGNMENT);
  if (!read_name(archive, name_field, member))
    return damaged(error, offset, "has a damaged name");
  member->contents_offset = (uint64_t)(member->bytes.data - archive->bytes.data);
  return true;
}

/* Tables are known by their names as stored. A file that is merely called like one has a slash
   after its name, or has it among the long names, and must stay a member. */
static struct string stored_name(const struct archive_member *member) {
  struct string field = name_field_of((const struct archive_header *)member->header);
  if (announces_bsd_name(field) && !names_a_table(member->name))
    return member->name;
  return string_in_field(field.data, field.length);
}

/* Takes note of MEMBER if it is one of the archive's own tables. */
static bool accept_table(struct archive *archive, const struct archive_member *member) {
  struct string name = stored_name(member);
  if (string_is(name, ARCHIVE_LONG_NAMES_NAME)) {
    archive->long_names = member->bytes;
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(index_names); i++) {
    if (!string_is(name, index_names[i].name))
      continue;
    /* Microsoft's archives have a second index, in a form of their own. */
    if (archive->index_kind == ARCHIVE_INDEX_NONE) {
      archive->index_kind = index_names[i].kind;
      archive->index = member->bytes;
    }
    return true;
  }
  return false;
}

bool archive_open(struct archive *archive, const char *path, struct span bytes,
                  struct error *error) {
  if (!archive_has_magic(bytes))
    return FAIL(error, "file format not recognized");
  *archive = (struct archive){
      .path = path,
      .bytes = bytes,
      .is_thin = span_starts_with(bytes, ARCHIVE_THIN_MAGIC, ARCHIVE_MAGIC_SIZE),
      .first_offset = ARCHIVE_MAGIC_SIZE,
  };
  while (!archive_ends_at(archive, archive->first_offset)) {
    struct archive_member member;
    if (!archive_member_at(archive, archive->first_offset, &member, error))
      return false;
    if (!accept_table(archive, &member))
      break;
    archive->first_offset = member.next_offset;
  }
  return true;
}

bool archive_list_members(const struct archive *archive, struct archive_member_list *members,
                          struct error *error) {
  struct archive_member member = {.next_offset = archive->first_offset};
  while (!archive_ends_at(archive, member.next_offset)) {
    if (!archive_member_at(archive, member.next_offset, &member, error))
      return false;
    VECTOR_PUSH(members, member);
  }
  return true;
}

const char *archive_member_path(const struct archive *archive, const struct archive_member *member,
                                struct arena *arena) {
  if (string_starts_with(member->name, "/"))
    return arena_copy_string(arena, member->name);
  return arena_printf(arena, "%.*s%.*s", STRING_ARGUMENTS(path_folder(archive->path)),
                      STRING_ARGUMENTS(member->name));
}

/* Maps the file that MEMBER names in the thin archive HOLDER. */
static bool map_member_file(const struct archive *holder, struct archive_member *member,
                            struct arena *arena, struct error *error) {
  member->path = archive_member_path(holder, member, arena);
  struct input_file *file = ARENA_NEW(arena, struct input_file);
  if (!input_open_regular(file, member->path, error))
    return false;
  member->file = file;
  member->bytes = file->bytes;
  member->name = string_of(member->path);
  member->contents_offset = 0;
  return true;
}

/* Every member of a nested archive would otherwise hold a map or a copy of all of it. */
static void keep_only(struct archive_member *member, const struct archive_member *inner,
                      struct arena *arena) {
  member->name = string_of(arena_copy_string(arena, inner->name));
  member->contents_offset = inner->contents_offset;
  uint8_t *copy = memcpy(allocate(inner->bytes.size, 1), inner->bytes.data, inner->bytes.size);
  struct input_file kept = {{copy, inner->bytes.size}, member->file->status, .storage = copy};
  input_close(member->file);
  *member->file = kept;
  member->bytes = kept.bytes;
}

/* Follows MEMBER through nested archives to its bytes. */
static bool follow_member(struct archive holder, struct archive_member *member, struct arena *arena,
                          struct error *error) {
  for (unsigned depth = 0; holder.is_thin; depth++) {
    if (depth == NESTING_LIMIT)
      return FAIL(error, "archives nest beyond the limit of %d levels", NESTING_LIMIT);
    if (!map_member_file(&holder, member, arena, error))
      return false;
    if (!member->nested_offset)
      break;
    struct archive_member inner;
    if (!archive_open(&holder, member->path, member->bytes, error) ||
        !archive_member_at(&holder, member->nested_offset, &inner, error))
      return false;
    keep_only(member, &inner, arena);
    member->nested_offset = holder.is_thin ? inner.nested_offset : member->nested_offset;
  }
  return true;
}

bool archive_load_member(const struct archive *archive, struct archive_member *member,
                         struct arena *arena, struct error *error) {
  if (!archive->is_thin || member->file)
    return true;
  struct archive_member loaded = *member;
  if (!follow_member(*archive, &loaded, arena, error)) {
    error_add_context(error, "%s", loaded.path);
    return false;
  }
  *member = loaded;
  return true;
}

void archive_unload_member(struct archive_member *member) {
  if (member->file)
    input_close(member->file);
}

struct archive_attributes archive_member_attributes(const struct archive_member *member) {
  const struct archive_header *header = (const struct archive_header *)member->header;
  return (struct archive_attributes){
      .time = (int64_t)number_or_zero(FIELD(header, time), 10),
      .owner = (uint32_t)number_or_zero(FIELD(header, owner), 10),
      .group = (uint32_t)number_or_zero(FIELD(header, group), 10),
      .mode = (uint32_t)number_or_zero(FIELD(header, mode), 8),
  };
}

/* Big-endian words: a count, and that many member offsets. Then the names, in the same order. */
static bool read_gnu_index(struct span bytes, unsigned word_size, struct arena *arena,
                           struct archive_index *index) {
  struct cursor names = cursor_over(bytes, true);
  uint64_t count = cursor_uint(&names, word_size);
  if (names.failed || count > cursor_remaining(&names) / word_size)
    return false;
  struct cursor offsets = cursor_split(&names, count * word_size);
  struct archive_symbol *symbols = ARENA_ARRAY(arena, struct archive_symbol, count);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *end = memchr(names.pos, 0, cursor_remaining(&names));
    if (!end)
      return false;
    symbols[i].name = string_between((const char *)names.pos, (const char *)end);
    symbols[i].member_offset = cursor_uint(&offsets, word_size);
    names.pos = end + 1;
  }
  *index = (struct archive_index){symbols, count};
  return true;
}

/* Two tables, each after its size: pairs of a name's offset and a member's, then the names. */
static bool read_bsd_index(struct span bytes, unsigned word_size, struct arena *arena,
                           struct archive_index *index) {
  struct cursor cursor = cursor_over(bytes, false);
  struct cursor pairs = cursor_split(&cursor, cursor_uint(&cursor, word_size));
  struct span names = cursor_span(&cursor, cursor_uint(&cursor, word_size));
  if (cursor.failed)
    return false;
  size_t count = cursor_remaining(&pairs) / word_size / 2;
  struct archive_symbol *symbols = ARENA_ARRAY(arena, struct archive_symbol, count);
  for (size_t i = 0; i < count; i++) {
    const char *name = span_string(names, cursor_uint(&pairs, word_size));
    if (!name)
      return false;
    symbols[i] = (struct archive_symbol){string_of(name), cursor_uint(&pairs, word_size)};
  }
  *index = (struct archive_index){symbols, count};
  return true;
}

bool archive_read_index(const struct archive *archive, struct arena *arena,
                        struct archive_index *index, struct error *error) {
  *index = (struct archive_index){0};
  enum archive_index_kind kind = archive->index_kind;
  if (kind == ARCHIVE_INDEX_NONE || archive->index.size == 0)
    return true;
  unsigned word_size = kind == ARCHIVE_INDEX_64 || kind == ARCHIVE_INDEX_BSD_64 ? 8 : 4;
  bool is_sound = kind == ARCHIVE_INDEX_32 || kind == ARCHIVE_INDEX_64
                      ? read_gnu_index(archive->index, word_size, arena, index)
                      : read_bsd_index(archive->index, word_size, arena, index);
  return is_sound || FAIL(error, "malformed archive: the symbol index is damaged");
}
