/* The options that only a link for Windows has. */
#ifndef BINLITE_LD_PE_OPTIONS_H
#define BINLITE_LD_PE_OPTIONS_H

#include "bfdlite/coff/file.h"
#include "support/options.h"

struct pe_settings {
  struct pe_header header;                 /* The defaults, and what the options have changed. */
  bool has_subsystem, has_stack, has_heap; /* Then no .def file and no directive changes it. */
  bool has_image_base, spreads_image_base, inserts_timestamp, omits_base_relocations;
  int long_section_names; /* enum choice */

  bool exports_all, excludes_all, warns_of_duplicate_exports;
  struct string_list excluded_symbols; /* Each is a list, with commas or colons. */
  const char *def_output;

  bool forbids_auto_import;
  int pseudo_relocations; /* enum choice. By default, only fields of 64 bits get them. */
  const char *dll_prefix;
  struct string_list delayed_libraries;
};

extern struct pe_settings pe_settings;

/* Its own options, and the rows that override generic ones. */
extern const struct option_row pe_options[], pe_overriding_options[];

#endif
