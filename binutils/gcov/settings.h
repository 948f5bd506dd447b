/* What the command line asks for, and what differs between the gcov programs of gcc's releases. */
#ifndef BINLITE_BINUTILS_GCOV_SETTINGS_H
#define BINLITE_BINUTILS_GCOV_SETTINGS_H

#include <stdbool.h>

enum path_choice { PATHS_UNCOVERED = 1, PATHS_COVERED = 2, PATHS_BOTH = 3 };

struct settings {
  bool shows_blocks, shows_branches, shows_unconditional, shows_conditions, shows_paths;
  int paths_as_lines, paths_as_source; /* Each is zero or a path_choice. */
  bool summarizes_functions, shows_progress, shows_block_numbers;
  bool branches_as_counts, abbreviates_counts, demangles, filters_demangled;
  bool colours_counts, colours_hotness;
  bool writes_json, writes_nothing, writes_to_stdout;
  bool writes_json_2; /* Even for gcc 12 and 13, whose own gcov writes version 1. */
  bool only_relative, long_names, preserves_paths, hashes_names;
  const char *object_path, *source_prefix;
  const char *last_argument;
  bool has_many_inputs;
  bool colours_terminal; /* Coloured listings go straight to a terminal. */
};

extern struct settings settings;

/* The release of gcc whose gcov first behaved so. A report follows the release of its notes. */
enum {
  SINCE_GROUPS_IN_SUMMARIES = 13,    /* The lines of each function of a group count on their own. */
  SINCE_KINDS_OF_DEAD_BRANCHES = 13, /* "never executed" is followed by "(throw)" and the like. */
  SINCE_BLOCK_IDS = 14, /* Blocks go by their number in the function, and JSON has version 2. */
  SINCE_FULL_FUNCTION_SUMMARIES = 15,
  SINCE_WHOLE_FUNCTIONS = 15, /* A file's code goes on to the closing brace of its last function. */
  SINCE_PRIME_PATHS = 15,
};

#endif
