/* Giving new contents to a file that must stay the same file, and so cannot be renamed over. */
#ifndef BINLITE_SUPPORT_COPY_BACK_H
#define BINLITE_SUPPORT_COPY_BACK_H

#include "support/error.h"
#include "support/temporary_file.h"

/* Copies FINISHED over TARGET, while signals wait. After a failure TARGET is as it was. If even
   that cannot be done, FINISHED is left on the disk, and the error names it. */
bool copy_back(struct temporary_file *finished, const char *target, struct error *error);

#endif
