#include "gas/symbol_names.h"

#include "support/words.h"

enum {
  PAGE_SIZE_IN_NAMES = 64,
  LONGEST_STEM = 7,
  LONGEST_SERIAL = 6,
  LONGEST_SERIAL_NAME = 1 + LONGEST_STEM + LONGEST_SERIAL,
  SERIES_LIMIT = NAME_SERIES_SLOTS / 2,
};

struct serial_name {
  uint64_t stem;
  uint32_t serial;
};

static ALWAYS_INLINE bool may_be_serial(struct string name) {
  return name.length >= 3 && name.length <= LONGEST_SERIAL_NAME && name.data[0] == '.' &&
         name.data[1] == 'L';
}

/* Each name splits in one way, since a stem has no digit and a serial has no leading zero. NAME
   is padded. */
static ALWAYS_INLINE bool split_padded_name(struct string name, struct serial_name *parts) {
  if (!may_be_serial(name))
    return false;
  uint64_t word = load_le64((const uint8_t *)name.data + 1);
  unsigned stem_length = count_before_mark(~bytes_from(word, '9' + 1) & EACH_BYTE(0x80));
  const char *digits = name.data + 1 + stem_length;
  size_t count = name.length - 1 - stem_length;
  parts->stem = word & ((UINT64_C(1) << stem_length * 8) - 1);
  return count - 1 < LONGEST_SERIAL && (*digits != '0' || count == 1) &&
         read_decimal_digits(digits, &parts->serial) == count;
}

static NEVER_INLINE bool split_name(struct string name, struct serial_name *parts) {
  char padded[LONGEST_SERIAL_NAME + WORD_PADDING] = {0};
  return may_be_serial(name) &&
         split_padded_name((struct string){memcpy(padded, name.data, name.length), name.length},
                           parts);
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

static NEVER_INLINE void **hashed_slot(struct symbol_names *names, struct string name) {
  return &name_map_insert(&names->others, name)->pointer;
}

void **symbol_names_slot(struct symbol_names *names, struct arena *arena, struct string name,
                         bool is_padded) {
  struct serial_name parts;
  if (!(is_padded ? split_padded_name(name, &parts) : split_name(name, &parts)))
    return hashed_slot(names, name);
  struct name_series *series = &names->series[series_slot(names, parts.stem)];
  if (UNLIKELY(!series->stem)) {
    if (names->series_count == SERIES_LIMIT)
      return hashed_slot(names, name);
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
