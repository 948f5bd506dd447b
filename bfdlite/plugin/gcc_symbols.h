/* The symbol table that GCC puts beside its intermediate code. It can be read without a plugin. */
#ifndef BINLITE_BFDLITE_PLUGIN_GCC_SYMBOLS_H
#define BINLITE_BFDLITE_PLUGIN_GCC_SYMBOLS_H

#include "support/cursor.h"

/* Each section's name goes on with a number that pairs a table with its extension. */
#define GCC_SYMBOLS_PREFIX ".gnu.lto_.symtab."
#define GCC_SYMBOL_EXTENSION_PREFIX ".gnu.lto_.ext_symtab."

struct gcc_symbol {
  const char *name, *comdat_key;
  uint8_t kind;       /* enum plugin_symbol_kind */
  uint8_t visibility; /* enum plugin_visibility */
  uint64_t size;
  uint32_t slot;
};

/* The result means nothing if TABLE has then failed. */
static inline struct gcc_symbol gcc_read_symbol(struct cursor *table) {
  struct gcc_symbol symbol = {.name = cursor_string(table)};
  symbol.comdat_key = cursor_string(table);
  symbol.kind = cursor_u8(table);
  symbol.visibility = cursor_u8(table);
  symbol.size = cursor_u64(table);
  symbol.slot = cursor_u32(table);
  return symbol;
}

#endif
