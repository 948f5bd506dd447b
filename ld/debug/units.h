/* The output's units of DWARF, with the code that each covers and the names that each defines. */
#ifndef BINLITE_LD_DEBUG_UNITS_H
#define BINLITE_LD_DEBUG_UNITS_H

#include "bfdlite/dwarf/lists.h"
#include "ld/link.h"
#include "support/name_groups.h"

/* An entry of a unit that has a name, or that refers to another for its name. */
struct named_entry {
  uint64_t offset, origin; /* In the output's section. The origin is zero if there is none. */
  const char *name;
  uint32_t scope; /* One more than the index of the entry whose name goes before, or zero. */
  bool is_definition;
};

struct debug_unit {
  const struct input_section *section;
  uint64_t offset, size; /* In the output's section. */
  uint64_t signature, type_offset;
  uint32_t number; /* In the index: the units of code come first, and then those of types. */
  bool is_type;
  atomic_bool has_listed_names;   /* The compiler has listed them, under -ggnu-pubnames. */
  bool needs_names, needs_ranges; /* From its own entries. */
  const char *problem;            /* Why the scan of those entries failed, or null. */
  struct dwarf_ranges ranges;
  struct VECTOR(struct named_entry) entries;
};

struct debug_unit_list VECTOR(struct debug_unit);

struct debug_units {
  struct link *link;
  struct debug_unit_list in_info, in_types; /* By section, in order of offset. */
  uint32_t code_count, type_count;
  /* A value is a unit's number, with the kind of the name in its top byte. */
  struct VECTOR(struct mention_list) names;
  /* An input whose DWARF cannot be indexed, and why. */
  const struct input *culprit;
  const char *problem;
};

/* Fills UNITS. If that fails it names a culprit. */
void read_debug_units(struct link *link, struct debug_units *units);

/* The header of the unit at OFFSET in BYTES. */
bool read_debug_unit_header(struct dwarf_unit *header, struct span bytes, uint64_t offset,
                            bool in_types_section);

/* The unit of LIST that holds OFFSET, or null. */
struct debug_unit *unit_holding(const struct debug_unit_list *list, uint64_t offset);

/* The steps of read_debug_units that find names. */
void read_listed_names(struct debug_units *units, const char *section_name);
void scan_units(struct debug_units *units, struct debug_unit_list *list);

#endif
