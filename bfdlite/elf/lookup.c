#include "bfdlite/elf/lookup.h"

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

struct elf_lookup_table elf_open_lookup_table(const struct elf_file *file,
                                              const struct elf_dynamic *dynamic) {
  struct elf_lookup_table table = {.symbols = dynamic_symbols(file, dynamic),
                                   .is_gnu = elf_dynamic_value(dynamic, DT_GNU_HASH) != 0};
  struct span bytes =
      elf_dynamic_table(file, dynamic, table.is_gnu ? DT_GNU_HASH : DT_HASH, UINT64_MAX);
  struct cursor header = cursor_at(bytes, 0, file->encoding.big_endian);
  table.bucket_count = cursor_u32(&header);
  uint64_t buckets_offset = 8;
  if (table.is_gnu) {
    table.first_hashed = cursor_u32(&header);
    uint64_t filter_words = cursor_u32(&header);
    buckets_offset = 16 + filter_words * elf_word_size(file->encoding);
  }
  if (!span_table(bytes, buckets_offset, table.bucket_count, 4, &table.buckets))
    table.bucket_count = 0;
  table.chains = span_from(bytes, buckets_offset + table.buckets.size);
  return table;
}

static uint32_t word_at(const struct elf_lookup_table *table, struct span words, uint32_t index) {
  struct cursor word = cursor_at(words, (uint64_t)index * 4, table->symbols.encoding.big_endian);
  return cursor_u32(&word);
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
    /* A GNU chain holds hashes, and the lowest bit marks the last. */
    lookup->next = !table->is_gnu ? link : link & 1 ? 0 : index + 1;
    if (table->is_gnu && (link | 1) != (lookup->hash | 1))
      continue;
    struct elf_symbol symbol = elf_symbol_at(&table->symbols, index);
    const char *name = elf_symbol_name(&table->symbols, &symbol);
    if (name && same_text(name, lookup->name))
      return index;
  }
  return 0;
}
