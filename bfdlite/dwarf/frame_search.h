/* Finding the call frame record of an address in a linked ELF file. */
#ifndef BINLITE_BFDLITE_DWARF_FRAME_SEARCH_H
#define BINLITE_BFDLITE_DWARF_FRAME_SEARCH_H

#include "bfdlite/dwarf/file.h"
#include "bfdlite/dwarf/frames.h"
#include "bfdlite/dwarf/range_index.h"

/* One section of records. */
struct dwarf_frame_search {
  struct dwarf_frame_section section;
  struct span sorted_table; /* That of .eh_frame_hdr, or empty. */
  uint64_t table_base;
  struct range_index ranges; /* Without such a table. Items are offsets of records. */
};

/* These search .eh_frame and .debug_frame. A file that lacks the section gives an empty search. */
struct dwarf_frame_search dwarf_search_exception_frames(struct dwarf_file *file);
struct dwarf_frame_search dwarf_search_debug_frames(struct dwarf_file *file);

bool dwarf_find_frame_record(const struct dwarf_frame_search *search, uint64_t address,
                             struct dwarf_frame_record *record);

#endif
