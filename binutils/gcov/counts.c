/* Reads the counters that an instrumented program writes, into the graphs of the notes. */
#include "binutils/gcov/records.h"
#include "binutils/gcov/unit.h"
#include "support/memory.h"
#include "support/sort.h"

enum { COUNTER_SIZE = 8, PATHS_PER_COUNTER = 64 };

struct counts_reader {
  struct unit *unit;
  struct sort_key *ids;      /* Of the unit's functions. */
  struct function *function; /* Null for one whose counters are to be passed over. */
};

/* The low word comes first, whatever the byte order. */
static uint64_t read_counter(struct cursor *body) {
  uint64_t low = cursor_u32(body);
  return low | (uint64_t)cursor_u32(body) << 32;
}

/* The record is empty if the linker took another unit's copy of the function. */
static bool read_function(struct counts_reader *reader, struct cursor *body) {
  const struct function_list *functions = &reader->unit->functions;
  reader->function = NULL;
  if (cursor_at_end(body))
    return true;
  uint32_t id = cursor_u32(body);
  size_t at = count_keys_below(reader->ids, functions->count, (uint64_t)id + 1);
  if (at == 0 || reader->ids[at - 1].key != id)
    return true;
  reader->function = functions->items[reader->ids[at - 1].item];
  return cursor_u32(body) == reader->function->line_checksum &&
         cursor_u32(body) == reader->function->graph_checksum;
}

static void read_arc_counters(const struct function *function, struct cursor *body) {
  for (uint32_t i = 0; i < function->block_count && !body->failed; i++) {
    const struct block *block = &function->blocks[i];
    for (uint32_t j = 0; j < block->arc_count; j++)
      if (!(block->arcs[j].flags & ARC_ON_TREE))
        block->arcs[j].count += read_counter(body);
  }
}

static void read_condition_counters(const struct function *function, struct cursor *body) {
  for (uint32_t i = 0; i < function->condition_count && !body->failed; i++) {
    function->conditions[i].seen_true |= read_counter(body);
    function->conditions[i].seen_false |= read_counter(body);
  }
}

static void read_path_counters(struct arena *arena, struct function *function,
                               struct cursor *body) {
  size_t count = ((size_t)function->path_count + PATHS_PER_COUNTER - 1) / PATHS_PER_COUNTER;
  struct cursor counters = cursor_split(body, count * COUNTER_SIZE);
  if (body->failed)
    return;
  function->path_bits = ARENA_ARRAY(arena, uint64_t, count);
  for (size_t i = 0; i < count; i++)
    function->path_bits[i] = read_counter(&counters);
}

/* Fails unless the record has exactly the counters that the notes call for. */
static bool read_counters(const struct counts_reader *reader, uint32_t tag, struct cursor *body) {
  if (tag == TAG_ARC_COUNTERS)
    read_arc_counters(reader->function, body);
  else if (tag == TAG_CONDITION_COUNTERS && reader->function->conditions)
    read_condition_counters(reader->function, body);
  else if (tag == TAG_PATH_COUNTERS && reader->function->path_count)
    read_path_counters(&reader->unit->arena, reader->function, body);
  else
    return true;
  return cursor_at_end(body);
}

static bool read_record(struct counts_reader *reader, uint32_t tag, struct cursor *body) {
  if (tag == TAG_FUNCTION)
    return read_function(reader, body);
  if (tag == TAG_SUMMARY)
    reader->unit->runs = cursor_u32(body);
  return !reader->function || read_counters(reader, tag, body);
}

static bool read_records(struct counts_reader *reader, struct cursor *cursor, struct error *error) {
  for (uint32_t tag; (tag = cursor_u32(cursor)) != TAG_END;) {
    uint32_t length = cursor_u32(cursor);
    /* A negative length stands for counters that are all zero, and that are not stored. */
    if (length > INT32_MAX)
      continue;
    struct cursor body = cursor_split(cursor, length);
    if (!cursor->failed && (!read_record(reader, tag, &body) || body.failed))
      return reader->function ? FAIL(error, "profile mismatch for '%.*s'",
                                     STRING_ARGUMENTS(reader->function->name))
                              : FAIL(error, "a record is corrupted");
  }
  return !cursor->failed || FAIL(error, "the file is cut short");
}

bool read_counts(struct unit *unit, struct span bytes, struct error *error) {
  struct file_header header;
  struct cursor cursor;
  if (!read_file_header(bytes, "gcda", "data", &header, &cursor, error))
    return false;
  if (header.stamp != unit->stamp)
    return FAIL(error, "stamp mismatch with notes file; run the program as it is now built");

  struct counts_reader reader = {unit, allocate(unit->functions.count, sizeof *reader.ids), NULL};
  for (size_t i = 0; i < unit->functions.count; i++)
    reader.ids[i] = (struct sort_key){unit->functions.items[i]->id, i};
  sort_keys(reader.ids, unit->functions.count);
  unit->has_counts = read_records(&reader, &cursor, error);
  free(reader.ids);
  return unit->has_counts;
}
