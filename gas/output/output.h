/* Helping a format to describe the object as an image, and saving what a run has made. */
#ifndef BINLITE_GAS_OUTPUT_OUTPUT_H
#define BINLITE_GAS_OUTPUT_OUTPUT_H

#include "bfdlite/elf/compression.h"
#include "gas/assembler.h"

/* SECTION as an entry for the image, with no links and no relocations yet. */
struct image_section describe_section(struct assembler *as, const struct section *section);

/* Compresses ENTRY if it is debugging information that gets smaller that way. */
void compress_section(struct assembler *as, struct image_section *entry,
                      enum elf_compression method);

/* Whether a listed symbol is to be written. Reports an equate that has no value. */
bool is_output_symbol(struct assembler *as, const struct symbol *symbol);

/* The name under which SYMBOL is written. */
const char *output_name(struct assembler *as, const struct symbol *symbol);

/* Once SECTION and all symbols have their `output_index`, gives the image its relocations. */
void add_output_relocations(struct assembler *as, const struct section *section);

/* These report a failure. */
bool save_object(struct assembler *as);
bool save_dependencies(struct assembler *as);

#endif
