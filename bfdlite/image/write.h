/* Writing an image in its own format: an ELF file or a COFF object. */
#ifndef BINLITE_BFDLITE_IMAGE_WRITE_H
#define BINLITE_BFDLITE_IMAGE_WRITE_H

#include "bfdlite/image/image.h"
#include "bfdlite/image/pieces.h"
#include "support/output_file.h"

/* Appends the file to PIECES, which starts empty. The tables are made in ARENA, so the pieces
   stay good after the image is released. */
bool image_write(const struct image *image, struct arena *arena, struct piece_list *pieces,
                 struct error *error);

/* Writes the image to PATH, through the safe output routine. */
bool image_save(const struct image *image, const char *path, enum output_kind kind,
                struct error *error);

#endif
