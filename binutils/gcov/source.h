/* Coverage by source file and line, summed over any number of units. */
#ifndef BINLITE_BINUTILS_GCOV_SOURCE_H
#define BINLITE_BINUTILS_GCOV_SOURCE_H

#include "binutils/gcov/unit.h"
#include "support/once.h"

struct line {
  uint64_t count;
  struct block **blocks; /* Those that end here, by function and then by rising number. */
  uint32_t block_count, number;
  bool is_ordinary; /* It can be reached without an exception. */
  bool has_unexecuted_block;
};

struct ratio {
  uint64_t covered, total;
};

static inline void ratio_add(struct ratio *sum, struct ratio part) {
  sum->covered += part.covered;
  sum->total += part.total;
}

struct summary {
  struct ratio lines, branches, calls, conditions, paths;
  uint64_t taken_branches;
};

/* The text of a source file, which is read when it is first needed. */
struct source_text {
  struct once reading;
  struct input_file file;
  bool is_found;
  struct VECTOR(struct string) lines; /* Line 1 comes first. */
};

struct source {
  const char *path;
  const char *name; /* The path less the prefix of -s. */
  struct VECTOR(struct contribution *) contributions;
  const struct unit *oldest_unit;

  /* What count_lines finds. */
  struct arena arena;
  struct function_list functions; /* Those that start here, in the order of the notes. */
  struct function **functions_by_line;
  struct line_table lines;
  uint32_t last_line; /* With code, in the file's own table or in a group's. */
  uint64_t hottest;   /* The highest count of a line. */
  struct summary summary;

  struct source_text text;
};

/* The units of one report: all of the command line's for text, and just one for JSON. */
struct coverage {
  struct unit *units;
  size_t unit_count;
  unsigned release; /* The newest among the units. */
  bool marks_unexecuted_blocks;
  struct VECTOR(struct source *) sources; /* In the order of their first mention. */
};

/* Brings together what the loaded UNITS say of each file. */
struct coverage gather_sources(struct unit *units, size_t count);
void release_sources(struct coverage *coverage);

/* False for a file that -r leaves out. */
bool source_is_reported(const struct source *source);

/* Any thread may call this. */
const struct source_text *source_text(struct source *source);

/* Fills in SOURCE's lines and summary. Different sources may be counted at the same time. */
void count_lines(const struct coverage *coverage, struct source *source);

/* How many of SOURCE's functions_by_line, from FIRST on, start on the same line. */
size_t functions_on_line(const struct source *source, size_t first);

#endif
