/* Building an ELF string table. */
#include "bfdlite/image/string_table.h"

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

struct span string_table_bytes(struct string_table *table) {
  store_empty_string(table);
  return buffer_span(&table->bytes);
}

void string_table_release(struct string_table *table) {
  buffer_release(&table->bytes);
  name_map_release(&table->offsets);
}
