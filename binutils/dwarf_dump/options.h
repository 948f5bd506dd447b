/* What the command line asks the dumps for. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_OPTIONS_H
#define BINLITE_BINUTILS_DWARF_DUMP_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum dump_kind {
  DUMP_ABBREV = 1 << 0,
  DUMP_ADDR = 1 << 1,
  DUMP_ARANGES = 1 << 2,
  DUMP_CU_INDEX = 1 << 3,
  DUMP_DECODED_LINES = 1 << 4,
  DUMP_FRAMES = 1 << 5,
  DUMP_FRAME_TABLES = 1 << 6,
  DUMP_INFO = 1 << 7,
  DUMP_LINKS = 1 << 8,
  DUMP_LOCATIONS = 1 << 9,
  DUMP_MACROS = 1 << 10,
  DUMP_NAME_INDEX = 1 << 11,
  DUMP_PUBNAMES = 1 << 12,
  DUMP_PUBTYPES = 1 << 13,
  DUMP_RANGES = 1 << 14,
  DUMP_RAW_LINES = 1 << 15,
  DUMP_STRINGS = 1 << 16,
  DUMP_STRING_OFFSETS = 1 << 17,
  DUMP_UNNAMED = 1 << 18, /* Sections that only a request for everything selects. */
  DUMP_VMS = 1 << 19,
};

struct dump_options {
  uint32_t kinds;
  bool follows_links;
  bool always_names_file; /* Each heading says "loaded from", and no "Found" line is shown. */
  uint64_t depth;         /* Entries this deep are left out. */
  uint64_t start;         /* The offset of the first entry to show. */
};

extern struct dump_options dump_options;

#endif
