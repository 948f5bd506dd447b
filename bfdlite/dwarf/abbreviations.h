/* Abbreviations: the tag and the attributes that the code at the start of an entry stands for. */
#ifndef BINLITE_BFDLITE_DWARF_ABBREVIATIONS_H
#define BINLITE_BFDLITE_DWARF_ABBREVIATIONS_H

#include "bfdlite/dwarf/value.h"
#include "support/arena.h"
#include "support/name_map.h"

/* Attributes can take no room, so without a limit a small file could take very long to read. */
enum { DWARF_ATTRIBUTE_LIMIT = 256 };

#define DWARF_NO_FIXED_SIZE UINT32_MAX

struct dwarf_attribute {
  uint16_t name, form;
  uint8_t size;     /* As from dwarf_form_size. */
  int64_t constant; /* The value of a form that takes no room. */
};

struct dwarf_abbreviation {
  uint64_t code;
  const struct dwarf_attribute *attributes;
  uint32_t tag, attribute_count;
  uint32_t fixed_size; /* Of all the values together, or DWARF_NO_FIXED_SIZE. */
  bool has_children;
  bool has_code;       /* It has DW_AT_high_pc or DW_AT_ranges. */
  bool has_expression; /* Its DW_AT_location is no list. */
};

struct dwarf_abbreviations {
  const struct dwarf_abbreviation *items; /* By rising code. */
  size_t count;
  bool is_damaged; /* It ends early, or passes DWARF_ATTRIBUTE_LIMIT. */
};

/* Units often share a table, so each is parsed once. A zeroed cache is empty and ready. */
struct dwarf_abbreviation_cache {
  struct name_map tables;
  struct arena arena;
};

/* The table that starts at the cursor TABLE, for units that have ENCODING. */
const struct dwarf_abbreviations *dwarf_abbreviations_at(struct dwarf_abbreviation_cache *cache,
                                                         struct cursor table,
                                                         struct dwarf_encoding encoding);
void dwarf_abbreviation_cache_release(struct dwarf_abbreviation_cache *cache);

const struct dwarf_abbreviation *dwarf_search_abbreviation(const struct dwarf_abbreviations *table,
                                                           uint64_t code);

/* Null if there is none. Compilers count their codes up from 1, which spares the search. */
static inline const struct dwarf_abbreviation *
dwarf_find_abbreviation(const struct dwarf_abbreviations *table, uint64_t code) {
  if (LIKELY(code - 1 < table->count && table->items[code - 1].code == code))
    return &table->items[code - 1];
  return dwarf_search_abbreviation(table, code);
}

static ALWAYS_INLINE struct dwarf_value
dwarf_read_attribute(struct cursor *cursor, const struct dwarf_attribute *attribute,
                     struct dwarf_encoding encoding) {
  if (attribute->size == DWARF_VARIABLE_SIZE)
    return dwarf_read_value(cursor, attribute->form, encoding);
  uint64_t number = cursor_uint(cursor, attribute->size) | (uint64_t)attribute->constant;
  return (struct dwarf_value){attribute->form, number, NULL};
}

static ALWAYS_INLINE void dwarf_skip_attribute(struct cursor *cursor,
                                               const struct dwarf_attribute *attribute,
                                               struct dwarf_encoding encoding) {
  if (attribute->size != DWARF_VARIABLE_SIZE)
    cursor_take(cursor, attribute->size);
  else if (attribute->form == DW_FORM_exprloc)
    cursor_take(cursor, cursor_uleb(cursor));
  else
    dwarf_read_value(cursor, attribute->form, encoding);
}

static inline void dwarf_skip_attributes(struct cursor *cursor,
                                         const struct dwarf_abbreviation *abbreviation,
                                         struct dwarf_encoding encoding) {
  if (abbreviation->fixed_size != DWARF_NO_FIXED_SIZE) {
    cursor_take(cursor, abbreviation->fixed_size);
    return;
  }
  for (uint32_t i = 0; i < abbreviation->attribute_count; i++)
    dwarf_skip_attribute(cursor, &abbreviation->attributes[i], encoding);
}

#endif
