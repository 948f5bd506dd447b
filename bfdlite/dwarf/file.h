/* The DWARF sections of an object file of any format, made ready to read when they are asked for:
   unpacked and, in a relocatable object, relocated. One thread at a time may load sections. */
#ifndef BINLITE_BFDLITE_DWARF_FILE_H
#define BINLITE_BFDLITE_DWARF_FILE_H

#include "bfdlite/dwarf/relocate.h"
#include "bfdlite/object/object.h"
#include "support/cursor.h"
#include "support/input_file.h"
#include "support/vector.h"

/* The sections that other sections point into. */
enum dwarf_section_kind {
  DWARF_ABBREV,
  DWARF_ADDR,
  DWARF_ARANGES,
  DWARF_CU_INDEX,
  DWARF_INFO,
  DWARF_LINE,
  DWARF_LINE_STR,
  DWARF_LOC,
  DWARF_LOCLISTS,
  DWARF_RANGES,
  DWARF_RNGLISTS,
  DWARF_STR,
  DWARF_STR_OFFSETS,
  DWARF_TU_INDEX,
  DWARF_TYPES,
  DWARF_SECTION_KIND_COUNT,
};

struct dwarf_section {
  const struct object_section *header; /* Null if the file has no such section. */
  struct span bytes;
  struct offset_list relocated; /* Where relocations were applied, rising. */
  bool is_loaded;
};

struct dwarf_file {
  struct object object;
  const char *path;
  struct arena arena;
  struct input_file input;                 /* If the file was opened by its path. */
  struct dwarf_section *sections;          /* One for each of the object's. */
  const struct object_section **by_number; /* By native index. */
  uint32_t number_count;
  uint64_t *placement; /* See dwarf_place_sections. */
  /* No code lies below this address. A linker leaves the DWARF of the code that it drops, with
     addresses from 0 or 1 on, so what starts below this describes nothing. */
  uint64_t code_start;
  /* The first section of each kind, plain and with the suffix ".dwo". Null until asked for. */
  const struct dwarf_section *by_kind[2][DWARF_SECTION_KIND_COUNT];
  const struct dwarf_section *code_units[2]; /* The same for dwarf_load_code_units. */
  struct sort_key *package_rows; /* From the offsets of units. Made when first needed. */
  struct error problem;          /* Why the latest section that failed to load did. */
};

/* These give null for what is not an object file. PATH is copied. */
struct dwarf_file *dwarf_file_open(struct span bytes, const char *path);
struct dwarf_file *dwarf_file_open_path(const char *path);
void dwarf_file_close(struct dwarf_file *file); /* FILE may be null. */

/* The section that has NUMBER in the file's own table, or null. */
static inline const struct object_section *dwarf_numbered_section(const struct dwarf_file *file,
                                                                  uint32_t number) {
  return number < file->number_count ? file->by_number[number] : NULL;
}

/* In a relocatable object every section starts at zero. Called before any section is loaded, this
   lays them end to end, so that each address in the DWARF names one place. */
void dwarf_place_sections(struct dwarf_file *file);
uint64_t dwarf_section_address(const struct dwarf_file *file, const struct object_section *section);

/* What follows ".debug_" or ".zdebug_" in NAME, or null. */
const char *dwarf_section_suffix(const char *name);

bool dwarf_section_is(const struct object_section *section, enum dwarf_section_kind kind,
                      bool split);
const struct object_section *dwarf_find_section(const struct dwarf_file *file,
                                                enum dwarf_section_kind kind, bool split);

/* These never give null. A section that is missing or cannot be read is empty. */
const struct dwarf_section *dwarf_load(struct dwarf_file *file,
                                       const struct object_section *header);
const struct dwarf_section *dwarf_load_kind(struct dwarf_file *file, enum dwarf_section_kind kind,
                                            bool split);

/* Whether a relocation was applied at OFFSET, so that a zero there is an address. */
bool dwarf_is_relocated_at(const struct dwarf_section *section, uint64_t offset);

static inline struct cursor dwarf_cursor_at(const struct dwarf_file *file, struct span bytes,
                                            uint64_t offset) {
  return cursor_at(bytes, offset, file->object.big_endian);
}

#endif
