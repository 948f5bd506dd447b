/* What the dumps of location lists and of range lists share. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_LISTS_H
#define BINLITE_BINUTILS_DWARF_DUMP_LISTS_H

#include "bfdlite/dwarf/lists.h"
#include "binutils/dwarf_dump/list_references.h"
#include "support/bits.h"

/* Writes one list. Returns false if it is damaged. */
typedef bool list_writer(struct writer *out, const struct dump_section *section,
                         const struct list_reference *reference);

/* Writes LISTS in order, on all cores. WRITE_HEADER, which is null for a section from before
   DWARF 5, is given each table before its lists. */
void write_lists(struct writer *out, const struct dump_section *section,
                 const struct list_references *lists, table_writer *write_header,
                 list_writer *write_list);

/* Writes the header of a table of DWARF 5, and its offsets under OFFSETS_TITLE. */
void write_list_header(struct writer *out, struct dump_table *table, const char *offsets_title);

/* Before DWARF 5 an entry starts with two addresses. This describes it in DWARF 5's terms.
   Two zeros end the list, unless relocations of the section RELOCATED made them. */
struct dwarf_list_entry read_address_pair(const struct dwarf_section *relocated,
                                          struct cursor *list, unsigned address_size);

/* Writes "BEGIN END ". */
static inline void write_range(struct writer *out, struct dwarf_range range, unsigned size) {
  write_address(out, range.low, size);
  write_address(out, range.high, size);
}

/* Ends the line, with a remark on a range that is empty or backwards. */
void finish_range_line(struct writer *out, struct dwarf_range range);

static inline void write_list_place(struct writer *out, uint64_t offset) {
  char *to = format_text(writer_reserve(out, (size_t)2 * FORMAT_NUMBER_ROOM), "    ");
  writer_commit(out, format_text(format_hex_zeros(to, offset, 8), " "));
}

#endif
