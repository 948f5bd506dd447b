/* Compact relocations (CREL), as clang writes them: each entry holds only what differs from the
   one before it, in LEB128. In memory they are an ordinary table. */
#ifndef BINLITE_BFDLITE_ELF_CREL_H
#define BINLITE_BFDLITE_ELF_CREL_H

#include "bfdlite/elf/tables.h"
#include "support/buffer.h"

/* Expands BYTES, the contents of an SHT_CREL section, into REL or RELA entries in ARENA.
   Returns false, with an empty table, if they are cut short or do not fit the file's class. */
bool elf_expand_crel(struct elf_encoding encoding, struct span bytes, struct arena *arena,
                     struct elf_relocation_table *table);

/* The reverse: appends the contents of an SHT_CREL section to OUT. */
void elf_pack_crel(const struct elf_relocation_table *table, struct buffer *out);

#endif
