/* Giving every fragment its address, and then every section its bytes. */
#ifndef BINLITE_GAS_LAYOUT_H
#define BINLITE_GAS_LAYOUT_H

#include "gas/assembler.h"

/* Sizes all tails, and reports those that cannot be sized. Afterwards, only fixed bytes and fixups
   may be added, at the end of a section. */
void lay_out_sections(struct assembler *as);

/* Sets each section's `size` and `contents`. */
void fill_sections(struct assembler *as);

#endif
