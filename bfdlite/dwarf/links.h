/* Links from an object file to other files that hold its DWARF, and the search for those files. */
#ifndef BINLITE_BFDLITE_DWARF_LINKS_H
#define BINLITE_BFDLITE_DWARF_LINKS_H

#include "bfdlite/dwarf/file.h"

/* Each of these opens a file for the caller to close, or gives null. */

/* The debug file that is filed under FILE's build id. */
struct dwarf_file *dwarf_follow_build_id(const struct dwarf_file *file);

/* The debug file that .gnu_debuglink names, if its checksum is right. */
struct dwarf_file *dwarf_follow_debug_link(struct dwarf_file *file);

/* The file that holds what dwz found FILE to share with others: .gnu_debugaltlink names it in
   GNU's form, and .debug_sup in that of DWARF 5. */
struct dwarf_file *dwarf_follow_alternate_link(struct dwarf_file *file);
struct dwarf_file *dwarf_follow_supplement_link(struct dwarf_file *file);

#endif
