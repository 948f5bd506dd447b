/* What the command line asks of the preprocessor and the compiler. */
#ifndef BINLITE_CC_SOURCE_SETTINGS_H
#define BINLITE_CC_SOURCE_SETTINGS_H

#include "support/vector.h"

#include <stdbool.h>
#include <stdint.h>

enum dialect { DIALECT_C, DIALECT_CXX, DIALECT_ASSEMBLY };

enum standard { STANDARD_C89, STANDARD_C99, STANDARD_C11, STANDARD_C17, STANDARD_C2X };

/* What the code will be linked into, which decides how it reaches other symbols. */
enum code_model { CODE_FOR_PIE, CODE_FOR_LIBRARY, CODE_FOR_FIXED_ADDRESS };

enum visibility {
  VISIBILITY_UNSET,
  VISIBILITY_DEFAULT,
  VISIBILITY_HIDDEN,
  VISIBILITY_PROTECTED,
  VISIBILITY_INTERNAL,
};

enum stack_guard { GUARD_NO_FRAMES, GUARD_EXPOSED_FRAMES, GUARD_ALL_FRAMES };

enum macro_dump { DUMP_NO_MACROS, DUMP_MACROS_ONLY, DUMP_MACROS_IN_PLACE };

struct settings {
  enum dialect dialect;
  bool is_preprocessed;
  enum standard standard;
  const char *cxx_version; /* The value of __cplusplus, if -std= named a C++ standard. */
  bool expects_exceptions; /* They pass through any function, but run no cleanup. */
  bool is_strict, trigraphs, is_freestanding, uses_threads, omits_target_macros;

  struct string_list quote_folders, folders, system_folders, late_folders;
  struct string_list command_line_directives; /* One line for each -D and -U. */
  struct string_list forced_includes;
  bool tolerates_missing_headers, lists_headers, omits_line_markers;
  int macro_dump;

  bool hides_warnings, warnings_are_errors;
  struct string_list warning_options; /* What follows each -W. */

  int code_model, visibility, stack_guard;
  bool debug_information, uses_common, char_is_unsigned, short_enums, gnu89_inline;
  bool function_sections, data_sections, is_profiled, keeps_variables_in_memory;
  bool has_microsoft_extensions, has_static_tls;
  uint32_t function_alignment;
  bool knows_no_functions;              /* A library function's name is no builtin. */
  struct string_list unknown_functions; /* The same, for these names only. */
  struct string_list prefix_maps;       /* OLD=NEW, for the paths in debug information. */
  struct string_list macro_prefix_maps;
};

#endif
