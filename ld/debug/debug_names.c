/* Merges the tables of .debug_names, so that a debugger looks a name up once and not in each
 * object's. */
#include "ld/debug/indexes.h"
#include "ld/debug/name_tables.h"
#include "ld/debug/sections.h"
#include "ld/output/output.h"
#include "ld/report/messages.h"
#include "support/memory.h"

enum { WORD = NAME_TABLE_WORD, NAMES_PER_BUCKET = 2 };

struct merge {
  struct link *link;
  struct span strings;
  struct VECTOR(struct name_table) tables;
  struct mention_list *mentions; /* For each table. */
  atomic_bool is_damaged;

  struct buffer units[UNIT_KIND_COUNT], abbreviations;
  uint32_t unit_counts[UNIT_KIND_COUNT];
  unsigned number_size; /* Of a unit's number in an entry. */

  struct name_groups names;
  uint32_t *pool_offsets; /* Of each name's entries. */
  uint8_t *pool;
};

static const struct index_name *name_of(const struct name_group *group, size_t index) {
  return (const struct index_name *)(uintptr_t)group->values[index];
}

/* A reference to a section that the link has dropped is all ones. */
static void add_units(struct merge *merge, struct name_table *table, enum unit_kind kind) {
  unsigned size = unit_reference_size(kind);
  uint32_t first = kind == FOREIGN_TYPE_UNIT ? unit_count_of(table, LOCAL_TYPE_UNIT) : 0;
  uint32_t base = kind == FOREIGN_TYPE_UNIT ? merge->unit_counts[LOCAL_TYPE_UNIT] : 0;
  for (uint32_t i = 0; i < unit_count_of(table, kind); i++) {
    const uint8_t *reference = table->units[kind].data + (size_t)i * size;
    bool is_dropped = kind == LOCAL_TYPE_UNIT && load_le32(reference) == UINT32_MAX;
    if (kind != CODE_UNIT)
      table->type_units[first + i] = is_dropped ? NO_UNIT : base + merge->unit_counts[kind];
    if (is_dropped)
      continue;
    buffer_append(&merge->units[kind], reference, size);
    merge->unit_counts[kind]++;
  }
}

static void number_units(struct merge *merge) {
  for (struct name_table *table = merge->tables.items; table < VECTOR_END(&merge->tables);
       table++) {
    size_t type_count =
        (size_t)unit_count_of(table, LOCAL_TYPE_UNIT) + unit_count_of(table, FOREIGN_TYPE_UNIT);
    table->type_units = ARENA_ARRAY(link_arena(merge->link), uint32_t, type_count);
    table->first_code_unit = merge->unit_counts[CODE_UNIT];
    add_units(merge, table, CODE_UNIT);
    add_units(merge, table, LOCAL_TYPE_UNIT);
  }
  for (struct name_table *table = merge->tables.items; table < VECTOR_END(&merge->tables); table++)
    add_units(merge, table, FOREIGN_TYPE_UNIT);
  uint64_t most =
      max_u64(merge->unit_counts[CODE_UNIT], (uint64_t)merge->unit_counts[LOCAL_TYPE_UNIT] +
                                                 merge->unit_counts[FOREIGN_TYPE_UNIT]);
  merge->number_size = most <= UINT8_MAX ? 1 : most <= UINT16_MAX ? 2 : WORD;
}

static void read_table(void *context, size_t index) {
  struct merge *merge = context;
  if (!read_name_table(&merge->tables.items[index], merge->strings, &merge->mentions[index]))
    merge->is_damaged = true;
}

static bool has_attribute(const struct index_abbreviation *abbreviation, unsigned name) {
  for (uint32_t i = 0; i < abbreviation->attribute_count; i++)
    if (abbreviation->attributes[i].name == name)
      return true;
  return false;
}

/* An entry must now name its unit of code, unless it is in a type unit of the output itself. */
static bool gains_code_unit(const struct name_table *table,
                            const struct index_abbreviation *abbreviation) {
  return !has_attribute(abbreviation, DW_IDX_compile_unit) &&
         (!has_attribute(abbreviation, DW_IDX_type_unit) ||
          unit_count_of(table, FOREIGN_TYPE_UNIT));
}

static unsigned new_size_of(const struct merge *merge, struct index_attribute attribute) {
  return attribute.name == DW_IDX_parent ? WORD : merge->number_size;
}

static unsigned new_form_of(const struct merge *merge, struct index_attribute attribute) {
  static const uint8_t number_forms[] = {
      [1] = DW_FORM_data1, [2] = DW_FORM_data2, [4] = DW_FORM_data4};
  if (!is_rewritten(attribute))
    return attribute.form;
  return attribute.name == DW_IDX_parent ? DW_FORM_ref4 : number_forms[merge->number_size];
}

