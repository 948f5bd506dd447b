/* A symbol table with its versions, for the listings of symbols and of relocations. */
#ifndef BINLITE_BINUTILS_READELF_SYMBOL_LIST_H
#define BINLITE_BINUTILS_READELF_SYMBOL_LIST_H

#include "binutils/readelf/text.h"
#include "support/memory.h"

struct symbol_list {
  const struct view *view;
  struct elf_symbol_table table;
  bool is_dynamic;
};

/* The table in section INDEX. One that is damaged is reported, and is empty. */
struct symbol_list symbols_in_section(const struct view *view, uint32_t index);

/* The table that the loader uses. Its length is known only from a hash table. */
struct symbol_list symbols_in_image(const struct view *view);

/* Names lie in any order, so a long listing mostly waits for them to come from memory. */
static ALWAYS_INLINE void prefetch_symbol_name(const struct symbol_list *list, uint32_t index) {
  if (index >= list->table.count)
    return;
  struct span name = span_from(list->table.names, elf_symbol_at(&list->table, index).name_offset);
  PREFETCH(name.data);
  PREFETCH(span_from(name, CACHE_LINE_SIZE).data);
}

struct symbol_version {
  const char *name;    /* Null if there is none to show. */
  uint32_t is_default; /* Shown with "@@". No padding is left, so the whole stays in registers. */
  uint32_t need_index; /* Zero for a version that this file defines. */
};

struct symbol_version version_of_symbol(const struct symbol_list *list, uint32_t index,
                                        const struct elf_symbol *symbol);

/* "@NAME", "@@NAME" or nothing. */
void write_symbol_version(struct writer *out, struct symbol_version version);
void write_symbol_version_json(struct json *json, struct symbol_version version);

/* The name under KEY, and with --demangle its source form too. */
void write_symbol_name_json(struct json *json, const char *key, const char *name);

#endif
