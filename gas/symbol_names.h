/* From a name to its symbol. Nearly all names in a compiler's output are a short stem and a serial
   number, such as .LVL1234. Those are found by number: neighbours in the text are then neighbours
   in memory, where a hash table would miss the cache twice for each. */
#ifndef BINLITE_GAS_SYMBOL_NAMES_H
#define BINLITE_GAS_SYMBOL_NAMES_H

#include "support/arena.h"
#include "support/name_map.h"
#include "support/vector.h"

struct symbol;

enum { NAME_SERIES_SLOTS = 128, NO_SERIAL = INT32_MAX };

/* A name with its hash, or its stem and serial. Making one needs no table, so any thread can. */
struct symbol_key {
  const char *text;
  uint32_t length, serial;
  union {
    uint64_t stem; /* Its characters after the dot. */
    uint64_t hash; /* With NO_SERIAL. */
  };
};

/* The names that have one stem. */
struct name_series {
  uint64_t stem; /* Zero in a free slot. */
  struct VECTOR(void **) pages;
};

struct symbol_names {
  struct name_map others;
  /* For each first character, the length of the longest name in `others`. This spares hashing the
     long name of each section of C++ code, only to find that no symbol has it. */
  uint32_t longest[UINT8_MAX + 1];
  struct name_series series[NAME_SERIES_SLOTS];
  size_t series_count;
};

static inline struct string symbol_key_name(const struct symbol_key *key) {
  return (struct string){key->text, key->length};
}

void make_symbol_key(struct symbol_key *key, struct string name);

/* The same, but faster, for a NAME that is padded, as those in a source are. */
void make_source_key(struct symbol_key *key, struct string name);

/* Where the symbol for KEY is kept, which holds null if the name is new. Good until the next
   call. */
void **symbol_names_slot(struct symbol_names *names, struct arena *arena,
                         const struct symbol_key *key);

/* Null if there is none. */
struct symbol *symbol_names_find(const struct symbol_names *names, struct string name);

/* Starts loading the symbols of COUNT KEYS, so that their misses of the cache overlap. */
void symbol_names_prefetch(const struct symbol_names *names, const struct symbol_key *keys,
                           size_t count);

#endif
