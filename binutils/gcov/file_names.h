/* The names of the files that gcov reads and writes. Results live in ARENA. */
#ifndef BINLITE_BINUTILS_GCOV_FILE_NAMES_H
#define BINLITE_BINUTILS_GCOV_FILE_NAMES_H

#include "support/arena.h"

/* PATH without repeated slashes, "." and whichever ".." can go without changing its meaning. */
const char *canonical_path(struct arena *arena, struct string path);

/* PATH less the prefix that -s gives. */
const char *without_source_prefix(const char *path);

/* The notes or the counts that an argument stands for. EXTENSION has its dot. */
const char *input_path(struct arena *arena, const char *argument, const char *extension);

/* Where the listing of SOURCE goes. ARGUMENT is the last on the command line. */
const char *listing_path(struct arena *arena, const char *argument, const char *source);

const char *json_path(struct arena *arena, const char *argument);

#endif
