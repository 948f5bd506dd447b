/* The walk over a command line's files and their archive members, for nm, size and objdump.
   Many small objects are visited on all cores, and what is written about them stays in order. */
#ifndef BINLITE_BINUTILS_INSPECT_WALK_H
#define BINLITE_BINUTILS_INSPECT_WALK_H

#include "bfdlite/archive/archive.h"
#include "support/json.h"

/* A file that is no archive, or a member of one. */
struct inspected_file {
  const char *name;
  const char *path;                    /* Of the file that holds the bytes. */
  const struct archive *archive;       /* Null outside an archive, */
  const struct archive_member *member; /* and so is this. */
  struct span bytes;
  struct arena *arena; /* Emptied after the visit. */
};

/* Opens the file's line of --json with "file", and with "member" if it is in an archive. */
void begin_json_file(struct json *json, const struct inspected_file *file);

struct inspector {
  /* Called before an archive's members are visited. May be null. */
  void (*start_archive)(void *context, const struct archive *archive, struct writer *out);
  /* Reports its own problems, and returns false for one that makes the file a failure. */
  bool (*visit)(void *context, const struct inspected_file *file, struct writer *out);
  void *context;
  bool one_at_a_time; /* Visit on the main thread alone, with standard output as the writer. */
  /* Called when the whole of a file that could be read has been visited. May be null, and needs
     `one_at_a_time`. */
  void (*end_file)(void *context, const struct inspected_file *file, bool succeeded,
                   struct writer *out);
  bool keeps_archives_whole; /* Visit an archive as one file of raw bytes. */
};

struct inspection_failures {
  unsigned file_count;
  bool last_was_unreadable; /* The last file that failed could not even be read. */
};

/* With no PATHS, the file is a.out. */
struct inspection_failures inspect_files(const struct inspector *inspector,
                                         struct string_list paths);

/* Visits the members of FILE, an archive that is itself a member. */
bool inspect_nested_archive(const struct inspector *inspector, const struct inspected_file *file,
                            struct writer *out);

#endif
