/* The symbols that name places in a disassembly, and the choice of one for an address. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_LABELS_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_LABELS_H

#include "binutils/objdump/objdump.h"

struct label {
  uint64_t address;
  const struct object_symbol *symbol;
};

/* In order of address. Where several labels share one, the most telling comes first. */
struct label_list {
  struct label *items;
  size_t count;
};

struct labels {
  const struct object *object;
  struct label_list all;
  struct label_list *by_section;
  struct object_relocations slots; /* Dynamic relocations, which name what the loader fills in. */
};

struct labels read_labels(const struct view *view);

/* The best of the last labels at or before ADDRESS or, with none so early, the first of all.
   Null if LIST is empty. */
const struct label *nearest_label(struct label_list list, uint64_t address);

/* The symbol by which code in SECTION is shown to refer to ADDRESS, or null. */
const struct object_symbol *symbol_for_target(const struct labels *labels,
                                              const struct object_section *section,
                                              uint64_t address);

#endif
