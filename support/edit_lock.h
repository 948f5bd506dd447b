/* Commands that change one file take turns, each from before it reads the file until its result
   is in place. Otherwise the last to finish would undo the others. */
#ifndef BINLITE_SUPPORT_EDIT_LOCK_H
#define BINLITE_SUPPORT_EDIT_LOCK_H

#include <stdbool.h>

/* A zeroed lock is not held. */
struct edit_lock {
  bool is_held;
  int descriptor;
};

/* Waits for the turn of the file at PATH, which need not exist. Where there can be no lock, as on a
   file system without them, it returns one that is not held. The program's end releases it. */
struct edit_lock edit_lock_take(const char *path);

void edit_lock_release(struct edit_lock *lock);

#endif
