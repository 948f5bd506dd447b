/* Writing a linked image as a PE file, which is what UEFI firmware loads. Sections keep their
   addresses. Nothing is made of ELF's relocations: such programs apply their own as they start. */
#ifndef BINLITE_BFDLITE_IMAGE_PE_H
#define BINLITE_BFDLITE_IMAGE_PE_H

#include "bfdlite/image/image.h"
#include "bfdlite/image/pieces.h"

struct pe_format {
  const char *name;        /* "pei-x86-64". */
  const char *efi_machine; /* How names such as "efi-app-x86_64" end. */
  uint16_t machine;
  bool is_64;
};

/* Every format in turn, then null. */
const struct pe_format *pe_format_at(size_t index);

/* Null for a name that is not known. SUBSYSTEM gets what the name implies, or zero. */
const struct pe_format *pe_format_named(const char *name, uint16_t *subsystem);

struct pe_memory_size {
  uint64_t reserved, committed;
};

struct pe_style {
  uint64_t image_base;
  uint64_t section_alignment, file_alignment; /* Powers of two, or zero for 4096 and 512. */
  uint16_t subsystem, subsystem_major, subsystem_minor;
  struct pe_memory_size stack, heap;
};

/* Appends the file to PIECES, which starts empty. Headers and tables are made in ARENA. */
bool image_write_pe(const struct image *image, const struct pe_format *format,
                    const struct pe_style *style, struct arena *arena, struct piece_list *pieces,
                    struct error *error);

#endif
