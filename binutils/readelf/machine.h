/* The words that readelf has for each machine. Most machines have only a name; common ones that
   binlite cannot assemble for, such as PowerPC, have enough for their files to be read. */
#ifndef BINLITE_BINUTILS_READELF_MACHINE_H
#define BINLITE_BINUTILS_READELF_MACHINE_H

#include "bfdlite/target/target.h"

struct view;

/* Any pointer may be null. */
struct machine {
  uint16_t number;
  bool has_no_unwind_tables;
  bool all_omits_got; /* -a leaves out the GOT, as the GNU readelf that we match for it does. */
  bool skips_mapping_symbols; /* They do not name the addresses of a RELR table. */
  const struct header_flag *flags;
  const struct named_value *os_abis, *section_types, *segment_types, *dynamic_tags;
  const struct named_value *symbol_types, *symbol_sections;
  const struct named_value *symbol_marks;       /* The bits of st_other beside the visibility. */
  const struct named_value *section_flag_words; /* For --section-details. */
  const struct named_value *relocations;        /* For a machine that has no target. */
  uint64_t dynamic_tags_without_value[2];

  /* The one section flag of its own that has a letter in --section-headers. */
  struct {
    uint64_t bit;
    char letter;
    const char *meaning;
  } section_flag;

  const struct attribute_scheme *attributes;

  const struct property_kind *properties;

  void (*show_unwind)(const struct view *view);
};

/* A GNU program property that is a set of bits. A table ends with {0}. */
struct property_kind {
  uint32_t type;
  const char *name;
  const char *const *bits; /* From the lowest up, then null. */
  const char *when_empty;
};

/* A machine that has no entry gets an empty one. */
const struct machine *machine_for(uint16_t number);

struct label;
const char *machine_name(uint16_t number, struct label *label);

extern const struct named_value powerpc_relocations[], powerpc64_relocations[], s390_relocations[],
    bpf_relocations[];

#endif
