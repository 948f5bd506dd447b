/* Making an image of an ELF file, and mending its segments after an edit. */
#ifndef BINLITE_BFDLITE_IMAGE_ELF_LOAD_H
#define BINLITE_BFDLITE_IMAGE_ELF_LOAD_H

#include "bfdlite/image/image.h"

/* Sections and symbols have the indexes that they have in FILE, whose own tables are marked as
   removed. The image points into the file's bytes. Release it even after a failure. */
bool image_load_elf(struct image *image, const struct elf_file *file, struct error *error);

/* Call this between editing and writing. It makes the segments cover what is left of the sections
   that they held in FILE, and places those. A segment whose sections are as they were stays as it
   was. A loadable one is split where its sections have moved apart. */
bool image_fit_segments(struct image *image, const struct elf_file *file, struct error *error);

#endif
