/* A file with a hidden name, `.binlite-*`, that is removed however the program ends. */
#ifndef BINLITE_SUPPORT_TEMPORARY_FILE_H
#define BINLITE_SUPPORT_TEMPORARY_FILE_H

#include "support/string.h"

#include <sys/types.h>

/* A zeroed one stands for no file. */
struct temporary_file {
  char *path;
  struct cleanup_entry *cleanup;
};

/* These return a descriptor for reading and writing, or -1 with errno set. FOLDER is empty or ends
   in a slash. The umask and the folder's default access list apply to MODE, as mkstemp's do not. */
int temporary_create(struct temporary_file *file, struct string folder, mode_t mode);

/* In $TMPDIR, and for this user alone. */
int temporary_create_private(struct temporary_file *file);

/* For a file that has been renamed, or is to stay. */
void temporary_forget(struct temporary_file *file);

void temporary_remove(struct temporary_file *file);

#endif
