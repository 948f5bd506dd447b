/* The decoders that --notes uses for the kinds of note that have a file of their own. Each
   `describe` function writes whole lines. */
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
  uint64_t start[2], end[2]; /* For NT_GNU_BUILD_ATTRIBUTE_OPEN, and for _FUNC. */
};

bool is_build_note(const struct elf_note *note);
void write_build_note_owner(const struct elf_note *note, struct writer *out);
void describe_build_note(const struct view *view, const struct elf_note *note,
                         struct build_note_regions *regions, struct writer *out);

#endif
