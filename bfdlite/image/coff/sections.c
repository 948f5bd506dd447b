#include "bfdlite/image/coff/sections.h"

uint64_t elf_flags_for_coff(uint32_t characteristics, const char *name) {
  bool is_loaded = !(characteristics & (COFF_SECTION_INFO | COFF_SECTION_REMOVE)) &&
                   !coff_section_is_debugging(name);
  return (is_loaded ? SHF_ALLOC : 0) | (characteristics & COFF_SECTION_WRITE ? SHF_WRITE : 0) |
         (characteristics & (COFF_SECTION_CODE | COFF_SECTION_EXECUTE) ? SHF_EXECINSTR : 0) |
         (characteristics & COFF_SECTION_REMOVE ? SHF_EXCLUDE : 0);
}

uint32_t coff_characteristics_of(const struct image_section *section) {
  if (section->coff.characteristics)
    return section->coff.characteristics;
  uint32_t flags = COFF_SECTION_READ | (section->flags & SHF_WRITE ? COFF_SECTION_WRITE : 0) |
                   (section->flags & SHF_EXCLUDE ? COFF_SECTION_REMOVE : 0);
  if (!(section->flags & SHF_ALLOC) || same_text(section->name, ".reloc"))
    flags |= COFF_SECTION_DISCARDABLE;
  if (!image_section_has_contents(section))
    return flags | COFF_SECTION_ZEROS;
  return flags | (section->flags & SHF_EXECINSTR ? COFF_SECTION_CODE | COFF_SECTION_EXECUTE
                                                 : COFF_SECTION_DATA);
}

void append_section_contents(struct piece_list *pieces, const struct image_section *section) {
  pieces_append(pieces, section->data, section->piece_count ? 0 : section->size);
  for (size_t i = 0; i < section->piece_count; i++)
    pieces_append(pieces, section->pieces[i].data, section->pieces[i].size);
}
