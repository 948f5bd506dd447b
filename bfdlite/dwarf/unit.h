/* Units of .debug_info and .debug_types: their headers, their entries, and the strings and
   addresses that their values stand for. An open unit is only read, so threads may share it. */
#ifndef BINLITE_BFDLITE_DWARF_UNIT_H
#define BINLITE_BFDLITE_DWARF_UNIT_H

#include "bfdlite/dwarf/abbreviations.h"
#include "bfdlite/dwarf/file.h"

/* The sections that a unit's values point into. Any may be empty. */
struct dwarf_tables {
  struct span abbreviations, strings, line_strings, string_offsets, addresses;
  struct span ranges, range_lists, lines;
  uint64_t ranges_start;      /* Where `ranges` is in its section: not 0 for some split units. */
  struct span location_lists; /* Only the dumps need and load these. */
  struct span shared_strings; /* Of the file that dwz made. */
};

/* Loads the sections of FILE that its units point into, or for SPLIT units those that end in
 * ".dwo". */
struct dwarf_tables dwarf_load_tables(struct dwarf_file *file, bool split);

/* The attributes of an entry that tell what it is and where. One that is absent has form 0. */
struct dwarf_entry {
  struct dwarf_value name, linkage_name, origin, specification;
  struct dwarf_value low_pc, high_pc, ranges, location;
  struct dwarf_value decl_file, decl_line, call_file, call_line, discriminator;
};

struct dwarf_unit {
  /* From the header. Offsets are within the section. */
  struct span section;
  uint64_t offset, length, end, abbreviation_offset;
  uint64_t signature;   /* Of a type unit, or the id that ties a skeleton to its split unit. */
  uint64_t type_offset; /* Within a type unit. */
  struct dwarf_encoding encoding;
  uint8_t type;
  struct cursor entries;

  /* Set by dwarf_open_unit, most of them from the first entry. */
  const struct dwarf_tables *tables;
  const struct dwarf_abbreviations *abbreviations;
  uint32_t root_tag;
  struct dwarf_entry root;
  struct dwarf_value line_offset, folder, split_name;
  uint64_t language, base_address;
  uint64_t string_offsets_base, addresses_base, range_lists_base, location_lists_base;
  uint64_t split_ranges_base; /* In GNU's skeletons: where the split unit's ranges start. */

  const struct dwarf_contribution *contributions; /* By kind of section, if it is in a package. */
};

/* The .debug_info that has the units of code. In an object, each type unit may have another. */
const struct dwarf_section *dwarf_load_code_units(struct dwarf_file *file, bool split);

/* Reads the header at OFFSET. In .debug_types, a header before version 5 has more fields. */
bool dwarf_read_unit_header(struct dwarf_unit *unit, const struct dwarf_file *file,
                            struct span section, uint64_t offset, bool in_types_section,
                            struct error *error);

/* Makes a unit whose header has been read ready for the calls below. */
void dwarf_open_unit(struct dwarf_unit *unit, const struct dwarf_tables *tables,
                     struct dwarf_abbreviation_cache *cache);

static inline uint64_t dwarf_offset_in(struct span section, const struct cursor *cursor) {
  return (uint64_t)(cursor->pos - section.data);
}

/* Reads the values of an entry whose code has been read. */
void dwarf_read_entry(const struct dwarf_unit *unit, struct cursor *cursor,
                      const struct dwarf_abbreviation *abbreviation, struct dwarf_entry *entry);

/* Reads the entry at OFFSET in the unit's section. */
bool dwarf_read_entry_at(const struct dwarf_unit *unit, uint64_t offset, struct dwarf_entry *entry);

/* Reads number INDEX of the numbers of SIZE bytes that start at BASE in TABLE. */
bool dwarf_table_entry(const struct dwarf_unit *unit, struct span table, uint64_t base,
                       uint64_t index, unsigned size, uint64_t *number);

/* dwarf_string for any form but DW_FORM_strp. */
const char *dwarf_rare_string(const struct dwarf_unit *unit, struct dwarf_value value);

/* Null for a value that is no string, or points outside its table. */
static inline const char *dwarf_string(const struct dwarf_unit *unit, struct dwarf_value value) {
  return value.form == DW_FORM_strp ? span_string(unit->tables->strings, value.number)
                                    : dwarf_rare_string(unit, value);
}

/* These give zero for an index outside .debug_addr. */
uint64_t dwarf_indexed_address(const struct dwarf_unit *unit, uint64_t index);
uint64_t dwarf_address(const struct dwarf_unit *unit, struct dwarf_value value);

#endif
