/* What a unit uses of the other debug sections. */
#ifndef BINLITE_BFDLITE_DWARF_UNIT_USES_H
#define BINLITE_BFDLITE_DWARF_UNIT_USES_H

#include "bfdlite/dwarf/unit.h"

#define DWARF_NOT_USED UINT64_MAX

struct dwarf_unit_uses {
  /* For each kind of section, the lowest offset that the unit uses, or DWARF_NOT_USED. */
  uint64_t starts[DWARF_SECTION_KIND_COUNT];
  uint64_t macros;            /* The offset of its list in .debug_macro. */
  struct string_list strings; /* Pointers into .debug_str and .debug_line_str. */
};

/* The caller releases the strings. */
struct dwarf_unit_uses dwarf_find_unit_uses(const struct dwarf_unit *unit);

/* Reads the list of UNIT's macros at the cursor LIST. It appends the strings that lie in
   .debug_str, and the offsets of the lists that it imports. */
void dwarf_find_macro_uses(const struct dwarf_unit *unit, struct cursor *list,
                           struct string_list *strings, struct offset_list *imports);

#endif
