/* The two ways to show the instructions of a call frame record. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_FRAMES_H
#define BINLITE_BINUTILS_DWARF_DUMP_FRAMES_H

#include "bfdlite/dwarf/frames.h"
#include "binutils/dwarf_dump/dump.h"

struct frame_printer {
  struct writer *out;
  const struct dump_file *file;
  const struct dwarf_frame_section *section;
  struct dwarf_frame_record record;
};

/* These return false at damage. The first lists the instructions, and the second runs them. */
bool write_frame_instructions(const struct frame_printer *printer);
bool write_frame_table(const struct frame_printer *printer);

/* "%+d". */
static inline char *format_frame_offset(char *to, int64_t offset) {
  return format_signed(offset < 0 ? to : format_text(to, "+"), offset);
}

#endif
