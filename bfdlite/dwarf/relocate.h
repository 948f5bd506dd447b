/* Applying an object's relocations to a copy of one of its sections, so that it can be read
   as if it were linked. Relocations that only a link can resolve leave their fields alone. */
#ifndef BINLITE_BFDLITE_DWARF_RELOCATE_H
#define BINLITE_BFDLITE_DWARF_RELOCATE_H

#include "bfdlite/object/object.h"
#include "support/vector.h"

struct offset_list VECTOR(uint64_t);

struct section_copy {
  uint8_t *bytes;
  size_t size;
  const uint64_t *placement;     /* The address of each section. If null, all are at zero. */
  struct offset_list *relocated; /* If not null, receives the offset of each relocation. */
};

/* Applies the section of relocations that has index TABLE. On failure, the copy still has
   every relocation that could be applied. */
bool elf_relocate_copy(const struct elf_file *file, uint32_t table, const struct section_copy *copy,
                       struct error *error);

bool coff_relocate_copy(struct object *object, const struct object_section *section,
                        const struct section_copy *copy, struct error *error);

#endif
