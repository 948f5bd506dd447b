/* Finding libraries and scripts in the search folders. */
#ifndef BINLITE_LD_INPUT_SEARCH_H
#define BINLITE_LD_INPUT_SEARCH_H

#include "ld/link.h"
#include "support/input_file.h"

struct found_file {
  const char *path;
  struct input_file file;
};

/* Replaces a leading "=" or "$SYSROOT". */
const char *expand_sysroot(struct link *link, const char *path);

/* Opens the file that REQUEST names, or reports why it cannot. */
bool find_input(struct link *link, const struct request *request, struct found_file *found);

/* The same for an input that may be missing: it reports nothing. */
bool look_for_input(struct link *link, const struct request *request, struct found_file *found);

/* The path of a script. If there is none, NAME itself, which then fails to open. */
const char *find_script(struct link *link, const char *name);

/* The folders of -L, then those of the scripts, then null. */
const char *search_folder(struct link *link, size_t index);

#endif
