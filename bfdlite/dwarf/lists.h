/* Lists of address ranges: those of .debug_aranges, those of entries, and those that location
   lists are made of. */
#ifndef BINLITE_BFDLITE_DWARF_LISTS_H
#define BINLITE_BFDLITE_DWARF_LISTS_H

#include "bfdlite/dwarf/unit.h"

struct dwarf_range {
  uint64_t low, high;
};

struct dwarf_ranges VECTOR(struct dwarf_range);

/* Replaces RANGES with the code that ENTRY covers, joining a range to the one that it continues. */
void dwarf_entry_ranges(const struct dwarf_unit *unit, const struct dwarf_entry *entry,
                        struct dwarf_ranges *ranges);

/* Whether the attribute's value is a location: an expression, or the offset of a list. */
bool dwarf_is_location_attribute(unsigned attribute);

/* Whether a location or a set of ranges that has FORM is a list. */
bool dwarf_is_list_form(const struct dwarf_unit *unit, uint32_t form);

/* Where the list that VALUE names is, within the unit's part of its section. This fails for an
   index that is outside the unit's table. */
bool dwarf_list_offset(const struct dwarf_unit *unit, struct dwarf_value value, uint64_t *offset);

/* An entry of a list in DWARF 5's form. Both kinds of list are described by DW_LLE codes. */
struct dwarf_list_entry {
  uint8_t kind;
  uint64_t first, second; /* The operands, as they are stored. */
};

/* These read up to a location's expression. A kind that is not known fails the cursor. */
struct dwarf_list_entry dwarf_read_location_entry(struct cursor *list, unsigned address_size);
struct dwarf_list_entry dwarf_read_range_entry(struct cursor *list, unsigned address_size);

/* The range that ENTRY stands for. If it sets the base address, this updates BASE and fails. */
bool dwarf_list_entry_range(const struct dwarf_unit *unit, struct dwarf_list_entry entry,
                            uint64_t *base, struct dwarf_range *range);

/* What .debug_aranges says of one unit. */
struct dwarf_address_set {
  uint64_t length, unit_offset;
  struct dwarf_encoding encoding;
  uint8_t segment_size;
  struct cursor pairs; /* Of an address and a size. */
};

bool dwarf_read_address_set(struct cursor *section, struct dwarf_address_set *set);

#endif
