#include "bfdlite/image/write.h"

#include "bfdlite/image/coff/write.h"
#include "bfdlite/image/elf/write.h"

bool image_write(const struct image *image, struct arena *arena, struct piece_list *pieces,
                 struct error *error) {
  return (image->coff.target ? image_write_coff : image_write_elf)(image, arena, pieces, error);
}

bool image_save(const struct image *image, const char *path, enum output_kind kind,
                struct error *error) {
  struct arena arena = {0};
  struct piece_list pieces = {0};
  bool saved = image_write(image, &arena, &pieces, error) &&
               output_save(path, kind, pieces.items, pieces.count, error);
  VECTOR_RELEASE(&pieces);
  arena_release(&arena);
  return saved;
}
