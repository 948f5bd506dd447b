/* --dump-section: sections that are written to files of their own, beside the edit's output. */
#ifndef BINLITE_BINUTILS_EDIT_DUMPS_H
#define BINLITE_BINUTILS_EDIT_DUMPS_H

#include "binutils/edit/settings.h"
#include "support/output_file.h"

/* Writes the dumps that have been found, and commits them and OUTPUT, which is finished. If one
   of them cannot be written, none is. Reports a failure. */
bool commit_with_dumps(const struct section_file_list *dumps, struct output_file *output,
                       const char *output_path);

#endif
