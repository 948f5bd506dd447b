/* The symbols that the loader sees, and their names. */
#include "ld/elf/output.h"
#include "ld/elf/parts.h"
#include "ld/relocate/address.h"
#include "ld/symbols/versions.h"
#include "support/memory.h"
#include "support/sort.h"

enum { SYMBOLS_PER_BUCKET = 4, SYMBOLS_PER_TASK = 2048, GNU_HASH_SEED = 5381 };

static bool is_dynamic_symbol(const struct symbol *symbol) {
  return symbol->is_exported || symbol->is_preemptible;
}

/* Other modules look for an imported function too, if its PLT entry is its address. */
static bool can_be_found(const struct symbol *symbol) {
  return symbol->is_exported || symbol_needs(symbol) & NEEDS_CANONICAL_PLT;
}

static void list_symbols(struct link *link, bool are_hashed) {
  for (size_t i = 0; i < link->tables.slots.count; i++) {
    struct symbol *symbol = link->tables.slots.items[i].symbol;
    if (is_dynamic_symbol(symbol) && can_be_found(symbol) == are_hashed)
      VECTOR_PUSH(&link->dynamic->symbols, (struct dynamic_symbol){.symbol = symbol});
  }
}

/* Four steps of `hash = hash * 33 + byte` at a time, so that they do not wait for each other. */
static uint32_t gnu_hash(struct string name) {
  const uint8_t *bytes = (const uint8_t *)name.data;
  uint32_t hash = GNU_HASH_SEED;
  size_t i = 0;
  for (; i + 4 <= name.length; i += 4)
    hash = hash * (33U * 33 * 33 * 33) + bytes[i] * (33U * 33 * 33) + bytes[i + 1] * (33U * 33) +
           bytes[i + 2] * 33U + bytes[i + 3];
  for (; i < name.length; i++)
    hash = hash * 33 + bytes[i];
  return hash;
}

static void hash_names(void *context, size_t index) {
  struct link *link = context;
  const struct dynamic_tables *tables = link->dynamic;
  size_t end = min_u64((index + 1) * SYMBOLS_PER_TASK, tables->symbols.count);
  for (size_t i = index * SYMBOLS_PER_TASK; i < end; i++) {
    struct dynamic_symbol *entry = &tables->symbols.items[i];
    struct string name = symbol_base_name(entry->symbol);
    entry->name = name.data;
    entry->name_length = (uint32_t)name.length;
    entry->hash = gnu_hash(name);
    note_gnu_extensions(link, entry->symbol);
  }
}

static void sort_by_bucket(struct dynamic_tables *tables) {
  struct dynamic_symbol *hashed = VECTOR_AT(&tables->symbols, tables->first_hashed);
  size_t count = tables->symbols.count - tables->first_hashed;
  tables->bucket_count = (uint32_t)(count / SYMBOLS_PER_BUCKET) | 1;
  struct sort_key *keys = allocate(count, sizeof *keys);
  struct dynamic_symbol *unsorted = allocate(count, sizeof *unsorted);
  for (size_t i = 0; i < count; i++) {
    unsorted[i] = hashed[i];
    keys[i] = (struct sort_key){hashed[i].hash % tables->bucket_count, i};
  }
  sort_keys(keys, count);
  for (size_t i = 0; i < count; i++)
    hashed[i] = unsorted[keys[i].item];
  free(unsorted);
  free(keys);
}

static void publish_indexes(void *context, size_t index) {
  const struct link *link = context;
  const struct dynamic_tables *tables = link->dynamic;
  size_t end = min_u64((index + 1) * SYMBOLS_PER_TASK, tables->symbols.count);
  for (size_t i = index * SYMBOLS_PER_TASK; i < end; i++)
    slots_of(link, tables->symbols.items[i].symbol)->dynamic_index = (uint32_t)i + 1;
}

void choose_dynamic_symbols(struct link *link) {
  struct dynamic_tables *tables = link->dynamic;
  VECTOR_RESERVE(&tables->symbols, link->tables.slots.count);
  list_symbols(link, false);
  tables->first_hashed = tables->symbols.count;
  list_symbols(link, true);
  size_t task_count = (tables->symbols.count + SYMBOLS_PER_TASK - 1) / SYMBOLS_PER_TASK;
  parallel_for(task_count, hash_names, link);
  for (size_t i = 0; i < tables->symbols.count; i++) {
    tables->symbols.items[i].name_offset = (uint32_t)tables->symbol_names_size;
    tables->symbol_names_size += tables->symbols.items[i].name_length + 1;
  }
  if (tables->symbol_names_size > INT32_MAX)
    fatal("the dynamic symbols' names take more than the limit of 2 GiB");
  sort_by_bucket(tables);
  parallel_for(task_count, publish_indexes, link);
  struct input_section *table = link->synthetic.dynamic_symbols;
  table->size = (tables->symbols.count + 1) * table->entry_size;
}

void write_dynamic_symbols(struct link *link, const struct input_section *section, uint8_t *out) {
  struct dynamic_tables *tables = link->dynamic;
  uint32_t names_start = (uint32_t)string_table_bytes(&tables->names).size;
  for (size_t i = 0; i < tables->symbols.count; i++) {
    const struct symbol *symbol = tables->symbols.items[i].symbol;
    struct elf_symbol entry = output_symbol(link, symbol);
    entry.name_offset = names_start + tables->symbols.items[i].name_offset;
    if (symbol_needs(symbol) & NEEDS_CANONICAL_PLT) {
      entry.type = STT_FUNC;
      entry.value = plt_address(link, symbol);
    }
    elf_encode_symbol(link->encoding, &entry, out + (i + 1) * section->entry_size);
  }
}

void write_dynamic_names(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)section;
  struct dynamic_tables *tables = link->dynamic;
  struct span others = string_table_bytes(&tables->names);
  memcpy(out, others.data, others.size);
  for (const struct dynamic_symbol *at = tables->symbols.items; at < VECTOR_END(&tables->symbols);
       at++)
    memcpy(out + others.size + at->name_offset, at->name, at->name_length);
}
