/* Editing a file, which is one object or an archive of them. */
#ifndef BINLITE_BINUTILS_EDIT_FILES_H
#define BINLITE_BINUTILS_EDIT_FILES_H

#include "binutils/edit/settings.h"

/* A null OUTPUT_PATH means in place. Reports a failure, which leaves the output as it was. */
bool edit_file(const struct edit_settings *settings, const char *path, const char *output_path);

#endif
