/* What the listings of relocations and of the global offset table share. */
#ifndef BINLITE_BINUTILS_READELF_RELOCATIONS_H
#define BINLITE_BINUTILS_READELF_RELOCATIONS_H

#include "binutils/readelf/symbol_list.h"

static inline unsigned address_column_digits(const struct view *view) {
  return !view->elf.encoding.is_64 ? 8 : options.wide ? 16 : 12;
}

/* Null for a type that is not known. */
const char *relocation_type_name(const struct view *view, uint32_t type);

/* The column of types, and its width. */
void write_relocation_type(struct writer *out, const struct view *view, uint32_t type);
size_t relocation_type_width(void);

/* Whether the relocation has a symbol. One that does not exist is reported. */
bool has_sound_symbol(const struct symbol_list *symbols, const struct elf_relocation *relocation);

/* The name of SYMBOL, which is entry INDEX, or that of its section. Never null. */
const char *relocation_symbol_name(const struct symbol_list *symbols, uint32_t index,
                                   const struct elf_symbol *symbol, struct label *label);

/* " - 4" after a symbol, and "-4" alone. */
void write_addend(struct writer *out, int64_t addend, bool follows_symbol);

void write_relocation_fields(struct json *json, const struct symbol_list *symbols,
                             const struct elf_relocation *relocation, bool has_addend);

/* The column titles and the rows for BYTES, a RELR table. */
void show_packed_relocations(const struct view *view, struct span bytes);

#endif
