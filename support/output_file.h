/* The one way to create an output. It is written to a temporary file and put in place when whole,
   so the target is always the old file or the new one. The temporary is removed on failure, at
   exit and on a signal. A device or a pipe is written directly.

   Putting it in place is a rename, unless the target must stay the same file: see copy_back.h. */
#ifndef BINLITE_SUPPORT_OUTPUT_FILE_H
#define BINLITE_SUPPORT_OUTPUT_FILE_H

#include "support/descriptor.h"
#include "support/error.h"
#include "support/temporary_file.h"
#include "support/terminal.h"
#include "support/writer.h"

#include <sys/stat.h>

/* A file that does not exist yet gets mode 0666, or 0777 if executable, less the umask. */
enum output_kind {
  /* What a build step makes. It takes over the name from an old file or link, whatever that one's
     mode. But an empty file is one that the caller has made ready, and is rewritten. */
  OUTPUT_DATA,
  OUTPUT_EXECUTABLE,
  /* New contents for the file that the name leads to, as from an edit or for a map or a listing.
     Its mode, owner and other names stay, and the user must be allowed to write it. */
  OUTPUT_REWRITE,
  /* A file whose name comes from an archive. It replaces a link, which might lead anywhere, but not
     a file that the user may not write. */
  OUTPUT_EXTRACTED,
};

struct output_file {
  int descriptor;
  char *target;                    /* The final path. */
  struct temporary_file temporary; /* None when the target is written directly. */
  bool replaces_contents; /* The old file is the user's, and not one that a build remakes. */
  bool copies_back;

  bool sets_mode, sets_times;
  mode_t mode;
  struct timespec times[2];

  uint8_t *contents; /* What output_write_at gathers for a pipe or a device. */
  size_t contents_size;
  uint64_t reserved;           /* How much room has been claimed. */
  _Atomic bool is_reserving;   /* A thread is claiming more. */
  int deferred_errno;          /* The first failure behind output_writer. */
  struct terminal_guard guard; /* For output_writer, since a map or a report may go to /dev/tty. */
};

/* A null PATH is standard output. */
bool output_open(struct output_file *file, const char *path, enum output_kind kind,
                 struct error *error);

/* Says that SIZE more bytes are certain to be written. Any thread may call it, so that claiming
   the room, which can take as long as filling it, overlaps other work. It does nothing while
   another thread is at it. */
void output_reserve(struct output_file *file, uint64_t size);

/* An output is filled in only one way: by output_write, output_write_at or output_writer. */

/* Appends pieces, with few system calls. A piece with null data stands for that many zeros, and a
   long one becomes a hole. */
bool output_write(struct output_file *file, const struct span *pieces, size_t count,
                  struct error *error);

/* Set the size once, and then write pieces in any order and from any thread. What is not written is
   zero. */
bool output_set_size(struct output_file *file, uint64_t size, struct error *error);
bool output_write_at(const struct output_file *file, uint64_t offset, struct span piece,
                     struct error *error);

/* For text. Flush the writer before the commit, which reports any failure. */
struct writer output_writer(struct output_file *file);

/* These take effect at the commit, and leave a device or a pipe alone. */
void output_set_permissions(struct output_file *file, mode_t permissions);
void output_set_times(struct output_file *file, struct timespec accessed, struct timespec modified);

/* Does all of a commit but putting the file in place, so that a command can have every output
   whole before it commits the first. A failure discards FILE. */
bool output_finish(struct output_file *file, struct error *error);

/* Puts the file in place. Whether or not that works, FILE is closed. */
bool output_commit(struct output_file *file, struct error *error);

/* Gives up, and leaves the target as it was. */
void output_discard(struct output_file *file);

/* Open, write and commit in one call. */
bool output_save(const char *path, enum output_kind kind, const struct span *pieces, size_t count,
                 struct error *error);

/* For a build step that has failed: removes the regular file at PATH, which make might take for a
   good one. A file that this run has read stays, and so does an empty one. */
void output_remove_stale(const char *path);

#endif
