/* A package of split DWARF in the making: its inputs, their units, and where each part will lie. */
#ifndef BINLITE_BINUTILS_DWP_PACKAGE_H
#define BINLITE_BINUTILS_DWP_PACKAGE_H

#include "bfdlite/dwarf/split.h"
#include "bfdlite/image/pieces.h"

/* The sections of which a package's index gives each unit's part. */
enum column {
  COLUMN_INFO,
  COLUMN_TYPES,
  /* The rest are shared by all the units of a .dwo file, and are copied whole. */
  COLUMN_ABBREV,
  COLUMN_LINE,
  COLUMN_LOC,
  COLUMN_LOCLISTS,
  COLUMN_STR_OFFSETS,
  COLUMN_MACINFO,
  COLUMN_MACRO,
  COLUMN_RNGLISTS,
  COLUMN_COUNT,
  FIRST_SHARED_COLUMN = COLUMN_ABBREV,
};

/* GNU's index serves DWARF 4, and the standard's DWARF 5. */
enum { GNU_INDEX = 2, STANDARD_INDEX = 5 };

struct column_facts {
  const char *section;
  uint8_t gnu_number, standard_number; /* Zero where that index has no such column. */
  bool serves_types;
};

extern const struct column_facts columns[COLUMN_COUNT];

static inline unsigned column_number(enum column column, unsigned version) {
  return version == GNU_INDEX ? columns[column].gnu_number : columns[column].standard_number;
}

struct unit {
  uint64_t id;
  const struct input *input;
  struct span bytes;
  enum column column; /* Where the bytes are. */
  bool is_type;
  /* Offsets count from the start of the input's sections, and later from those of the package. */
  struct dwarf_contribution parts[COLUMN_COUNT];
};

struct unit_list VECTOR(struct unit *);

/* A .dwo file, an object with .dwo sections, or another package. */
struct input {
  const char *path;
  struct dwarf_file *file;
  struct error error; /* Its message is empty if all is well. */
  bool is_package;
  unsigned version; /* Of the index that suits its units. */
  unsigned offset_size;
  struct span sections[COLUMN_COUNT];
  struct span strings;
  struct unit_list units;
};

struct package {
  struct input *inputs;
  size_t input_count;
  struct arena arena;
  unsigned version;                        /* Of its index. */
  const struct elf_file *model;            /* An input, whose class and machine it takes. */
  struct unit_list code_units, type_units; /* One for each id. */
  struct name_map code_ids;
  struct piece_list sections[COLUMN_COUNT];
  struct span strings;
};

/* Null on failure. */
struct dwarf_file *open_elf_file(const char *path, struct error *error);

/* Opens INPUT's path and lists its units. Any thread may call this. */
bool read_input(struct input *input);

/* Makes one table of all the inputs' strings, and rewrites each input's string offsets to suit. */
void merge_strings(struct package *package);

/* Chooses the units and lays the sections out. A conflict between inputs is fatal. */
void gather_units(struct package *package);

bool package_has_unit(const struct package *package, uint64_t id);

void save_package(struct package *package, const char *path);

#endif
