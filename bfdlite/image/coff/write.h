/* Writing an image as a COFF object. */
#ifndef BINLITE_BFDLITE_IMAGE_COFF_WRITE_H
#define BINLITE_BFDLITE_IMAGE_COFF_WRITE_H

#include "bfdlite/image/image.h"
#include "bfdlite/image/pieces.h"

/* As image_write. Each addend must be in its section's contents already. */
bool image_write_coff(const struct image *image, struct arena *arena, struct piece_list *pieces,
                      struct error *error);

#endif
