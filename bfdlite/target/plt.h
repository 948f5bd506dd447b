/* Finding the entries of a linked file's procedure linkage tables, so that they can be named. */
#ifndef BINLITE_BFDLITE_TARGET_PLT_H
#define BINLITE_BFDLITE_TARGET_PLT_H

#include "bfdlite/elf/file.h"
#include "support/vector.h"

struct plt_entry {
  uint32_t section; /* An ELF index. */
  uint64_t offset;
  uint64_t slot; /* The address of the word that the entry jumps through. */
};

struct plt_entries VECTOR(struct plt_entry);

/* The `find_plt_entries` of struct target. They append to ENTRIES. */
void x86_64_find_plt_entries(const struct elf_file *file, struct plt_entries *entries);
void i386_find_plt_entries(const struct elf_file *file, struct plt_entries *entries);
void aarch64_find_plt_entries(const struct elf_file *file, struct plt_entries *entries);
void arm_find_plt_entries(const struct elf_file *file, struct plt_entries *entries);
void riscv_find_plt_entries(const struct elf_file *file, struct plt_entries *entries);

#endif
