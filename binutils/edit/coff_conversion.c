/* Carrying an image's symbols, sections and flags from ELF's terms to COFF's, and back. */
#include "binutils/edit/edit.h"

#include "support/bits.h"

enum { LARGEST_COMMON_ALIGNMENT = 16 };

uint32_t coff_characteristics_for(const struct image_section *section, unsigned flags) {
  uint32_t kind = !image_section_has_contents(section)        ? COFF_SECTION_ZEROS
                  : flags & FLAG_CODE && !(flags & FLAG_DATA) ? 0
                                                              : COFF_SECTION_DATA;
  bool is_discardable = flags & FLAG_DEBUG || coff_section_is_debugging(section->name) ||
                        same_text(section->name, ".reloc");
  return kind | COFF_SECTION_READ | (flags & FLAG_READ_ONLY ? 0 : COFF_SECTION_WRITE) |
         (flags & FLAG_CODE ? COFF_SECTION_CODE | COFF_SECTION_EXECUTE : 0) |
         (is_discardable ? COFF_SECTION_DISCARDABLE : 0) |
         (flags & FLAG_SHARED ? COFF_SECTION_SHARED : 0) |
         (flags & (FLAG_EXCLUDE | FLAG_NO_LOAD) ? COFF_SECTION_REMOVE : 0);
}

/* The symbols of a group are weak already, so it can go. */
static void convert_from_elf(struct edit *edit) {
  struct image *image = &edit->image;
  for (size_t i = 1; i < image->sections.count; i++)
    image->sections.items[i].is_removed |= image->sections.items[i].type == SHT_GROUP;
  for (size_t i = 1; i < image->symbols.count; i++) {
    struct image_symbol *symbol = &image->symbols.items[i];
    bool has_address = symbol->section || symbol->special_section == SHN_ABS;
    if (image->sections.items[symbol->section].is_removed ||
        (is_pe(edit->output_format) &&
         (!has_address || symbol->type == STT_SECTION || symbol->type == STT_FILE)))
      symbol->is_removed = true;
  }
}

/* Weak symbols stand in for COMDAT, which lets a linker choose but not discard. */
static void convert_symbol_to_elf(const struct image *image, struct image_symbol *symbol) {
  const struct image_symbol *fallback = &image->symbols.items[image_weak_default(image, symbol)];
  if (fallback->section && !fallback->is_removed) {
    symbol->section = fallback->section;
    symbol->value = fallback->value;
  }
  if (symbol->binding == STB_GLOBAL && image->sections.items[symbol->section].coff.selection)
    symbol->binding = STB_WEAK;
  if (symbol->special_section == IMAGE_SECTION_DEBUG) {
    symbol->special_section = SHN_ABS;
    symbol->value = 0;
  }
  if (symbol->special_section == SHN_COMMON)
    symbol->value = min_u64(symbol->size & (0 - symbol->size), LARGEST_COMMON_ALIGNMENT);
}

void convert_format(struct edit *edit) {
  struct image *image = &edit->image;
  bool was_coff = is_coff(edit->input_format), is_now_coff = is_coff(edit->output_format);
  if (is_now_coff && !was_coff)
    convert_from_elf(edit);
  for (size_t i = 1; was_coff && !is_now_coff && i < image->symbols.count; i++)
    convert_symbol_to_elf(image, &image->symbols.items[i]);
  image->coff.target = is_now_coff ? edit->output_format.target : NULL;
  image->coff.kind = edit->output_format.kind;
}
