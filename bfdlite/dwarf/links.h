/* Links from an object file to other files that hold its DWARF, and the search for those files. */
#ifndef BINLITE_BFDLITE_DWARF_LINKS_H
#define BINLITE_BFDLITE_DWARF_LINKS_H

#include "bfdlite/dwarf/unit.h"

/* Each of these opens a file for the caller to close, or gives null. */

/* The debug file that is filed under a build id, by the system or in debuginfod's local cache. */
struct dwarf_file *dwarf_find_debug_file(struct span build_id);
struct dwarf_file *dwarf_follow_build_id(const struct dwarf_file *file);

/* The program or library itself, in debuginfod's local cache. */
struct dwarf_file *dwarf_find_cached_program(struct span build_id);

/* The debug file that .gnu_debuglink names, if its checksum is right. */
struct dwarf_file *dwarf_follow_debug_link(struct dwarf_file *file);

/* The file that holds what dwz found FILE to share with others: .gnu_debugaltlink names it in
   GNU's form, and .debug_sup in that of DWARF 5. */
struct dwarf_file *dwarf_follow_alternate_link(struct dwarf_file *file);
struct dwarf_file *dwarf_follow_supplement_link(struct dwarf_file *file);

/* The .dwo file that SKELETON, a unit of FILE, names: where it was compiled, or beside FILE. */
struct dwarf_file *dwarf_follow_skeleton(const struct dwarf_file *file,
                                         const struct dwarf_unit *skeleton);

/* The package of FILE's split units, which has its name and ".dwp". */
struct dwarf_file *dwarf_find_package(const struct dwarf_file *file);

#endif
