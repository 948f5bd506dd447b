/* A file's sections by where they lie, so that finding those of a segment does not mean trying
   them all. Firmware may have a segment for each of thousands of sections. */
#ifndef BINLITE_BFDLITE_ELF_SECTION_PLACES_H
#define BINLITE_BFDLITE_ELF_SECTION_PLACES_H

#include "bfdlite/elf/file.h"
#include "support/arena.h"
#include "support/sort.h"
#include "support/vector.h"

/* Each key's item is a section's index. */
struct section_keys VECTOR(struct sort_key);

struct section_places {
  struct section_keys by_offset;  /* The sections that take room in the file. */
  struct section_keys by_address; /* The other allocated ones. */
  struct section_keys found;
};

struct section_places section_places_of(const struct elf_file *file);

/* Sets `found` to the sections that start within SEGMENT or at its end, by rising index. */
void section_places_find(struct section_places *places, const struct elf_segment *segment);

void section_places_release(struct section_places *places);

/* elf_section_load_address for every section, by index. Null if the file has no load addresses. */
uint64_t *elf_load_addresses(const struct elf_file *file, struct arena *arena);

#endif
