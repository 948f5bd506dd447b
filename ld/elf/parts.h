/* The steps that size and write ELF's synthetic sections, and the dynamic tables that they share.
   synthetic.c runs the steps, and the rest of the linker sees only synthetic.h. */
#ifndef BINLITE_LD_ELF_PARTS_H
#define BINLITE_LD_ELF_PARTS_H

#include "bfdlite/image/string_table.h"
#include "ld/elf/synthetic.h"

struct dynamic_symbol {
  struct symbol *symbol;
  const char *name; /* Less any version, so it may not end in NUL. */
  uint32_t name_length, hash;
  uint32_t name_offset; /* From the end of the other names. */
};

/* The value is the sum of the number and of whichever other parts there are. */
struct dynamic_entry {
  uint64_t tag, number;
  const struct input_section *address_of, *size_of;
  const struct output_section *extent_of;
  const struct symbol *symbol;
};

struct dynamic_tables {
  struct string_table names; /* All but those of the symbols, which follow them in .dynstr. */
  uint64_t symbol_names_size;
  uint16_t last_version; /* The highest index that a version has so far. */
  /* Less the null one. Those from `first_hashed` on are in the order of their GNU hash buckets. */
  struct VECTOR(struct dynamic_symbol) symbols;
  size_t first_hashed;
  uint32_t bucket_count;
  struct VECTOR(struct dynamic_entry) entries;
  uint32_t definition_count, needy_library_count;
};

static inline uint32_t add_dynamic_name(struct link *link, const char *name) {
  return string_table_intern(&link->dynamic->names, string_of(name));
}

static inline void store_word(const struct link *link, uint8_t *at, uint64_t value) {
  store_uint(at, value, link->word_size, link->encoding.big_endian);
}

static inline size_t dynamic_relocation_size(const struct link *link) {
  return elf_relocation_entry_size(link->encoding, link->machine->uses_addends);
}

/* notes.c and properties.c */
void choose_stack(struct link *link);
void add_notes(struct link *link);
void add_note(struct link *link, struct input_section *section, const char *owner, uint32_t type,
              struct span description);
void merge_properties(struct link *link);
void add_property_note(struct link *link);

/* slots.c and copies.c */
void assign_slots(struct link *link);
void copy_into_program(struct link *link, struct symbol *symbol);

/* got.c and plt.c */
void size_got(struct link *link);
void size_plt(struct link *link);
section_writer write_got, write_plt_got, write_plt, write_second_plt;

/* relocations.c */
void size_dynamic_relocations(struct link *link);
section_writer write_dynamic_relocations, write_plt_relocations, write_packed_relocations;

/* dynamic_symbols.c, hashes.c, versions.c and dynamic.c */
void choose_dynamic_symbols(struct link *link);
void size_hash_tables(struct link *link);
void define_version_symbols(struct link *link);
void make_version_tables(struct link *link);
void make_dynamic_section(struct link *link);
section_writer write_dynamic_symbols, write_dynamic_names, write_gnu_hash, write_sysv_hash;
section_writer write_symbol_versions, write_dynamic_section;

/* unwinding.c */
void size_unwind_tables(struct link *link);
section_writer write_plt_frames, write_frame_index;

#endif
