/* The dynamic section: what a program or a shared library tells the loader. */
#ifndef BINLITE_BFDLITE_ELF_DYNAMIC_H
#define BINLITE_BFDLITE_ELF_DYNAMIC_H

#include "bfdlite/elf/tables.h"

struct elf_dynamic {
  struct elf_encoding encoding;
  size_t count; /* Up to and including the first DT_NULL. Zero if the file is not dynamic. */
  const uint8_t *entries;
  struct span strings;
};

/* Finds the table by its section or, in a file without one, by its segment. */
bool elf_open_dynamic(const struct elf_file *file, struct elf_dynamic *dynamic,
                      struct error *error);

/* INDEX is below the count. */
struct elf_dynamic_entry elf_dynamic_at(const struct elf_dynamic *dynamic, size_t index);

/* The value of the last entry with TAG, which is the one that the loader uses, or 0. */
uint64_t elf_dynamic_value(const struct elf_dynamic *dynamic, uint64_t tag);

/* The string that the last entry with TAG names. Null if there is none, or it is out of bounds. */
const char *elf_dynamic_string(const struct elf_dynamic *dynamic, uint64_t tag);

/* That of DT_RUNPATH or, if there is none, that of DT_RPATH. */
const char *elf_run_path(const struct elf_dynamic *dynamic);

/* The path of the program's loader, or null. */
const char *elf_interpreter(const struct elf_file *file);

/* The bytes that the entry with ADDRESS_TAG points to: at most SIZE, and fewer if their segment
   ends first. Empty if there is no such entry. */
struct span elf_dynamic_table(const struct elf_file *file, const struct elf_dynamic *dynamic,
                              uint64_t address_tag, uint64_t size);

/* The tables of DT_REL, DT_RELA and DT_JMPREL, by an INDEX from 0. One that is missing is empty. */
enum { ELF_LOADER_TABLE_COUNT = 3 };
struct elf_relocation_table elf_loader_relocations(const struct elf_file *file,
                                                   const struct elf_dynamic *dynamic, size_t index);

/* The tag's name without its "DT_", or null. Tags of one machine alone are in struct target. */
const char *elf_dynamic_tag_name(uint64_t tag);

/* Whether the value of an entry with TAG is an offset into the strings. */
bool elf_dynamic_tag_is_string(uint64_t tag);

#endif
