/* What the files that describe notes share. A description ends with a newline. */
#ifndef BINLITE_BINUTILS_READELF_NOTES_H
#define BINLITE_BINUTILS_READELF_NOTES_H

#include "bfdlite/elf/notes.h"
#include "binutils/readelf/text.h"

const char *note_type_name(const struct view *view, const struct elf_note *note,
                           struct label *label);

void describe_properties(const struct view *view, const struct elf_note *note, struct writer *out);

/* Annobin's notes, which keep a compiler setting in the owner's name. One with no description
   applies to the same code as the last of its type. */
struct build_note_regions {
  uint64_t start[2], end[2];
};

bool is_build_note(const struct elf_note *note);
void write_build_note_owner(const struct elf_note *note, struct writer *out);
void describe_build_note(const struct view *view, const struct elf_note *note,
                         struct build_note_regions *regions, struct writer *out);

#endif
