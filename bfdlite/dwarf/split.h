/* Split DWARF: a skeleton unit stays in the program, and the rest of it is in a .dwo file, or in a
   package (.dwp) that holds the contents of many. */
#ifndef BINLITE_BFDLITE_DWARF_SPLIT_H
#define BINLITE_BFDLITE_DWARF_SPLIT_H

#include "bfdlite/dwarf/unit.h"

/* A package's .debug_cu_index or .debug_tu_index: a hash table from ids to rows, and for each row
   the unit's part of each section. Rows count from 1. The tables are in bounds. */
struct dwarf_package_index {
  uint32_t version, column_count, row_count, slot_count;
  struct span ids, rows, columns, offsets, sizes;
  bool big_endian;
};

bool dwarf_read_package_index(struct dwarf_package_index *index, struct cursor section);
uint64_t dwarf_package_id(const struct dwarf_package_index *index, uint32_t slot);
uint32_t dwarf_package_row(const struct dwarf_package_index *index, uint32_t slot); /* Or zero. */
uint32_t dwarf_package_column(const struct dwarf_package_index *index, uint32_t column);

struct dwarf_contribution {
  uint32_t offset, size;
};

struct dwarf_contribution dwarf_package_cell(const struct dwarf_package_index *index, uint32_t row,
                                             uint32_t column);

/* Like dwarf_open_unit, for a unit in a section of FILE whose name ends in ".dwo". Addresses come
   from SKELETON, which may be null. This loads sections, so it is for one thread at a time. */
void dwarf_open_split_unit(struct dwarf_unit *unit, struct dwarf_file *file,
                           const struct dwarf_unit *skeleton,
                           struct dwarf_abbreviation_cache *cache);

/* Finds and opens the unit of FILE that completes SKELETON. */
bool dwarf_find_split_unit(struct dwarf_unit *unit, struct dwarf_file *file,
                           const struct dwarf_unit *skeleton,
                           struct dwarf_abbreviation_cache *cache);

#endif
