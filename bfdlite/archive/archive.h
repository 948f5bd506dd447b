/* An archive as a view of its bytes: plain or thin, with GNU or BSD names and any kind of index.
   Nothing here changes the archive, so threads may share one. */
#ifndef BINLITE_BFDLITE_ARCHIVE_ARCHIVE_H
#define BINLITE_BFDLITE_ARCHIVE_ARCHIVE_H

#include "support/arena.h"
#include "support/input_file.h"
#include "support/vector.h"

enum archive_index_kind {
  ARCHIVE_INDEX_NONE,
  ARCHIVE_INDEX_32,
  ARCHIVE_INDEX_64,
  ARCHIVE_INDEX_BSD_32,
  ARCHIVE_INDEX_BSD_64,
};

struct archive {
  const char *path; /* The members of a thin archive are found from here. */
  struct span bytes;
  bool is_thin;
  enum archive_index_kind index_kind;
  struct span index, long_names;
  uint64_t first_offset; /* Of the first ordinary member. */
};

struct archive_member {
  struct string name;
  struct span bytes; /* In a thin archive, empty until the member is loaded. */
  uint64_t size;     /* As the header states it. */
  uint64_t offset;   /* Of the header. This is how the index refers to a member. */
  uint64_t next_offset;
  const uint8_t *header;

  /* For a thin archive alone. */
  uint64_t nested_offset;  /* If not zero, the file is an archive and the member is here in it. */
  const char *path;        /* Once loaded, the file that holds the bytes. */
  struct input_file *file; /* Owns `bytes`. */

  uint64_t contents_offset; /* Once loaded, of `bytes` in the file that holds them. */
};

struct archive_member_list VECTOR(struct archive_member);

bool archive_has_magic(struct span bytes);

/* PATH is not copied. There is nothing to close. */
bool archive_open(struct archive *archive, const char *path, struct span bytes,
                  struct error *error);

/* To walk the members, start at `first_offset` and follow `next_offset` until this holds. */
static inline bool archive_ends_at(const struct archive *archive, uint64_t offset) {
  return offset >= archive->bytes.size;
}

bool archive_member_at(const struct archive *archive, uint64_t offset,
                       struct archive_member *member, struct error *error);

/* Appends every member. After a failure, MEMBERS has those that came before the damage. */
bool archive_list_members(const struct archive *archive, struct archive_member_list *members,
                          struct error *error);

/* Makes `bytes` good, which costs nothing in a plain archive. In a thin one this maps the file,
   and `name` becomes its path from the current folder, or its name in a nested archive. */
bool archive_load_member(const struct archive *archive, struct archive_member *member,
                         struct arena *arena, struct error *error);

/* Only for a program that goes through many members in turn. */
void archive_unload_member(struct archive_member *member);

/* Where the file of a thin archive's member is, seen from the current folder. */
const char *archive_member_path(const struct archive *archive, const struct archive_member *member,
                                struct arena *arena);

struct archive_attributes {
  int64_t time;
  uint32_t owner, group, mode;
};

struct archive_attributes archive_member_attributes(const struct archive_member *member);

struct archive_symbol {
  struct string name; /* A NUL follows it. */
  uint64_t member_offset;
};

struct archive_index {
  struct archive_symbol *symbols;
  size_t count;
};

/* The symbols in their stored order. An archive with no index gives none. */
bool archive_read_index(const struct archive *archive, struct arena *arena,
                        struct archive_index *index, struct error *error);

#endif
