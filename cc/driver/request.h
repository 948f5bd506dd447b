/* What the command line asks the driver to do. */
#ifndef BINLITE_CC_DRIVER_REQUEST_H
#define BINLITE_CC_DRIVER_REQUEST_H

#include "cc/preprocess/preprocessor.h"

#include <sys/stat.h>

enum stage { STAGE_PREPROCESS, STAGE_CHECK, STAGE_COMPILE, STAGE_ASSEMBLE, STAGE_LINK };

/* A kind of source file. */
struct language {
  const char *name;     /* For -x. */
  const char *suffixes; /* Separated by spaces. */
  enum dialect dialect;
  bool is_preprocessed, is_header;
};

/* With no language, it is a file or an option that goes to the linker as it is. */
struct input {
  const char *word;
  const struct language *language;
  bool is_option;
  struct stat status; /* Of the file that the command line names. Zeros if there is none. */
};

enum dependency_mode { NO_DEPENDENCIES, DEPENDENCIES_ONLY, DEPENDENCIES_BESIDE };

struct request {
  struct arena arena;
  struct settings settings;
  enum stage last_stage;
  struct VECTOR(struct input) inputs;
  const char *output;
  bool is_verbose, only_shows_commands, keeps_temporaries, temporaries_go_beside_output;

  int dependency_mode;
  const char *dependency_file;
  struct dependency_format dependency_format;

  struct string_list tool_folders, library_folders, assembler_options;
  const char *sysroot;
  bool omits_standard_headers, omits_start_files, omits_libraries;
  bool is_static, is_static_pie, is_shared, is_relocatable, has_fixed_address, has_static_libgcc;

  /* An option such as -dumpmachine, which is answered in place of any work. */
  const char *(*answer)(struct request *request, const char *argument);
  const char *question;
};

/* options.c */
struct request *read_request(int argc, char **argv);

/* language.c. These give null if there is no such language. */
const struct language *language_named(const char *name);
const struct language *language_of_file(const char *path);

#endif
