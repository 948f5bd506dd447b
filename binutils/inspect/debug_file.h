/* A stripped file's symbols, from the separate debug file that it links to. */
#ifndef BINLITE_BINUTILS_INSPECT_DEBUG_FILE_H
#define BINLITE_BINUTILS_INSPECT_DEBUG_FILE_H

#include "bfdlite/dwarf/file.h"
#include "binutils/inspect/walk.h"

/* For the caller to close. Null if there is none. */
struct dwarf_file *open_debug_file(const struct inspected_file *file);

/* OWN, followed by the symbols of DEBUG as symbols of OBJECT. DEBUG must outlive them. */
struct object_symbols with_borrowed_symbols(struct object *object, struct object_symbols own,
                                            struct dwarf_file *debug);

#endif
