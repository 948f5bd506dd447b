/* The units of one file as the source map keeps them: each is opened, and later indexed, when it
   is first needed, by whichever thread needs it. */
#ifndef BINLITE_BFDLITE_DWARF_SOURCE_UNITS_H
#define BINLITE_BFDLITE_DWARF_SOURCE_UNITS_H

#include "bfdlite/dwarf/function_index.h"
#include "bfdlite/dwarf/line_index.h"
#include "support/once.h"

struct source_unit {
  struct source_units *owner;
  uint64_t offset;
  bool is_listed;
  struct once opening, completing, line_indexing, function_indexing;
  struct dwarf_unit *dwarf;
  struct dwarf_unit *split;      /* If `dwarf` is a skeleton whose other half was found. */
  struct dwarf_file *split_file; /* Null for one in a package. */

  struct dwarf_line_program program; /* Without code, if the unit has no sound program. */
  struct string_list paths;
  struct arena path_arena;
  struct line_index lines;
  struct function_index functions;
};

struct source_unit_list VECTOR(struct source_unit *);

/* A unit that .debug_aranges lists. A question needs few of them, so each is made on first use. */
struct listed_unit {
  uint64_t offset;
  _Atomic(struct source_unit *) unit;
};

struct source_units {
  struct dwarf_file *file;
  struct dwarf_tables tables;
  struct span section;
  /* Both are by rising offset. To find all units is to touch the whole section, so that waits
     until those that .debug_aranges lists are not enough. */
  struct VECTOR(struct listed_unit) listed;
  struct source_unit_list all;
  struct once finding_all;
  struct source_units *shared; /* Those of the file that dwz made, or null. */

  pthread_mutex_t lock; /* Guards what follows. */
  struct dwarf_abbreviation_cache abbreviations;
  struct dwarf_file *package; /* Of split units. Looked for when one is first needed. */
  bool has_sought_package;
  struct error problem;
};

/* FILE must outlive the result. */
struct source_units *source_units_read(struct dwarf_file *file);
void source_units_release(struct source_units *units); /* UNITS may be null. */

/* The units that MAP answers from: those of its file or of its debug file. May be null. */
struct source_map;
struct source_units *source_map_units(struct source_map *map);

/* Appends to the listed units. OFFSET is past that of the last. */
void source_units_add_listed(struct source_units *units, uint64_t offset);
struct source_unit *source_units_listed_at(struct source_units *units, size_t index);
const struct source_unit_list *source_units_all(struct source_units *units);

const struct dwarf_unit *source_unit_open(struct source_unit *unit);
const struct line_index *source_unit_lines(struct source_unit *unit);
const struct function_index *source_unit_functions(struct source_unit *unit);

/* The path of the file that the unit's rows and entries call NUMBER. */
const char *source_unit_path(struct source_unit *unit, uint64_t number);

/* What an entry and those that it refers to say of a function or a variable. */
struct declaration {
  const char *name;
  bool name_is_symbol;           /* It is mangled, or its language does not mangle. */
  struct source_unit *file_unit; /* Null if no file is named. */
  uint64_t file;
  uint32_t line;
};

struct declaration source_unit_declaration(struct source_unit *unit, uint64_t entry_offset);

#endif
