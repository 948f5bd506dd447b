/* An archive that is being read or changed: a list of members that can be searched by name.
   Nothing reaches the disk before library_save. */
#ifndef BINLITE_BINUTILS_AR_LIBRARY_H
#define BINLITE_BINUTILS_AR_LIBRARY_H

#include "bfdlite/archive/write.h"
#include "binutils/ar/settings.h"
#include "support/name_map.h"

/* What a member can be looked up by. */
enum member_key { KEY_NAME, KEY_REAL_PATH, KEY_COUNT };

struct member {
  struct member *previous, *next;
  struct member *next_namesake[KEY_COUNT];
  const char *name; /* As it is shown. For a thin member, its path from the current folder. */
  struct archive_attributes attributes;
  uint64_t size;

  /* The contents are `bytes`, or if `is_external`, the file at `path`. */
  struct span bytes;
  bool is_external;
  bool is_known_to_be_regular;
  const char *path;       /* For a thin member, the file that the archive refers to. */
  uint64_t nested_offset; /* If that file is an archive, the member's header in it. */

  uint64_t contents_offset; /* In the archive that holds the bytes, or 0. */
  uint64_t claimed_round;   /* The last round in which an operand has claimed it. */
  bool is_removed;
};

struct input_file_list VECTOR(struct input_file);

struct library {
  const struct ar_settings *settings;
  const char *path;
  struct input_file file;
  struct input_file_list saved_files; /* Unmapping them is much cheaper if it is left to exit. */
  struct arena arena;
  bool is_thin, is_changed;
  struct member ends; /* The list is a ring through this. */

  struct name_map indexes[KEY_COUNT]; /* Each is made on first use: see search.c. */
  uint64_t round;                     /* Of claims, from 1. */
};

/* An empty library that will be saved as PATH. */
void library_start(struct library *library, const char *path, const struct ar_settings *settings);

/* Reports a failure. The library then has the members that came before the damage. */
bool library_open(struct library *library, const char *path, const struct ar_settings *settings);

/* Reports a failure, which leaves the old file as it was. The caller has held the file's edit_lock
   since before it was opened. */
bool library_save(struct library *library);

void library_close(struct library *library);

static inline struct member *library_after(const struct library *library,
                                           const struct member *member) {
  return member->next == &library->ends ? NULL : member->next;
}

static inline struct member *library_first(const struct library *library) {
  return library_after(library, &library->ends);
}

/* A member is inserted once. To move one, or to take it from another library, insert a copy. */
struct member *library_copy_member(struct library *library, const struct member *member);
void library_insert_before(struct library *library, struct member *place, struct member *member);
void library_remove(struct library *library, struct member *member);

/* Claims the first member that OPERAND names and no earlier operand has claimed, so that a name
   given twice means two members. Members added in this round are not found. */
struct member *library_claim(struct library *library, const char *operand);

/* Forgets the claims, and lets the next search see the list as it is now. */
static inline void library_start_round(struct library *library) { library->round++; }

/* For library_insert_before: enters MEMBER in the indexes that exist. */
void library_index_member(struct library *library, struct member *member);

/* What a member added from PATH is called in a plain archive. */
struct string name_for_file(const struct ar_settings *settings, const char *path);

/* A member for the file at PATH, not yet in the list. Reports a failure and returns null. */
struct member *library_member_from_file(struct library *library, const char *path);

/* A member's contents. FILE is for input_close. */
bool member_open(const struct member *member, struct input_file *file, struct span *bytes,
                 struct error *error);

#endif