/* KNOWN has each abbreviation so far, as it is stored, with its code. */
static void merge_abbreviation(struct merge *merge, struct name_map *known,
                               const struct name_table *table,
                               struct index_abbreviation *abbreviation, struct buffer *stored) {
  abbreviation->gains_code_unit = gains_code_unit(table, abbreviation);
  stored->size = 0;
  buffer_append_uleb(stored, abbreviation->tag);
  for (uint32_t i = 0; i < abbreviation->attribute_count + abbreviation->gains_code_unit; i++) {
    struct index_attribute attribute = i < abbreviation->attribute_count
                                           ? abbreviation->attributes[i]
                                           : (struct index_attribute){DW_IDX_compile_unit, 0};
    buffer_append_uleb(stored, attribute.name);
    buffer_append_uleb(stored, new_form_of(merge, attribute));
    abbreviation->rewritten_size += is_rewritten(attribute) ? new_size_of(merge, attribute) : 0;
  }
  buffer_fill(stored, 0, 2);
  struct name_entry *entry =
      name_map_insert(known, (struct string){(const char *)stored->data, stored->size});
  if (!entry->number) {
    entry->name = arena_copy(link_arena(merge->link), stored->data, stored->size);
    entry->number = known->count;
    buffer_append_uleb(&merge->abbreviations, entry->number);
    buffer_append(&merge->abbreviations, stored->data, stored->size);
  }
  abbreviation->new_code = (uint32_t)entry->number;
  abbreviation->rewritten_size += store_uleb((uint8_t[LEB128_MAX_SIZE]){0}, entry->number);
}

static void merge_abbreviations(struct merge *merge) {
  struct name_map known = {0};
  struct buffer stored = {0};
  for (struct name_table *table = merge->tables.items; table < VECTOR_END(&merge->tables); table++)
    for (size_t i = 0; i < table->abbreviations.count; i++)
      merge_abbreviation(merge, &known, table, &table->abbreviations.items[i], &stored);
  buffer_append_byte(&merge->abbreviations, 0);
  buffer_release(&stored);
  name_map_release(&known);
}

/* Places the entries of a name from START on, and returns the end of the zero that follows them. */
static uint32_t place_entries(const struct name_group *group, uint32_t start) {
  for (size_t i = 0; i < group->count; i++) {
    const struct index_name *name = name_of(group, i);
    struct index_entry *entries = name->table->entries.items + name->first_entry;
    for (uint32_t j = 0; j < name->entry_count; j++) {
      entries[j].new_offset = start;
      start += entries[j].copied_size + entries[j].abbreviation->rewritten_size;
    }
  }
  return start + 1;
}

static void measure_name(void *context, size_t index) {
  const struct merge *merge = context;
  merge->pool_offsets[index] = place_entries(&merge->names.items[index], 0);
}

static void place_name(void *context, size_t index) {
  const struct merge *merge = context;
  place_entries(&merge->names.items[index], merge->pool_offsets[index]);
}

/* Returns the pool's size. */
static uint64_t plan_pool(struct merge *merge) {
  merge->pool_offsets = ARENA_ARRAY(link_arena(merge->link), uint32_t, merge->names.count);
  for_each_name_group(merge->names, measure_name, merge);
  uint64_t size = 0;
  for (size_t i = 0; i < merge->names.count; i++) {
    uint32_t own_size = merge->pool_offsets[i];
    merge->pool_offsets[i] = (uint32_t)size;
    size += own_size;
  }
  for_each_name_group(merge->names, place_name, merge);
  return size;
}

static uint32_t new_value_of(struct merge *merge, const struct index_entry *entry, unsigned name,
                             uint64_t value) {
  if (name == DW_IDX_compile_unit)
    return entry->table->first_code_unit + entry->code_unit;
  if (name == DW_IDX_type_unit)
    return entry->table->type_units[entry->type_unit];
  const struct index_entry *parent = index_entry_at(entry->table, value);
  if (!parent)
    merge->is_damaged = true;
  return parent ? parent->new_offset : 0;
}

static void write_entry(struct merge *merge, const struct index_entry *entry) {
  const struct index_abbreviation *abbreviation = entry->abbreviation;
  struct cursor old = cursor_at(entry->table->pool, entry->offset, false);
  cursor_uleb(&old);
  uint8_t *out = merge->pool + entry->new_offset;
  out += store_uleb(out, abbreviation->new_code);
  for (uint32_t i = 0; i < abbreviation->attribute_count; i++) {
    struct index_attribute attribute = abbreviation->attributes[i];
    const uint8_t *start = old.pos;
    uint64_t value = read_index_value(&old, attribute.form).number;
    size_t size =
        is_rewritten(attribute) ? new_size_of(merge, attribute) : (size_t)(old.pos - start);
    if (is_rewritten(attribute))
      store_uint(out, new_value_of(merge, entry, attribute.name, value), (unsigned)size, false);
    else
      memcpy(out, start, size);
    out += size;
  }
  if (abbreviation->gains_code_unit)
    store_uint(out, new_value_of(merge, entry, DW_IDX_compile_unit, 0), merge->number_size, false);
}

static void write_entries(void *context, size_t index) {
  struct merge *merge = context;
  const struct name_table *table = &merge->tables.items[index];
  for (size_t i = 0; i < table->entries.count; i++)
    write_entry(merge, &table->entries.items[i]);
}

