#include "ld/debug/name_tables.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/sort.h"

bool find_name_table(struct name_table *table, struct cursor *section) {
  struct cursor cursor = cursor_split(section, cursor_u32(section));
  unsigned version = cursor_u16(&cursor);
  cursor_u16(&cursor); /* Padding. */
  uint64_t unit_counts[UNIT_KIND_COUNT];
  for (enum unit_kind kind = 0; kind < UNIT_KIND_COUNT; kind++)
    unit_counts[kind] = cursor_u32(&cursor);
  uint64_t bucket_count = cursor_u32(&cursor);
  uint64_t names_size = (uint64_t)cursor_u32(&cursor) * NAME_TABLE_WORD;
  uint64_t abbreviations_size = cursor_u32(&cursor);
  table->augmentation = cursor_span(&cursor, align_up(cursor_u32(&cursor), NAME_TABLE_WORD));
  for (enum unit_kind kind = 0; kind < UNIT_KIND_COUNT; kind++)
    table->units[kind] = cursor_span(&cursor, unit_counts[kind] * unit_reference_size(kind));
  cursor_take(&cursor, bucket_count * NAME_TABLE_WORD);
  table->hashes = cursor_split(&cursor, bucket_count ? names_size : 0);
  table->string_offsets = cursor_split(&cursor, names_size);
  table->entry_offsets = cursor_split(&cursor, names_size);
  table->stored_abbreviations = cursor_split(&cursor, abbreviations_size);
  table->pool = cursor_span(&cursor, cursor_remaining(&cursor));
  return !cursor.failed && version == NAME_TABLE_VERSION;
}

static int compare_codes(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct index_abbreviation *)a)->code,
                     ((const struct index_abbreviation *)b)->code);
}

static bool read_abbreviations(struct name_table *table) {
  struct cursor *cursor = &table->stored_abbreviations;
  for (uint64_t code; (code = cursor_uleb(cursor));) {
    struct index_abbreviation abbreviation = {.code = code, .tag = cursor_uleb(cursor)};
    for (uint64_t name, form;
         name = cursor_uleb(cursor), form = cursor_uleb(cursor), name || form;) {
      if (abbreviation.attribute_count == MOST_INDEX_ATTRIBUTES || (name | form) > UINT16_MAX)
        return false;
      abbreviation.attributes[abbreviation.attribute_count++] =
          (struct index_attribute){(uint16_t)name, (uint16_t)form};
    }
    VECTOR_PUSH(&table->abbreviations, abbreviation);
  }
  sort_stable(table->abbreviations.items, table->abbreviations.count,
              sizeof(struct index_abbreviation), compare_codes, NULL);
  return !cursor->failed;
}

static int compare_with_code(const void *code, const void *abbreviation) {
  return compare_u64(*(const uint64_t *)code,
                     ((const struct index_abbreviation *)abbreviation)->code);
}

/* A table of one unit need not say which unit an entry is in. */
static bool read_entry(const struct name_table *table, struct cursor *pool, uint64_t code,
                       struct index_entry *entry) {
  entry->abbreviation = table->abbreviations.count
                            ? bsearch(&code, table->abbreviations.items, table->abbreviations.count,
                                      sizeof *entry->abbreviation, compare_with_code)
                            : NULL;
  if (!entry->abbreviation)
    return false;
  uint64_t code_unit = 0;
  uint64_t type_unit = NO_UNIT;
  for (uint32_t i = 0; i < entry->abbreviation->attribute_count; i++) {
    struct index_attribute attribute = entry->abbreviation->attributes[i];
    const uint8_t *start = pool->pos;
    uint64_t value = read_index_value(pool, attribute.form).number;
    if (attribute.name == DW_IDX_compile_unit)
      code_unit = value;
    else if (attribute.name == DW_IDX_type_unit)
      type_unit = min_u64(value, NO_UNIT - 1);
    else if (!is_rewritten(attribute))
      entry->copied_size += (uint32_t)(pool->pos - start);
  }
  entry->code_unit = (uint32_t)code_unit;
  entry->type_unit = (uint32_t)type_unit;
  return !pool->failed && code_unit < unit_count_of(table, CODE_UNIT) &&
         (type_unit == NO_UNIT || type_unit < unit_count_of(table, LOCAL_TYPE_UNIT) +
                                                  unit_count_of(table, FOREIGN_TYPE_UNIT));
}

/* POOL is at the entries of NAME, and is left after the zero that ends them. */
static bool read_entries(struct name_table *table, struct cursor *pool, struct index_name *name) {
  name->first_entry = (uint32_t)table->entries.count;
  for (;;) {
    struct index_entry entry = {.table = table, .offset = (uint32_t)(pool->pos - table->pool.data)};
    uint64_t code = cursor_uleb(pool);
    if (code == 0)
      return !pool->failed;
    if (!read_entry(table, pool, code, &entry))
      return false;
    if (entry.type_unit != NO_UNIT && table->type_units[entry.type_unit] == NO_UNIT)
      continue;
    VECTOR_PUSH(&table->entries, entry);
    name->entry_count++;
  }
}

/* Bernstein's hash of the name in lower case, for a table that stores no hashes. */
static uint32_t folded_hash(const char *text) {
  enum { START = 5381, FACTOR = 33 };
  uint32_t hash = START;
  for (const uint8_t *at = (const uint8_t *)text; *at; at++)
    hash = hash * FACTOR + *at + (*at >= 'A' && *at <= 'Z' ? 'a' - 'A' : 0);
  return hash;
}

/* The names are read in the order of their entries, which shows any that overlap. */
static bool read_names(struct name_table *table, struct sort_key *starts, size_t count) {
  for (size_t i = 0; i < count; i++) {
    starts[i] = (struct sort_key){cursor_u32(&table->entry_offsets), i};
    VECTOR_PUSH(
        &table->names,
        (struct index_name){.table = table, .string_offset = cursor_u32(&table->string_offsets)});
  }
  sort_keys(starts, count);
  const uint8_t *end = table->pool.data;
  for (size_t i = 0; i < count; i++) {
    struct cursor pool = cursor_at(table->pool, starts[i].key, false);
    if (pool.pos < end || !read_entries(table, &pool, &table->names.items[starts[i].item]))
      return false;
    end = pool.pos;
  }
  return true;
}

bool read_name_table(struct name_table *table, struct span strings, struct mention_list *mentions) {
  size_t count = cursor_remaining(&table->string_offsets) / NAME_TABLE_WORD;
  struct sort_key *starts = allocate(count, sizeof *starts);
  VECTOR_RESERVE(&table->names, count);
  VECTOR_RESERVE(&table->entries, count);
  VECTOR_RESERVE(mentions, count);
  bool is_sound = read_abbreviations(table) && read_names(table, starts, count);
  free(starts);
  for (size_t i = 0; is_sound && i < count; i++) {
    struct index_name *name = &table->names.items[i];
    const char *text = span_string(strings, name->string_offset);
    if (!text)
      return false;
    name->hash = cursor_at_end(&table->hashes) ? folded_hash(text) : cursor_u32(&table->hashes);
    if (name->entry_count)
      VECTOR_PUSH(mentions, mention_of(string_of(text), (uintptr_t)name));
  }
  return is_sound;
}

static int compare_with_offset(const void *offset, const void *entry) {
  return compare_u64(*(const uint64_t *)offset, ((const struct index_entry *)entry)->offset);
}

const struct index_entry *index_entry_at(const struct name_table *table, uint64_t offset) {
  return bsearch(&offset, table->entries.items, table->entries.count, sizeof(struct index_entry),
                 compare_with_offset);
}
