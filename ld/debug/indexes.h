/* The indexes that spare a debugger from reading all of a program's DWARF when it starts. They are
   made once addresses are final, before the sections are numbered. */
#ifndef BINLITE_LD_DEBUG_INDEXES_H
#define BINLITE_LD_DEBUG_INDEXES_H

#include "ld/link.h"

/* For --gdb-index: adds .gdb_index, and drops the lists of names that it stands for. */
void add_gdb_index(struct link *link);

/* For --debug-names: makes one table of the many in .debug_names. */
void merge_debug_names(struct link *link);

#endif
