/* Describing the object to the ELF writer, and saving what a run has made. */
#ifndef BINLITE_GAS_OUTPUT_OUTPUT_H
#define BINLITE_GAS_OUTPUT_OUTPUT_H

#include "gas/assembler.h"

/* Fills in `as->image`. */
void build_image(struct assembler *as);

/* Part of that: adds the symbols that are to be written, and gives each its `output_index`. */
void add_output_symbols(struct assembler *as);

/* These report a failure. */
bool save_object(struct assembler *as);
bool save_dependencies(struct assembler *as);

#endif
