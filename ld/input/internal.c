/* The inputs and the sections that the linker makes by itself. */
#include "bfdlite/image/write.h"
#include "bfdlite/raw/raw.h"
#include "ld/input/loader.h"

void create_internal_input(struct link *link) {
  link->internal = new_input(link, INPUT_INTERNAL, "linker stubs", (struct span){0});
  link->internal->section_count = 1;
  link->internal->sections = ARENA_NEW(link_arena(link), struct input_section *);
  VECTOR_PUSH(&link->objects, link->internal);
}

struct input_section *add_section(struct link *link, struct input *file, const char *name,
                                  uint32_t type, uint64_t flags, uint64_t alignment) {
  struct arena *arena = link_arena(link);
  struct input_section *section = ARENA_NEW(arena, struct input_section);
  section->file = file;
  section->name = name;
  section->type = type;
  section->flags = flags;
  section->index = file->section_count;
  raise_alignment(section, alignment);
  set_live(section, true);

  struct input_section **all = ARENA_ARRAY(arena, struct input_section *, section->index + 1);
  memcpy((void *)all, (void *)file->sections, section->index * sizeof *all);
  all[file->section_count++] = section;
  file->sections = all;
  return section;
}

struct input_section *add_synthetic_section(struct link *link, const char *name, uint32_t type,
                                            uint64_t flags, uint64_t alignment,
                                            section_writer *write) {
  struct input_section *section = add_section(link, link->internal, name, type, flags, alignment);
  section->form = FORM_GENERATED;
  section->write = write;
  section->is_kept = true;
  return section;
}

struct input_section *new_generated_section(struct link *link, section_writer *write,
                                            const void *subject, uint64_t size) {
  struct input_section *section = ARENA_NEW(link_arena(link), struct input_section);
  section->file = link->internal;
  section->name = "";
  section->type = SHT_PROGBITS;
  section->form = FORM_GENERATED;
  section->write = write;
  section->subject = subject;
  section->size = size;
  set_live(section, true);
  return section;
}

void add_label(struct link *link, const char *name, struct input_section *section, uint64_t offset,
               uint64_t size) {
  struct symbol *label = ARENA_NEW(link_arena(link), struct symbol);
  label->name = name;
  label->file = link->internal;
  label->state = SYMBOL_DEFINED;
  label->type = size ? STT_FUNC : STT_NOTYPE;
  label->section = section;
  label->value = offset;
  label->size = size;
  VECTOR_PUSH(&link->labels, label);
}

struct span object_from_image(struct link *link, struct image *image) {
  struct piece_list pieces = {0};
  struct error error;
  if (!image_write(image, link_arena(link), &pieces, &error))
    fatal("%s", error.message);
  uint8_t *bytes = arena_allocate(link_arena(link), pieces.size);
  size_t size = 0;
  for (size_t i = 0; i < pieces.count; size += pieces.items[i++].size)
    if (pieces.items[i].data)
      memcpy(bytes + size, pieces.items[i].data, pieces.items[i].size);
  VECTOR_RELEASE(&pieces);
  image_release(image);
  return (struct span){bytes, size};
}

struct span object_from_binary(struct link *link, const char *path, struct span bytes) {
  struct image image;
  image_init(&image, link->encoding, ET_REL, link->machine->machine, link->machine->uses_addends);
  uint32_t data = image_add_section(&image, &(struct image_section){.name = ".data",
                                                                    .type = SHT_PROGBITS,
                                                                    .flags = SHF_ALLOC | SHF_WRITE,
                                                                    .alignment = 1,
                                                                    .data = bytes.data,
                                                                    .size = bytes.size});
  image_add_section(&image,
                    &(struct image_section){.name = ".note.GNU-stack", .type = SHT_PROGBITS});
  struct raw_symbol symbols[RAW_BINARY_SYMBOL_COUNT];
  raw_binary_symbols(path, bytes.size, link_arena(link), symbols);
  for (size_t i = 0; i < COUNT_OF(symbols); i++)
    image_add_symbol(&image, &(struct image_symbol){.name = symbols[i].name,
                                                    .value = symbols[i].value,
                                                    .section = symbols[i].is_absolute ? 0 : data,
                                                    .special_section = SHN_ABS,
                                                    .binding = STB_GLOBAL});
  return object_from_image(link, &image);
}
