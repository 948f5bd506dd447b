#include "gas/symbol_names.h"

enum {
  PAGE_SIZE_IN_NAMES = 64,
  LONGEST_STEM = 8,
  LONGEST_SERIAL = 6,
  SERIES_LIMIT = NAME_SERIES_SLOTS / 2,
};

struct serial_name {
  uint64_t stem;
  size_t serial;
};

/* Each name splits in one way, since a stem has no digit and a serial has no leading zero. */
static ALWAYS_INLINE bool split_name(struct string name, struct serial_name *parts) {
  if (name.length < 3 || name.data[0] != '.' || name.data[1] != 'L')
    return false;
  const unsigned char *text = (const unsigned char *)name.data + 1;
  const unsigned char *end = text + name.length - 1;
  *parts = (struct serial_name){0};
  for (; text<end && * text> '9'; text++)
    parts->stem = parts->stem << 8 | *text;
  if (text == end || (const char *)text - name.data > 1 + LONGEST_STEM ||
      end - text > LONGEST_SERIAL || (*text == '0' && end - text > 1))
    return false;
  for (; text < end; text++) {
    if (*text - (unsigned)'0' > 9)
      return false;
    parts->serial = parts->serial * 10 + (*text - (unsigned)'0');
  }
  return true;
}

/* The slot that has STEM, or the free one where it belongs. */
static ALWAYS_INLINE size_t series_slot(const struct symbol_names *names, uint64_t stem) {
  size_t at = (size_t)(stem * HASH_GOLDEN >> 56) % NAME_SERIES_SLOTS;
  while (names->series[at].stem != stem && names->series[at].stem)
    at = (at + 1) % NAME_SERIES_SLOTS;
  return at;
}

static NEVER_INLINE void add_page(struct name_series *series, struct arena *arena, size_t page) {
  while (series->pages.count <= page)
    VECTOR_PUSH(&series->pages, NULL);
  series->pages.items[page] = ARENA_ARRAY(arena, void *, PAGE_SIZE_IN_NAMES);
}

void **symbol_names_slot(struct symbol_names *names, struct arena *arena, struct string name) {
  struct serial_name parts;
  if (!split_name(name, &parts))
    return &name_map_insert(&names->others, name)->pointer;
  struct name_series *series = &names->series[series_slot(names, parts.stem)];
  if (UNLIKELY(!series->stem)) {
    if (names->series_count == SERIES_LIMIT)
      return &name_map_insert(&names->others, name)->pointer;
    names->series_count++;
    series->stem = parts.stem;
  }
  size_t page = parts.serial / PAGE_SIZE_IN_NAMES;
  if (UNLIKELY(page >= series->pages.count || !series->pages.items[page]))
    add_page(series, arena, page);
  return &series->pages.items[page][parts.serial % PAGE_SIZE_IN_NAMES];
}

struct symbol *symbol_names_find(const struct symbol_names *names, struct string name) {
  struct serial_name parts;
  const struct name_series *series =
      split_name(name, &parts) ? &names->series[series_slot(names, parts.stem)] : NULL;
  if (!series || !series->stem) {
    const struct name_entry *entry = name_map_find(&names->others, name);
    return entry ? entry->pointer : NULL;
  }
  size_t page = parts.serial / PAGE_SIZE_IN_NAMES;
  if (page >= series->pages.count || !series->pages.items[page])
    return NULL;
  return series->pages.items[page][parts.serial % PAGE_SIZE_IN_NAMES];
}
