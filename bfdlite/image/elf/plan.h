/* What the steps of the ELF writer share: the file's section table as it takes shape, and the
   numbers that the image's sections and symbols get in the file. */
#ifndef BINLITE_BFDLITE_IMAGE_ELF_PLAN_H
#define BINLITE_BFDLITE_IMAGE_ELF_PLAN_H

#include "bfdlite/image/image.h"
#include "bfdlite/image/pieces.h"

/* Contents that have no place of their own follow in this order, which keeps together what
   comes unchanged from an input. */
enum planned_kind { PLANNED_CONTENTS, PLANNED_SYMBOLS, PLANNED_RELOCATIONS, PLANNED_SECTION_NAMES };

struct planned_section {
  struct elf_section header;
  enum planned_kind kind;
  /* Whose contents or relocations these are. Null for the symbol and string tables. */
  const struct image_section *source;
  const uint8_t *data;
};

struct file_plan {
  const struct image *image;
  struct arena *arena;
  struct error *error;

  struct planned_section *sections;
  uint32_t section_count;
  uint32_t symbols_index, large_indexes_index, symbol_names_index, section_names_index;

  /* By index in the image. Zero for what is removed. */
  uint32_t *section_numbers, *symbol_numbers;
  uint32_t symbol_count, first_global;
  bool symbols_keep_their_numbers;
};

static inline void plan_set_contents(struct planned_section *section, const void *data,
                                     size_t size) {
  section->data = data;
  section->header.size = size;
}

void plan_number_symbols(struct file_plan *plan);

/* These need the numbers of both symbols and sections. */
bool plan_make_symbol_table(struct file_plan *plan);
bool plan_make_relocations(const struct file_plan *plan, struct planned_section *section);

/* Gives every section its offset, and appends the whole file to PIECES. */
bool plan_lay_out_file(struct file_plan *plan, struct piece_list *pieces);

#endif
