/* The little that is known of machines which have no target, and whose files binlite only inspects
   and edits. */
#ifndef BINLITE_BFDLITE_TARGET_FOREIGN_H
#define BINLITE_BFDLITE_TARGET_FOREIGN_H

#include "bfdlite/target/target.h"

/* A relocation type that debug sections use. */
struct foreign_relocation {
  uint16_t number;
  uint8_t size; /* Zero ends a list. */
  enum relocation_kind kind;
};

struct foreign_machine {
  uint16_t number;                              /* ELF's. */
  const struct foreign_relocation *relocations; /* May be null. */
  bool has_wide_hash_entries;   /* In ELF64, DT_HASH has entries of 8 bytes, and not of 4. */
  bool swaps_relocation_fields; /* Little-endian ELF64 has r_info's symbol first, then its type. */
  uint32_t self_relative_tag;   /* A dynamic entry whose value counts from its own address, or 0. */
};

/* For any other machine, every fact is zero. Never null. */
const struct foreign_machine *foreign_machine_for(uint16_t number);

/* Fills the size and the kind of TYPE, if MACHINE has a type with that NUMBER. */
bool foreign_find_relocation(const struct foreign_machine *machine, uint32_t number,
                             struct relocation_type *type);

#endif
