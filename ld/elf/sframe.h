/* .sframe, the table from which a kernel or a profiler walks the stack. Those of the inputs are
   taken apart, and the output gets one, which lists the functions that it has in address order. */
#ifndef BINLITE_LD_ELF_SFRAME_H
#define BINLITE_LD_ELF_SFRAME_H

#include "ld/link.h"

/* Lists the functions of an object's .sframe, and leaves that section out of the link. */
void read_sframe(struct link *link, struct input *input);

/* Makes the output's section, if any input has one. */
void create_sframe(struct link *link);

/* Once it is known what code stays, and how large the PLT is. */
void size_sframe(struct link *link);

/* For -r, in which each function has a relocation. */
size_t sframe_function_count(const struct link *link);
section_writer write_sframe_relocations;

#endif
