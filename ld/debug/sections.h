/* Reading the output's own debug sections, ahead of the writing of the file. */
#ifndef BINLITE_LD_DEBUG_SECTIONS_H
#define BINLITE_LD_DEBUG_SECTIONS_H

#include "ld/link.h"

/* Null if the output has no such section with contents. */
struct output_section *find_debug_output(const struct link *link, const char *name);

/* The bytes of that section, relocated, or none. They are kept, so that the work is done once. */
struct span debug_output_bytes(struct link *link, const char *name);

#endif
