/* After layout, each fixup is either filled in or turned into a relocation. */
#ifndef BINLITE_GAS_FIXUP_H
#define BINLITE_GAS_FIXUP_H

#include "gas/assembler.h"

/* Makes a fixup of each .reloc, once layout has told where it is. */
void place_requested_relocations(struct assembler *as);

void resolve_fixups(struct assembler *as);

/* Sorts the relocations by offset. They are otherwise in the order of their fixups. */
void order_relocations(struct section *section);

/* After layout: whether the linker may change the distance between two labels of one section. */
static inline bool may_change_at_link(const struct symbol *from, const struct symbol *to) {
  return from->fragment->section->is_relaxable && from->fragment != to->fragment;
}

/* Whether VALUE comes to a distance that the linker may change. */
bool is_relaxable_distance(struct assembler *as, struct value value);

/* After layout: SIZE bytes with the distance between two labels of one section. */
void emit_distance(struct assembler *as, struct symbol *from, struct symbol *to, unsigned size);

/* A field of SIZE bytes, or with SIZE 0 the low six bits of the byte just added, that holds the
   distance between two places in a relaxable section. The linker sets it. */
void emit_relaxable_distance(struct assembler *as, struct symbol *from, struct symbol *to,
                             unsigned size);

#endif
