#include "bfdlite/elf/lookup.h"

#include "bfdlite/target/foreign.h"
#include "support/bits.h"
#include "support/cursor.h"
#include "support/string.h"

uint32_t elf_gnu_hash(const char *name) {
  uint32_t hash = 5381;
  for (; *name; name++)
    hash = hash * 33 + (unsigned char)*name;
  return hash;
}

uint32_t elf_sysv_hash(const char *name) {
  uint32_t hash = 0;
  for (; *name; name++) {
    hash = (hash << 4) + (unsigned char)*name;
    hash ^= hash >> 24 & 0xf0;
  }
  return hash & 0x0fffffff;
}

static struct elf_symbol_table dynamic_symbols(const struct elf_file *file,
                                               const struct elf_dynamic *dynamic) {
  struct span entries = elf_dynamic_table(file, dynamic, DT_SYMTAB, UINT32_MAX);
  return (struct elf_symbol_table){
      .encoding = file->encoding,
      .count = (uint32_t)(entries.size / elf_symbol_entry_size(file->encoding)),
      .entries = entries.data,
      .names = dynamic->strings,
  };
}

/* The entries of DT_HASH have four bytes on every machine but 64-bit s390 and Alpha. */
static unsigned sysv_entry_size(const struct elf_file *file) {
  bool is_wide = foreign_machine_for(file->header.machine)->has_wide_hash_entries;
  return file->encoding.is_64 && is_wide ? 8 : 4;
}

struct elf_lookup_table elf_open_hash_table(const struct elf_file *file,
                                            const struct elf_dynamic *dynamic, bool is_gnu) {
  struct elf_lookup_table table = {.symbols = dynamic_symbols(file, dynamic),
                                   .is_gnu = is_gnu,
                                   .entry_size = is_gnu ? 4 : sysv_entry_size(file)};
  struct span bytes = elf_dynamic_table(file, dynamic, is_gnu ? DT_GNU_HASH : DT_HASH, UINT64_MAX);
  struct cursor cursor = cursor_over(bytes, file->encoding.big_endian);
  uint64_t bucket_count = min_u64(cursor_uint(&cursor, table.entry_size), UINT32_MAX);
  uint64_t second_word = min_u64(cursor_uint(&cursor, table.entry_size), UINT32_MAX);
  if (is_gnu) {
    table.first_hashed = (uint32_t)second_word;
    uint64_t filter_words = cursor_u32(&cursor);
    cursor_take(&cursor, sizeof(uint32_t) + filter_words * elf_word_size(file->encoding));
  }
  table.buckets = cursor_span(&cursor, bucket_count * table.entry_size);
  table.bucket_count = (uint32_t)(table.buckets.size / table.entry_size);
  uint64_t chains_size = is_gnu ? UINT64_MAX : second_word * table.entry_size;
  table.chains = cursor_span(&cursor, min_u64(chains_size, cursor_remaining(&cursor)));
  return table;
}

struct elf_lookup_table elf_open_lookup_table(const struct elf_file *file,
                                              const struct elf_dynamic *dynamic) {
  return elf_open_hash_table(file, dynamic, elf_dynamic_value(dynamic, DT_GNU_HASH) != 0);
}

/* Zero past the end of WORDS. */
static ALWAYS_INLINE uint32_t word_at(const struct elf_lookup_table *table, struct span words,
                                      uint32_t index) {
  uint64_t offset = (uint64_t)index * table->entry_size;
  if (!span_holds(words, offset, table->entry_size))
    return 0;
  return (uint32_t)load_uint(words.data + offset, table->entry_size,
                             table->symbols.encoding.big_endian);
}

/* LINK is the chain entry of SYMBOL. In a GNU chain, its lowest bit marks the last. */
static uint32_t next_in_chain(const struct elf_lookup_table *table, uint32_t symbol,
                              uint32_t link) {
  return !table->is_gnu ? link : link & 1 ? 0 : symbol + 1;
}

size_t elf_hash_chain_length(const struct elf_lookup_table *table, uint32_t bucket,
                             size_t *budget) {
  size_t length = 0;
  uint32_t symbol = word_at(table, table->buckets, bucket);
  for (; symbol && *budget; length++, --*budget) {
    uint32_t position = symbol - table->first_hashed;
    if ((uint64_t)position * table->entry_size >= table->chains.size)
      break;
    symbol = next_in_chain(table, symbol, word_at(table, table->chains, position));
  }
  return length;
}

/* DT_GNU_HASH does not count the symbols, but the chain that starts highest ends with the last. */
static uint64_t count_gnu_symbols(const struct elf_lookup_table *table) {
  uint32_t last = 0;
  for (uint32_t bucket = 1; bucket < table->bucket_count; bucket++)
    if (word_at(table, table->buckets, bucket) > word_at(table, table->buckets, last))
      last = bucket;
  size_t budget = table->chains.size;
  return word_at(table, table->buckets, last) + elf_hash_chain_length(table, last, &budget);
}

struct elf_symbol_table elf_hashed_symbols(const struct elf_file *file,
                                           const struct elf_dynamic *dynamic) {
  struct elf_lookup_table table = elf_open_hash_table(file, dynamic, false);
  if (!table.bucket_count)
    table = elf_open_hash_table(file, dynamic, true);
  uint64_t count = table.is_gnu ? count_gnu_symbols(&table) : table.chains.size / table.entry_size;
  table.symbols.count = (uint32_t)min_u64(table.symbols.count, count);
  return table.symbols;
}

bool elf_open_dynamic_symbols(const struct elf_file *file, const struct elf_dynamic *dynamic,
                              struct elf_symbol_table *table, struct error *error) {
  uint32_t index = elf_find_section_of_type(file, SHT_DYNSYM);
  if (index || !dynamic->count)
    return elf_open_symbols(file, index, table, error);
  uint64_t count = elf_hashed_symbols(file, dynamic).count;
  for (size_t i = 0; i < ELF_LOADER_TABLE_COUNT; i++) {
    struct elf_relocation_table relocations = elf_loader_relocations(file, dynamic, i);
    for (size_t j = 0; j < relocations.count; j++)
      count = max_u64(count, (uint64_t)elf_relocation_at(&relocations, j).symbol + 1);
  }
  *table = dynamic_symbols(file, dynamic);
  table->count = (uint32_t)min_u64(table->count, count);
  return true;
}

struct elf_lookup elf_start_lookup(const struct elf_lookup_table *table, const char *name) {
  uint32_t hash = table->is_gnu ? elf_gnu_hash(name) : elf_sysv_hash(name);
  uint32_t first =
      table->bucket_count ? word_at(table, table->buckets, hash % table->bucket_count) : 0;
  return (struct elf_lookup){.table = table, .name = name, .hash = hash, .next = first};
}

uint32_t elf_next_lookup(struct elf_lookup *lookup) {
  const struct elf_lookup_table *table = lookup->table;
  /* The count of steps ends a damaged chain that runs in a circle. */
  while (lookup->next && max_u64(lookup->next, lookup->steps++) < table->symbols.count) {
    uint32_t index = lookup->next;
    uint32_t link = word_at(table, table->chains, index - table->first_hashed);
    lookup->next = next_in_chain(table, index, link);
    if (table->is_gnu && (link | 1) != (lookup->hash | 1))
      continue;
    struct elf_symbol symbol = elf_symbol_at(&table->symbols, index);
    const char *name = elf_symbol_name(&table->symbols, &symbol);
    if (name && same_text(name, lookup->name))
      return index;
  }
  return 0;
}
