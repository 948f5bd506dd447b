/* The one ELF writer: it numbers an image's sections and symbols, makes its tables and lays out
   the file. */
#ifndef BINLITE_BFDLITE_IMAGE_ELF_WRITE_H
#define BINLITE_BFDLITE_IMAGE_ELF_WRITE_H

#include "bfdlite/image/image.h"
#include "bfdlite/image/pieces.h"

/* As image_write. */
bool image_write_elf(const struct image *image, struct arena *arena, struct piece_list *pieces,
                     struct error *error);

#endif
