/* What the command line asks for. */
#ifndef BINLITE_BINUTILS_WINDRES_OPTIONS_H
#define BINLITE_BINUTILS_WINDRES_OPTIONS_H

#include "support/options.h"

enum file_format { FILE_UNKNOWN, FILE_SCRIPT, FILE_RES, FILE_COFF };

struct options {
  const char *input, *output;      /* Null for the standard streams. */
  int input_format, output_format; /* enum file_format */
  const char *target;
  const char *preprocessor;                  /* Null for the C compiler. */
  struct string_list preprocessor_arguments; /* With those of -I, -D and -U, in order. */
  bool has_own_arguments;                    /* Some are from --preprocessor-arg. */
  struct string_list include_folders, defined_names;
  uint16_t language;
  uint16_t code_page; /* Zero if none is stated. */
  bool is_verbose;
};

extern struct options options;

void read_options(int argc, char **argv);

#endif
