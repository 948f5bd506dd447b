/* Between a COFF section's characteristics and the image's own vocabulary. */
#ifndef BINLITE_BFDLITE_IMAGE_COFF_SECTIONS_H
#define BINLITE_BFDLITE_IMAGE_COFF_SECTIONS_H

#include "bfdlite/coff/file.h"
#include "bfdlite/image/image.h"
#include "bfdlite/image/pieces.h"

/* The characteristics of an object's section that follow from its other fields. */
#define COFF_WRITER_FLAGS                                                                          \
  (COFF_SECTION_ALIGNMENT | COFF_SECTION_COMDAT | COFF_SECTION_MANY_RELOCATIONS)

uint64_t elf_flags_for_coff(uint32_t characteristics, const char *name);

/* Those that the section states, or else those that follow from its name, type and flags. */
uint32_t coff_characteristics_of(const struct image_section *section);

/* How many relocations the section has in a file. */
static inline size_t coff_relocation_count(const struct image_section *section) {
  return section->coff.lists_symbols ? 0 : section->relocation_count;
}

void append_section_contents(struct piece_list *pieces, const struct image_section *section);

#endif
