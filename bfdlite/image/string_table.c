#include "bfdlite/image/string_table.h"

#include "support/memory.h"
#include "support/sort.h"

#include <stdlib.h>

static void store_empty_string(struct string_table *table) {
  if (table->bytes.size == 0)
    buffer_append_byte(&table->bytes, 0);
}

uint32_t string_table_append(struct string_table *table, struct string text) {
  if (text.length == 0)
    return 0;
  store_empty_string(table);
  uint32_t offset = (uint32_t)table->bytes.size;
  uint8_t *copy = buffer_extend(&table->bytes, text.length + 1);
  memcpy(copy, text.data, text.length);
  copy[text.length] = 0;
  return offset;
}

uint32_t string_table_intern(struct string_table *table, struct string text) {
  if (text.length == 0)
    return 0;
  struct name_entry *entry = name_map_insert(&table->offsets, text);
  if (!entry->number)
    entry->number = string_table_append(table, text);
  return (uint32_t)entry->number;
}

/* KEYS pair an offset in STORED with a name's index. Taken in rising order, they show which names
   overlap, at no cost in hashing. */
static void copy_stored_names(struct string_table *table, struct span stored, struct sort_key *keys,
                              size_t count, uint32_t *offsets) {
  sort_keys(keys, count);
  uint64_t copied_start = 0;
  uint64_t copied_end = 0;
  uint32_t copy = 0;
  for (size_t i = 0; i < count; i++) {
    if (keys[i].key >= copied_end) {
      struct string name = string_of((const char *)stored.data + keys[i].key);
      copied_start = keys[i].key;
      copied_end = copied_start + name.length;
      copy = string_table_append(table, name);
    }
    offsets[keys[i].item] = copy + (uint32_t)(keys[i].key - copied_start);
  }
}

void string_table_append_all(struct string_table *table, const char *const *names, size_t count,
                             struct span stored, uint32_t *offsets) {
  struct sort_key *keys = allocate(stored.size ? count : 1, sizeof *keys);
  size_t key_count = 0;
  for (size_t i = 0; i < count; i++) {
    if (!names[i])
      continue;
    uintptr_t stored_offset = (uintptr_t)names[i] - (uintptr_t)stored.data;
    if (stored_offset < stored.size)
      keys[key_count++] = (struct sort_key){stored_offset, i};
    else
      offsets[i] = string_table_append(table, string_of(names[i]));
  }
  copy_stored_names(table, stored, keys, key_count, offsets);
  free(keys);
}

struct span string_table_bytes(struct string_table *table) {
  store_empty_string(table);
  return buffer_span(&table->bytes);
}

void string_table_release(struct string_table *table) {
  buffer_release(&table->bytes);
  name_map_release(&table->offsets);
}
