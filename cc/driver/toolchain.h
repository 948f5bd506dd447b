/* Where things are: as, ld and cc's own headers beside the program, and the C library and libgcc
   in the system's folders. */
#ifndef BINLITE_CC_DRIVER_TOOLCHAIN_H
#define BINLITE_CC_DRIVER_TOOLCHAIN_H

#include "cc/driver/request.h"

#define TARGET_TRIPLE "x86_64-linux-gnu"

/* From a folder that -B names, or else from cc's own. PATH is never searched. */
const char *find_program(struct request *request, const char *name);

/* A start file or a library. Gives NAME itself if it is nowhere. */
const char *find_library_file(struct request *request, const char *name);

/* The folders that exist, of those where the system keeps libraries. */
const struct string_list *system_library_folders(struct request *request);

void add_standard_header_folders(struct request *request);

#endif