static void put_word(struct buffer *out, uint64_t value) {
  buffer_append_uint(out, value, WORD, false);
}

/* The augmentation string names the producer's conventions, so it holds only if all tables agree.
 */
static struct span common_augmentation(const struct merge *merge) {
  struct span first = merge->tables.items[0].augmentation;
  for (size_t i = 1; i < merge->tables.count; i++)
    if (merge->tables.items[i].augmentation.size != first.size ||
        memcmp(merge->tables.items[i].augmentation.data, first.data, first.size) != 0)
      return (struct span){first.data, 0};
  return first;
}

static void put_header(const struct merge *merge, struct buffer *out, size_t bucket_count) {
  struct span augmentation = common_augmentation(merge);
  put_word(out, 0); /* The length, which is not known yet. */
  put_word(out, NAME_TABLE_VERSION);
  for (enum unit_kind kind = 0; kind < UNIT_KIND_COUNT; kind++)
    put_word(out, merge->unit_counts[kind]);
  put_word(out, bucket_count);
  put_word(out, merge->names.count);
  put_word(out, merge->abbreviations.size);
  put_word(out, augmentation.size);
  buffer_append(out, augmentation.data, augmentation.size);
  for (enum unit_kind kind = 0; kind < UNIT_KIND_COUNT; kind++)
    buffer_append(out, merge->units[kind].data, merge->units[kind].size);
}

/* The buckets, and then three arrays that have the names in the order of their buckets. */
static void put_hash_table(const struct merge *merge, struct buffer *out, size_t bucket_count) {
  size_t count = merge->names.count;
  struct sort_key *order = allocate(count, sizeof *order);
  for (size_t i = 0; i < count; i++) {
    const struct index_name *name = name_of(&merge->names.items[i], 0);
    order[i] = (struct sort_key){name->hash % bucket_count << 32 | name->hash,
                                 (uint64_t)name->string_offset << 32 | merge->pool_offsets[i]};
  }
  sort_keys(order, count);
  size_t start = out->size;
  buffer_fill(out, 0, (bucket_count + 3 * count) * WORD);
  uint8_t *buckets = out->data + start;
  uint8_t *hashes = buckets + bucket_count * WORD;
  for (size_t i = count; i--;) {
    store_le32(buckets + (order[i].key >> 32) * WORD, (uint32_t)i + 1);
    store_le32(hashes + i * WORD, (uint32_t)order[i].key);
    store_le32(hashes + (count + i) * WORD, (uint32_t)(order[i].item >> 32));
    store_le32(hashes + (2 * count + i) * WORD, (uint32_t)order[i].item);
  }
  free(order);
}

static struct span write_table(struct merge *merge) {
  merge_abbreviations(merge);
  merge->names = group_names(merge->mentions, merge->tables.count);
  uint64_t pool_size = plan_pool(merge);
  size_t bucket_count = merge->names.count / NAMES_PER_BUCKET + 1;
  struct buffer out = {0};
  put_header(merge, &out, bucket_count);
  put_hash_table(merge, &out, bucket_count);
  buffer_append(&out, merge->abbreviations.data, merge->abbreviations.size);
  if (out.size + pool_size > INT32_MAX)
    fatal("--debug-names: the table would pass the limit of 2 GiB");
  size_t pool_offset = out.size;
  buffer_fill(&out, 0, pool_size);
  merge->pool = out.data + pool_offset;
  parallel_for(merge->tables.count, write_entries, merge);
  store_le32(out.data, (uint32_t)out.size - WORD);
  return buffer_span(&out);
}

/* Zeros may stand between the tables, since each input section is aligned. */
static void find_tables(struct merge *merge, struct span bytes) {
  for (struct cursor rest = cursor_over(bytes, false);
       !cursor_at_end(&rest) && !merge->is_damaged;) {
    struct name_table table = {0};
    merge->is_damaged = !find_name_table(&table, &rest);
    VECTOR_PUSH(&merge->tables, table);
    while ((size_t)(rest.pos - bytes.data) % WORD && !cursor_at_end(&rest) && *rest.pos == 0)
      rest.pos++;
  }
}

void merge_debug_names(struct link *link) {
  struct output_section *output = find_debug_output(link, ".debug_names");
  if (!output)
    return;
  struct merge merge = {.link = link, .strings = debug_output_bytes(link, ".debug_str")};
  find_tables(&merge, debug_output_bytes(link, ".debug_names"));
  if (!merge.is_damaged) {
    merge.mentions = ARENA_ARRAY(link_arena(link), struct mention_list, merge.tables.count);
    number_units(&merge);
    parallel_for(merge.tables.count, read_table, &merge);
  }
  struct span merged = merge.is_damaged ? (struct span){0} : write_table(&merge);
  if (merge.is_damaged)
    link_warning(
        link, ".debug_names is left unmerged, since a table in it is damaged or is 64-bit DWARF");
  else
    replace_contents(link, output, merged);
}
