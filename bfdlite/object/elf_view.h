/* What the parts of the neutral view of ELF share. */
#ifndef BINLITE_BFDLITE_OBJECT_ELF_VIEW_H
#define BINLITE_BFDLITE_OBJECT_ELF_VIEW_H

#include "bfdlite/elf/versions.h"
#include "bfdlite/object/format.h"

/* An ELF object's `format_data`. */
struct elf_view {
  struct elf_file file;
  /* By ELF index. Null for a section that the view hides, such as the symbol table. */
  struct object_section **sections;
  uint32_t symbol_tables[OBJECT_TABLE_COUNT]; /* ELF indexes; 0 for none. */
  bool has_versions;
  struct elf_versions versions; /* Read with the dynamic symbols. */
};

static inline struct elf_view *elf_view_of(const struct object *object) {
  return object->format_data;
}

bool elf_view_read_sections(struct object *object, struct error *error);

/* A core file has no section table, so its sections are made from its segments and notes. */
void elf_view_read_core(struct object *object);

/* The operations of struct object_format. */
void elf_view_unpack_sections(struct object *object);
bool elf_view_section_bytes(struct object *object, const struct object_section *section,
                            struct span *bytes, struct error *error);
bool elf_view_read_symbols(struct object *object, enum object_table table,
                           struct object_symbols *symbols, struct error *error);
struct object_version elf_view_symbol_version(const struct object *object,
                                              const struct object_symbol *symbol);
struct object_symbols elf_view_plt_symbols(struct object *object);
bool elf_view_read_relocations(struct object *object, const struct object_section *section,
                               struct object_relocations *relocations, struct error *error);
bool elf_view_read_dynamic_relocations(struct object *object, enum object_relocation_choice choice,
                                       struct object_relocations *relocations, struct error *error);

/* ELF states an alignment in bytes, and the view as a power of two. */
static inline uint8_t elf_view_alignment_power(uint64_t alignment) {
  return alignment ? (uint8_t)lowest_set_bit(alignment) : 0;
}

#endif
