/* objdump -l and -S: the functions, line numbers and source lines among the instructions. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_SOURCE_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_SOURCE_H

#include "binutils/objdump/objdump.h"

struct source_listing *source_listing_open(const struct view *view);
void source_listing_close(struct source_listing *listing);

/* Writes what is new about the source of the instruction at OFFSET. */
void write_source(struct writer *out, struct source_listing *listing,
                  const struct object_section *section, uint64_t offset);

/* Adds all that is known about it to the instruction's object. */
void json_source(struct json *json, struct source_listing *listing,
                 const struct object_section *section, uint64_t offset);

#endif
