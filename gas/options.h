/* What the command line asks for. A target keeps its own options. */
#ifndef BINLITE_GAS_OPTIONS_H
#define BINLITE_GAS_OPTIONS_H

#include "bfdlite/elf/compression.h"
#include "gas/target/target.h"

enum warning_policy { WARNINGS_SHOWN, WARNINGS_HIDDEN, WARNINGS_FATAL };
enum stack_request { STACK_UNSTATED, STACK_EXECUTABLE, STACK_NOT_EXECUTABLE };
enum multibyte_policy { MULTIBYTE_ALLOWED, MULTIBYTE_WARNS, MULTIBYTE_WARNS_IN_SYMBOLS };
enum sframe_request { SFRAME_AS_SOURCE_SAYS, SFRAME_ALWAYS, SFRAME_NEVER };
enum stabs_request { STABS_NONE, STABS_PLAIN, STABS_WITH_FOLDER };

enum listing_part {
  LIST_SOURCE = 1 << 0,
  LIST_SYMBOLS = 1 << 1,
  LIST_HIGH_LEVEL_SOURCE = 1 << 2,
  LIST_EXPANSIONS = 1 << 3,
  LIST_GENERAL_FACTS = 1 << 4,
  LIST_NO_FALSE_BRANCHES = 1 << 5,
  LIST_NO_DEBUGGING = 1 << 6,
  LIST_NO_PAGES = 1 << 7,
  LIST_SYNTHESIZED_FRAMES = 1 << 8, /* There are none, since --scfi is refused. */
};

struct listing_options {
  unsigned parts; /* Zero for no listing. */
  const char *path;
  uint64_t first_line_words, later_line_words, later_lines, source_width;
};

struct options {
  struct string_list words, inputs;
  const char *output, *dependency_file;
  struct string_list include_folders, definitions, prefix_maps;
  int warnings;  /* enum warning_policy */
  int stack;     /* enum stack_request */
  int multibyte; /* enum multibyte_policy */
  enum elf_compression compression;

  bool describes_source; /* Line tables are made for the assembly source itself. */
  bool splits_line_table, adds_build_notes;
  int sframe; /* enum sframe_request */
  int stabs;  /* enum stabs_request */
  int dwarf_version;
  int cie_version; /* Zero for the target's own. */

  bool alternate_macros, substitutes_section_names, folds_data, no_padding, writes_big_object;
  bool keeps_locals, strips_local_constants, types_commons, tolerates_bad_sizes;
  bool writes_despite_errors, prints_statistics, hides_context;
  struct listing_options listing;
};

extern struct options options;

void read_options(const struct assembler_target *target, int argc, char **argv);

/* For a target's options: the value of an argument that is "yes" or "no". */
bool option_says_yes(const struct option_row *row, const char *argument);

#endif
