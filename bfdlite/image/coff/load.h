/* Making an image of a COFF object or a PE file. */
#ifndef BINLITE_BFDLITE_IMAGE_COFF_LOAD_H
#define BINLITE_BFDLITE_IMAGE_COFF_LOAD_H

#include "bfdlite/coff/file.h"
#include "bfdlite/image/image.h"

/* Sections have the numbers that they have in FILE, and symbols keep their order. The image points
   into the file's bytes. Release it even after a failure. */
bool image_load_coff(struct image *image, const struct coff_file *file, struct error *error);

#endif
