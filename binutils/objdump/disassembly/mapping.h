/* On some machines, mapping symbols tell the data in a section from its code. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_MAPPING_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_MAPPING_H

#include "binutils/objdump/objdump.h"

/* Runs of data, in order, as offsets in their section. */
struct data_runs {
  struct extent *items;
  size_t count;
  bool is_packed; /* Numbers need not be aligned. */
};

/* The runs of every section, by its index. Null if everything is to be listed as code. */
struct data_runs *read_data_runs(const struct view *view);

/* The size of the number that shows the data at OFFSET: a word, or less so as to stay aligned and
   to end by STOP. Zero if code is there. */
unsigned number_size_at(struct data_runs runs, uint64_t section_address, uint64_t offset,
                        uint64_t stop);

#endif
