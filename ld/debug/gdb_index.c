/* Writes .gdb_index, which gdb's manual describes under "Index Section Format": a header, the units
   of code and of types, their address ranges, a hash table of names, and a pool for those names and
   for the list of units of each. */
#include "ld/debug/gdb_spelling.h"
#include "ld/debug/indexes.h"
#include "ld/debug/sections.h"
#include "ld/debug/units.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/report/messages.h"
#include "support/memory.h"

/* Under version 7, gdb accepts a unit of code as the place of a name that is in its type units. */
enum { INDEX_VERSION = 7, MOST_UNITS = 1 << 24 };
enum { WORD = 4, LONG_WORD = 8, SLOT_SIZE = 2 * WORD };
enum { CODE_UNITS, TYPE_UNITS, RANGES, HASH_TABLE, POOL, PART_COUNT };

/* Where a name and its units are in the pool. */
struct pooled_name {
  uint32_t hash, units_offset, text_offset;
};

struct index {
  struct link *link;
  struct name_groups names;
  struct pooled_name *pooled;
  uint8_t *pool;
};

static void put(struct buffer *out, uint64_t value, unsigned size) {
  buffer_append_uint(out, value, size, false);
}

static void put_units(struct buffer *out, const struct debug_unit_list *list, bool of_types) {
  for (size_t i = 0; i < list->count; i++) {
    const struct debug_unit *unit = &list->items[i];
    if (unit->is_type != of_types)
      continue;
    put(out, unit->offset, LONG_WORD);
    put(out, of_types ? unit->type_offset : unit->size, LONG_WORD);
    if (of_types)
      put(out, unit->signature, LONG_WORD);
  }
}

static void put_ranges(struct buffer *out, const struct debug_unit_list *list) {
  for (size_t i = 0; i < list->count; i++) {
    const struct debug_unit *unit = &list->items[i];
    for (size_t j = 0; j < unit->ranges.count; j++) {
      put(out, unit->ranges.items[j].low, LONG_WORD);
      put(out, unit->ranges.items[j].high, LONG_WORD);
      put(out, unit->number, WORD);
    }
  }
}

/* The header starts with the version, and goes on with the offset of each part. */
static void start_part(struct buffer *out, unsigned part, uint64_t offset) {
  store_le32(out->data + (size_t)(1 + part) * WORD, (uint32_t)offset);
}

static struct buffer make_front(const struct debug_units *units) {
  struct buffer out = {0};
  put(&out, INDEX_VERSION, WORD);
  buffer_fill(&out, 0, (size_t)PART_COUNT * WORD);
  start_part(&out, CODE_UNITS, out.size);
  put_units(&out, &units->in_info, false);
  start_part(&out, TYPE_UNITS, out.size);
  put_units(&out, &units->in_info, true);
  put_units(&out, &units->in_types, true);
  start_part(&out, RANGES, out.size);
  put_ranges(&out, &units->in_info);
  start_part(&out, HASH_TABLE, out.size);
  return out;
}

/* gdb's hash, which ignores case. */
static uint32_t hash_for_gdb(struct string name) {
  enum { FACTOR = 67, BIAS = 113 };
  uint32_t hash = 0;
  for (size_t i = 0; i < name.length; i++) {
    uint32_t byte = (uint8_t)name.data[i];
    hash = hash * FACTOR + (byte + (byte - 'A' < 26 ? 'a' - 'A' : 0) - BIAS);
  }
  return hash;
}

/* The overloads of a function are one name, which its unit lists many times. */
static void prepare_name(void *context, size_t number) {
  const struct index *index = context;
  struct name_group *group = &index->names.items[number];
  size_t kept = 1;
  for (size_t i = 1; i < group->count; i++)
    if (group->values[i] != group->values[kept - 1])
      group->values[kept++] = group->values[i];
  group->count = kept;
  group->name = spell_for_gdb(link_arena(index->link), group->name);
  index->pooled[number].hash = hash_for_gdb(group->name);
}

