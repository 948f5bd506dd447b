/* An object's mapping symbols, which tell the code in its sections from the data among it. */
#ifndef BINLITE_LD_INPUT_MAPPINGS_H
#define BINLITE_LD_INPUT_MAPPINGS_H

#include "ld/link.h"

/* The bytes of a section from one mapping symbol up to the next. */
struct mapped_run {
  const char *name; /* Of the symbol. Empty before a section's first. */
  uint64_t start, end;
};

/* INPUT's mapping symbols in order, for mapped_run_at. The caller releases the list. */
struct key_list list_mappings(const struct link *link, const struct input *input);

/* The run that holds OFFSET, which is below the size of SECTION. */
struct mapped_run mapped_run_at(const struct key_list *mappings,
                                const struct input_section *section, uint64_t offset);

#endif
