/* The parts of `objdump -p` for a COFF or PE file. Each writes text or its member of the JSON,
   but the unwind tables and the resources are only text. */
#ifndef BINLITE_BINUTILS_OBJDUMP_COFF_PARTS_H
#define BINLITE_BINUTILS_OBJDUMP_COFF_PARTS_H

#include "bfdlite/coff/file.h"
#include "binutils/objdump/objdump.h"
#include "support/cursor.h"

#include <inttypes.h>

/* A place in an image, and what follows it up to the end of its section. */
struct image_place {
  const struct object_section *section; /* Null, with no bytes, if the address is in none. */
  struct span bytes;
};

/* ADDRESS counts from the image's base. */
struct image_place place_at(const struct view *view, uint64_t address);

/* The string at ADDRESS, or "<corrupt>". */
const char *string_at(const struct view *view, uint64_t address);

/* Where a data directory is. One that is not in any section is reported. */
struct image_place find_directory(const struct view *view, enum pe_directory directory,
                                  const char *description);

/* Starts a part: "There is an import table in .idata at 0x...". */
void write_directory_place(const struct view *view, enum pe_directory directory,
                           const char *description, const struct object_section *section);

/* The whole of SECTION, unless that is null or has no contents. */
struct image_place section_place(const struct view *view, const struct object_section *section);

void show_imports(const struct view *view);
void show_exports(const struct view *view);
void show_unwind_tables(const struct view *view);
void show_base_relocations(const struct view *view);
void show_debug_directory(const struct view *view);
void show_resources(const struct view *view);

/* Whether the debug directory says that the time in the header is really a hash. */
bool is_reproducible(const struct view *view);

#endif
