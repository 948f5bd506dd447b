/* Following a chain of symbolic links by name, one link at a time. */
#ifndef BINLITE_SUPPORT_LINKS_H
#define BINLITE_SUPPORT_LINKS_H

#include <limits.h>
#include <stdbool.h>

/* LAST gets the first name on the way from PATH that IS_WANTED, or else the one that is no link. It
   need not exist. */
void follow_links(const char *path, bool (*is_wanted)(const char *path), char last[PATH_MAX]);

#endif
