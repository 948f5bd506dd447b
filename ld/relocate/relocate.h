/* The passes over relocations. */
#ifndef BINLITE_LD_RELOCATE_RELOCATE_H
#define BINLITE_LD_RELOCATE_RELOCATE_H

#include "ld/link.h"

/* Finds the GOT slots, PLT entries, copies and dynamic relocations that the code needs. */
void scan_relocations(struct link *link);

/* What it takes to put a symbol's own address, or the distance to it, into a field. */
enum direct_use {
  USE_AS_IS,
  USE_RELATIVE,  /* The loader adds the output's base. */
  USE_BY_NAME,   /* The loader looks the symbol up. */
  USE_RESOLVER,  /* The loader asks an indirect function's resolver. */
  USE_PLT_ENTRY, /* The function's PLT entry stands for it. */
  USE_COPY,      /* The variable is copied into the program. */
  USE_IMPOSSIBLE,
};

enum direct_use classify_direct_use(const struct link *link, const struct site *site);

/* Writes all of a section's bytes to OUT, with its relocations applied. */
void write_section(struct link *link, const struct input_section *section, uint8_t *out);

/* For -r and --emit-relocs: marks the local symbols that relocations name. */
void mark_relocated_locals(struct link *link, struct input *input);

/* For the same: the section that keeps the relocations of OUTPUT's members, or null. */
struct output_section *keep_relocations_of(struct link *link, struct output_section *output);

/* The addend that SITE has in the output's own relocation. */
int64_t kept_addend(const struct site *site);

#endif
