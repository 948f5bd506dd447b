/* Finding dynamic symbols by name through a file's hash table, as the loader does. */
#ifndef BINLITE_BFDLITE_ELF_LOOKUP_H
#define BINLITE_BFDLITE_ELF_LOOKUP_H

#include "bfdlite/elf/dynamic.h"
#include "bfdlite/elf/tables.h"

struct elf_lookup_table {
  /* The dynamic section does not count the symbols, so this runs to the end of their segment. */
  struct elf_symbol_table symbols;
  bool is_gnu;
  uint32_t bucket_count, first_hashed;
  unsigned entry_size; /* Of buckets and chains. */
  struct span buckets, chains;
};

/* A table that is missing or damaged finds nothing. */
struct elf_lookup_table elf_open_lookup_table(const struct elf_file *file,
                                              const struct elf_dynamic *dynamic);

/* The same for one kind of table, DT_GNU_HASH or DT_HASH, whether or not the loader prefers it. */
struct elf_lookup_table elf_open_hash_table(const struct elf_file *file,
                                            const struct elf_dynamic *dynamic, bool is_gnu);

/* How many symbols BUCKET has. A sound table has no loop and no shared tail, so BUDGET, the steps
   left for all buckets, may start as the size of the chains in bytes. */
size_t elf_hash_chain_length(const struct elf_lookup_table *table, uint32_t bucket, size_t *budget);

/* The loader's symbols, as far as a hash table covers them. Empty if there is none. */
struct elf_symbol_table elf_hashed_symbols(const struct elf_file *file,
                                           const struct elf_dynamic *dynamic);

/* All the dynamic symbols: those of their section or, in a file without one, those that a hash
   table covers or a relocation uses. */
bool elf_open_dynamic_symbols(const struct elf_file *file, const struct elf_dynamic *dynamic,
                              struct elf_symbol_table *table, struct error *error);

/* The state of a search. A name can have several symbols, one for each version. */
struct elf_lookup {
  const struct elf_lookup_table *table;
  const char *name;
  uint32_t hash, next, steps;
};

struct elf_lookup elf_start_lookup(const struct elf_lookup_table *table, const char *name);

/* The index of the next symbol with the name, or 0. */
uint32_t elf_next_lookup(struct elf_lookup *lookup);

/* The hash functions of DT_GNU_HASH and of DT_HASH. */
uint32_t elf_gnu_hash(const char *name);
uint32_t elf_sysv_hash(const char *name);

#endif
