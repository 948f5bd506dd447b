/* Loads the input as an editable image, moves or removes a section that its size picks, and writes
   it as PE and as ELF. The ELF file must open. */
#include "bfdlite/image/coff/pe.h"
#include "bfdlite/image/elf/load.h"
#include "bfdlite/image/write.h"
#include "testsuite/fuzz/joined.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void change_a_section(struct image *image, size_t choice) {
  size_t index = choice / 2 % image->sections.count;
  if (index && choice % 2)
    image->sections.items[index].is_removed = true;
  else if (index)
    image->sections.items[index].load_address += choice;
}

static void write_both(struct image *image, const struct elf_file *file) {
  struct arena arena = {0};
  struct piece_list pieces = {0};
  image->coff.target = &pe_x86_64_target;
  image_write_pe(image, NULL, &(struct pe_style){0}, &arena, &pieces, NULL);
  image->coff.target = NULL;
  VECTOR_RELEASE(&pieces);

  pieces = (struct piece_list){0};
  struct span bytes;
  struct elf_file copy;
  if (image_fit_segments(image, file, NULL) && image_write(image, &arena, &pieces, NULL) &&
      join_pieces(&pieces, &arena, &bytes) && !elf_open(&copy, bytes, NULL))
    abort();
  VECTOR_RELEASE(&pieces);
  arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct elf_file file;
  if (!elf_open(&file, (struct span){data, size}, NULL))
    return 0;
  struct image image;
  if (image_load_elf(&image, &file, NULL)) {
    change_a_section(&image, size);
    write_both(&image, &file);
  }
  image_release(&image);
  return 0;
}
