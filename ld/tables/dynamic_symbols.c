/* The symbols that the loader sees, and their names. */
#include "ld/output/output.h"
#include "ld/relocate/address.h"
#include "ld/symbols/versions.h"
#include "ld/tables/parts.h"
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
  for (size_t i = 0; i < link->slots.count; i++) {
    struct symbol *symbol = link->slots.items[i].symbol;
    if (is_dynamic_symbol(symbol) && can_be_found(symbol) == are_hashed)
      VECTOR_PUSH(&link->dynamic->symbols, (struct dynamic_symbol){.symbol = symbol});
  }
}

static void hash_names(void *context, size_t index) {
  const struct dynamic_tables *tables = context;
  size_t end = min_u64((index + 1) * SYMBOLS_PER_TASK, tables->symbols.count);
  for (size_t i = index * SYMBOLS_PER_TASK; i < end; i++) {
    struct string name = symbol_base_name(tables->symbols.items[i].symbol);
    uint32_t hash = GNU_HASH_SEED;
    for (size_t j = 0; j < name.length; j++)
      hash = hash * 33 + (uint8_t)name.data[j];
    tables->symbols.items[i].hash = hash;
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

void choose_dynamic_symbols(struct link *link) {
  struct dynamic_tables *tables = link->dynamic;
  list_symbols(link, false);
  tables->first_hashed = tables->symbols.count;
  list_symbols(link, true);
  parallel_for((tables->symbols.count + SYMBOLS_PER_TASK - 1) / SYMBOLS_PER_TASK, hash_names,
               tables);
  sort_by_bucket(tables);
  for (size_t i = 0; i < tables->symbols.count; i++) {
    struct dynamic_symbol *entry = &tables->symbols.items[i];
    slots_of(link, entry->symbol)->dynamic_index = (uint32_t)i + 1;
    entry->name_offset = string_table_append(&tables->names, symbol_base_name(entry->symbol));
    note_gnu_extensions(link, entry->symbol);
  }
  struct input_section *table = link->synthetic.dynamic_symbols;
  table->size = (tables->symbols.count + 1) * table->entry_size;
}

void write_dynamic_symbols(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct dynamic_tables *tables = link->dynamic;
  for (size_t i = 0; i < tables->symbols.count; i++) {
    const struct symbol *symbol = tables->symbols.items[i].symbol;
    struct elf_symbol entry = output_symbol(link, symbol);
    entry.name_offset = tables->symbols.items[i].name_offset;
    if (symbol_needs(symbol) & NEEDS_CANONICAL_PLT) {
      entry.type = STT_FUNC;
      entry.value = plt_address(link, symbol);
    }
    elf_encode_symbol(link->encoding, &entry, out + (i + 1) * section->entry_size);
  }
}

void write_dynamic_names(struct link *link, const struct input_section *section, uint8_t *out) {
  memcpy(out, string_table_bytes(&link->dynamic->names).data, section->size);
}
