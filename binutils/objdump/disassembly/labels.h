/* The symbols that name places in a disassembly, and the choice of one for an address. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_LABELS_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_LABELS_H

#include "binutils/objdump/objdump.h"

struct label {
  uint64_t address;
  const struct object_symbol *symbol;
  const struct object_section *section; /* The symbol's, kept at hand. */
  struct string text;                   /* How it is written. Null unless it was prepared. */
};

/* In order of address. Where several labels share one, the most telling comes first. */
struct label_list {
  struct label *items;
  size_t count;
};

struct labels {
  const struct object *object;
  struct label_list all;
  /* Addresses are shown with a name. With only mapping symbols, that is the section's. */
  bool names_places;
  struct label_list *by_section;
  struct object_relocations slots; /* Dynamic relocations, which name what the loader fills in. */

  /* Cuts the addresses of `all` into equal steps, and says where each step starts. May be null. */
  const size_t *directory;
  unsigned step_bits;
};

/* With PREPARES, each label's text and the directory are made now, which a long listing repays. */
struct labels read_labels(const struct view *view, bool prepares);

/* The best of the last labels at or before ADDRESS or, with none so early, the first of all.
   Null if LIST is empty. */
const struct label *nearest_label(struct label_list list, uint64_t address);

/* The label by which code in SECTION is shown to refer to ADDRESS, or null. One that names a slot
   of the loader's is made in SLOT. */
const struct label *label_for_target(const struct labels *labels,
                                     const struct object_section *section, uint64_t address,
                                     struct label *slot);

#endif
