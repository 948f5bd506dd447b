/* What elfedit's command line asks for. */
#ifndef BINLITE_BINUTILS_ELFEDIT_REQUEST_H
#define BINLITE_BINUTILS_ELFEDIT_REQUEST_H

#include "support/vector.h"

#include <stdbool.h>
#include <stdint.h>

enum header_field { FIELD_MACHINE, FIELD_TYPE, FIELD_OS_ABI, FIELD_ABI_VERSION, FIELD_COUNT };

struct field_value {
  bool is_given;
  uint16_t value;
};

/* GNU elfedit's edits, which change a few bytes of any ELF file. */
struct header_request {
  struct field_value required[FIELD_COUNT]; /* A file that has another value is left alone. */
  struct field_value wanted[FIELD_COUNT];
  uint32_t enabled_features, disabled_features; /* Bits of GNU_PROPERTY_X86_FEATURE_1_AND. */
};

enum { LARGEST_PAGE_SIZE = 1 << 30 };

enum stack_request { STACK_AS_IT_IS, STACK_EXECUTABLE, STACK_NOT_EXECUTABLE };

/* patchelf's edits, which change what a linked file tells the loader. Null leaves a name alone. */
struct loader_request {
  const char *interpreter, *soname;

  const char *run_path;
  struct string_list added_run_paths;
  bool removes_run_path, shrinks_run_path;
  const char *allowed_prefixes; /* Of the folders that shrinking keeps, with colons between. */
  bool uses_rpath_tag;          /* Write DT_RPATH, and not DT_RUNPATH. */

  struct string_list added_libraries, removed_libraries;
  struct string_list replaced_libraries, replacements; /* In pairs. */
  struct string_list unversioned_symbols;
  bool skips_default_folders, adds_debug_tag;
  int stack; /* enum stack_request */

  uint64_t page_size; /* Zero takes the alignment of the file's segments. */
};

struct print_request {
  bool interpreter, os_abi, soname, run_path, stack, libraries;
  bool json;
};

struct request {
  struct header_request header;
  struct loader_request loader;
  struct print_request print;
  const char *output; /* Null for an edit in place. */
};

#endif
