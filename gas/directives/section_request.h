/* The operands of .section, and the section that they lead to. */
#ifndef BINLITE_GAS_DIRECTIVES_SECTION_REQUEST_H
#define BINLITE_GAS_DIRECTIVES_SECTION_REQUEST_H

#include "gas/assembler.h"

/* Reads `NAME[, SUBSECTION][, "FLAGS"[, @TYPE[, ...]]]`, and finds or makes the section. Only
   .pushsection allows the subsection. Null after an error. */
struct subsection *read_section_request(struct assembler *as, bool allows_subsection);

#endif
