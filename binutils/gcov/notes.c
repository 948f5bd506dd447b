/* Reads the notes that the compiler writes: each function's blocks, arcs and lines. */
#include "binutils/gcov/file_names.h"
#include "binutils/gcov/records.h"
#include "binutils/gcov/unit.h"
#include "support/bits.h"
#include "support/name_map.h"
#include "support/sort.h"

enum { WORD_SIZE = 4, PAIR_SIZE = 8, MOST_TERMS = 64 };

struct notes_reader {
  struct unit *unit;
  struct function *function;
  struct name_map files; /* By the name as it is spelled, and by its canonical form. */
  struct string last_name;
  struct contribution *last_file;
  size_t spare_blocks; /* How many more a file of this size could describe. */
  struct VECTOR(struct location) locations;
};

/* The length counts the final NUL. */
static struct string read_string(struct cursor *body) {
  struct span bytes = cursor_span(body, cursor_u32(body));
  return bytes.size ? string_in_field(bytes.data, bytes.size) : string_of("");
}

static struct contribution *add_file(struct notes_reader *reader, struct string spelling) {
  struct unit *unit = reader->unit;
  struct string name = string_of(canonical_path(&unit->arena, spelling));
  struct name_entry *entry = name_map_insert(&reader->files, name);
  if (!entry->pointer) {
    struct contribution *file = ARENA_NEW(&unit->arena, struct contribution);
    file->name = name;
    VECTOR_PUSH(&unit->files, file);
    entry->pointer = file;
  }
  struct contribution *file = entry->pointer;
  name_map_insert(&reader->files, spelling)->pointer = file;
  return file;
}

/* Every block spells its file's name out, and it is nearly always that of the block before. */
static struct contribution *file_named(struct notes_reader *reader, struct string name) {
  if (!reader->last_file || !string_equal(name, reader->last_name)) {
    const struct name_entry *entry = name_map_find(&reader->files, name);
    reader->last_file = entry ? entry->pointer : add_file(reader, name);
    reader->last_name = name;
  }
  return reader->last_file;
}

static bool read_function(struct notes_reader *reader, struct cursor *body) {
  struct function *function = ARENA_NEW(&reader->unit->arena, struct function);
  function->id = cursor_u32(body);
  function->line_checksum = cursor_u32(body);
  function->graph_checksum = cursor_u32(body);
  function->name = read_string(body);
  function->is_hidden = cursor_u32(body) != 0;
  function->file = file_named(reader, read_string(body));
  function->start_line = cursor_u32(body);
  function->start_column = cursor_u32(body);
  function->end_line = cursor_u32(body);
  function->end_column = cursor_u32(body);
  reader->function = function;
  return true;
}

/* A function joins the unit here, so that every function of a unit has an entry and an exit. */
static bool read_blocks(struct notes_reader *reader, struct cursor *body) {
  struct function *function = reader->function;
  uint32_t count = cursor_u32(body);
  if (function->blocks || count < FIRST_CODE_BLOCK || count > reader->spare_blocks)
    return false;
  reader->spare_blocks -= count;
  function->blocks = ARENA_ARRAY(&reader->unit->arena, struct block, count);
  function->block_count = count;
  for (uint32_t i = 0; i < count; i++)
    function->blocks[i].function = function;
  VECTOR_PUSH(&reader->unit->functions, function);
  return true;
}

static struct block *read_block_number(const struct notes_reader *reader, struct cursor *body) {
  uint32_t id = cursor_u32(body);
  return id < reader->function->block_count ? &reader->function->blocks[id] : NULL;
}

static bool read_arcs(struct notes_reader *reader, struct cursor *body) {
  struct block *block = read_block_number(reader, body);
  if (!block || block->arcs)
    return false;
  block->arc_count = (uint32_t)(cursor_remaining(body) / PAIR_SIZE);
  block->arcs = ARENA_ARRAY(&reader->unit->arena, struct arc, block->arc_count);
  for (uint32_t i = 0; i < block->arc_count; i++) {
    block->arcs[i].target = cursor_u32(body);
    block->arcs[i].flags = cursor_u32(body) & ARC_STORED_FLAGS;
    if (block->arcs[i].target >= reader->function->block_count)
      return false;
  }
  return true;
}

