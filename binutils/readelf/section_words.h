/* The words for a section's type and flags. */
#ifndef BINLITE_BINUTILS_READELF_SECTION_WORDS_H
#define BINLITE_BINUTILS_READELF_SECTION_WORDS_H

#include "binutils/readelf/text.h"

const char *section_type_name(const struct view *view, uint32_t type, struct label *label);

/* "WAX". */
const char *section_flag_letters(const struct view *view, uint64_t flags, struct label *label);

/* "WRITE, ALLOC, EXEC", or under --json an array of those words. */
void write_section_flag_words(struct writer *out, struct json *json, const struct view *view,
                              uint64_t flags);

/* Says what the letters mean. */
void write_section_flag_key(const struct view *view);

#endif
