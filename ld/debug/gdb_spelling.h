/* gdb looks a C++ name up in its own spelling, "pair<T const, unsigned long>", and never finds the
   one that gcc writes into DWARF, "pair<const T, long unsigned int>". */
#ifndef BINLITE_LD_DEBUG_GDB_SPELLING_H
#define BINLITE_LD_DEBUG_GDB_SPELLING_H

#include "support/arena.h"

/* NAME must have a NUL after it. The result is NAME itself, or lives in ARENA. */
struct string spell_for_gdb(struct arena *arena, struct string name);

#endif
