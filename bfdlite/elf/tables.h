/* Views of the tables that sections hold: symbols, relocations and groups.
   Opening one checks its extent; entries are decoded as they are asked for. */
#ifndef BINLITE_BFDLITE_ELF_TABLES_H
#define BINLITE_BFDLITE_ELF_TABLES_H

#include "bfdlite/elf/file.h"
#include "support/arena.h"

struct elf_symbol_table {
  struct elf_encoding encoding;
  uint32_t count, first_global; /* first_global is at most count. */
  const uint8_t *entries;
  struct span names;
  struct span large_indexes; /* SHT_SYMTAB_SHNDX, or empty. */
};

/* INDEX names an SHT_SYMTAB or SHT_DYNSYM section. Index 0, and a failure, give an empty table. */
bool elf_open_symbols(const struct elf_file *file, uint32_t index, struct elf_symbol_table *table,
                      struct error *error);

/* INDEX is below the table's count. */
static ALWAYS_INLINE struct elf_symbol elf_symbol_at(const struct elf_symbol_table *table,
                                                     uint32_t index) {
  return elf_decode_symbol(table->encoding,
                           table->entries + index * elf_symbol_entry_size(table->encoding));
}

/* Null if the name is out of bounds. */
static inline const char *elf_symbol_name(const struct elf_symbol_table *table,
                                          const struct elf_symbol *symbol) {
  return symbol->name_offset ? span_string(table->names, symbol->name_offset) : "";
}

/* The index of the section that holds SYMBOL, which is entry INDEX. Zero if there is none, as for
   an undefined, absolute or common symbol. A damaged file may give an index out of range. */
static inline uint32_t elf_symbol_section(const struct elf_symbol_table *table, uint32_t index,
                                          const struct elf_symbol *symbol) {
  if (LIKELY(symbol->section_field < SHN_LORESERVE))
    return symbol->section_field;
  uint64_t offset = (uint64_t)index * 4;
  if (symbol->section_field != SHN_XINDEX || !span_holds(table->large_indexes, offset, 4))
    return 0;
  return (uint32_t)load_uint(table->large_indexes.data + offset, 4, table->encoding.big_endian);
}

struct elf_relocation_table {
  struct elf_encoding encoding;
  bool has_addends;
  size_t count;
  const uint8_t *entries;
};

/* A table over BYTES, such as the dynamic section points to. */
struct elf_relocation_table elf_relocations_in(struct elf_encoding encoding, struct span bytes,
                                               bool has_addends);

/* SECTION has type SHT_REL or SHT_RELA. A failure gives an empty table. */
bool elf_open_relocations(const struct elf_file *file, const struct elf_section *section,
                          struct elf_relocation_table *table, struct error *error);

/* Whether a section of this type is one that elf_read_relocations reads. */
static inline bool elf_type_holds_relocations(uint32_t type) {
  return type == SHT_RELA || type == SHT_REL || type == SHT_CREL;
}

/* Like elf_open_relocations, and also for SHT_CREL, whose entries are expanded into ARENA. */
bool elf_read_relocations(const struct elf_file *file, const struct elf_section *section,
                          struct arena *arena, struct elf_relocation_table *table,
                          struct error *error);

/* INDEX is below the table's count. The entry's symbol and offset are not checked. */
static ALWAYS_INLINE struct elf_relocation
elf_relocation_at(const struct elf_relocation_table *table, size_t index) {
  size_t entry_size = elf_relocation_entry_size(table->encoding, table->has_addends);
  return elf_decode_relocation(table->encoding, table->has_addends,
                               table->entries + index * entry_size);
}

struct elf_group {
  bool big_endian;
  uint32_t flags, member_count;
  const uint8_t *members;
};

/* SECTION has type SHT_GROUP. */
bool elf_open_group(const struct elf_file *file, const struct elf_section *section,
                    struct elf_group *group, struct error *error);

/* A section's index, not checked. INDEX is below the group's member count. */
static inline uint32_t elf_group_member(const struct elf_group *group, uint32_t index) {
  return (uint32_t)load_uint(group->members + (size_t)index * 4, 4, group->big_endian);
}

/* The name that identifies the group in SECTION, or null if it is damaged. */
const char *elf_group_signature(const struct elf_file *file, const struct elf_symbol_table *symbols,
                                const struct elf_section *section);

#endif
