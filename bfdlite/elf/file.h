/* An ELF file as a view of its bytes: the header, and the section and segment tables.
   Nothing is allocated or copied, so there is nothing to close. */
#ifndef BINLITE_BFDLITE_ELF_FILE_H
#define BINLITE_BFDLITE_ELF_FILE_H

#include "bfdlite/elf/records.h"
#include "support/error.h"
#include "support/span.h"

struct elf_file {
  struct span bytes;
  struct elf_encoding encoding;
  struct elf_header header;
  /* The true values, also where they are too large for the header. The tables are in bounds. */
  uint32_t section_count, segment_count, section_names_index;
  struct span section_names; /* Empty if the file has none, or none that is sound. */
  bool has_large_indexes;    /* Some section has type SHT_SYMTAB_SHNDX. */
  const uint8_t *section_table;
};

bool elf_has_magic(struct span bytes);

/* Reads the header and checks the extent of both tables. */
bool elf_open(struct elf_file *file, struct span bytes, struct error *error);

/* The steps of elf_open, for a reader that shows what it can of a damaged file.
   A table that fails is left empty. */
bool elf_read_header(struct elf_file *file, struct span bytes, struct error *error);
bool elf_locate_sections(struct elf_file *file, struct error *error);
bool elf_locate_segments(struct elf_file *file, struct error *error);

/* An index out of range gives a zeroed record, which has type SHT_NULL or PT_NULL. */
struct elf_section elf_section_at(const struct elf_file *file, uint32_t index);
struct elf_segment elf_segment_at(const struct elf_file *file, uint32_t index);

/* A field of four bytes in the header of section INDEX, which is below the section count. */
static inline uint32_t elf_section_field_at(const struct elf_file *file, uint32_t index,
                                            size_t field_offset) {
  size_t offset = (size_t)index * file->header.section_entry_size;
  return (uint32_t)load_uint(file->section_table + offset + field_offset, 4,
                             file->encoding.big_endian);
}

/* The type alone and the name alone, for a quick search. A name that is out of bounds is null. */
static inline uint32_t elf_section_type_at(const struct elf_file *file, uint32_t index) {
  return elf_section_field_at(file, index, offsetof(Elf64_Shdr, sh_type));
}

static inline const char *elf_section_name_at(const struct elf_file *file, uint32_t index) {
  return span_string(file->section_names,
                     elf_section_field_at(file, index, offsetof(Elf64_Shdr, sh_name)));
}

/* Null if the name is out of bounds. */
static inline const char *elf_section_name(const struct elf_file *file,
                                           const struct elf_section *section) {
  return span_string(file->section_names, section->name_offset);
}

/* The index of the first such section, or 0. */
uint32_t elf_find_section(const struct elf_file *file, const char *name);
uint32_t elf_find_section_of_type(const struct elf_file *file, uint32_t type);

/* Finds the first segment of TYPE. */
bool elf_find_segment(const struct elf_file *file, uint32_t type, struct elf_segment *segment);

/* The bytes as they are stored, so compressed ones stay compressed. Empty for SHT_NOBITS. */
bool elf_section_bytes(const struct elf_file *file, const struct elf_section *section,
                       struct span *bytes, struct error *error);
bool elf_segment_bytes(const struct elf_file *file, const struct elf_segment *segment,
                       struct span *bytes, struct error *error);

/* The bytes of section INDEX, for span_string. Empty if the section is missing or damaged. */
struct span elf_string_table(const struct elf_file *file, uint32_t index);

/* The file's bytes from ADDRESS to the end of the loadable segment that holds it. */
bool elf_bytes_at_address(const struct elf_file *file, uint64_t address, struct span *bytes);

/* Whether the segment holds the section, judged by offset, address and kind. */
bool elf_segment_holds_section(const struct elf_segment *segment,
                               const struct elf_section *section);

/* Where the section is loaded, which in firmware need not be where it runs. */
uint64_t elf_section_load_address(const struct elf_file *file, const struct elf_section *section);

/* The two steps of that, for a caller that goes through the segments itself. Some linkers leave
   every physical address zero, which means that there are none. */
bool elf_has_load_addresses(const struct elf_file *file);
bool elf_segment_loads_section(struct elf_segment segment, const struct elf_section *section,
                               uint64_t *load_address);

#endif
