/* Files that must not outlive the program, however it ends: by exit, by a fatal error or by a
   signal. Any thread may add and drop them. */
#ifndef BINLITE_SUPPORT_CLEANUP_H
#define BINLITE_SUPPORT_CLEANUP_H

/* PATH is not copied, and must stay valid until it is dropped. */
void cleanup_add(const char *path);

/* Forgets PATH, which is the very pointer that was added, and leaves the file alone. */
void cleanup_drop(const char *path);

/* Removes the files now. Safe in a signal handler. */
void cleanup_run(void);

#endif
