/* The table is its directory, the addresses by ordinal, the names' addresses in alphabetical order,
   each name's ordinal, and the strings. */
#include "bfdlite/coff/export_table.h"

#include "support/bits.h"
#include "support/buffer.h"

enum {
  DIRECTORY_LIBRARY = 12,
  DIRECTORY_FIRST_ORDINAL = 16,
  DIRECTORY_ADDRESS_COUNT = 20,
  DIRECTORY_NAME_COUNT = 24,
  DIRECTORY_ADDRESSES = 28,
  DIRECTORY_NAMES = 32,
  DIRECTORY_ORDINALS = 36,
  DIRECTORY_SIZE = 40,
  DIRECTORY_OWN_FIELD_COUNT = 4,
};

struct builder {
  struct export_table table;
  struct buffer bytes;
  uint32_t first_ordinal, address_count, name_count;
  uint32_t names, ordinals; /* Where those lists start. */
};

static void measure(struct builder *builder, const struct def_export_list *exports) {
  uint32_t lowest = exports->count ? UINT16_MAX : 1, end = 1;
  for (size_t i = 0; i < exports->count; i++) {
    const struct def_export *export = &exports->items[i];
    lowest = (uint32_t)min_u64(lowest, export->ordinal);
    end = (uint32_t)max_u64(end, export->ordinal + 1U);
    if (!export->is_nameless)
      builder->name_count = (uint32_t)max_u64(builder->name_count, export->hint + 1U);
  }
  builder->first_ordinal = lowest;
  builder->address_count = end - lowest;
  builder->names = DIRECTORY_SIZE + builder->address_count * 4;
  builder->ordinals = builder->names + builder->name_count * 4;
}

static void point(struct builder *builder, uint32_t field, size_t offset) {
  store_le32(builder->bytes.data + field, (uint32_t)offset);
  builder->table.own_fields[builder->table.own_field_count++] = field;
}

static bool is_filled(const struct builder *builder, uint32_t field) {
  return load_le32(builder->bytes.data + field) != 0;
}

static void point_to_string(struct builder *builder, uint32_t field, const char *text) {
  if (is_filled(builder, field))
    return;
  point(builder, field, builder->bytes.size);
  buffer_append_string(&builder->bytes, text);
}

/* Of several exports with one name in the table, it is for the one whose own name that is. */
static void add_name(struct builder *builder, const struct def_export *export) {
  uint32_t field = builder->names + export->hint * 4U;
  if (!is_filled(builder, field) || !export->table_name)
    store_le16(builder->bytes.data + builder->ordinals + (size_t) export->hint * 2,
               (uint16_t)(export->ordinal - builder->first_ordinal));
  point_to_string(builder, field, def_table_name(export));
}

static void add_directory(struct builder *builder, const char *library) {
  buffer_fill(&builder->bytes, 0, builder->ordinals + (size_t)builder->name_count * 2);
  store_le32(builder->bytes.data + DIRECTORY_FIRST_ORDINAL, builder->first_ordinal);
  store_le32(builder->bytes.data + DIRECTORY_ADDRESS_COUNT, builder->address_count);
  store_le32(builder->bytes.data + DIRECTORY_NAME_COUNT, builder->name_count);
  point_to_string(builder, DIRECTORY_LIBRARY, library);
  point(builder, DIRECTORY_ADDRESSES, DIRECTORY_SIZE);
  point(builder, DIRECTORY_NAMES, builder->names);
  point(builder, DIRECTORY_ORDINALS, builder->ordinals);
}

struct export_table export_table_build(const char *library, const struct def_export_list *exports,
                                       struct arena *arena) {
  struct builder builder = {0};
  struct export_table *table = &builder.table;
  measure(&builder, exports);
  table->address_fields = ARENA_ARRAY(arena, uint32_t, exports->count);
  table->own_fields = ARENA_ARRAY(arena, uint32_t, DIRECTORY_OWN_FIELD_COUNT + 2 * exports->count);
  bool *has_address = ARENA_ARRAY(arena, bool, builder.address_count);
  add_directory(&builder, library);
  for (size_t i = 0; i < exports->count; i++) {
    const struct def_export *export = &exports->items[i];
    uint32_t slot = export->ordinal - builder.first_ordinal;
    if (!export->is_nameless)
      add_name(&builder, export);
    if (def_is_forwarder(export) && !has_address[slot])
      point_to_string(&builder, DIRECTORY_SIZE + slot * 4, export->internal);
    else if (!has_address[slot])
      table->address_fields[i] = DIRECTORY_SIZE + slot * 4;
    has_address[slot] = true;
  }
  table->size = builder.bytes.size;
  table->bytes = arena_copy(arena, builder.bytes.data, table->size);
  buffer_release(&builder.bytes);
  return *table;
}
