/* Finding the names that a member defines, for an archive's index. */
#ifndef BINLITE_BFDLITE_ARCHIVE_DEFINITIONS_H
#define BINLITE_BFDLITE_ARCHIVE_DEFINITIONS_H

#include "bfdlite/archive/write.h"
#include "bfdlite/image/image.h"

/* The names are copied to ARENA. A file that is no object defines none. PLUGIN_PATH, which may be
   null, is tried first for link-time-optimisation objects. After a failure, DEFINITIONS has what
   could be read. */
bool archive_find_definitions(struct span bytes, const char *plugin_path, struct arena *arena,
                              struct archive_definitions *definitions, struct error *error);

/* The same for a member that is still an image. */
struct archive_definitions archive_image_definitions(const struct image *image,
                                                     struct arena *arena);

#endif
