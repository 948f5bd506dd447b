/* Writing a linked image as a PE file: an edited one, or a UEFI application made from ELF. Sections
   keep their addresses. Nothing is made of ELF's relocations: such programs apply their own. */
#ifndef BINLITE_BFDLITE_IMAGE_COFF_PE_H
#define BINLITE_BFDLITE_IMAGE_COFF_PE_H

#include "bfdlite/coff/file.h"
#include "bfdlite/image/image.h"
#include "bfdlite/image/pieces.h"

struct pe_style {
  /* The image's base, both alignments, the subsystem with its version, the stack and the heap.
     A zero leaves what the original has. Without one, the alignments are 4096 and 512. */
  struct pe_header header;
  bool drops_overlay; /* Bytes that no header accounts for, as after the last section. */
};

/* Appends the file to PIECES, which starts empty. Headers and tables are made in ARENA. ORIGINAL is
   the PE file that the image was loaded from, or null. Its signature is left out. */
bool image_write_pe(const struct image *image, const struct coff_file *original,
                    const struct pe_style *style, struct arena *arena, struct piece_list *pieces,
                    struct error *error);

#endif
