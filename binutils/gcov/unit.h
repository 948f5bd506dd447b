/* One compiled file: the flow graphs of its notes (.gcno), with the counts of its runs (.gcda).
   docs/coverage.md describes both formats. */
#ifndef BINLITE_BINUTILS_GCOV_UNIT_H
#define BINLITE_BINUTILS_GCOV_UNIT_H

#include "support/arena.h"
#include "support/cursor.h"
#include "support/error.h"
#include "support/input_file.h"
#include "support/vector.h"

#include <stdatomic.h>

enum { OLDEST_RELEASE = 12, NEWEST_RELEASE = 16 };
enum { ENTRY_BLOCK, EXIT_BLOCK, FIRST_CODE_BLOCK };

enum arc_flag {
  /* These are in the notes. */
  ARC_ON_TREE = 1 << 0, /* It has no counter: its count follows from the others. */
  ARC_FAKE = 1 << 1,    /* From a call to the exit, or from the entry to where longjmp lands. */
  ARC_FALLS_THROUGH = 1 << 2,
  ARC_IF_TRUE = 1 << 3,
  ARC_IF_FALSE = 1 << 4,
  ARC_STORED_FLAGS = (1 << 5) - 1,
  /* These follow from the graph. */
  ARC_THROWS = 1 << 5,
  ARC_UNCONDITIONAL = 1 << 6,
};

/* Counts wrap like unsigned numbers and print as signed ones, since threads that race on a
   counter can make a count that follows from it negative. */
struct arc {
  uint64_t count;
  uint32_t target, flags;
};

/* A Boolean expression, from -fcondition-coverage. A mask has a bit for each term. */
struct condition {
  uint64_t seen_true, seen_false;
  uint32_t terms;
};

/* The lines that a block has in one file, in rising order. */
struct location {
  struct contribution *file;
  uint32_t *lines;
  uint32_t line_count;
};

struct block {
  uint64_t count;
  struct function *function;
  struct arc *arcs; /* Those that leave it. Once the flow is solved they are in order of target. */
  struct location *locations;
  struct condition *condition; /* May be null. */
  uint32_t arc_count, location_count;
  bool is_exceptional; /* Only an exception leads here. */
  bool follows_call;   /* It is only the rest of a block that a call has cut in two. */
};

struct line_table {
  struct line *items; /* The lines that have code, in rising order. */
  size_t count;
};

struct function {
  struct string name;
  struct contribution *file;
  uint32_t id, line_checksum, graph_checksum;
  uint32_t start_line, start_column, end_line, end_column;
  bool is_hidden; /* The compiler made it up, or a filter leaves it out. */

  struct block *blocks;
  uint32_t block_count, executed_blocks;
  uint64_t returns;
  struct condition *conditions;
  uint32_t condition_count;
  uint32_t path_count; /* Prime paths, from -fpath-coverage. */
  uint64_t *path_bits; /* A bit for each, set if it was taken. Null if none was. */

  /* Functions that start on one line, as the instances of a template do, are a group. Each counts
     its lines apart from the file's. */
  bool is_in_group;
  struct line_table own_lines;
  /* The lines of any file that no function before this one has, or has executed. */
  _Atomic uint32_t new_lines, new_executed_lines;
};

struct function_list VECTOR(struct function *);

/* One line of a block's code. */
struct visit {
  struct block *block;
  uint32_t line;
  bool adds_count; /* False if this repeats the block's previous visit. */
  bool ends_here;  /* The block and its branches are listed under this line. */
};

/* What one unit says of one source file. */
struct contribution {
  struct string name; /* In canonical form, with a NUL after it. */
  struct function_list functions;
  struct VECTOR(struct visit) visits;
  struct source *source; /* The same file across all units. */
};

struct unit {
  const char *argument, *notes_path, *counts_path;
  struct arena arena;
  struct input_file notes;
  unsigned release, minor_release; /* Of the gcc that wrote it. Zero until it has been read. */
  uint32_t stamp, runs;
  bool has_counts;
  bool marks_unexecuted_blocks; /* False for Ada, whose lines are full of hidden checks. */
  struct string directory;      /* Where the compiler ran. */
  struct function_list functions;
  struct VECTOR(struct contribution *) files; /* In the order of their first mention. */
};

static inline uint32_t block_id(const struct block *block) {
  return (uint32_t)(block - block->function->blocks);
}

/* The arc that is taken when a call does not return. */
static inline bool arc_is_call(const struct arc *arc) { return arc->flags & ARC_FAKE; }

static inline bool arc_is_branch(const struct arc *arc) {
  return !(arc->flags & (ARC_FAKE | ARC_UNCONDITIONAL));
}

/* Reads both files, and finds every count. A failure is reported, and leaves UNIT empty. */
void unit_load(struct unit *unit);
void unit_release(struct unit *unit);

/* The steps of unit_load. */
bool read_notes(struct unit *unit, struct span bytes, struct error *error);
bool read_counts(struct unit *unit, struct span bytes, struct error *error);

#endif
