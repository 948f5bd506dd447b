/* The units of a section, all opened at once, and the lists that their entries refer to. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_UNITS_H
#define BINLITE_BINUTILS_DWARF_DUMP_UNITS_H

#include "binutils/dwarf_dump/dump.h"

struct unit_list VECTOR(struct dwarf_unit);

/* The sections that FILE's units point into, those of the files that it is tied to included. */
const struct dwarf_tables *tables_of(struct dump_file *file, bool split);

/* These report a damaged header, and give the units before it. The caller releases the list. */
struct unit_list read_units(struct dump_file *file, const struct dwarf_section *section);
struct unit_list read_code_units(struct dump_file *file, bool split);

/* The unit that holds OFFSET, or null. */
const struct dwarf_unit *unit_holding(const struct unit_list *units, uint64_t offset);

/* Whether the attribute's value is a location: an expression, or the offset of a list. */
bool is_location_attribute(unsigned attribute);
bool is_list_form(const struct dwarf_unit *unit, uint32_t form);

/* An entry with such a tag has no frame base until it names one. */
static inline bool starts_frame(uint32_t tag) {
  return tag == DW_TAG_subprogram || tag == DW_TAG_entry_point;
}

#define NO_VIEWS UINT64_MAX

struct list_reference {
  uint64_t offset;
  uint64_t views; /* The offset of a location list's view numbers, or NO_VIEWS. */
  const struct dwarf_unit *unit;
  bool has_frame_base;
};

struct list_references VECTOR(struct list_reference);

enum list_kind { LOCATION_LISTS, RANGE_LISTS };

/* Appends the lists that UNIT refers to. */
void find_lists(const struct dwarf_unit *unit, enum list_kind kind, struct list_references *found);

/* Sorts by offset, and drops repeats. */
void sort_lists(struct list_references *lists);

#endif
