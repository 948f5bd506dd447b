/* What the dumps of all the kinds of section share. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_DUMP_H
#define BINLITE_BINUTILS_DWARF_DUMP_DUMP_H

#include "bfdlite/dwarf/unit.h"
#include "binutils/dwarf_dump/dwarf_dump.h"
#include "binutils/dwarf_dump/options.h"
#include "binutils/dwarf_dump/registers.h"
#include "binutils/dwarf_dump/text.h"
#include "support/parallel.h"

struct dump_files VECTOR(struct dump_file *);

struct dump_file {
  struct dwarf_file *dwarf;
  struct dump_file *shared;      /* The file that dwz made for it, or null. */
  struct dwarf_unit skeleton;    /* Of a .dwo file. In any other, its `tables` is null. */
  struct dump_files split_files; /* Those that its skeletons name. */
  struct dwarf_abbreviation_cache abbreviations;
  struct register_names registers;
};

struct dwarf_dump {
  struct dwarf_dump_style style;
  struct dump_files files;
};

/* The section that is being dumped. */
struct dump_section {
  struct dump_file *file;
  const struct dwarf_section *loaded;
  const char *name;
  struct span bytes;
  bool is_split; /* Its name ends in ".dwo". */
  bool is_wide;
  bool names_file; /* Its heading tells which file it is from. */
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

/* Less DWARF than this is not worth a second thread. */
enum { LEAST_SHARED_INPUT = 64 << 10 };

/* Writes COUNT pieces in order, on all cores. SIZE is that of the input that they share. */
void write_pieces(struct writer *out, size_t count, uint64_t size, parallel_writing_task *write,
                  void *context);

/* Most sections are a run of tables that each start with their length. */
struct dump_table {
  const struct dump_section *section;
  const void *context;
  uint64_t offset, length;
  uint8_t offset_size;
  struct cursor contents; /* What follows the length. */
};

/* Where each table of SECTION starts. The caller releases the list. */
struct offset_list table_offsets(const struct dump_section *section);

typedef void table_writer(struct writer *out, struct dump_table *table);

/* A table whose cursor has failed is reported as damaged. */
void write_table_at(struct writer *out, const struct dump_section *section, uint64_t offset,
                    table_writer *write, const void *context);

/* Writes all the tables of SECTION in order, on all cores. */
void write_tables(struct writer *out, const struct dump_section *section, table_writer *write,
                  const void *context);

typedef void section_dumper(struct writer *out, const struct dump_section *section);

section_dumper dump_abbreviations, dump_address_ranges, dump_addresses, dump_alternate_link,
    dump_debug_link, dump_frame_index, dump_frames, dump_gdb_index, dump_gnu_public_names,
    dump_lines, dump_location_lists, dump_locations, dump_macro_info, dump_macros, dump_name_index,
    dump_package_index, dump_public_names, dump_range_lists, dump_ranges, dump_string_offsets,
    dump_strings, dump_supplement_link, dump_units;

#endif
