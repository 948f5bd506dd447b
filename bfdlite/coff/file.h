/* A COFF object or a PE image as a view of its bytes. Nothing is allocated or copied. */
#ifndef BINLITE_BFDLITE_COFF_FILE_H
#define BINLITE_BFDLITE_COFF_FILE_H

#include "bfdlite/coff/format.h"
#include "bfdlite/target/windows.h"
#include "support/byte_order.h"
#include "support/error.h"
#include "support/span.h"
#include "support/string.h"

/* An address in an image is an RVA: it counts from the image's base. */
struct pe_extent {
  uint32_t address, size;
};

struct pe_version {
  uint16_t major, minor;
};

/* The optional header. It is all zero for an object. */
struct pe_header {
  uint16_t magic, subsystem, dll_flags;
  struct pe_version linker, system, image, subsystem_version;
  uint32_t code_size, data_size, zeros_size, entry, code_base, data_base;
  uint64_t image_base;
  uint32_t section_alignment, file_alignment, win32_version, image_size, headers_size, checksum;
  uint64_t stack_reserve, stack_commit, heap_reserve, heap_commit;
  uint32_t loader_flags, directory_count;
  struct pe_extent directories[PE_DIRECTORY_COUNT];
};

struct coff_file {
  struct span bytes;
  const struct target *target;
  bool is_image, is_big;
  uint16_t flags;
  uint32_t time;
  struct pe_header header;
  uint32_t section_count, symbol_count; /* Auxiliary records count as symbols. */
  struct span sections, symbols, strings;
};

struct coff_section {
  struct string name;
  uint32_t memory_size, address, file_size, offset;
  uint32_t relocations_offset, relocation_count, flags;
};

struct coff_symbol {
  struct string name; /* Null data if it is out of bounds. For a file's symbol, the file's name. */
  uint32_t value;
  int32_t section; /* From 1, or COFF_SYMBOL_UNDEFINED and its kin. */
  uint16_t type;
  uint8_t storage_class, extra_count;
  struct span extra; /* The auxiliary records that follow it. */
};

struct coff_relocation {
  uint32_t address, symbol;
  uint16_t type;
};

/* What sets a big object apart from the other files that start with machine 0. */
extern const uint8_t coff_big_object_class[16];

bool coff_is_recognised(struct span bytes);

/* Null if BYTES are not recognised. */
const struct target *coff_target_of(struct span bytes);

/* Reads the headers and checks the extent of the tables. */
bool coff_open(struct coff_file *file, struct span bytes, struct error *error);

/* INDEX counts from 0 and is below the file's count. */
struct coff_section coff_section_at(const struct coff_file *file, uint32_t index);
struct coff_section coff_nameless_section_at(const struct coff_file *file, uint32_t index);
struct coff_symbol coff_symbol_at(const struct coff_file *file, uint32_t index);

/* The first external or weak symbol from the one at INDEX on. Past the last, the count or more. */
uint32_t coff_next_global(const struct coff_file *file, uint32_t index);

/* Only the section's flags, which is quicker. */
uint32_t coff_section_flags(const struct coff_file *file, uint32_t index);

/* Without the padding that an image gives it in the file. */
uint32_t coff_section_size(const struct coff_file *file, const struct coff_section *section);

/* Whether a section with this name holds debugging information. */
bool coff_section_is_debugging(const char *name);

static inline enum coff_kind coff_kind_of(const struct coff_file *file) {
  return file->is_image ? COFF_IMAGE : file->is_big ? COFF_BIG_OBJECT : COFF_OBJECT;
}

static inline size_t coff_symbol_size(const struct coff_file *file) {
  return file->is_big ? COFF_BIG_SYMBOL_SIZE : COFF_SYMBOL_SIZE;
}

static inline bool coff_symbol_is_function(const struct coff_symbol *symbol) {
  return (symbol->type & COFF_TYPE_DERIVED_MASK) == COFF_TYPE_FUNCTION;
}

/* What the auxiliary record of a section's own symbol says. */
struct coff_section_definition {
  uint32_t size, checksum, associate;
  uint16_t relocation_count, line_count;
  uint8_t selection;
};

struct coff_section_definition coff_decode_section_definition(struct span record);

/* The table of a section's relocations, each of COFF_RELOCATION_SIZE bytes. */
bool coff_relocation_table(const struct coff_file *file, const struct coff_section *section,
                           struct span *table, struct error *error);

static inline struct coff_relocation coff_relocation_at(struct span table, size_t index) {
  const uint8_t *at = table.data + index * COFF_RELOCATION_SIZE;
  return (struct coff_relocation){(uint32_t)load_uint(at, 4, false),
                                  (uint32_t)load_uint(at + 4, 4, false),
                                  (uint16_t)load_uint(at + 8, 2, false)};
}

#endif
