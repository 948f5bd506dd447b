/* The lists of ranges or of locations that a file's entries refer to. Only the entry can tell where
   a list starts, and which base address and table of addresses it counts from. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_LIST_REFERENCES_H
#define BINLITE_BINUTILS_DWARF_DUMP_LIST_REFERENCES_H

#include "binutils/dwarf_dump/units.h"

enum list_kind { LOCATION_LISTS, RANGE_LISTS };

struct list_reference {
  uint64_t offset; /* In the section of the lists. */
  const struct dwarf_unit *unit;
  uint32_t views_size; /* Of the view numbers that come just before a location list. */
  bool has_frame_base;
};

struct list_references VECTOR(struct list_reference);

/* Each list once, by rising offset. Units before DWARF 5 have their lists in other sections than
   later ones, so only those that IS_VERSION_5 describes are searched. */
struct list_references find_lists(const struct unit_list *units, enum list_kind kind,
                                  bool is_version_5);

#endif
