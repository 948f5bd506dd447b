/* Notes, and the GNU program properties that one kind of note holds. */
#ifndef BINLITE_BFDLITE_ELF_NOTES_H
#define BINLITE_BFDLITE_ELF_NOTES_H

#include "bfdlite/elf/file.h"
#include "support/cursor.h"
#include "support/string.h"

struct elf_note {
  uint32_t type;
  struct string owner; /* Less its final NUL. */
  struct span description;
};

/* Reads one note from a cursor over a note section or segment that has ALIGNMENT.
   Returns false at the end, and then the cursor has failed if a note was cut short. */
bool elf_next_note(struct cursor *notes, uint64_t alignment, struct elf_note *note);

struct elf_property {
  uint32_t type;
  struct span data;
};

/* The same for a cursor over the description of an NT_GNU_PROPERTY_TYPE_0 note. */
bool elf_next_property(struct cursor *properties, struct elf_encoding encoding,
                       struct elf_property *property);

/* The data of the file's program property TYPE. Empty if it has none. */
struct span elf_find_property(const struct elf_file *file, uint32_t type);

/* Empty if the file has none. */
struct span elf_build_id(const struct elf_file *file);

#endif
