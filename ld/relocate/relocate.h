/* The passes over relocations. */
#ifndef BINLITE_LD_RELOCATE_RELOCATE_H
#define BINLITE_LD_RELOCATE_RELOCATE_H

#include "ld/link.h"

/* Once the target is known. */
void make_relocation_rules(struct link *link);

/* Finds the GOT slots, PLT entries, copies and dynamic relocations that the code needs. */
void scan_relocations(struct link *link);

/* Writes all of a section's bytes to OUT, with its relocations applied. */
void write_section(struct link *link, const struct input_section *section, uint8_t *out);

/* For -r and --emit-relocs: marks the local symbols that relocations name. */
void mark_relocated_locals(struct link *link, struct input *input);

/* For the same: the section that keeps the relocations of OUTPUT's members, or null. */
struct output_section *keep_relocations_of(struct link *link, struct output_section *output);

/* The addend that SITE has in the output's own relocation. */
int64_t kept_addend(const struct site *site);

#endif
