/* The several names of one file: following symbolic links, and telling whether two are one. */
#ifndef BINLITE_SUPPORT_LINKS_H
#define BINLITE_SUPPORT_LINKS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

/* LAST gets the first name on the way from PATH that IS_WANTED, which may be null, or else the one
   that is no link. It need not exist. Fails, with errno set, if the way cannot be followed. */
bool follow_links(const char *path, bool (*is_wanted)(const char *path), char last[PATH_MAX]);

static inline bool is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
