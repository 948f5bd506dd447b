/* Parsing tables of abbreviations. */
#include "bfdlite/dwarf/abbreviations.h"

#include "support/bits.h"
#include "support/sort.h"
#include "support/vector.h"

struct abbreviation_list VECTOR(struct dwarf_abbreviation);

/* Reads attributes up to the pair of zeros that ends them. */
static void read_attributes(struct cursor *table, struct dwarf_encoding encoding,
                            struct arena *arena, struct dwarf_abbreviation *abbreviation) {
  struct dwarf_attribute attributes[DWARF_ATTRIBUTE_LIMIT];
  uint32_t count = 0;
  for (;;) {
    uint64_t name = cursor_uleb(table);
    uint64_t form = cursor_uleb(table);
    if (!name && !form)
      break;
    if (count == DWARF_ATTRIBUTE_LIMIT || name > UINT16_MAX || form > UINT16_MAX) {
      cursor_fail(table);
      break;
    }
    int64_t constant = form == DW_FORM_implicit_const ? cursor_sleb(table) : 0;
    unsigned size = dwarf_form_size(form, encoding);
    attributes[count++] =
        (struct dwarf_attribute){name, form, size, form == DW_FORM_flag_present ? 1 : constant};
    abbreviation->has_code |= name == DW_AT_high_pc || name == DW_AT_ranges;
    abbreviation->has_expression |= name == DW_AT_location && size == DWARF_VARIABLE_SIZE;
    if (size == DWARF_VARIABLE_SIZE)
      abbreviation->fixed_size = DWARF_NO_FIXED_SIZE;
    else if (abbreviation->fixed_size != DWARF_NO_FIXED_SIZE)
      abbreviation->fixed_size += size;
  }
  abbreviation->attributes =
      count ? arena_copy(arena, attributes, count * sizeof *attributes) : NULL;
  abbreviation->attribute_count = count;
}

static int compare_codes(const void *a, const void *b, void *context) {
  (void)context;
  const struct dwarf_abbreviation *first = a;
  const struct dwarf_abbreviation *second = b;
  return compare_u64(first->code, second->code);
}

static struct dwarf_abbreviations *parse_table(struct cursor table, struct dwarf_encoding encoding,
                                               struct arena *arena) {
  struct abbreviation_list list = {0};
  bool is_sorted = true;
  while (!cursor_at_end(&table)) {
    struct dwarf_abbreviation abbreviation = {.code = cursor_uleb(&table)};
    if (!abbreviation.code)
      break;
    abbreviation.tag = (uint32_t)cursor_uleb(&table);
    abbreviation.has_children = cursor_u8(&table) != DW_CHILDREN_no;
    read_attributes(&table, encoding, arena, &abbreviation);
    if (table.failed)
      break;
    is_sorted = is_sorted && (!list.count || VECTOR_LAST(&list).code < abbreviation.code);
    VECTOR_PUSH(&list, abbreviation);
  }
  if (!is_sorted)
    sort_stable(list.items, list.count, sizeof *list.items, compare_codes, NULL);

  struct dwarf_abbreviations *parsed = ARENA_NEW(arena, struct dwarf_abbreviations);
  if (list.count)
    parsed->items = arena_copy(arena, list.items, list.count * sizeof *list.items);
  parsed->count = list.count;
  parsed->is_damaged = table.failed;
  VECTOR_RELEASE(&list);
  return parsed;
}

const struct dwarf_abbreviations *dwarf_abbreviations_at(struct dwarf_abbreviation_cache *cache,
                                                         struct cursor table,
                                                         struct dwarf_encoding encoding) {
  uint64_t key[] = {(uintptr_t)table.pos, 0};
  memcpy(&key[1], &encoding, sizeof encoding);
  struct name_entry *entry =
      name_map_insert(&cache->tables, (struct string){(const char *)key, sizeof key});
  if (!entry->pointer) {
    entry->name = arena_copy(&cache->arena, key, sizeof key);
    entry->pointer = parse_table(table, encoding, &cache->arena);
  }
  return entry->pointer;
}

void dwarf_abbreviation_cache_release(struct dwarf_abbreviation_cache *cache) {
  name_map_release(&cache->tables);
  arena_release(&cache->arena);
}

const struct dwarf_abbreviation *dwarf_search_abbreviation(const struct dwarf_abbreviations *table,
                                                           uint64_t code) {
  size_t low = 0;
  size_t high = table->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (table->items[middle].code < code)
      low = middle + 1;
    else
      high = middle;
  }
  return low < table->count && table->items[low].code == code ? &table->items[low] : NULL;
}
