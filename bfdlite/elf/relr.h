/* Packed relative relocations (RELR). An even entry is an address. An odd one is a bitmap, with a
   bit for each of the words that follow the last one covered. */
#ifndef BINLITE_BFDLITE_ELF_RELR_H
#define BINLITE_BFDLITE_ELF_RELR_H

#include "bfdlite/elf/records.h"
#include "support/cursor.h"

struct elf_relr_reader {
  struct cursor entries;
  unsigned word_size;
  uint64_t entry;    /* As stored. */
  uint64_t base;     /* The address that the entry's lowest bit stands for. */
  uint64_t pending;  /* The bits whose addresses are still to come. */
  uint64_t frontier; /* The first word that no entry has covered. */
};

struct elf_relr_reader elf_relr_open(struct elf_encoding encoding, struct span bytes);

/* Steps to the next entry. Returns false at the end. */
bool elf_relr_next_entry(struct elf_relr_reader *reader);

/* Gives the next address of the present entry. Returns false when it has no more. */
bool elf_relr_next_address(struct elf_relr_reader *reader, uint64_t *address);

/* How many addresses the table has. */
size_t elf_relr_count(struct elf_encoding encoding, struct span bytes);

#endif