static int compare_lines(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Reads line numbers up to the zero that ends them. */
static void read_line_numbers(struct arena *arena, struct cursor *body, struct location *location) {
  struct cursor numbers = *body;
  while (cursor_u32(body))
    location->line_count++;
  location->lines = ARENA_ARRAY(arena, uint32_t, location->line_count);
  bool is_sorted = true;
  for (uint32_t i = 0; i < location->line_count; i++) {
    location->lines[i] = cursor_u32(&numbers);
    is_sorted = is_sorted && (i == 0 || location->lines[i - 1] <= location->lines[i]);
  }
  if (!is_sorted)
    sort_stable(location->lines, location->line_count, sizeof(uint32_t), compare_lines, NULL);
}

/* After the block's number and a zero, each file's name is followed by its lines and a zero.
   An empty name ends the list. */
static bool read_lines(struct notes_reader *reader, struct cursor *body) {
  struct arena *arena = &reader->unit->arena;
  struct block *block = read_block_number(reader, body);
  if (!block || block->locations || cursor_u32(body))
    return false;
  reader->locations.count = 0;
  for (struct string name; (name = read_string(body)).length;) {
    struct location location = {.file = file_named(reader, name)};
    read_line_numbers(arena, body, &location);
    VECTOR_PUSH(&reader->locations, location);
  }
  block->location_count = (uint32_t)reader->locations.count;
  block->locations =
      arena_copy(arena, reader->locations.items, block->location_count * sizeof(struct location));
  return true;
}

static bool read_conditions(struct notes_reader *reader, struct cursor *body) {
  struct function *function = reader->function;
  function->condition_count = (uint32_t)(cursor_remaining(body) / PAIR_SIZE);
  function->conditions =
      ARENA_ARRAY(&reader->unit->arena, struct condition, function->condition_count);
  for (uint32_t i = 0; i < function->condition_count; i++) {
    struct block *block = read_block_number(reader, body);
    function->conditions[i].terms = cursor_u32(body);
    if (!block || function->conditions[i].terms > MOST_TERMS)
      return false;
    block->condition = &function->conditions[i];
  }
  return true;
}

static bool read_record(struct notes_reader *reader, uint32_t tag, struct cursor *body) {
  if (tag == TAG_FUNCTION)
    return read_function(reader, body);
  if (!reader->function)
    return false;
  switch (tag) {
  case TAG_BLOCKS:
    return read_blocks(reader, body);
  case TAG_ARCS:
    return read_arcs(reader, body);
  case TAG_LINES:
    return read_lines(reader, body);
  case TAG_CONDITIONS:
    return read_conditions(reader, body);
  case TAG_PATHS:
    reader->function->path_count = cursor_u32(body);
    return true;
  default:
    return true;
  }
}

static bool read_records(struct notes_reader *reader, struct span bytes, struct cursor *cursor,
                         struct error *error) {
  while (!cursor_at_end(cursor)) {
    size_t offset = (size_t)(cursor->pos - bytes.data);
    uint32_t tag = cursor_u32(cursor);
    struct cursor body = cursor_split(cursor, cursor_u32(cursor));
    if (!cursor->failed && (!read_record(reader, tag, &body) || body.failed))
      return FAIL(error, "the record at offset %#zx is corrupted", offset);
  }
  return !cursor->failed || FAIL(error, "the file is cut short");
}

bool read_notes(struct unit *unit, struct span bytes, struct error *error) {
  struct file_header header;
  struct cursor cursor;
  if (!read_file_header(bytes, "gcno", "notes", &header, &cursor, error))
    return false;
  unit->release = header.release;
  unit->minor_release = header.minor_release;
  unit->stamp = header.stamp;
  unit->directory = read_string(&cursor);
  unit->marks_unexecuted_blocks = cursor_u32(&cursor) != 0;

  struct notes_reader reader = {.unit = unit, .spare_blocks = bytes.size / WORD_SIZE};
  bool is_read = read_records(&reader, bytes, &cursor, error);
  name_map_release(&reader.files);
  VECTOR_RELEASE(&reader.locations);
  return is_read;
}
