/* What the command line of ar or ranlib asks for. */
#ifndef BINLITE_BINUTILS_AR_SETTINGS_H
#define BINLITE_BINUTILS_AR_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum placement { PLACE_BY_DEFAULT, PLACE_AFTER, PLACE_BEFORE };
enum index_choice { INDEX_BY_DEFAULT, INDEX_WANTED, INDEX_UNWANTED };

struct ar_settings {
  int placement;      /* enum placement */
  const char *anchor; /* The member that `placement` refers to. */
  int index;          /* enum index_choice */
  uint64_t instance;  /* Which of the members with one name is meant, from 1. Zero if not said. */
  bool is_thin, keeps_attributes, truncates_names, uses_full_paths, only_newer;
  bool creates_quietly, is_verbose, restores_dates, shows_offsets, lists_as_json;
  const char *dependencies, *output_folder, *plugin;
};

#endif
