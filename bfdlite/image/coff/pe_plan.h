/* What the steps of the PE writer share. Every address here counts from the image's base. */
#ifndef BINLITE_BFDLITE_IMAGE_COFF_PE_PLAN_H
#define BINLITE_BFDLITE_IMAGE_COFF_PE_PLAN_H

#include "bfdlite/image/coff/pe.h"
#include "bfdlite/image/coff/tables.h"
#include "support/sort.h"

struct pe_section {
  uint32_t index; /* In the image. */
  const struct image_section *source;
  uint32_t flags;
  uint64_t address, memory_size, offset, file_size;
  bool is_old, has_old_contents; /* Whether the original has it, and with these bytes. */
  struct coff_section old;       /* Its header there, or zeros. */
};

/* A dropped part is a section that is removed or emptied. */
enum pe_part_kind { PART_SECTION, PART_SYMBOLS, PART_OVERLAY, PART_DROPPED, PART_SIGNATURE };

/* A run of the file after the headers. */
struct pe_part {
  enum pe_part_kind kind;
  struct pe_section *section;
  uint64_t old_offset;
  struct span old; /* Its bytes in the original. Empty for a new part. */
  uint64_t offset, size;
};

struct pe_part_list VECTOR(struct pe_part);

/* Bytes that take the place of some of a section's. */
struct pe_patch {
  const struct pe_section *section;
  uint64_t offset;
  struct span bytes;
};

struct pe_plan {
  const struct image *image;
  const struct coff_file *original; /* Or null. */
  const struct pe_style *style;
  struct error *error;
  struct coff_tables tables;
  struct span dos_program;
  struct pe_header header;

  /* From pe_place_in_memory. */
  struct pe_section *sections; /* By rising address. */
  size_t section_count;
  uint64_t table_offset, table_end; /* Of the section table. */

  /* From pe_place_in_file. */
  struct span header_data; /* What the original has between its section table and its sections. */
  uint64_t headers_end;
  struct pe_part_list parts;

  struct pe_patch patch; /* From pe_set_directories, for the debug directory. */
};

bool pe_place_in_memory(struct pe_plan *plan);
bool pe_place_in_file(struct pe_plan *plan);
void pe_set_directories(struct pe_plan *plan);

/* Old linkers leave the size in memory zero. */
static inline uint64_t pe_old_memory_size(const struct coff_section *section) {
  return section->memory_size ? section->memory_size : section->file_size;
}

static inline bool pe_is_for_windows(const struct pe_plan *plan) {
  uint16_t subsystem = plan->header.subsystem;
  return plan->original && subsystem &&
         (subsystem < PE_SUBSYSTEM_EFI_APPLICATION || subsystem > PE_SUBSYSTEM_EFI_ROM);
}

static inline bool pe_changes_file_alignment(const struct pe_plan *plan) {
  return !plan->original || plan->header.file_alignment != plan->original->header.file_alignment;
}

/* The string table alone is needed for a section's long name. An empty one has only its size. */
static inline bool pe_has_symbol_table(const struct pe_plan *plan) {
  return plan->tables.record_count || plan->tables.strings.size > sizeof(uint32_t);
}

#endif
