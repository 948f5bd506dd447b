/* Which units cover an address, found without reading the units themselves where possible. */
#ifndef BINLITE_BFDLITE_DWARF_UNIT_INDEX_H
#define BINLITE_BFDLITE_DWARF_UNIT_INDEX_H

#include "bfdlite/dwarf/source_units.h"

struct unit_index {
  struct once searching;
  struct range_index listed;   /* From .debug_aranges. */
  struct range_index unlisted; /* From the units that it leaves out, once a question misses. */
};

/* The first unit after AFTER, which may be null, that covers ADDRESS; or null. Several do where
   the linker has kept one copy of a function that they all define. */
struct source_unit *unit_index_next(struct unit_index *index, struct source_units *units,
                                    uint64_t address, const struct source_unit *after);

/* Reads .debug_aranges. Call this once, before any question. */
void unit_index_start(struct unit_index *index, struct source_units *units);
void unit_index_release(struct unit_index *index);

#endif
