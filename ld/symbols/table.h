/* The global symbols by name. A slot holds only a hash and a symbol's number, a third of what a
   name_map would take, since the one thread that resolves symbols waits mostly for this table. */
#ifndef BINLITE_LD_SYMBOLS_TABLE_H
#define BINLITE_LD_SYMBOLS_TABLE_H

#include "ld/link.h"

/* Null if nothing has mentioned NAME. HASH is hash_string(NAME). An alias gives its target. */
struct symbol *find_symbol_hashed(const struct link *link, struct string name, uint32_t hash);

static inline struct symbol *find_symbol(const struct link *link, struct string name) {
  return find_symbol_hashed(link, name, (uint32_t)hash_string(name));
}

/* Makes an undefined symbol if there is none. NAME is not copied, and ends in NUL or "@@". */
struct symbol *intern_symbol(struct link *link, struct string name);

/* The same for each of an object's global symbols, which it puts in the object's `symbols`. */
void intern_globals(struct link *link, struct input *input);

/* Makes room for COUNT more, so that the table need not grow on the way. */
void expect_symbols(struct link *link, size_t count);

#endif
