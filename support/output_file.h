/* The one way to create an output. It is written to a temporary file beside the target and
   renamed when whole, so the target is always the old file or the new one. The temporary is
   removed on failure, at exit and on a signal. A device or a pipe is written directly. */
#ifndef BINLITE_SUPPORT_OUTPUT_FILE_H
#define BINLITE_SUPPORT_OUTPUT_FILE_H

#include "support/error.h"
#include "support/span.h"
#include "support/writer.h"

#include <sys/stat.h>

enum output_kind {
  OUTPUT_DATA,       /* A new file, with mode 0666 less the umask. */
  OUTPUT_EXECUTABLE, /* A new file, with mode 0777 less the umask. */
  /* A new version of the file: symbolic links are followed, mode and owner are kept, and other
     hard links stay linked. Like OUTPUT_DATA if there is no such file yet. */
  OUTPUT_EDIT,
};

struct output_file {
  int descriptor;
  char *target;    /* The final path. */
  char *temporary; /* Null when the target is written directly. */
  bool copy_back;  /* The target has other hard links. */
  mode_t mode;     /* Of the file being edited. */
  uint8_t *contents;
  size_t contents_size;
  _Atomic uint64_t reserved; /* How much room has been claimed. */
  int deferred_errno;        /* The first failure behind output_writer. */
};

/* A null PATH is standard output. */
bool output_open(struct output_file *file, const char *path, enum output_kind kind,
                 struct error *error);

/* Says that SIZE more bytes are certain to be written. Any thread may call it, so that claiming
   the room, which can take as long as filling it, overlaps other work. */
void output_reserve(struct output_file *file, uint64_t size);

/* There are four ways to fill an output; use one. First: append pieces, with few system calls.
   A piece with null data stands for that many zeros. */
bool output_write(struct output_file *file, const struct span *pieces, size_t count,
                  struct error *error);

/* Second: get all SIZE bytes, zeroed, to fill in any order and from any thread. Null on failure. */
uint8_t *output_map(struct output_file *file, size_t size, struct error *error);

/* Third: set the size once, then write pieces in any order and from any thread. What is not
   written is zero. Unlike output_map, this needs no memory for the whole file. */
bool output_set_size(struct output_file *file, uint64_t size, struct error *error);
bool output_write_at(const struct output_file *file, uint64_t offset, struct span piece,
                     struct error *error);

/* Fourth: write text. Flush the writer before the commit, which reports any failure. */
struct writer output_writer(struct output_file *file);

/* Call these when all is written. They leave a device or a pipe alone. */
void output_set_permissions(struct output_file *file, mode_t permissions);
void output_set_times(struct output_file *file, struct timespec accessed, struct timespec modified);

/* Puts the file in place. Whether or not that works, FILE is closed. */
bool output_commit(struct output_file *file, struct error *error);

/* Gives up, and leaves the target as it was. */
void output_discard(struct output_file *file);

/* Open, write and commit in one call. */
bool output_save(const char *path, enum output_kind kind, const struct span *pieces, size_t count,
                 struct error *error);

/* Writes all of DATA to an open descriptor, or fails with errno set. */
bool write_fully(int descriptor, const void *data, size_t size);

/* Removes PATH if it is a regular file, so that a failed build step leaves no stale output. */
void output_remove_stale(const char *path);

#endif
