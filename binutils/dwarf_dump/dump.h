/* What the dumps of all the kinds of section share. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_DUMP_H
#define BINLITE_BINUTILS_DWARF_DUMP_DUMP_H

#include "bfdlite/dwarf/unit.h"
#include "binutils/dwarf_dump/dwarf_dump.h"
#include "binutils/dwarf_dump/options.h"
#include "binutils/dwarf_dump/text.h"

struct dump_file {
  struct dwarf_file *dwarf;
  struct dwarf_file *shared; /* The file that dwz made for it, or null. */
};

struct dwarf_dump {
  struct dwarf_dump_style style;
  struct dump_files VECTOR(struct dump_file) files;
};

/* The section that is being dumped. */
struct dump_section {
  const struct dwarf_dump *dump;
  struct dump_file *file;
  const struct dwarf_section *loaded;
  const char *name;
  struct span bytes;
  bool is_split; /* Its name ends in ".dwo". */
  bool is_wide;
};

static inline struct cursor section_cursor(const struct dump_section *section, uint64_t offset) {
  return dwarf_cursor_at(section->file->dwarf, section->bytes, offset);
}

static inline uint64_t section_offset(const struct dump_section *section,
                                      const struct cursor *cursor) {
  return dwarf_offset_in(section->bytes, cursor);
}

/* "Contents of the NAME section:" and an empty line. */
void write_heading(struct writer *out, const struct dump_section *section);
void write_raw_heading(struct writer *out, const struct dump_section *section);

/* Reports an error in SECTION, and returns false. */
bool report_damage(const struct dump_section *section, const char *format, ...) PRINTF_LIKE(2, 3);

typedef void section_dumper(struct writer *out, const struct dump_section *section);

section_dumper dump_abbreviations, dump_address_ranges, dump_strings;

#endif
