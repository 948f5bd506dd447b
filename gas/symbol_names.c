#include "gas/symbol_names.h"

#include "gas/symbol.h"
#include "support/bits.h"
#include "support/words.h"

enum {
  PAGE_SIZE_IN_NAMES = 64,
  LONGEST_STEM = 7,
  LONGEST_SERIAL = 6,
  LONGEST_SERIAL_NAME = 1 + LONGEST_STEM + LONGEST_SERIAL,
  SERIES_LIMIT = NAME_SERIES_SLOTS / 2,
};

static ALWAYS_INLINE bool may_be_serial(struct string name) {
  return name.length >= 3 && name.length <= LONGEST_SERIAL_NAME && name.data[0] == '.' &&
         name.data[1] == 'L';
}

/* Each name splits in one way, since a stem has no digit and a serial has no leading zero. NAME
   is padded. */
static ALWAYS_INLINE bool split_padded_name(struct string name, struct symbol_key *parts) {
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

static NEVER_INLINE void make_hashed_key(struct symbol_key *key, struct string name) {
  *key =
      (struct symbol_key){name.data, (uint32_t)name.length, NO_SERIAL, .hash = hash_string(name)};
}

void make_source_key(struct symbol_key *key, struct string name) {
  key->text = name.data;
  key->length = (uint32_t)name.length;
  if (!split_padded_name(name, key))
    make_hashed_key(key, name);
}

void make_symbol_key(struct symbol_key *key, struct string name) {
  if (!may_be_serial(name)) {
    make_hashed_key(key, name);
    return;
  }
  char padded[LONGEST_SERIAL_NAME + WORD_PADDING] = {0};
  make_source_key(key, (struct string){memcpy(padded, name.data, name.length), name.length});
  key->text = name.data;
}

/* The slot that has STEM, or the free one where it belongs. */
static ALWAYS_INLINE size_t series_slot(const struct symbol_names *names, uint64_t stem) {
  size_t at = (size_t)(stem * HASH_GOLDEN >> 56) % NAME_SERIES_SLOTS;
  while (names->series[at].stem != stem && names->series[at].stem)
    at = (at + 1) % NAME_SERIES_SLOTS;
  return at;
}

/* Null unless the key has a serial, and its page has been made. */
static ALWAYS_INLINE void **serial_slot(const struct symbol_names *names,
                                        const struct symbol_key *key) {
  if (key->serial == NO_SERIAL)
    return NULL;
  const struct name_series *series = &names->series[series_slot(names, key->stem)];
  size_t page = key->serial / PAGE_SIZE_IN_NAMES;
  if (UNLIKELY(page >= series->pages.count || !series->pages.items[page]))
    return NULL;
  return &series->pages.items[page][key->serial % PAGE_SIZE_IN_NAMES];
}

/* False if there are too many stems for a new one. */
static bool add_page(struct symbol_names *names, struct arena *arena,
                     const struct symbol_key *key) {
  struct name_series *series = &names->series[series_slot(names, key->stem)];
  if (!series->stem) {
    if (names->series_count == SERIES_LIMIT)
      return false;
    names->series_count++;
    series->stem = key->stem;
  }
  size_t page = key->serial / PAGE_SIZE_IN_NAMES;
  while (series->pages.count <= page)
    VECTOR_PUSH(&series->pages, NULL);
  series->pages.items[page] = ARENA_ARRAY(arena, void *, PAGE_SIZE_IN_NAMES);
  return true;
}

static uint64_t hash_of(const struct symbol_key *key) {
  return key->serial == NO_SERIAL ? key->hash : hash_string(symbol_key_name(key));
}

static uint8_t initial_of(struct string name) { return name.length ? (uint8_t)name.data[0] : 0; }

static NEVER_INLINE void **make_slot(struct symbol_names *names, struct arena *arena,
                                     const struct symbol_key *key) {
  if (key->serial != NO_SERIAL && add_page(names, arena, key))
    return serial_slot(names, key);
  uint32_t *longest = &names->longest[initial_of(symbol_key_name(key))];
  *longest = (uint32_t)max_u64(*longest, key->length);
  return &name_map_insert_hashed(&names->others, symbol_key_name(key), hash_of(key))->pointer;
}

void **symbol_names_slot(struct symbol_names *names, struct arena *arena,
                         const struct symbol_key *key) {
  void **slot = serial_slot(names, key);
  return slot ? slot : make_slot(names, arena, key);
}

struct symbol *symbol_names_find(const struct symbol_names *names, struct string name) {
  if (!may_be_serial(name) && name.length > names->longest[initial_of(name)])
    return NULL;
  struct symbol_key key;
  make_symbol_key(&key, name);
  void **slot = serial_slot(names, &key);
  if (slot)
    return *slot;
  const struct name_entry *entry = name_map_find_hashed(&names->others, name, hash_of(&key));
  return entry ? entry->pointer : NULL;
}

void symbol_names_prefetch(const struct symbol_names *names, const struct symbol_key *keys,
                           size_t count) {
  enum { BATCH_SIZE = 64 };
  for (size_t start = 0; start < count; start += BATCH_SIZE) {
    const struct symbol *symbols[BATCH_SIZE];
    size_t size = min_u64(count - start, BATCH_SIZE);
    for (size_t i = 0; i < size; i++) {
      const struct symbol_key *key = &keys[start + i];
      void **slot = serial_slot(names, key);
      symbols[i] = slot ? *slot : NULL;
      PREFETCH(symbols[i]);
      if (key->serial == NO_SERIAL)
        name_map_prefetch(&names->others, key->hash);
    }
    for (size_t i = 0; i < size; i++)
      if (symbols[i])
        PREFETCH(symbols[i]->fragment);
  }
}