/* The lists come first, so that no text is at offset zero. Returns the pool's size. */
static uint64_t plan_pool(const struct index *index) {
  uint64_t size = 0;
  for (size_t i = 0; i < index->names.count; i++) {
    index->pooled[i].units_offset = (uint32_t)size;
    size += (1 + index->names.items[i].count) * WORD;
  }
  for (size_t i = 0; i < index->names.count; i++) {
    index->pooled[i].text_offset = (uint32_t)size;
    size += index->names.items[i].name.length + 1;
  }
  return size;
}

static void pool_name(void *context, size_t number) {
  const struct index *index = context;
  const struct name_group *group = &index->names.items[number];
  uint8_t *list = index->pool + index->pooled[number].units_offset;
  store_le32(list, (uint32_t)group->count);
  for (size_t i = 0; i < group->count; i++)
    store_le32(list + (1 + i) * WORD, (uint32_t)group->values[i]);
  memcpy(index->pool + index->pooled[number].text_offset, group->name.data, group->name.length);
}

static void fill_hash_table(const struct index *index, uint8_t *table, size_t slot_count) {
  enum { STEP_FACTOR = 17, LOOK_AHEAD = 16 };
  size_t mask = slot_count - 1;
  for (size_t i = 0; i < index->names.count; i++) {
    if (i + LOOK_AHEAD < index->names.count)
      PREFETCH(table + (index->pooled[i + LOOK_AHEAD].hash & mask) * SLOT_SIZE);
    const struct pooled_name *name = &index->pooled[i];
    size_t slot = name->hash & mask;
    while (load_le32(table + slot * SLOT_SIZE))
      slot = (slot + (((size_t)name->hash * STEP_FACTOR & mask) | 1)) & mask;
    store_le32(table + slot * SLOT_SIZE, name->text_offset);
    store_le32(table + slot * SLOT_SIZE + WORD, name->units_offset);
  }
}

static struct span make_index(struct link *link, struct debug_units *units) {
  struct index index = {.link = link, .names = group_names(units->names.items, units->names.count)};
  index.pooled = ARENA_ARRAY(link_arena(link), struct pooled_name, index.names.count);
  for_each_name_group(index.names, prepare_name, &index);
  struct buffer front = make_front(units);
  size_t slot_count = (size_t)2 << bit_width(index.names.count * 2 / 3);
  uint64_t pool_offset = front.size + slot_count * SLOT_SIZE;
  uint64_t size = pool_offset + plan_pool(&index);
  if (size > UINT32_MAX || units->code_count + units->type_count > MOST_UNITS)
    fatal("--gdb-index: the index would pass the limit of 4 GiB, or of %d units", MOST_UNITS);
  start_part(&front, POOL, pool_offset);

  uint8_t *bytes = allocate_pages(size);
  memcpy(bytes, front.data, front.size);
  fill_hash_table(&index, bytes + front.size, slot_count);
  index.pool = bytes + pool_offset;
  for_each_name_group(index.names, pool_name, &index);
  buffer_release(&front);
  return (struct span){bytes, size};
}

static void drop_replaced_sections(struct link *link) {
  size_t kept = 0;
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    if (!is_loaded(output) &&
        (starts_with(output->name, ".debug_gnu_pub") || same_text(output->name, ".gdb_index")))
      output->is_present = false;
    else
      link->outputs.items[kept++] = output;
  }
  link->outputs.count = kept;
}

void add_gdb_index(struct link *link) {
  struct debug_units units = {0};
  read_debug_units(link, &units);
  if (units.culprit)
    link_warning(link, "%s: no .gdb_index is made, since %s", input_name(link, units.culprit),
                 units.problem);
  if (units.culprit || units.code_count == 0)
    return;
  struct output_section *output = new_table(link, ".gdb_index", SHT_PROGBITS, 0);
  replace_contents(link, output, make_index(link, &units));
  drop_replaced_sections(link);
  VECTOR_PUSH(&link->outputs, output);
}
