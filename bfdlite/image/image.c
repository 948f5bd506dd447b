/* Making an image and adding to it. */
#include "bfdlite/image/image.h"

#include "bfdlite/target/target.h"

void image_init(struct image *image, struct elf_encoding encoding, uint16_t type, uint16_t machine,
                bool uses_addends) {
  *image = (struct image){
      .encoding = encoding,
      .stored_encoding = encoding,
      .header = elf_new_header(encoding, type, machine),
      .uses_addends = uses_addends,
  };
  image_add_section(image, &(struct image_section){.name = ""});
  image_add_symbol(image, &(struct image_symbol){.name = ""});
}

void image_init_object(struct image *image, const struct target *target) {
  image_init(image, target->encoding, ET_REL, target->machine, target->uses_addends);
  image->coff.target = target->format == FORMAT_COFF ? target : NULL;
}

void image_release(struct image *image) {
  VECTOR_RELEASE(&image->coff.auxiliaries);
  VECTOR_RELEASE(&image->sections);
  VECTOR_RELEASE(&image->symbols);
  VECTOR_RELEASE(&image->segments);
  arena_release(&image->arena);
}

uint32_t image_add_section(struct image *image, const struct image_section *section) {
  VECTOR_PUSH(&image->sections, *section);
  VECTOR_LAST(&image->sections).relocations_have_addends = image->uses_addends;
  return (uint32_t)image->sections.count - 1;
}

uint32_t image_section_symbol(struct image *image, uint32_t section) {
  struct image_section *owner = &image->sections.items[section];
  if (!owner->symbol) {
    struct image_symbol symbol = {.name = "", .section = section, .type = STT_SECTION};
    owner->symbol = image_add_symbol(image, &symbol);
  }
  return owner->symbol;
}

uint32_t image_find_section(const struct image *image, const char *name) {
  for (uint32_t i = 1; i < image->sections.count; i++)
    if (!image->sections.items[i].is_removed && same_text(image->sections.items[i].name, name))
      return i;
  return 0;
}

struct elf_relocation *image_own_relocations(const struct image *image,
                                             struct image_section *section, struct arena *arena) {
  struct elf_relocation *copy =
      ARENA_ARRAY(arena, struct elf_relocation, section->relocation_count);
  for (size_t i = 0; i < section->relocation_count; i++)
    copy[i] = image_relocation_at(image, section, i);
  section->relocations = copy;
  return copy;
}
