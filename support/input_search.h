/* Looking for a file that may be absent. Any other failure, such as a lack of descriptors, ends the
   program with a message: a search that went on would find another file, or none. */
#ifndef BINLITE_SUPPORT_INPUT_SEARCH_H
#define BINLITE_SUPPORT_INPUT_SEARCH_H

#include "support/input_file.h"

/* These keep the errno of an absence. */
bool input_open_if_present(struct input_file *file, const char *path);
bool stat_if_present(const char *path, struct stat *status);

/* Call this after any other call has failed for PATH. */
void require_absence(const char *path);

#endif
