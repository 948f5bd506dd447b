/* Files that must not outlive the program, however it ends: by exit, by a fatal error or by a
   signal. Any thread may add and drop them. */
#ifndef BINLITE_SUPPORT_CLEANUP_H
#define BINLITE_SUPPORT_CLEANUP_H

struct cleanup_entry;

/* PATH is not copied, and must stay valid until its entry is dropped. */
struct cleanup_entry *cleanup_add(const char *path);

/* Forgets the entry, and leaves its file alone. */
void cleanup_drop(struct cleanup_entry *entry);

/* Removes the files now. Safe in a signal handler. */
void cleanup_run(void);

#endif
