/* From a name to its symbol. Nearly all names in a compiler's output are a short stem and a serial
   number, such as .LVL1234. Those are found by number: neighbours in the text are then neighbours
   in memory, where a hash table would miss the cache twice for each. */
#ifndef BINLITE_GAS_SYMBOL_NAMES_H
#define BINLITE_GAS_SYMBOL_NAMES_H

#include "support/arena.h"
#include "support/name_map.h"
#include "support/vector.h"

struct symbol;

enum { NAME_SERIES_SLOTS = 128 };

/* The names that have one stem. */
struct name_series {
  uint64_t stem; /* Its characters after the dot, or zero in a free slot. */
  struct VECTOR(void **) pages;
};

struct symbol_names {
  struct name_map others;
  struct name_series series[NAME_SERIES_SLOTS];
  size_t series_count;
};

/* Where the symbol for NAME is kept, which holds null if the name is new. Good until the next
   call. It is faster for a name that IS_PADDED, as those in a source are. */
void **symbol_names_slot(struct symbol_names *names, struct arena *arena, struct string name,
                         bool is_padded);

/* Null if there is none. */
struct symbol *symbol_names_find(const struct symbol_names *names, struct string name);

#endif
