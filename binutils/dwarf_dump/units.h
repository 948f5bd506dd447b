/* The units of a section, all opened at once. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_UNITS_H
#define BINLITE_BINUTILS_DWARF_DUMP_UNITS_H

#include "binutils/dwarf_dump/dump.h"

struct unit_list VECTOR(struct dwarf_unit);

/* The sections that FILE's units point into, those of the files that it is tied to included. */
const struct dwarf_tables *tables_of(struct dump_file *file, bool split);

/* These report a damaged header, and give the units before it. The caller releases the list. */
struct unit_list read_units(struct dump_file *file, const struct dwarf_section *section);
struct unit_list read_code_units(struct dump_file *file, bool split);

/* The unit that holds OFFSET, or null. */
const struct dwarf_unit *unit_holding(const struct unit_list *units, uint64_t offset);

/* Calls RUN with the index of each unit, on all cores if the units are large enough. */
void for_each_unit(const struct unit_list *units, parallel_task *run, void *context);

/* A run of entries for one thread to write: a whole unit, or a part of a large one. Each part but
   the first starts with a child of the root, where the text depends on no earlier entry. */
struct unit_piece {
  const struct dwarf_unit *unit;
  struct cursor entries;
};

struct unit_piece_list VECTOR(struct unit_piece);

/* Cuts UNITS into pieces of about SIZE bytes. The caller releases the list. */
struct unit_piece_list cut_units(const struct unit_list *units, uint64_t size);

/* Tracks, during a walk over a unit, whether an entry around the current one has a frame base. */
struct frame_scope {
  int64_t level, owner_level; /* Of the current entry, and of the one that has the frame base. */
  bool is_open;
};

static inline void frame_scope_enter(struct frame_scope *scope, int64_t level) {
  scope->level = level;
  scope->is_open &= level > scope->owner_level;
}

/* The current entry has DW_AT_frame_base. */
static inline void frame_scope_open(struct frame_scope *scope) {
  if (!scope->is_open)
    scope->owner_level = scope->level;
  scope->is_open = true;
}

#endif
